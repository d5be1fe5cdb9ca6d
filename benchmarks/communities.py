"""A sync's cost and a worker's memory, as communities with house rules multiply: python -m benchmarks.communities

The arguments are the numbers of communities to try, if not the usual ones.
"""

import random
import re
import sys
import tempfile
from pathlib import Path

from hudserver.services.house_rules import revisions
from hudserver.services.server import Server
from tests.applications import reused
from tests.processes import Service
from tests.shared import crowds
from tests.table import Player, Table

BOOKS = ("insilico", "fsrpg", "cyno")
COUNTS = (20, 100, 200, 600)
PLAYERS_EACH = 3
SYNCS, ROUNDS = 600, 5


def community(server: Server, number: int) -> list[Player]:
    book = BOOKS[number % len(BOOKS)]
    table = Table(server, book, f"sim{number}")
    rule = f"extends = '{book}'\n[items.keepsake]\nlabel = 'Keepsake {number}'"
    table.run(lambda game: revisions.apply(game, rule))
    return [table.player(f"P{each}") for each in range(PLAYERS_EACH)]


def send(service: Service, players: list[Player], command: str) -> None:
    for request in crowds.saying(players, command):
        status, reply = service.request("POST", *request)
        assert status == 200 and b"refused" not in reply, reply


def sync_ms(service: Service, worker: int, players: list[Player]) -> float:
    before = crowds.cpu_seconds([worker])
    send(service, random.choices(players, k=SYNCS), "sync")
    return (crowds.cpu_seconds([worker]) - before) * 1000 / SYNCS


def peak_megabytes(pid: int) -> float:
    found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    assert found
    return int(found[1]) * 1024 / 1e6


def main(counts: list[int]) -> None:
    with tempfile.TemporaryDirectory() as folder, crowds.served(folder, workers=1) as (service, server):
        [worker] = service.worker_pids()
        server = reused(server)
        players: list[Player] = []
        first = None
        for count in counts:
            known = len(players)
            players += [each for n in range(known // PLAYERS_EACH, count) for each in community(server, n)]
            # A menu has the worker work out more from the rules than a sync does.
            send(service, players[known:], "menu")
            send(service, players[known:], "sync")
            cost = min(sync_ms(service, worker, players) for _ in range(ROUNDS))
            first = first or cost
            print(
                f"{count:5,} communities: {cost:5.2f} ms of CPU a sync ({cost / first:.2f} times), "
                f"and the worker has used {peak_megabytes(worker):.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main([int(each) for each in sys.argv[1:]] or list(COUNTS))
