"""`repair`: mending Redis's files after a power cut or a fault of the disk."""

from pathlib import Path

import click
import redis

from hudserver.app import connect
from hudserver.cli.common import command_line
from hudserver.config import Config, load_config
from hudserver.errors import Refusal
from hudserver.runtime.data_files import mending
from hudserver.runtime.data_files.damage import examine
from hudserver.runtime.private_redis import PrivateRedis


@click.command()
@click.option("--check", is_flag=True, help="Only say what a repair would keep and lose.")
@click.option("--accept-loss", is_flag=True, help="Go on even if more is lost than an unreadable end.")
@click.option(
    "--folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The working folder of the Redis in HUDSERVER_REDIS_URL, which must be stopped.",
)
def repair(check: bool, accept_loss: bool, folder: Path | None) -> None:
    """Mend damaged data files that keep the server from starting. Keeps a copy, and says what was lost."""
    config = load_config()
    if bool(folder) != bool(config.redis_url):
        raise Refusal(
            "--folder is for the Redis in HUDSERVER_REDIS_URL, which is not set. Leave it out."
            if folder
            else "The data is in the Redis named by HUDSERVER_REDIS_URL. Stop that Redis, and give its "
            "working folder with --folder."
        )
    if folder:
        _require_files(folder)
        _require_stopped(config)
        _repair(folder, check=check, accept_loss=accept_loss)
        return
    _require_files(config.data_dir / "redis")
    with PrivateRedis(config) as private:
        private.open_files()
        _repair(private.folder, check=check, accept_loss=accept_loss)
        if not check:
            private.start()
            click.echo("Redis loads the files, so the server can start.")


def _require_files(folder: Path) -> None:
    if not mending.data_files(folder):
        raise Refusal(f"Found no data files in {folder}. Run this as the server's user, with its settings.")


def _require_stopped(config: Config) -> None:
    assert config.redis_url
    try:
        with connect(config.redis_url) as client:
            client.dbsize()
    except redis.RedisError as error:
        # Any other error is an answer, such as that it is still loading, or else a Redis that is only slow.
        if type(error) is redis.ConnectionError:
            return
    raise Refusal("The Redis in HUDSERVER_REDIS_URL is running. Stop it first. Nothing was changed.")


def _repair(folder: Path, *, check: bool, accept_loss: bool) -> None:
    click.echo(f"Reading the files in {folder}...", err=True)
    if not (damage := examine(folder)):
        click.echo("Found no damage. Nothing was changed.")
        return
    click.echo("\n".join(damage.faults))
    if check or (damage.is_serious and not accept_loss):
        click.echo("\n".join(["After a repair, it would stand like this.", *damage.outcome()]))
        command = command_line("repair --accept-loss" if damage.is_serious else "repair")
        raise Refusal(f"Nothing was changed. To repair it, keeping a copy of the files, run: {command}")
    outcome = damage.outcome()
    click.echo(f"A copy of the files as they were is in {mending.keep_copy(folder)}.")
    mending.mend(damage)
    click.echo("\n".join(["Repaired.", *outcome]))
    if damage.lost_everything:
        click.echo(f"The store is now empty. Bring back your newest backup: {command_line('restore FILE')}")
    elif damage.is_serious:
        click.echo(f"If you have a backup from after that, use it: {command_line('restore --replace FILE')}")
