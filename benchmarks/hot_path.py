"""Where one request's time goes, without gunicorn: python -m benchmarks.hot_path ["roll hacking"]"""

import cProfile
import pstats
import sys
import time

from werkzeug.test import EnvironBuilder

from hudserver.app import build_server, connect
from hudserver.config import Config
from tests.processes import ThrowawayRedis
from tests.table import Table

REQUESTS = 4000


def main(command: str) -> None:
    with ThrowawayRedis() as store:
        server = build_server(Config(rate_limit=100_000), connect(store.url))
        table = Table(server)
        server.dice.script = None
        player = table.player("Ann", race="human", hacking=60, health_max=100_000)

        def requests() -> list[dict[str, object]]:
            signed = (player.request(command, near=None) for _ in range(REQUESTS))
            built = (EnvironBuilder("/hud/v1/main", method="POST", data=b, headers=h) for b, h in signed)
            return [each.get_environ() for each in built]

        def serve(batch: list[dict[str, object]]) -> None:
            for environ in batch:
                assert b" #" in b"".join(table.app(environ, lambda *_: None))

        batch, start = requests(), time.process_time()
        serve(batch)
        print(f"{(time.process_time() - start) / REQUESTS * 1e6:.0f} µs of this process's CPU a request")
        batch = requests()
        with cProfile.Profile() as profile:
            serve(batch)
        pstats.Stats(profile).strip_dirs().sort_stats("cumulative").print_stats(75)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "roll hacking")
