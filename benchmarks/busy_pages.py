"""A roll's time while eight clients reload a page: python -m benchmarks.busy_pages [ROUNDS]. Needs wrk."""

import itertools
import statistics
import subprocess
import sys
import time

from benchmarks.rig import AVATARS, Players, playing

PAGES = ["/c/main/fairness", "/api/docs", "/api/v1/openapi.json", "/c/main/"]
CLIENTS = 8
SECONDS = 2


def roll_times(players: Players) -> list[float]:
    """Fifty rolls a second, each on a new connection."""
    times, end = [], time.monotonic() + SECONDS
    for avatar in itertools.takewhile(lambda _: time.monotonic() < end, itertools.cycle(AVATARS)):
        start = time.perf_counter()
        players.send(avatar, "roll hacking")
        times.append(time.perf_counter() - start)
        time.sleep(0.02)
    return times


def main(rounds: int) -> None:
    with playing("always") as players:
        for avatar, sides in zip(AVATARS, itertools.cycle((4, 6, 8, 10, 12, 20, 100))):
            players.send(avatar, f"roll 50d{sides}")
        for page in PAGES:
            alone, beside = [], []
            for _ in range(rounds):
                alone += roll_times(players)
                reload = ["wrk", "-t1", f"-c{CLIENTS}", f"-d{SECONDS}s", players.service.url + page]
                with subprocess.Popen(reload, stdout=subprocess.DEVNULL):
                    beside += roll_times(players)
            quiet, busy = statistics.median(alone), statistics.median(beside)
            print(f"{page}: a roll's median is {busy / quiet:.2f} times {quiet * 1000:.1f} ms")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5)
