"""What the benchmarks share: a real service on loopback with 200 players, and their signed requests."""

import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tests.processes import ROOT, Service
from tests.table import signed

WORKERS = 2
AVATARS = [f"{number:08}-1111-4111-8111-111111111111" for number in range(1, 201)]
MAIN = "/api/v1/communities/main"


class Players:
    """Each has a character. The first is also a paired GM."""

    def __init__(self, service: Service) -> None:
        self.service, self.secret = service, service.hud_secret()
        self.gm, self.gm_key = AVATARS[0], None
        for number, avatar in enumerate(AVATARS):
            # Health to last, so that every hit is an ordinary one.
            sheet = {"values": {"hacking": 60}, "race": "human", "raises": {"health_max": 5000}}
            service.api(
                "POST", f"{MAIN}/characters", {"avatar": avatar, "name": f"Vesper Kade {number}"} | sheet
            )
            self.send(avatar, "sync")
        code = service.api("PUT", f"{MAIN}/roles/{self.gm}", {"role": "gm"})[1]["pairing_code"]
        self.gm_key = self.send(self.gm, f"pair {code}").split()[1].decode()

    def request(self, avatar: str, command: str) -> tuple[bytes, dict[str, str]]:
        key = self.gm_key if avatar == self.gm else None
        return signed(
            self.secret, avatar, command, time.time(), name=f"P{avatar[:8]} Resident", personal_key=key
        )

    def send(self, avatar: str, command: str) -> bytes:
        status, reply = self.service.request("POST", "/hud/v1/main", *self.request(avatar, command))
        assert status == 200 and b"refused" not in reply, reply
        return reply


@contextmanager
def playing(fsync: str, **service_options: Any) -> Iterator[Players]:
    # The rate limit is too high to be reached but not off, so that its counting is paid for.
    with (
        tempfile.TemporaryDirectory() as folder,
        Service(folder, workers=WORKERS, fsync=fsync, rate_limit=100_000, **service_options) as service,
    ):
        yield Players(service)


@contextmanager
def empty_route() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0), backlog=128) as listener:
        command = [sys.executable, "-m", "benchmarks.empty_route", str(listener.fileno()), str(WORKERS)]
        process = subprocess.Popen(command, cwd=ROOT, pass_fds=[listener.fileno()])
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            process.terminate()
            process.wait()
