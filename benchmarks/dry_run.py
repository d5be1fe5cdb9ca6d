"""Times a dry run over many characters on a throwaway Redis: python -m benchmarks.dry_run [CHARACTERS]"""

import resource
import sys
import time
from functools import partial

from hudserver.app import build_server
from hudserver.config import Config
from hudserver.services.actor import OPERATOR
from hudserver.services.documents import CHARACTER
from hudserver.services.game import Game
from hudserver.services.hosting import communities
from hudserver.services.house_rules import revisions
from hudserver.services.sheets import characters
from tests.processes import ThrowawayRedis

BATCH = 500
CHANGES = {
    "a price": "items.pistol.price.credits = 450",
    "every sheet's Health": 'pools.health.max = "endurance"',
}


def add_batch(game: Game) -> None:
    for number in range(BATCH):
        sheet = characters.blank(game.rules, f"Extra {number}", race="human")
        sheet.fill_pools()
        game.tx.add(CHARACTER, sheet.id, sheet.character)


def peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (2**20 if sys.platform == "darwin" else 1024)


def main(count: int) -> None:
    with ThrowawayRedis() as store, store.client() as client:
        server = build_server(Config(), client)
        communities.create(server, "main", "insilico")
        for _ in range(count // BATCH):
            server.run("main", OPERATOR, add_batch)
        for name, rule in CHANGES.items():
            dry_run = partial(revisions.apply, source=f'extends = "insilico"\n{rule}', dry_run=True)
            memory, start = peak_megabytes(), time.perf_counter()
            impact = server.run("main", OPERATOR, dry_run).impact
            print(
                f"Changing {name}: {impact.affected:,} of {impact.characters:,} sheets affected, "
                f"{time.perf_counter() - start:.1f} s, peak memory up {peak_megabytes() - memory} MB"
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 50_000)
