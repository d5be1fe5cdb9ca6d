"""`token`: the operator's admin token, and each community's own API tokens."""

from datetime import UTC, datetime

import click

from hudserver.cli.common import command_line, community_option, open_store, print_table, run_in
from hudserver.services.access import api_tokens, operator

# A name of several words works without quotes.
_name = click.argument("name", nargs=-1, required=True, metavar="NAME", callback=lambda _, __, w: " ".join(w))


@click.group()
def token() -> None:
    """Make, list and revoke a community's API tokens, or replace a lost admin token."""


@token.command()
def reset() -> None:
    """Make a new admin token. The old one stops working at once."""
    with open_store() as server:
        click.echo(f"Admin token: {operator.reset_token(server)}")
    if server.admin_token:
        click.echo("Warning: a server with HUDSERVER_ADMIN_TOKEN set accepts only that token.", err=True)


@token.command()
@_name
@click.option(
    "--full/--read-only",
    help="A full token can do all that an admin can, except make tokens. Read-only is the default.",
)
@community_option
def create(name: str, full: bool, community: str) -> None:
    """Print a new API token that works in one community."""
    access = api_tokens.FULL if full else api_tokens.READ_ONLY
    click.echo(run_in(community, lambda game: api_tokens.create(game, name, access)).secret)
    click.echo(f"This {access} token is shown only this once.", err=True)


@token.command("list")
@community_option
def list_(community: str) -> None:
    """List a community's API tokens."""
    rows = [
        (each.id, each.name, each.access, _when(each.created), _when(each.last_used))
        for each in run_in(community, api_tokens.every)
    ]
    if rows:
        print_table([("ID", "NAME", "ACCESS", "CREATED", "LAST USED"), *rows])
    else:
        click.echo(f"There are no API tokens. To make one: {command_line('token create NAME', community)}")


@token.command()
@_name
@community_option
def revoke(name: str, community: str) -> None:
    """Revoke an API token by its name or id. It stops working at once."""
    click.echo(f"Revoked {run_in(community, lambda game: api_tokens.revoke(game, name)).name}.")


def _when(seconds: int | None) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC" if seconds else "never"
