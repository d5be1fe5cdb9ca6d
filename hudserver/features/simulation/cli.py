"""`hudserver ruleset simulate`."""

import os

import click

from hudserver.cli.rulesets import ruleset

_MOST_PROCESSES = 8


@ruleset.command()
@click.argument("file")
@click.argument("first", default="", metavar="[FIRST]")
@click.argument("second", default="", metavar="[SECOND]")
@click.option("--fights", type=int, metavar="N", help="How many, up to 20,000. Usually 2,000.")
@click.option("--seed", type=int, metavar="N", help="The same number gives the same fights again.")
def simulate(file: str, first: str, second: str, fights: int | None, seed: int | None) -> None:
    """Have two presets fight many times, and report wins and rounds.

    FILE is as for `check`. FIRST and SECOND are presets or NPC templates. One alone fights its like, and with
    neither the first two presets fight. A fight is cut off after 100 rounds, and the whole run after 120 seconds.
    Nothing is changed, and no server is needed.
    """
    # The other commands should not have to load these.
    from hudserver.cases.check import playable_rules
    from hudserver.features.simulation.service import simulation

    rules, processes = playable_rules(file), min(os.cpu_count() or 1, _MOST_PROCESSES)
    results = simulation.simulate(rules, first, second, fights=fights, seed=seed, processes=processes)
    click.echo("\n".join(simulation.in_words(results)))
