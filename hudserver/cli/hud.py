"""`hud`, `titler`, `giver` and `object`: the scripts to paste in-world."""

import click

from hudserver.cli.common import FIRST_COMMUNITY, community_id, run_in
from hudserver.config import load_config
from hudserver.runtime.demo_script import offered_script
from hudserver.services.hosting import communities
from hudserver.services.hosting.hud_script import (
    address_warning,
    giver_script,
    hud_script,
    object_script,
    titler_script,
)


@click.command()
@click.argument("named", metavar="[COMMUNITY]", type=community_id, required=False)
@click.option("--community", "-c", type=community_id, metavar="ID", help="The same as naming COMMUNITY.")
@click.option(
    "--gate", "for_gate", is_flag=True, help="The HUD that a gate hands out, which holds no secret."
)
def hud(named: str | None, community: str | None, for_gate: bool) -> None:
    """Print the HUD script, ready to paste.

    It is for the community main unless another is named, and holds that community's secret. With --gate, or where
    the shared secret is switched off, it holds none.
    """
    community = _one_community(named, community)
    config = load_config()
    script = offered_script(config.port) if community == FIRST_COMMUNITY else None
    if script and for_gate:
        script = hud_script(config.public_url, community, "")
    elif script:
        click.echo(
            f"This script is for the demo on port {config.port}, and works until that stops.", err=True
        )
    else:
        found = run_in(community, communities.show)
        with_secret = found.settings.shared_secret and not for_gate
        script = hud_script(config.public_url, community, found.hud_secret if with_secret else "")
    # As bytes, so that the terminal's encoding cannot alter the script.
    click.echo(script.encode(), nl=False)
    if warning := address_warning(config.public_url):
        click.echo(f"Warning: {warning}", err=True)


@click.command()
def titler() -> None:
    """Print the titler script, ready to paste.

    It holds no secret, and suits every community.
    """
    click.echo(titler_script().encode(), nl=False)


@click.command()
@click.option("--group-only", is_flag=True, help="Give only to members of the object's group.")
def giver(group_only: bool) -> None:
    """Print the script that hands out the HUD and titler."""
    click.echo(giver_script(group_only=group_only).encode(), nl=False)


@click.command("object")
@click.argument("named", metavar="[COMMUNITY]", type=community_id, required=False)
@click.option("--community", "-c", type=community_id, metavar="ID", help="The same as naming COMMUNITY.")
def object_(named: str | None, community: str | None) -> None:
    """Print the script for doors, vendors and other objects.

    It is for the community main unless another is named, and holds no secret.
    """
    public_url = load_config().public_url
    click.echo(object_script(public_url, _one_community(named, community)).encode(), nl=False)
    if warning := address_warning(public_url):
        click.echo(f"Warning: {warning}", err=True)


def _one_community(named: str | None, option: str | None) -> str:
    if named and option and named != option:
        raise click.UsageError(f"Name one community, not both {named} and {option}.")
    return named or option or FIRST_COMMUNITY
