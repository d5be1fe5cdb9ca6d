"""A disk that fills during play. It is a few megabytes of memory, mounted where only this test's processes see it."""

import json
import shutil
import subprocess
import time
import uuid
from pathlib import Path

import pytest

from tests.processes import HUDSERVER, ROOT, Service, wait_until
from tests.table import Answer, lines_within_limits, signed

pytestmark = pytest.mark.slow

_MOUNT = 'mount -t tmpfs -o size=4m tmpfs "$0" && echo mounted && read -r _'


class SmallDisk:
    def __init__(self, path, pid):
        self.path = path
        self.from_outside = Path(f"/proc/{pid}/root{path}")
        entering = ("nsenter", f"--target={pid}", "--user", "--mount", "--preserve-credentials")
        self.program = (*entering, f"--wd={ROOT}", *HUDSERVER)

    def fill(self, name="filler"):
        with pytest.raises(OSError, match="No space left"):
            (self.from_outside / name).write_bytes(bytes(5_000_000))

    def clear(self):
        (self.from_outside / "filler").unlink()


@pytest.fixture
def disk(tmp_path):
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("This needs Linux's unshare and nsenter.")
    path = tmp_path / "disk"
    path.mkdir()
    command = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c", _MOUNT, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("This system does not let its users mount a tmpfs in a namespace of their own.")
        yield SmallDisk(path, holder.pid)


def service_on(disk, **settings):
    return Service(disk.path.parent, program=disk.program, data_dir=disk.path / "data", workers=1, **settings)


class Roller:
    def __init__(self, service):
        self.service, self.secret, self.receipts = service, service.hud_secret(), []

    def is_refused(self):
        request = signed(self.secret, str(uuid.uuid4()), "roll 2d6", time.time())
        status, body = self.service.request("POST", "/hud/v1/main", *request)
        assert status in (200, 429)
        if status == 200:
            self.receipts.append(Answer(lines_within_limits(body)).receipt)
        return status == 429

    def check_nothing_shown_is_lost(self):
        events = self.service.api("GET", "/api/v1/communities/main/events?kind=roll&limit=200")[1]["items"]
        assert set(self.receipts) <= {each["receipt"] for each in events}


def messages(service):
    return [json.loads(line)["message"] for line in service.output.splitlines() if line.startswith("{")]


@pytest.mark.parametrize("fsync", ["always", "everysec"])
def test_a_full_disk_is_named_everywhere_and_play_goes_on_once_there_is_room(disk, fsync):
    with service_on(disk, fsync=fsync) as service:
        roller = Roller(service)
        assert not roller.is_refused()
        disk.fill()
        wait_until(roller.is_refused, "a roll to be refused")
        wait_until(lambda: any("is full" in each for each in messages(service)), "the log to name it")
        for _ in range(100):
            assert roller.is_refused()
            status, body = service.request("GET", "/healthz")
            assert (status, b"disk is full" in body) == (503, True)
        told = service.cli("doctor", "--offline", check=False).stdout
        assert "is full, so nobody can play" in told
        assert f"The disk of {service.data_dir} is full." in told
        assert len(messages(service)) < 30
        assert sum("Starting it again" in each for each in messages(service)) <= 1

        disk.clear()
        wait_until(service.is_healthy, "/healthz")
        assert not roller.is_refused()
        service.restart()
        roller.check_nothing_shown_is_lost()


def test_a_server_starts_on_a_full_disk_and_waits_for_room(disk):
    service = service_on(disk)
    with service:
        roller = Roller(service)
    disk.fill()
    with service:
        wait_until(roller.is_refused, "a roll to be refused")
        disk.clear()
        wait_until(lambda: not roller.is_refused(), "a roll to be answered")
        roller.check_nothing_shown_is_lost()


def test_a_compaction_that_filled_the_disk_is_cleared_away(disk):
    with service_on(disk) as service:
        roller = Roller(service)
        disk.fill("data/redis/temp-rewriteaof-1234.aof")
        wait_until(roller.is_refused, "a roll to be refused")
        wait_until(lambda: not roller.is_refused(), "a roll to be answered")
        roller.check_nothing_shown_is_lost()


def test_a_repair_with_no_room_for_its_copy_changes_nothing(disk):
    service = service_on(disk)
    service.cli("hud")
    changes = next(disk.from_outside.rglob("*.incr.aof"))
    damaged = changes.read_bytes() + bytes(4096)
    changes.write_bytes(damaged)
    disk.fill()
    assert "No space left on device. Nothing was changed" in service.cli("repair", check=False).stderr
    assert changes.read_bytes() == damaged
    assert not list(disk.from_outside.rglob("before-repair-*"))
