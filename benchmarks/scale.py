"""A large community against one a tenth of its size, and memory per roll: python -m benchmarks.scale"""

import random
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from hudserver.app import SystemDice, connect
from hudserver.rules.checks import prepare
from hudserver.services import rolls
from hudserver.services.actor import Actor
from hudserver.services.game import Game
from hudserver.services.server import Server
from hudserver.services.sheets import characters, own_characters
from hudserver.store.store import Store
from tests.processes import ThrowawayRedis
from tests.table import Clock, Player, Table
from tests.visitor import Visitor

CHARACTERS, EVENTS = 50_000, 1_000_000
PLAYING = 200
SAMPLES = 1500
_BATCH = 250


def key_of(number: int) -> str:
    return f"{number:08}-2222-4222-8222-222222222222"


def add_characters(game: Game, numbers: range) -> None:
    for number in numbers:
        sheet = characters.blank(game.rules, f"Vesper Kade {number:05}", key_of(number), "human")
        characters.set_values(sheet, {"hacking": 60})
        own_characters.admit(game, sheet.character)
    game.record("create", "A crowd arrives", visibility="staff")


def add_rolls(game: Game, count: int) -> None:
    sheet = game.own_sheet()
    for _ in range(count):
        rolls.roll_test(game, sheet, prepare(sheet, "hacking", "difficult"))


@contextmanager
def community(character_count: int, event_count: int) -> Iterator[Table]:
    """The events are the rolls of the 200 who are playing, whose own lists are then at their longest."""
    with ThrowawayRedis() as store, connect(store.url) as client:
        table = Table(Server(Store(client), SystemDice(), Clock(), admin_token="token", rate_limit=0))
        for start in range(0, character_count, _BATCH):
            table.run(partial(add_characters, numbers=range(start, start + _BATCH)))
        before = client.info("memory")["used_memory"]
        for batch in range(event_count // _BATCH):
            table.run(partial(add_rolls, count=_BATCH), Actor(key_of(batch % PLAYING)))
        each = (client.info("memory")["used_memory"] - before) / event_count
        print(
            f"{character_count:,} characters, {event_count:,} rolls: {each:.0f} bytes of Redis memory a roll"
        )
        yield table


def actions(table: Table) -> dict[str, Callable[[], object]]:
    chance, staff = random.Random(1), Visitor(table, operator=True)
    players = [Player(table, f"P{number}", key_of(number)) for number in range(PLAYING)]
    ids = [player.sheet.id for player in players]
    return {
        "roll": lambda: table.post(*chance.choice(players).request("roll hacking")),
        "sheet": lambda: table.post(*chance.choice(players).request("sheet")),
        "sheet page": lambda: staff.get(f"/c/main/characters/{chance.choice(ids)}"),
        "roster page": lambda: staff.get("/c/main/roster"),
    }


def main() -> None:
    with community(CHARACTERS // 10, EVENTS // 10) as small, community(CHARACTERS, EVENTS) as large:
        sizes = {"small": actions(small), "large": actions(large)}
        for name in sizes["small"]:
            times = defaultdict(list)
            for _ in range(SAMPLES // (5 if "page" in name else 1)):
                for size, action in sizes.items():
                    start = time.perf_counter()
                    assert action[name]().status_code == 200
                    times[size].append(time.perf_counter() - start)
            low, high = (statistics.median(times[size]) * 1000 for size in sizes)
            print(f"{name}: {high / low:.2f} times as long ({high:.2f} ms against {low:.2f} ms)")


if __name__ == "__main__":
    main()
