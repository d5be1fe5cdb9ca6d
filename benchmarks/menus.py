"""What an FSRPG GM's menu costs as the roster grows: python -m benchmarks.menus"""

import time
from functools import partial

from hudserver.services.game import Game
from hudserver.services.server import Server
from hudserver.services.sheets import characters
from hudserver.store.store import Store
from tests.processes import ThrowawayRedis
from tests.table import Clock, Table, TableDice

SIZES = (100, 1000, 5000)
SAMPLES = 50


def enrol(game: Game, count: int) -> None:
    for number in range(count):
        characters.admit(game, characters.blank(game.rules, f"Kade {number}", None).character)
    game.record("create", "A crowd arrives", visibility="staff")


def main() -> None:
    with ThrowawayRedis() as store, store.client() as client:
        table = Table(Server(Store(client), TableDice(), Clock(), rate_limit=0), "fsrpg")
        gm = table.gm()
        for size, earlier in zip(SIZES, (0, *SIZES), strict=False):
            table.run(partial(enrol, count=size - earlier))
            gm.ok("menu GM")
            start = time.process_time()
            for _ in range(SAMPLES):
                gm.ok("menu GM")
            print(f"{size:6,} characters: {(time.process_time() - start) * 1000 / SAMPLES:5.1f} ms of CPU")


if __name__ == "__main__":
    main()
