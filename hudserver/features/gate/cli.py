"""`hudserver gate` and `hudserver attacher`."""

import click

from hudserver.cli import main
from hudserver.cli.common import community_option, run_in
from hudserver.config import load_config
from hudserver.features.gate.service import gates, scripts
from hudserver.services.hosting.hud_script import address_warning


@main.command()
@click.option("--name", default="Gate", show_default=True, help="What the staff's pages call it.")
@click.option("--attach", is_flag=True, help="Also attach the HUD and titler to arrivals.")
@click.option("--group-only", is_flag=True, help="Serve only members of the object's group.")
@community_option
def gate(name: str, attach: bool, group_only: bool, community: str) -> None:
    """Make a gate, and print its script.

    Each run makes another gate, with a key of its own. Whoever reads the script can act as any player.
    """
    address, made = load_config().public_url, run_in(community, lambda game: gates.create(game, name))
    script = scripts.gate_script(address, community, made, attach=attach, group_only=group_only)
    click.echo(script.encode(), nl=False)
    if warning := address_warning(address):
        click.echo(f"Warning: {warning}", err=True)


@main.command()
@click.option("--experience", is_flag=True, help="Attach by Experience. For Second Life alone, and untried.")
def attacher(experience: bool) -> None:
    """Print the script that lets a gate attach the HUD or titler.

    It holds no secret, and suits every community.
    """
    click.echo(scripts.attacher_script(experience=experience).encode(), nl=False)
