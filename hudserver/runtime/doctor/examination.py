"""Every check in turn. One that fails does not keep the others from running."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from hudserver import program
from hudserver.config import Config
from hudserver.errors import HudError, StoreAway
from hudserver.runtime import DataDamaged, StartError
from hudserver.runtime.data_files.layout import size_of
from hudserver.runtime.data_files.mending import data_files
from hudserver.runtime.doctor import Finding, megabytes
from hudserver.runtime.doctor.address_checks import check_address_answers, check_address_text
from hudserver.runtime.doctor.redis_checks import check_redis
from hudserver.runtime.opening import open_server
from hudserver.services import hooks
from hudserver.services.actor import OPERATOR
from hudserver.services.hosting import hud_memory, monitoring
from hudserver.services.hosting.survey import Standing, survey
from hudserver.services.server import NoSuchCommunity, Server
from hudserver.store.disk import DiskFull, looks_full
from hudserver.text import counted, duration

# A daily backup that has been missed once, with time to spare for a slow one.
OLD_BACKUP_SECONDS = 36 * 3600
LEAST_FREE_BYTES = 500_000_000


def examine(config: Config, *, offline: bool) -> Iterator[Finding]:
    with ExitStack() as opened:
        probe = None
        try:
            server = opened.enter_context(open_server(_with_a_store(config)))
        except DiskFull as full:
            yield Finding("problem", str(full))
        except (StartError, StoreAway) as error:
            fix = "Give this command the server's HUDSERVER_ settings, and check that its Redis is running."
            yield Finding("problem", str(error), "" if isinstance(error, DataDamaged) else fix)
        else:
            yield from check_redis(server.store.client, server.clock)
            try:
                probe = opened.enter_context(monitoring.probing(server))
                yield Finding("ok", "The store takes writes.")
            except DiskFull as full:
                yield Finding("problem", str(full))
            except StoreAway as away:
                yield Finding(
                    "problem",
                    f"The store refuses writes, so nobody can play. {away}",
                    "Mend any problem above, and check that HUDSERVER_REDIS_URL's user may write.",
                )
            try:
                yield check_backup(server)
                standings = survey(server.store)
                yield from check_communities(standings)
                playable = [each for each in standings if standings[each].playable]
                yield from check_rules(server, playable)
                yield from check_hud_memory(server, playable)
                yield from check_features(server, playable)
            except StoreAway as away:
                yield Finding("problem", f"Not all could be checked. {away}", "Mend the store and try again.")
        yield check_disk(config.data_dir)
        yield check_address_text(config.public_url)
        if offline:
            yield Finding("note", f"{config.public_url} was not tried, because of --offline.")
        else:
            yield check_address_answers(config.public_url, probe)


def _with_a_store(config: Config) -> Config:
    """Opening a folder that has no store would make an empty one, and find it healthy."""
    try:
        if not config.redis_url:
            (config.data_dir / "redis").stat()
    except OSError as error:
        raise StartError(f"Found no store in {config.data_dir}: {error.strerror}.") from None
    return config


def check_backup(server: Server) -> Finding:
    fix = f"Run `{program.command('backup FILE')}` now, and see that it runs every day."
    age_seconds = monitoring.backup_age_seconds(server)
    if age_seconds is None:
        return Finding("problem", "No backup of this store has been made.", fix)
    text = f"The last backup was made {duration(age_seconds)} ago."
    return Finding("problem", text, fix) if age_seconds > OLD_BACKUP_SECONDS else Finding("ok", text)


def check_communities(standings: dict[str, Standing]) -> Iterator[Finding]:
    for community, standing in standings.items():
        text = standing.told(community)
        match standing:
            case Standing.LOST | Standing.EMPTY:
                yield Finding("problem", text, standing.advice(community))
            case Standing.CLOSED:
                yield Finding("problem", text, "Nobody can play there until it has finished.")
            case Standing.UNLISTED:
                fix = (
                    f"While nobody plays, run `{program.command('community export FILE')} --community {community}` "
                    "and then `hudserver community import FILE --replace`."
                )
                yield Finding("problem", text, fix)


def check_rules(server: Server, community_ids: list[str]) -> Iterator[Finding]:
    loaded = 0
    for community in community_ids:
        try:
            server.run(community, OPERATOR, lambda game: game.current_rules)
            loaded += 1
        except NoSuchCommunity:
            continue
        except StoreAway:
            raise
        except HudError as error:
            yield Finding(
                "problem",
                f"The rules of {community} no longer load: {error}",
                "Go back to the version of hudserver that last ran them, and correct them there with "
                f"`{program.command('ruleset apply FILE')} --community {community}`.",
            )
    if loaded:
        yield Finding("ok", f"The rules of {counted(loaded, 'community', 'communities')} load.")


def check_hud_memory(server: Server, community_ids: list[str]) -> Iterator[Finding]:
    reports = {}
    for community in community_ids:
        with suppress(NoSuchCommunity):
            if report := server.run(community, OPERATOR, hud_memory.lowest):
                reports[community] = report
    if reports:
        community, lowest = min(reports.items(), key=lambda each: each[1].free_bytes)
        yield Finding("problem" if lowest.advice else "ok", f"In {community}: {lowest.told}", lowest.advice)


def check_features(server: Server, community_ids: list[str]) -> Iterator[Finding]:
    for community in community_ids:
        with suppress(NoSuchCommunity):
            found = server.run(
                community, OPERATOR, lambda game: [line for each in hooks.diagnoses for line in each(game)]
            )
            yield from (Finding(verdict, f"In {community}: {text}", fix) for verdict, text, fix in found)


def check_disk(data_dir: Path) -> Finding:
    try:
        folder = next(each for each in (data_dir, *data_dir.parents) if each.exists())
        free_bytes = shutil.disk_usage(folder).free
        store_bytes = sum(map(size_of, data_files(data_dir / "redis")))
    except OSError as error:
        fix = "Run this again, as the user that runs hudserver."
        return Finding("note", f"The disk of {data_dir} could not be checked: {error.strerror}.", fix)
    # Redis writes a whole new file beside its old one, and a backup needs as much again.
    needed_bytes = max(LEAST_FREE_BYTES, 2 * store_bytes)
    state = "is full" if looks_full(folder) else f"has {megabytes(free_bytes)} free"
    text = f"The disk of {data_dir} {state}."
    if free_bytes < needed_bytes:
        fix = f"Keep {megabytes(needed_bytes)} free: move old backups elsewhere, or enlarge the disk."
        return Finding("problem", text, fix)
    return Finding("ok", text)
