"""`serve` and `demo`, and what they say as they start."""

import os

import click

from hudserver.app import build_server, connect_in_memory
from hudserver.cli.common import FIRST_COMMUNITY, FIRST_RULESET, command_line, found_first_community
from hudserver.commands import demo_history
from hudserver.config import Config, load_config
from hudserver.runtime import supervisor
from hudserver.runtime.demo_script import offering_script
from hudserver.runtime.listener import listen
from hudserver.runtime.logs import start_logging
from hudserver.services.access import guesses, operator
from hudserver.services.actor import OPERATOR
from hudserver.services.hosting import communities
from hudserver.services.hosting.hud_script import address_warning, hud_script
from hudserver.services.hosting.survey import RecordLost
from hudserver.services.server import Server
from hudserver.store.transaction import BeingRestored

_STANDARD_INPUT = 0


@click.command()
def serve() -> None:
    """Run the service until Ctrl-C or SIGTERM.

    \b
    Settings, all optional:
      HUDSERVER_PUBLIC_URL   the address written into HUD scripts and links
      HUDSERVER_HOST         where to listen (127.0.0.1)
      HUDSERVER_PORT         (8000)
      HUDSERVER_DATA_DIR     where the private Redis keeps its files
      HUDSERVER_FSYNC        always (the default) or everysec
      HUDSERVER_REDIS_URL    use this Redis instead of a private one
      HUDSERVER_WORKERS      worker processes (by CPU count)
      HUDSERVER_ADMIN_TOKEN  the API token (made at first start)
      HUDSERVER_RATE_LIMIT   HUD requests per avatar per 20 s (60; 0 is no limit)
      HUDSERVER_LOG_LEVEL    debug, info (the default), warning or error
      HUDSERVER_METRICS_TOKEN  a token that opens only /metrics
      HUDSERVER_PROXIES      how many proxies every request passes through (0)
    """
    config = load_config()
    start_logging(config)
    supervisor.serve(config, prepare=_prepare, announce=lambda: _announce(config))


def _prepare(server: Server) -> None:
    try:
        if found_first_community(server):
            click.echo(f"Made the community {FIRST_COMMUNITY}, on the {FIRST_RULESET} rules.")
            click.echo("Its set-up page lets you choose another game.")
    except (BeingRestored, RecordLost) as closed:
        # Stopping would shut the other communities too, and take the private Redis from the next restore.
        click.echo(f"Warning: {closed}")
    # Shown at once, because the rest of the start can still fail and only a digest is kept.
    if token := operator.first_token(server):
        click.echo(
            f"\n    Admin token: {token}\n\n"
            "Keep it somewhere safe: it is shown only this once.\n"
            f"If you lose it: {command_line('token reset')}\n"
        )


def _announce(config: Config) -> None:
    place = "the Redis named by HUDSERVER_REDIS_URL" if config.redis_url else config.data_dir
    click.echo(
        f"Data is kept in {place}.\n"
        f"To build the HUD and make the first GM, give the admin token at {config.public_url}/sign-in\n"
        "and choose Set up, which leads to:\n"
        f"    {config.public_url}/c/{FIRST_COMMUNITY}/setup\n"
        "Or do both with these commands, under the same HUDSERVER_ settings:\n"
        f"    {command_line('hud')} > hud.lsl\n"
        f"    {command_line('role grant YOUR.USERNAME admin')}"
    )
    for name, token in (("ADMIN", config.admin_token), ("METRICS", config.metrics_token)):
        if token and len(token) < guesses.LONG_SECRET:
            click.echo(
                f"\nNote: HUDSERVER_{name}_TOKEN is short, so it may be guessed. "
                f"Use {guesses.LONG_SECRET} or more random characters."
            )
    _say_ready(config)


@click.command()
def demo() -> None:
    """Run in memory, with a practice HUD in the browser. Needs no Redis, and keeps nothing."""
    # Imported here because it brings in the whole web application, which would slow every other command.
    from hudserver.runtime.demo import run_demo

    config = load_config()
    start_logging(config)
    with listen(config) as listener:
        server = build_server(config, connect_in_memory())
        for refusal in demo_history.populate(server):
            click.echo(f"Left out of the sample history: {refusal}", err=True)
        token = operator.first_token(server)
        secret = server.run(FIRST_COMMUNITY, OPERATOR, communities.show).hud_secret
        with offering_script(config.port, hud_script(config.public_url, FIRST_COMMUNITY, secret)):
            run_demo(server, listener, config.metrics_token, announce=lambda: _announce_demo(config, token))


def _announce_demo(config: Config, token: str | None) -> None:
    click.echo(
        "This is a demo. It runs in memory, and nothing is kept when it stops.\n"
        "Try a roll, a fight and an award in your browser:\n"
        f"    {config.listening_url}/\n"
        "To try it in-world, sign in there with the admin token and follow the set-up page:\n"
        f"    {config.listening_url}/c/{FIRST_COMMUNITY}/setup"
    )
    if token:
        click.echo(f"\n    Admin token: {token}")
    _say_ready(config)


def _say_ready(config: Config) -> None:
    if warning := address_warning(config.public_url):
        click.echo(f"\nNote: {warning}")
    public = "" if config.public_url == config.listening_url else f", for {config.public_url}"
    stopping = " Ctrl-C stops it." if os.isatty(_STANDARD_INPUT) else ""
    click.echo(f"\nhudserver is listening on {config.listening_url}{public}.{stopping}")
