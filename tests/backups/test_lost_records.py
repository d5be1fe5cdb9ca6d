"""A store that has lost part of a community says so, and keeps the backups that still hold it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from hudserver.cli import running
from hudserver.errors import Refusal
from hudserver.services.hosting import communities
from hudserver.store.records import Section
from tests.backups.stores import backed_up, held
from tests.table import Table

RECORD = "hud:{docks}:doc:community:self"
DAMAGED = "0123456789abcdef001{"
LOST = "docks has lost its own record"


@pytest.fixture(autouse=True)
def docks(server, table, redis_client):
    Table(server, community="docks").player("Ann")
    assert redis_client.exists(RECORD)


def about_docks(cli):
    """Doctor's verdict on it, and its words."""
    (line,) = [each for each in cli("doctor --offline").stdout.splitlines() if " docks " in each[:60]]
    return line.split(maxsplit=1)


@pytest.mark.parametrize("left", [None, DAMAGED], ids=["missing", "damaged"])
def test_a_lost_record_is_named_and_the_last_good_backup_brings_it_back(cli, tmp_path, redis_client, left):
    cli("backup last")
    good = (tmp_path / "last").read_bytes()
    redis_client.delete(RECORD, "hud:last-backup")
    if left:
        redis_client.set(RECORD, left)

    for command in ("audit", "audit -c docks", "backup last"):
        result = cli(command)
        assert (result.exit_code, LOST in result.output) == (1, True), result.output
    assert "main: 0 characters" in cli("audit").stdout
    verdict, words = about_docks(cli)
    assert (verdict, LOST in words) == ("PROBLEM", True)
    assert (tmp_path / "last").read_bytes() == good
    assert not redis_client.exists("hud:last-backup")
    assert "It holds main," in cli("restore last.incomplete --check").stdout

    assert cli("community import last -c docks --replace").exit_code == 0
    assert "docks: 1 character" in cli("audit").stdout
    assert cli("backup last").exit_code == 0


@pytest.mark.slow
def test_the_daily_backup_keeps_the_good_files_and_still_copies_the_others(
    shared_redis, redis_client, tmp_path
):
    (tmp_path / "backups").mkdir()
    (tmp_path / "backups/daily-2020-01-01-000000.backup").write_text("the last good one")
    redis_client.delete(RECORD)
    settings = {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "HUDSERVER_REDIS_URL": shared_redis.url,
        "HUDSERVER_DATA_DIR": str(tmp_path),
        "HUDSERVER_KEEP_BACKUPS": "1",
    }
    script = Path(__file__).parents[2] / "deploy/backup"
    run = subprocess.run([script, "daily"], env=settings, capture_output=True, text=True, check=False)
    assert (run.returncode, LOST in run.stderr) == (1, True)
    kept = sorted(each.name for each in tmp_path.glob("backups/*.backup"))
    assert kept == ["daily-2020-01-01-000000.backup", "incomplete.backup"]


def test_a_record_lost_during_a_backup_fails_it(server, redis_client):
    with pytest.raises(Refusal, match=LOST):
        backed_up(server, lambda record: record == Section("docks") and redis_client.delete(RECORD))


@pytest.mark.parametrize("left", [None, DAMAGED], ids=["missing", "damaged"])
def test_nothing_is_founded_on_what_remains(cli, server, redis_client, monkeypatch, left):
    for key in (RECORD, RECORD.replace("docks", "main")):
        redis_client.delete(key)
        if left:
            redis_client.set(key, left)
    before = held(redis_client, "hud:{*")
    monkeypatch.setattr(running, "start_logging", lambda _: None)
    monkeypatch.setattr(running.supervisor, "serve", lambda _, prepare, announce: prepare(server))
    started = cli("serve")
    assert (started.exit_code, "main has lost its own record" in started.stdout) == (0, True)
    for command in ("community create docks", "token list -c docks", "community list", "backup last"):
        assert LOST in cli(command).stderr
    with pytest.raises(Refusal, match=LOST):
        communities.create(server, "docks", "cyno")
    assert held(redis_client, "hud:{*") == before


def test_a_community_missing_from_the_list_of_ids_is_still_checked_and_copied(cli, redis_client):
    redis_client.srem("hud:communities", "docks")
    assert "docks: 1 character" in cli("audit").stdout
    assert about_docks(cli)[0] == "PROBLEM"
    assert cli("backup last").exit_code == 0
    assert "holds docks and main" in cli("restore last --check").stdout


def test_a_community_with_nothing_left_keeps_its_last_backup_until_it_is_made_again(cli, redis_client):
    cli("backup last")
    redis_client.delete(*redis_client.keys("hud:{docks}:*"))
    for command in ("audit", "backup last"):
        result = cli(command)
        assert (result.exit_code, "docks is listed but holds nothing" in result.output) == (1, True)
    assert about_docks(cli)[0] == "PROBLEM"
    assert "holds docks and main" in cli("restore last --check").stdout
    assert "ordinary file" in cli("backup -").stderr
    assert [cli(each).exit_code for each in ("community create docks", "backup last")] == [0, 0]


def test_an_import_that_was_cut_short_is_called_that(cli, redis_client):
    redis_client.delete(RECORD)
    redis_client.set("hud:{docks}:watch", "an import")
    audit, backup = cli("audit"), cli("backup last")
    assert (audit.exit_code, backup.exit_code, "main: 0 characters" in audit.stdout) == (1, 1, True)
    for words in (audit.output, backup.output, about_docks(cli)[1]):
        assert "docks is being restored" in words
        assert LOST not in words
