"""`role`: who is staff, and the codes that pair their HUDs."""

import click

from hudserver.cli.common import command_line, community_option, print_table, run_in
from hudserver.services.access import roles
from hudserver.services.actor import GRANTABLE
from hudserver.services.documents import Avatar
from hudserver.services.game import Game

# A username such as "Bo Lee" works without quotes.
_who = click.argument("who", nargs=-1, required=True, metavar="WHO", callback=lambda _, __, w: " ".join(w))


@click.group()
def role() -> None:
    """Grant, list and revoke roles, and reissue pairing codes.

    WHO is an avatar's key, or its username once it has worn the HUD.
    """


@role.command()
@_who
@click.argument("new_role", type=click.Choice(list(GRANTABLE), case_sensitive=False))
@community_option
def grant(who: str, new_role: str, community: str) -> None:
    """Give WHO, a key or username, a role and print their pairing code."""
    _print_code(run_in(community, lambda game: roles.grant(game, who, new_role)))


@role.command()
@_who
@community_option
def reissue(who: str, community: str) -> None:
    """Print a new pairing code for WHO, voiding their older code and key."""
    _print_code(run_in(community, lambda game: roles.reissue(game, who)))


@role.command()
@_who
@community_option
def revoke(who: str, community: str) -> None:
    """Take WHO's role away at once."""
    avatar = run_in(community, lambda game: roles.revoke(game, who))
    click.echo(f"{avatar.label} now has no role in {community}.")


@role.command("list")
@community_option
def list_roles(community: str) -> None:
    """List everyone with a role, and whether their HUD is paired."""

    def rows(game: Game) -> list[tuple[str, ...]]:
        return [
            (each.key, each.role or "", _pairing(each, game.now), each.name) for each in roles.staff(game)
        ]

    if staff := run_in(community, rows):
        print_table([("KEY", "ROLE", "HUD", "NAME"), *staff])
    else:
        click.echo(f"Nobody has a role yet. Grant one with: {command_line('role grant WHO gm', community)}")


def _pairing(avatar: Avatar, now: int) -> str:
    if avatar.personal_key:
        return "paired"
    return "code expired" if now > avatar.pairing_expires else "not paired yet"


def _print_code(given: roles.Grant) -> None:
    click.echo(
        f"{given.avatar.label} has the {given.avatar.role} role.\n\n"
        f"    Pairing code: {given.pairing_code}\n\n"
        "Send it to them privately. They enter it under Pair in the HUD's menu.\n"
        "It works once, for that avatar alone, within 24 hours. Their older codes and keys no longer work."
    )
