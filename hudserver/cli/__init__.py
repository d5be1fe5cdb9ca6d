"""The `hudserver` command. Each file beside this one holds a family of commands, listed below."""

import logging
from typing import Any

import click

from hudserver import loader
from hudserver.cli import backups, communities, data, doctor, hud, repair, roles, rulesets, running, token
from hudserver.cli.files import cause_of
from hudserver.errors import HudError


class _Main(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except HudError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if error.filename is None:
                raise
            raise click.ClickException(f"Cannot use {error.filename}: {cause_of(error)}") from None


@click.group(
    cls=_Main,
    commands=[
        running.serve,
        running.demo,
        doctor.doctor,
        backups.backup,
        backups.restore,
        repair.repair,
        hud.hud,
        hud.titler,
        hud.giver,
        hud.object_,
        communities.community,
        rulesets.ruleset,
        roles.role,
        token.token,
        data.audit,
        data.avatar,
        data.secret,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "token_normalize_func": str.lower},
)
@click.version_option(package_name="hudserver", message="hudserver %(version)s")
def main() -> None:
    """The server behind roleplay HUDs in Second Life and OpenSim.

    Start with `serve`, or with `demo` to look around. Settings are HUDSERVER_* environment variables.
    The other commands act on the same store as `serve`, whether or not it is running.
    """
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("hudserver").setLevel(logging.INFO)


# A feature's `cli` adds its commands to the groups above.
loader.load("cli")
