"""Damage to the files of a real Redis or Valkey, whichever is first on PATH, and what `repair` makes of it."""

import os
import re
import shutil
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from hudserver.cli import main
from hudserver.config import load_config
from hudserver.runtime.data_files.damage import examine
from hudserver.runtime.opening import open_server
from tests.processes import Service, ThrowawayRedis, wait_until
from tests.table import START, Clock, Table, TableDice

pytestmark = pytest.mark.slow

ROLLS = 10


class Folder:
    """A data folder in which Ann has rolled once a minute."""

    def __init__(self, path, receipts=()):
        self.path, self.receipts = path, list(receipts)
        self.env = {"HUDSERVER_DATA_DIR": str(path), "HUDSERVER_REDIS_URL": ""}

    def file(self, ending):
        return max(self.path.glob(f"redis/appendonlydir/*{ending}"))

    def contents(self, under="redis"):
        return {each.name: each.read_bytes() for each in self.path.glob(f"{under}/appendonlydir/*")}

    def change(self, ending, changed):
        path = self.file(ending)
        content = changed(path.read_bytes())
        path.unlink() if content is None else path.write_bytes(content)

    def cli(self, line, **env):
        return CliRunner().invoke(main, line, env=self.env | env)

    def opened(self):
        return open_server(load_config(self.env))

    def rolls_held(self):
        with self.opened() as server:
            held = server.store.client.lrange("hud:{main}:rolls:all", 0, -1)
        return [entry[16:].decode() for entry in held]

    def refuses_to_start(self, saying):
        before, result = self.contents(), self.cli("community list")
        assert result.exit_code == 1
        assert saying in result.output
        assert "hudserver repair" in result.output
        assert self.contents() == before

    def repaired(self, line="repair"):
        before, result = self.contents(), self.cli(line)
        assert result.exit_code == 0, result.output
        assert self.contents("redis/before-repair-*") == before
        return result.output

    def repaired_only_when_told(self):
        before, result = self.contents(), self.cli("repair")
        assert (result.exit_code, self.contents()) == (1, before)
        assert "repair --accept-loss" in result.output
        return self.repaired("repair --accept-loss")


def compact(client):
    client.bgrewriteaof()
    busy = ("aof_rewrite_in_progress", "aof_rewrite_scheduled")
    wait_until(lambda: not any(map(client.info("persistence").get, busy)), "Redis to compact its files")


def played(path, *, compacting):
    folder = Folder(path)
    with folder.opened() as server:
        server.clock, server.dice = Clock(), TableDice()
        table = Table(server)
        ann = table.player("Ann")
        for number in range(ROLLS):
            if compacting and number == 2:
                compact(server.store.client)
            folder.receipts.append(ann.ok("roll 1d6").receipt)
            table.wait(60)
    return folder


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    return [played(tmp_path_factory.mktemp("data"), compacting=each) for each in (False, True)]


def copy_of(original, path):
    return Folder(shutil.copytree(original.path, path / "data"), original.receipts)


@pytest.fixture
def young(originals, tmp_path):
    """Redis has not compacted its files yet, so the base file holds nothing."""
    return copy_of(originals[0], tmp_path)


@pytest.fixture
def folder(originals, tmp_path):
    return copy_of(originals[1], tmp_path)


def kept_to(folder, number):
    when = datetime.fromtimestamp(START + 60 * number, UTC)
    return f"everything up to {when:%Y-%m-%d %H:%M:%S} UTC. The last event is #{folder.receipts[number]}"


def commit_of(folder, number):
    """Where the commit of that roll starts."""
    content = folder.file("incr.aof").read_bytes()
    return content.rindex(b"*1\r\n$5\r\nMULTI", 0, content.index(folder.receipts[number].encode()))


@pytest.mark.parametrize(
    ("ending", "saying"), [(bytes(4096), "ends in zeros"), (b"\xfe*2 rubbish\r\n" * 9, "cannot read")]
)
def test_an_unreadable_end_is_cut_off_and_nothing_else(folder, ending, saying):
    folder.change("incr.aof", lambda content: content + ending)
    folder.refuses_to_start(saying)
    told = folder.repaired()
    assert kept_to(folder, ROLLS - 1) in told
    assert f"Lost: {len(ending):,} bytes" in told
    assert folder.rolls_held() == folder.receipts


def test_a_commit_that_ends_in_zeros_is_dropped_whole(folder):
    folder.change("incr.aof", lambda content: content[:-90] + bytes(4096))
    folder.refuses_to_start("ends in zeros")
    assert kept_to(folder, ROLLS - 2) in folder.repaired()
    assert folder.rolls_held() == folder.receipts[:-1]
    assert folder.cli("audit").exit_code == 0


def test_a_commit_that_was_never_finished_needs_no_repair_and_is_logged(folder, caplog):
    folder.change("incr.aof", lambda content: content[:-40])
    assert folder.rolls_held() == folder.receipts[:-1]
    assert kept_to(folder, ROLLS - 2) in caplog.text


def test_a_write_that_stopped_at_any_byte_counts_as_unfinished(folder):
    path, start = folder.file("incr.aof"), commit_of(folder, ROLLS - 1)
    for size in reversed(range(start + 1, path.stat().st_size)):
        os.truncate(path, size)
        damage = examine(folder.path / "redis", checking_base=False)
        assert (damage.unfinished, damage.cut) == (True, (path, start)), size


