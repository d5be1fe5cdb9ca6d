"""deploy/backup, around a stand-in for `hudserver backup` that can be made to fail."""

import gzip
import os
import sys
from pathlib import Path

import pytest

from tests.deploy.programs import DEPLOY, program, run, write_script
from tests.processes import ROOT, Service

pytestmark = pytest.mark.slow

OLD = [f"daily-2020-01-{day:02}-110000.backup" for day in range(1, 21)]
PLAYED = ROOT / "tests/fixtures/format-1.backup"


@pytest.fixture
def folder(tmp_path):
    program("flock")
    set_clock(tmp_path / "backups", "2027-01-15 11:00")
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups"


def set_clock(folder, moment):
    write_script(folder.parent / "bin/date", f'exec {program("date")} -d "{moment}" "$@"')


def fill(folder, names):
    for name in names:
        (folder / name).write_text("old")


def back_up(folder, kind="daily", command='echo new >"$2"', keep=""):
    write_script(folder.parent / "bin/hudserver", command)
    env = {
        "PATH": f"{folder.parent}/bin:{os.environ['PATH']}",
        "HUDSERVER_DATA_DIR": str(folder.parent),
        "HUDSERVER_KEEP_BACKUPS": keep,
    }
    return run(DEPLOY / "backup", kind, env=env)


def names(folder, pattern="[!.]*"):
    return sorted(path.name for path in folder.glob(pattern))


def test_the_newest_fourteen_daily_backups_are_kept(folder):
    fill(folder, OLD)
    new = Path(back_up(folder).stdout.strip())
    assert names(folder, "daily-*") == [*OLD[-13:], new.name]
    assert (new.read_text(), new.stat().st_mode & 0o777) == ("new\n", 0o600)


@pytest.mark.parametrize("command", ["exit 1", 'echo half >"$2"; exit 1', ': >"$2"', "kill -9 $$"])
def test_a_failed_backup_removes_nothing_and_leaves_nothing(folder, command):
    fill(folder, OLD)
    done = back_up(folder, command=command, keep="1")
    assert (done.returncode, done.stdout) == (1, "")
    assert names(folder, "*") == [".lock", *OLD]


def test_the_new_backup_is_kept_even_when_the_clock_has_gone_back(folder):
    fill(folder, ["daily-2999-01-01-110000.backup"])
    assert Path(back_up(folder, keep="1").stdout.strip()).exists()


def test_the_first_backup_of_each_of_twelve_months_is_kept(folder):
    months = [f"monthly-2020-{month:02}.backup" for month in range(1, 13)]
    fill(folder, months)
    back_up(folder, command=f'cp "{PLAYED}" "$2"', keep="1")
    set_clock(folder, "2027-01-16 11:00")
    back_up(folder, keep="1")
    *earlier, this_month = names(folder, "monthly-*")
    assert (earlier, (folder / this_month).read_bytes()) == (months[1:], PLAYED.read_bytes())


def test_the_first_monthly_backup_waits_for_a_player(folder, tmp_path):
    with Service(tmp_path / "service", workers=1) as service:
        real = f'cd "{ROOT}"; HUDSERVER_DATA_DIR="{service.data_dir}" exec {sys.executable} -m hudserver "$@"'
        assert back_up(folder, command=real).returncode == 0
        assert names(folder, "monthly-*") == []
        ash = {"avatar": "11111111-1111-4111-8111-111111111111", "name": "Ash", "values": {}}
        assert service.api("POST", "/api/v1/communities/main/characters", ash)[0] == 201
        set_clock(folder, "2027-01-16 11:00")
        back_up(folder, command=real)
    assert b'"Ash"' in gzip.decompress((folder / "monthly-2027-01.backup").read_bytes())


@pytest.mark.parametrize("kind", ["daily", "upgrade"])
def test_many_backups_in_one_day_push_out_no_earlier_day(folder, kind):
    earlier = [
        f"{kind}-2027-01-{day}-{time}.backup" for day in range(11, 15) for time in ("090000", "110000")
    ]
    fill(folder, earlier)
    for minute in range(15):
        set_clock(folder, f"2027-01-15 11:{minute:02}")
        assert back_up(folder, kind).returncode == 0
    assert names(folder)[:-15] == earlier


def test_a_day_that_is_too_old_goes_whole(folder):
    fill(folder, [*OLD[:2], OLD[0].replace("110000", "120000")])
    back_up(folder, keep="2")
    assert names(folder) == [OLD[1], "daily-2027-01-15-110000.backup"]


def test_upgrades_rotate_apart_and_the_owners_files_are_left_alone(folder):
    others = [*OLD, "upgrade-of my own.backup", "mine.backup"]
    fill(folder, [*others, *(name.replace("daily", "upgrade") for name in OLD)])
    back_up(folder, "upgrade")
    assert len(names(folder, "upgrade-2*")) == 5
    assert set(others) < set(names(folder))


@pytest.mark.parametrize("keep", ["0", "-1", "two weeks"])
def test_a_bad_count_still_backs_up_and_removes_nothing(folder, keep):
    fill(folder, OLD)
    done = back_up(folder, keep=keep)
    assert done.returncode == 1 and "HUDSERVER_KEEP_BACKUPS" in done.stderr
    assert len(names(folder)) == len(OLD) + 1
