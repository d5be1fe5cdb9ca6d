"""Requests a second as a ratio to an empty route: python -m benchmarks.throughput [ROUNDS]. Needs wrk."""

import itertools
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.rig import AVATARS, Players, empty_route, playing

CONNECTIONS = 16
# Many short rounds, because a shared machine's speed drifts within seconds.
SECONDS = 1
_REQUESTS = 12_000 * SECONDS
MEASURES = [("roll hacking", "everysec"), ("damage 1", "always")]


def on_the_wire(body: bytes, headers: dict[str, str]) -> bytes:
    lines = [
        f"{name}: {value}" for name, value in (headers | {"Host": "hud", "Content-Length": len(body)}).items()
    ]
    return "\r\n".join(["POST /hud/v1/main HTTP/1.1", *lines, "", ""]).encode() + body


def rate(url: str, requests: str, *, all_results: bool) -> float:
    script = Path(__file__).with_name("replay.lua")
    command = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{SECONDS}s", "-s", str(script), url, "--", requests]
    answered, results, microseconds = map(int, subprocess.check_output(command).split(b"measured")[1].split())
    if all_results:
        assert results == answered, f"Only {results} of {answered} replies were results."
        # A resent request gets its first reply, which would count as a result.
        assert answered + CONNECTIONS < _REQUESTS, "The file has run out of new requests."
    return answered / microseconds * 1e6


@contextmanager
def file_of_requests(players: Players, command: str) -> Iterator[str]:
    with tempfile.NamedTemporaryFile() as file:
        avatars = itertools.islice(itertools.cycle(AVATARS), _REQUESTS)
        file.write(b"\1".join(on_the_wire(*players.request(avatar, command)) for avatar in avatars))
        file.flush()
        yield file.name


def one_round(players: Players, empty_url: str, command: str) -> tuple[float, float]:
    """The same requests go to both, so that both read the same bytes."""
    with file_of_requests(players, command) as file:
        return rate(empty_url, file, all_results=False), rate(players.service.url, file, all_results=True)


def main(rounds: int) -> None:
    for command, fsync in MEASURES:
        with playing(fsync) as players, empty_route() as empty_url:
            _warm_up, *measured = [one_round(players, empty_url, command) for _ in range(rounds + 1)]
            memory = max(resident_megabytes(pid) for pid in players.service.worker_pids())
        ratios = [ours / empty for empty, ours in measured]
        low, ratio, high = statistics.quantiles(ratios)
        empty, ours = (statistics.median(each) for each in zip(*measured, strict=True))
        print(
            f"{command}, {fsync}: ratio {ratio:.2f} (quartiles {low:.2f}-{high:.2f}), "
            f"{ours:,.0f} against {empty:,.0f} requests/s, largest worker {memory:.0f} MB"
        )


def resident_megabytes(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 60)