@pytest.mark.parametrize(
    "damaged",
    [b"\0" * 40, b"*3\r\n$3\r\nSET\r\n$99999999\r\n"],
    ids=["zeros", "a length that reaches past the end"],
)
def test_changes_after_damage_in_the_middle_are_given_up_only_when_told(folder, damaged):
    at = commit_of(folder, 6) + len(b"*1\r\n$5\r\nMULTI\r\n")
    folder.change("incr.aof", lambda content: content[:at] + damaged + content[at + len(damaged) :])
    folder.refuses_to_start("more changes follow")
    told = folder.repaired_only_when_told()
    assert kept_to(folder, 5) in told
    assert re.search(r"4 events that can still be read, from \S+ 20:06:00 UTC to \S+ 20:09:00 UTC", told)
    assert folder.rolls_held() == folder.receipts[:6]
    assert folder.cli("audit").exit_code == 0


@pytest.mark.parametrize(
    "changed",
    [lambda _: None, lambda _: b"", lambda old: bytes(len(old)), lambda old: old[: old.index(b"\n") + 1]],
    ids=["missing", "empty", "zeros", "one line short"],
)
def test_a_damaged_manifest_is_written_anew_and_nothing_is_lost(folder, changed):
    folder.change("manifest", changed)
    folder.refuses_to_start("manifest")
    assert "Lost: nothing" in folder.repaired()
    assert folder.rolls_held() == folder.receipts


def flipped(content):
    return content[:-20] + bytes([content[-20] ^ 1]) + content[-19:]


@pytest.mark.parametrize("changed", [flipped, lambda old: old[:-30], lambda _: None])
def test_a_damaged_base_file_is_set_aside_only_when_told_and_a_backup_then_restores(folder, changed):
    backup = folder.path / "good.backup"
    assert folder.cli(f"backup {backup}").exit_code == 0
    folder.change("base.rdb", changed)
    folder.refuses_to_start("base file")
    assert "restore FILE" in folder.repaired_only_when_told()
    assert folder.cli(f"restore {backup}").exit_code == 0
    assert folder.rolls_held() == folder.receipts


def test_a_damaged_base_file_that_held_nothing_loses_nothing(young):
    young.change("base.rdb", flipped)
    young.refuses_to_start("base file")
    assert "Lost: nothing" in young.repaired()
    assert young.rolls_held() == young.receipts


def test_without_its_file_of_changes_the_base_file_is_kept_only_when_told(folder):
    folder.change("incr.aof", lambda _: None)
    folder.refuses_to_start("is missing")
    assert "when the base file was written" in folder.repaired_only_when_told()
    assert folder.rolls_held() == folder.receipts[:2]


def test_the_one_file_of_redis_6_is_repaired_too(folder):
    single = folder.path / "redis" / "appendonly.aof"
    sound = folder.file("base.rdb").read_bytes() + folder.file("incr.aof").read_bytes()
    single.write_bytes(sound + bytes(512))
    shutil.rmtree(folder.path / "redis" / "appendonlydir")
    assert kept_to(folder, ROLLS - 1) in folder.cli("repair").output
    assert folder.rolls_held() == folder.receipts


def test_sound_files_and_a_check_change_nothing(folder):
    before = folder.contents()
    assert "no damage" in folder.cli("repair --check").output
    assert "no damage" in folder.cli("repair").output
    assert folder.contents("redis/before-repair-*") == {}
    folder.change("incr.aof", lambda content: content + bytes(9))
    before, result = folder.contents(), folder.cli("repair --check")
    assert (result.exit_code, "Lost: 9 bytes" in result.output, folder.contents()) == (1, True, before)


def test_a_folder_with_no_data_is_not_called_sound(tmp_path):
    assert "Found no data files" in Folder(tmp_path).cli("repair").output
    assert not list(tmp_path.iterdir())


def test_serve_and_doctor_name_the_command_and_it_refuses_while_the_server_runs(folder, tmp_path):
    service = Service(tmp_path, data_dir=folder.path, workers=1)
    folder.change("incr.aof", lambda content: content + bytes(4096))
    assert re.search("ends in zeros.* run: hudserver repair", service.cli("serve", check=False).stderr)
    assert "hudserver repair" in folder.cli("doctor --offline").output
    folder.repaired()
    with service:
        result = folder.cli("repair")
        assert (result.exit_code, "Stop it first" in result.output) == (1, True)
        assert service.is_healthy()


def test_the_folder_of_another_redis_is_repaired_only_while_that_is_stopped(folder):
    folder.change("incr.aof", lambda content: content + bytes(4096))
    line = f"repair --folder {folder.path / 'redis'}"
    with ThrowawayRedis() as other:
        assert "--folder" in folder.cli("repair", HUDSERVER_REDIS_URL=other.url).output
        assert "Stop it first" in folder.cli(line, HUDSERVER_REDIS_URL=other.url).output
        other.stop()
        assert kept_to(folder, ROLLS - 1) in folder.cli(line, HUDSERVER_REDIS_URL=other.url).output
    assert folder.rolls_held() == folder.receipts
