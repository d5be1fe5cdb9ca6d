"""Reply times at a steady 200 requests a second of mixed play: python -m benchmarks.latency [SECONDS]"""

import asyncio
import random
import re
import statistics
import sys
import time

from benchmarks.rig import AVATARS, Players, playing
from benchmarks.throughput import CONNECTIONS, on_the_wire

PER_SECOND = 200
WARM_UP_SECONDS = 3
# Each command's share of the requests. An award is the GM's; a heartbeat is `sync`.
MIX = {"roll hacking": 35, "roll 2d10+5": 15, "sync": 20, "menu": 10, "sheet": 5, "damage 1": 10, "award": 5}


def mixed_play(players: Players, commands: list[str]) -> list[bytes]:
    chance = random.Random(2)
    requests = []
    for command in commands:
        avatar = chance.choice(AVATARS[1:])
        sent = (players.gm, f"award {avatar} 10 good play") if command == "award" else (avatar, command)
        requests.append(on_the_wire(*players.request(*sent)))
    return requests


async def reply_times(port: int, requests: list[bytes]) -> list[float]:
    """Requests leave on schedule whatever the replies do, and waiting for a connection counts."""
    idle: asyncio.Queue[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = asyncio.Queue()
    for _ in range(CONNECTIONS):
        idle.put_nowait(await asyncio.open_connection("127.0.0.1", port))

    async def exchange(request: bytes) -> float:
        start = time.perf_counter()
        reader, writer = await idle.get()
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(re.findall(rb"Content-Length: (\d+)", head)[0]))
        assert head.startswith(b"HTTP/1.1 200") and not body.startswith(b"refused"), head + body
        idle.put_nowait((reader, writer))
        return time.perf_counter() - start

    begun, tasks = time.perf_counter(), []
    for number, request in enumerate(requests):
        await asyncio.sleep(begun + number / PER_SECOND - time.perf_counter())
        tasks.append(asyncio.create_task(exchange(request)))
    return await asyncio.gather(*tasks)


def main(seconds: int) -> None:
    warm_up = WARM_UP_SECONDS * PER_SECOND
    commands = random.Random(1).choices(list(MIX), list(MIX.values()), k=warm_up + seconds * PER_SECOND)
    for fsync in ("always", "everysec"):
        with playing(fsync) as players:
            requests = mixed_play(players, commands)
            times = asyncio.run(reply_times(players.service.port, requests))[warm_up:]
        median, p99 = statistics.median(times), statistics.quantiles(times, n=100)[98]
        print(
            f"{fsync}: p99 {p99 * 1000:.1f} ms is {p99 / median:.1f} times the median, {median * 1000:.1f} ms"
        )
        for command in MIX:
            own = [each for each, sent in zip(times, commands[warm_up:], strict=True) if sent == command]
            print(f"  {command}: median {statistics.median(own) * 1000:.1f} ms")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 60)
