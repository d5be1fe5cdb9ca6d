"""`ruleset`: reading, changing and rolling back a community's rules."""

from datetime import UTC, datetime
from typing import BinaryIO

import click

from hudserver.cli.common import command_line, community_option, print_table, read_rules_file, run_in
from hudserver.cli.ruleset_check import check
from hudserver.services.house_rules import revisions, ruleset_texts
from hudserver.services.house_rules.impact import MOST_LISTED
from hudserver.services.house_rules.revisions import Report
from hudserver.text import counted

_dry_run = click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
_note = click.option("--note", default="", metavar="TEXT", help="Why, for the history.")
_sheets = click.option(
    "--sheets",
    type=click.IntRange(0, MOST_LISTED),
    default=20,
    show_default=True,
    help="How many of the affected sheets to list.",
)


@click.group(commands=[check])
def ruleset() -> None:
    """Check, simulate, apply, show and roll back rules."""


@ruleset.command()
@click.argument("file", type=click.File("rb"))
@_dry_run
@click.option(
    "--change-game", is_flag=True, help="Allow a file that extends another game than the one played."
)
@_note
@_sheets
@community_option
def apply(file: BinaryIO, dry_run: bool, change_game: bool, note: str, sheets: int, community: str) -> None:
    """Play by a house-rules file, or a whole ruleset, from now on. It replaces the file before it."""
    source = read_rules_file(file)
    report = run_in(
        community,
        lambda game: revisions.apply(
            game, source, note, dry_run=dry_run, change_game=change_game, listed=sheets
        ),
    )
    _print_report(report, community)


@ruleset.command()
@click.argument("number", metavar="REVISION", type=int)
@click.option("--keep-items", is_flag=True, help="Leave the GMs' items as they are now.")
@_dry_run
@_note
@_sheets
@community_option
def rollback(number: int, keep_items: bool, dry_run: bool, note: str, sheets: int, community: str) -> None:
    """Go back to an earlier revision's rules, as a new revision."""
    report = run_in(
        community,
        lambda game: revisions.roll_back(
            game, number, note, keep_items=keep_items, dry_run=dry_run, listed=sheets
        ),
    )
    _print_report(report, community)


@ruleset.command()
@click.argument("shipped", metavar="[RULESET]", required=False)
@click.option("--full", is_flag=True, help="Every rule in force, as a file to edit and apply.")
@click.option("--revision", "number", type=int, metavar="N", help="An earlier revision.")
@community_option
def show(shipped: str | None, full: bool, number: int | None, community: str) -> None:
    """Print the community's rules file as it was uploaded, or a shipped RULESET."""
    if shipped and number is not None:
        raise click.UsageError("A shipped ruleset has no revisions. Give a name or --revision, not both.")
    if shipped:
        text = ruleset_texts.shipped_text(shipped)
    else:
        text = run_in(community, lambda game: ruleset_texts.text(game, number, full=full))
    click.echo(text.encode(), nl=False)


@ruleset.command()
@click.option("--limit", type=click.IntRange(1, 10_000), default=50, show_default=True, help="How many.")
@community_option
def history(limit: int, community: str) -> None:
    """List the revisions, newest first."""
    entries, older = run_in(community, lambda game: revisions.history(game, limit=limit))
    rows = [("REVISION", "TIME (UTC)", "RULESET", "CHANGE", "NOTE")]
    for each in entries:
        time = f"{datetime.fromtimestamp(each.time, UTC):%Y-%m-%d %H:%M}"
        rows.append((str(each.number), time, each.ruleset, f"{each.author} {each.summary}", each.note))
    print_table(rows)
    if older:
        click.echo(f"And {counted(older - 1, 'older revision')}: raise --limit.")


@ruleset.command("list")
def list_shipped() -> None:
    """List the shipped rulesets."""
    print_table([("ID", "NAME"), *((each.id, each.name) for each in ruleset_texts.shipped())])


def _print_report(report: Report, community: str) -> None:
    if report.unchanged:
        click.echo(f"These rules are in force already, as revision {report.revision}.")
        return
    impact = report.impact
    _print_list("Rules that differ:" if report.changes else "No rule differs.", report.changes)
    totals = [f"{each.summary}: {counted(each.sheets, 'sheet')}" for each in impact.totals]
    _print_list(f"Sheets affected: {impact.affected:,} of {impact.characters:,}.", totals)
    for sheet in impact.sheets:
        _print_list(f"{sheet.name} ({sheet.id}):", [effect.text for effect in sheet.effects])
    if unlisted := impact.affected - len(impact.sheets):
        click.echo(f"And {counted(unlisted, 'more sheet')}. --sheets lists up to {MOST_LISTED:,}.")
    if report.items_set_aside:
        _print_list("GMs' items that do not fit these rules, kept for later:", report.items_set_aside)
    if report.items_overriding:
        _print_list("Items where a GM's change stands in place of the file's:", report.items_overriding)
    if report.fights_running:
        click.echo(f"{counted(report.fights_running, 'running fight')} will finish under the earlier rules.")
    if report.applied:
        back = command_line(f"ruleset rollback {report.revision - 1}", community)
        click.echo(f"Revision {report.revision} is in force. To go back: {back}")
    else:
        click.echo("This was a dry run: nothing has changed.")


def _print_list(heading: str, lines: list[str]) -> None:
    click.echo("\n  ".join([heading, *lines]))
