import errno
import random
import stat
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hudserver.cli import running
from hudserver.services.actor import OPERATOR
from tests.backups.stores import restore, stored_and_summed
from tests.processes import Service, wait_until
from tests.table import signed

AVATARS = [f"{number:08}-1111-4111-8111-111111111111" for number in range(1, 13)]
POOL = 100_000


@pytest.mark.slow
def test_a_backup_among_concurrent_transfers_conserves_every_point(tmp_path, elsewhere):
    file, stop, answered = tmp_path / "live.backup", threading.Event(), []
    with Service(tmp_path, rate_limit=0, fsync="everysec") as service:
        secret = service.hud_secret()
        for number, avatar in enumerate(AVATARS):
            sheet = {"avatar": avatar, "name": f"P{number}", "values": {"pool": POOL}}
            assert service.api("POST", "/api/v1/communities/main/characters", sheet)[0] == 201

        def send(avatar, command):
            return service.request("POST", "/hud/v1/main", *signed(secret, avatar, command, time.time()))

        def transfer(seed):
            chance, deadline = random.Random(seed), time.monotonic() + 60
            while not stop.is_set() and time.monotonic() < deadline:
                giver, taker = chance.sample(AVATARS, 2)
                status, reply = send(giver, f"give {taker} 1 Thanks")
                answered.append(status == 200 and b"refused" not in reply)

        with ThreadPoolExecutor(4) as threads:
            runs = [threads.submit(transfer, seed) for seed in range(4)]
            try:
                wait_until(lambda: len(answered) > 50)
                before = len(answered)
                assert "Copying main" in service.cli("backup", str(file)).stderr
                after = len(answered)
                wait_until(lambda: len(answered) > after + 20)
            finally:
                stop.set()
        for run in runs:
            run.result()
        assert set(answered) == {True}

        assert "--replace" in service.cli("restore", str(file), check=False).stderr
        assert "Restoring main" in service.cli("restore", str(file), "--replace").stderr
        sheets = service.api("GET", "/api/v1/communities/main/characters")[1]["items"]
        assert b"refused" not in send(AVATARS[0], "roll hacking")[1]

    restore(elsewhere, file.read_bytes())
    stored, summed = elsewhere.run("main", OPERATOR, stored_and_summed)
    pools, given = (sum(n for key, n in stored.items() if key[1] == field) for field in ("pool", "prestige"))
    assert stored == summed
    assert pools + given == POOL * len(AVATARS)
    assert before <= given == sum(each["values"]["prestige"] for each in sheets) < len(answered)


def test_a_backup_is_private_and_noted_and_a_failed_one_leaves_the_last(cli, tmp_path, redis_client):
    assert cli("backup new/last.backup").exit_code == 0
    file = tmp_path / "new/last.backup"
    content = file.read_bytes()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert abs(int(redis_client.getdel("hud:last-backup")) - time.time()) < 600
    assert "is sound" in cli("restore new/last.backup --check").stdout

    redis_client.set("hud:{main}:watch", "a restore")
    assert "being restored" in cli("backup new/last.backup").stderr
    assert (list(file.parent.iterdir()), file.read_bytes()) == ([file], content)
    assert not redis_client.exists("hud:last-backup")
    assert "Cannot write" in cli("backup new/last.backup/x").stderr


def test_one_community_is_exported_and_imported_by_command(cli, server, redis_client):
    assert cli("community export one").exit_code == 0
    assert not redis_client.exists("hud:last-backup")
    assert "new HUD secret" in cli("community import one --as Copy").stdout
    assert "--as" in cli("community import one --as copy").stderr
    cli("backup all")
    assert "holds copy and main" in cli("community import all").stderr
    assert cli("community import all -c copy --replace").exit_code == 0
    assert server.store.community_ids() == ["copy", "main"]


def test_the_wrong_store_does_not_replace_a_good_backup_with_an_empty_one(cli, tmp_path, redis_client):
    cli("backup last")
    content = (tmp_path / "last").read_bytes()
    redis_client.flushall()
    assert "nothing to back up" in cli("backup last").stderr
    assert (tmp_path / "last").read_bytes() == content


@pytest.mark.parametrize("command", ["backup", "community export", "avatar export ann -o"])
def test_a_file_is_written_privately_or_refused_with_its_cause(cli, table, tmp_path, command):
    table.player("Ann")
    (tmp_path / "loop").symlink_to("loop")
    for name, cause in [
        (".", "ordinary"),
        ("new/", "ordinary"),
        ("x" * 300, "too long"),
        ("loop/x", "Cannot"),
    ]:
        assert cause in cli(f"{command} {name}").stderr
    assert cli(f"{command} new/file").exit_code == 0
    assert stat.S_IMODE((tmp_path / "new/file").stat().st_mode) == 0o600


@pytest.mark.parametrize("command", ["backup", "restore", "community import", "ruleset check"])
def test_a_file_out_of_the_services_reach_is_not_called_missing(cli, monkeypatch, command):
    def guarded(real):
        def call(path, *arguments, **options):
            if path.name == "mine":
                raise PermissionError(errno.EACCES, "Permission denied", str(path))
            return real(path, *arguments, **options)

        return call

    for method in ("stat", "open"):
        monkeypatch.setattr(Path, method, guarded(getattr(Path, method)))
    assert "mine: Permission denied. This command runs as the user" in cli(f"{command} mine").stderr


def test_a_server_starts_on_a_restore_that_was_cut_short(cli, server, redis_client, monkeypatch):
    monkeypatch.setattr(running, "start_logging", lambda _: None)
    monkeypatch.setattr(running.supervisor, "serve", lambda _, prepare, announce: prepare(server))
    redis_client.set("hud:{main}:watch", "a restore")
    started = cli("serve")
    assert (started.exit_code, "cut short" in started.stdout) == (0, True)
