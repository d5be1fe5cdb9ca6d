"""The order and the failures of deploy/docker's scripts, against a stand-in for docker."""

import sys

import pytest

from tests.processes import ROOT

pytestmark = pytest.mark.slow

DOCKER = f"""
! echo "$*" | grep -qf "$INSTALL_ROOT/failing" 2>/dev/null || exit 1
case "$*" in
    *"python -P -")
        # As Compose would give them to the container.
        export IN_CONTAINER=1 HUDSERVER_HOST=0.0.0.0 $(grep ^HUDSERVER_ "$INSTALL_ROOT"/../*/deploy/docker/.env)
        PYTHONPATH={ROOT} exec {sys.executable} -P - ;;
    *" ps "*) echo running ;;
    *first_token.py) echo the-token ;;
    *"backup upgrade") echo /data/backups/upgrade-1.backup ;;
esac
"""


@pytest.fixture
def installed(machine):
    machine.stand_in("docker", DOCKER)
    machine.stand_in("curl", "echo ok")
    machine.never_wait()
    assert "Admin token: the-token" in machine.run("deploy/docker/install", "hud.example.org")
    assert steps(machine) == ["build", "run", "up"]
    (machine.root / "calls").unlink()
    machine.add_to("deploy/docker/compose.yaml", "# Newer\n")
    return machine


def steps(machine):
    """Without the check of the settings, which changes nothing."""
    calls = [call for call in machine.calls if not call.endswith("python -P -")]
    return [word for call in calls for word in call.split() if word in ("build", "run", "up")]


def state(machine):
    return [(machine.checkout / "deploy/docker" / name).read_text() for name in (".env", ".installed.yaml")]


def test_an_upgrade_backs_up_before_it_starts_the_new_version(installed):
    assert "upgrade-1.backup" in installed.run("deploy/docker/upgrade")
    assert steps(installed) == ["build", "run", "up"]
    assert state(installed)[1].endswith("# Newer\n")
    assert "already installed" in installed.run("deploy/docker/upgrade")


@pytest.mark.parametrize(
    ("failing", "said", "expected_steps"),
    [
        (" build ", "could not be built", ["build"]),
        ("backup upgrade", "Without a backup", ["build", "run"]),
        ("compose.yaml up", "the old version is running again", ["build", "run", "up", "up"]),
        (" up ", "did not start either", ["build", "run", "up", "up"]),
    ],
)
def test_a_failed_upgrade_leaves_the_old_version(installed, failing, said, expected_steps):
    before = state(installed)
    (installed.root / "failing").write_text(failing)
    assert said in installed.run("deploy/docker/upgrade", status=1)
    assert (steps(installed), state(installed)) == (expected_steps, before)


def test_an_upgrade_that_does_not_answer_through_caddy_is_undone(installed):
    before = state(installed)
    installed.stand_in("curl", "echo hudserver could not answer this request.")
    said = installed.run("deploy/docker/upgrade", status=1)
    assert "through Caddy" in said and "the old version is running again" in said
    assert state(installed) == before


@pytest.mark.parametrize(
    ("command", "bad"),
    [
        (["deploy/docker/install", "new.example.org"], "HUDSERVER_WORKERS=many"),
        (["deploy/docker/install", "new.example.org"], "HUDSERVER_HOST=127.0.0.1"),
        (["deploy/docker/upgrade", "--no-pull"], "HUDSERVER_KEEP_BACKUPS=0"),
    ],
)
def test_a_bad_setting_gets_one_line_and_changes_nothing(installed, command, bad):
    installed.add_to("deploy/docker/.env", f"HUDSERVER_PORT=8123\n{bad}\n")
    before = state(installed)
    (line,) = installed.run(*command, status=1).splitlines()
    assert line.startswith(f"{bad.partition('=')[0]} must be")
    assert state(installed) == before and set(steps(installed)) <= {"build"}


def test_running_install_again_never_upgrades(installed):
    before = state(installed)
    assert "deploy/docker/upgrade" in installed.run("deploy/docker/install", "hud.example.org")
    assert (steps(installed), state(installed)) == (["run", "up"], before)
    assert (installed.checkout / "deploy/docker/.env").stat().st_mode & 0o777 == 0o600


def test_a_repair_is_refused_while_redis_answers_and_otherwise_stops_repairs_and_starts(installed):
    assert "Stop it first" in installed.run("deploy/docker/hudserver", "repair", status=1)
    assert steps(installed) == []
    (installed.root / "failing").write_text("redis-cli ping\n")
    installed.run("deploy/docker/hudserver", "repair")
    stop, _, repair, start = installed.calls[-4:]
    assert stop.endswith(" stop")
    assert "hudserver_redis:/redis" in repair
    assert repair.endswith("hudserver repair --folder /redis")
    assert " up " in start
