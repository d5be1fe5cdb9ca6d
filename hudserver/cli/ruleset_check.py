"""`hudserver ruleset check`: finds a ruleset's mistakes and plays its cases, with no store."""

import json

import click

from hudserver.rules.wording import every_phrase
from hudserver.text import counted, one_line


def _list_phrases(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        click.echo("[wording]")
        for key, phrase in sorted(every_phrase().items()):
            spare = "".join(f" {{{name}}}" for name in phrase.spare)
            click.echo(
                f"{key} = {json.dumps(phrase.template, ensure_ascii=False)}{spare and '  # also'}{spare}"
            )
        context.exit()


@click.command()
@click.argument("file")
@click.option("--quick", is_flag=True, help="Do not play the shipped cases under house rules.")
@click.option(
    "--phrases",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list_phrases,
    help="List every phrase that [wording] can change, and stop.",
)
@click.pass_context
def check(context: click.Context, file: str, quick: bool) -> None:
    """Report every mistake in a ruleset, then play its cases.

    FILE is house rules, a whole ruleset, a folder that holds a ruleset.toml, or a shipped ruleset's name.
    Nothing is changed, and no server is needed.
    """
    # The cases play on an in-memory store, which the other commands should not have to load.
    from hudserver.cases.check import check_ruleset

    report = check_ruleset(file, compare=not quick)
    for prefix, lines in (("", report.mistakes), ("Failed: ", report.failures), ("Note: ", report.notes)):
        for line in lines:
            click.echo(one_line(prefix + line))
    summary = [counted(len(report.mistakes), "mistake") if report.mistakes else "no mistakes"]
    if report.passed or report.failures:
        summary.append(f"{report.passed:,} of {counted(report.passed + len(report.failures), 'case')} passed")
    click.echo(f"{report.name or file}: {', '.join(summary)}.")
    context.exit(1 if report.mistakes or report.failures else 0)
