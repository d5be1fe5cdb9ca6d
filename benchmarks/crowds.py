"""What it costs when 89 players change one thing at the same moment: python -m benchmarks.crowds"""

import tempfile
import time

from tests.shared import crowds

PLAYERS = 89
WORKERS = 4


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, crowds.served(folder, WORKERS) as (service, server):
        client, workers = server.store.client, service.worker_pids()
        for crowd in crowds.CROWDS:
            table, players = crowds.gathered(server, crowd.__name__, PLAYERS)
            requests = crowd(table, players)
            # As in play, the workers have the rules and have seen these players.
            for _ in range(WORKERS):
                crowds.at_once(service, crowds.saying(players, "sheet"))
            tries, cpu, start = crowds.commit_tries(client), crowds.cpu_seconds(workers), time.monotonic()
            answers = crowds.at_once(service, requests)
            assert not any(each.refused for each in answers), [each.refused for each in answers]
            print(
                f"{crowd.__name__:12} {crowds.commit_tries(client) - tries:5,} commit tries, "
                f"{crowds.cpu_seconds(workers) - cpu:5.2f} s of the workers' CPU, "
                f"all answered in {time.monotonic() - start:.1f} s"
            )


if __name__ == "__main__":
    main()
