"""`token`: the operator's API token."""

import click

from hudserver.cli.common import open_store
from hudserver.services import operator


@click.group()
def token() -> None:
    """Replace a lost admin token."""


@token.command()
def reset() -> None:
    """Make a new admin token. The old one stops working at once."""
    with open_store() as server:
        click.echo(f"Admin token: {operator.reset_token(server)}")
    if server.admin_token:
        click.echo("Warning: a server with HUDSERVER_ADMIN_TOKEN set accepts only that token.", err=True)
