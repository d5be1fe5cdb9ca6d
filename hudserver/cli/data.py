"""`audit`, `avatar` and `secret`: looking after a community's data and its HUD secret."""

import sys

import click

from hudserver.cli.common import command_line, community_id, community_option, open_store, run_in
from hudserver.cli.files import save
from hudserver.services.access import hud_secrets
from hudserver.services.actor import OPERATOR
from hudserver.services.hosting.survey import Standing, survey
from hudserver.services.records import audit as audits
from hudserver.services.records import avatar_export, erasure
from hudserver.text import counted

# A username of two words works without quotes.
_who = click.argument("who", nargs=-1, required=True, metavar="AVATAR", callback=lambda _, __, w: " ".join(w))


@click.command()
@click.option("--community", "-c", type=community_id, metavar="ID", help="Check this one alone.")
def audit(community: str | None) -> None:
    """Check every character against its events. Exits with 1 on any mismatch, or if one cannot be checked."""
    failed = False
    with open_store() as server:
        standings = survey(server.store)
        chosen = [community] if community else list(standings)
        for each in chosen:
            standing = standings.get(each, Standing.SOUND)
            if standing is not Standing.SOUND:
                click.echo(standing.told(each) + (f" {standing.advice(each)}" if standing.missing else ""))
            if not standing.playable:
                failed = True
                continue
            checking, found = audits.begin(server, each, OPERATOR), 0
            for mismatch in checking:
                click.echo(
                    f"{each}: {mismatch.name or 'Character'} (={mismatch.character}): {mismatch.problem}"
                )
                found += 1
            counts = (
                counted(checking.characters, "character"),
                counted(checking.entries, "ledger entry", "ledger entries"),
                counted(found, "mismatch", "mismatches"),
            )
            click.echo(f"{each}: {', '.join(counts)}.")
            failed |= found > 0
    if not chosen:
        click.echo("There are no communities to check.")
    if failed:
        raise click.exceptions.Exit(1)


@click.group()
def avatar() -> None:
    """Export or erase what a community holds on one avatar, given by key or username."""


@avatar.command()
@_who
@click.option("--output", "-o", default="-", metavar="FILE", help="Write a file that only you can read.")
@community_option
def export(who: str, output: str, community: str) -> None:
    """Print an avatar's record, characters, preferences and events as JSON."""
    with open_store() as server:
        pieces = avatar_export.export(server, community, OPERATOR, who)
        if output == "-":
            sys.stdout.buffer.writelines(pieces)
        else:
            click.echo(f"Exported to {output} ({save(output, pieces):,} bytes).")


@avatar.command()
@_who
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@community_option
def erase(who: str, yes: bool, community: str) -> None:
    """Erase an avatar and its characters for good. If it is cut short, run it again."""
    found = run_in(community, lambda game: avatar_export.known_avatar(game, who))
    if not yes:
        whom = f"{found.label} ({found.key}) and {counted(len(found.characters), 'character')}"
        click.confirm(f"Erase {whom} from {community}? This cannot be undone.", abort=True)
    with open_store() as server:
        erased = erasure.erase(server, community, OPERATOR, found.key)
    characters, events = counted(erased.characters, "character"), counted(erased.events, "event")
    click.echo(f"Erased the avatar and {characters}, and edited {events}.")
    click.echo("Earlier backups still hold them. A HUD that they go on wearing starts a new, empty record.")


@click.group()
def secret() -> None:
    """Replace the secret that a community's HUDs sign with."""


@secret.command()
@click.option(
    "--grace",
    type=click.IntRange(0, hud_secrets.MOST_GRACE_DAYS),
    default=hud_secrets.GRACE_DAYS,
    show_default=True,
    metavar="DAYS",
    help="How long old HUDs keep working. Give 0 if the secret has leaked.",
)
@community_option
def rotate(grace: int, community: str) -> None:
    """Make a new HUD secret."""
    run_in(community, lambda game: hud_secrets.rotate(game, grace))
    old = f"keep working for {counted(grace, 'day')}" if grace else "have stopped working"
    click.echo(f"The secret is replaced. Old HUDs {old}.")
    click.echo(f"For the script of the new HUD: {command_line('hud', community)}")


@secret.command("end-grace")
@community_option
def end_grace(community: str) -> None:
    """Stop every old HUD now."""
    ended = run_in(community, hud_secrets.end_grace)
    click.echo("Old HUDs have stopped working." if ended else "No old secret was still working.")
