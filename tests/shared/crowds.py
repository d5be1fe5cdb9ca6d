"""Crowds that act at the same moment on a real server, and what that costs it."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from hudserver.features.pay.service import schedule
from hudserver.features.pay.service.times import zone_of
from hudserver.services.server import Server
from hudserver.store.store import Store
from tests.processes import Service, ThrowawayRedis, wait_until
from tests.shared.objects import Prop
from tests.shared.pay import REGION, start_paying
from tests.table import Answer, Table, TableDice, lines_within_limits


@contextmanager
def served(folder, workers) -> Iterator[tuple[Service, Server]]:
    """A service, and a `Server` in this process that sets the scene in the same Redis."""
    with (
        ThrowawayRedis() as store,
        store.client() as client,
        Service(folder, workers=workers, redis_url=store.url, rate_limit=0) as service,
    ):
        wait_until(lambda: len(service.worker_pids()) == workers, "every worker to start")
        yield service, Server(Store(client), TableDice(), time.time, admin_token="token", rate_limit=0)


def commit_tries(client):
    """Every try starts with one TYPE, which nothing else in play sends."""
    return client.info("commandstats").get("cmdstat_type", {}).get("calls", 0)


def cpu_seconds(pids):
    fields = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids)
    return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")


def at_once(service, requests):
    """The answers to (path, body, headers) that are all sent together."""
    with ThreadPoolExecutor(len(requests)) as pool:
        replies = list(pool.map(lambda each: service.request("POST", *each), requests))
    assert {status for status, _ in replies} == {200}
    return [Answer(lines_within_limits(body)) for _, body in replies]


def gathered(server, community, size):
    table = Table(server, community=community)
    return table, [table.player(f"P{number}", f"Kade {number:03}") for number in range(size)]


def saying(players, command):
    return [(f"/hud/v1/{each.table.community}", *each.request(command)) for each in players]


def start_fight(players):
    host = players[0]
    host.ok("scene start Brawl")
    for number, each in enumerate(players):
        if each is not host:
            each.ok(f"scene join {host.name}")
        each.ok(f"fight join {'Red' if number % 2 else 'Blue'}")
    return host.ok("fight start")


def truce(table, players):
    start_fight(players)
    return saying(players, "truce")


def scene(table, players):
    table.player("Host").ok("scene start Party")
    return saying(players, "scene join Host")


def called_roll(table, players):
    table.gm().ok("call near 2d6")
    return saying(players, "accept")


def crate(table, players):
    thing = Prop(table, "crate", "Scrap heap", gives="1 salvage", stock=len(players))
    return [(f"/object/v1/{table.community}", *thing.request(each)) for each in players]


def attendance(table, players):
    """Every sync counts towards the event's award, and the first also announces it."""
    start_paying(table, amount=0)
    starts = table.run(lambda game: f"{datetime.fromtimestamp(game.now, zone_of(game)):%Y-%m-%d %H:%M}")
    terms = {"title": "Market", "starts": starts, "region": REGION, "minutes": 60, "award": 7}
    table.run(lambda game: schedule.add(game, terms))
    where = {"X-SecondLife-Region": f"{REGION} (256000, 256000)"}
    return [(path, body, headers | where) for path, body, headers in saying(players, "sync")]


# Each sets the scene, and gives the crowd's requests.
CROWDS = [truce, scene, called_roll, crate, attendance]
