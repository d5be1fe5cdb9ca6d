"""Each deployment file, checked by the program that reads it."""

import json
import shutil

import pytest

from tests.deploy.programs import DEPLOY, caddy_environment, program, run, write_script
from tests.processes import ROOT

pytestmark = pytest.mark.slow

UNITS = sorted((DEPLOY / "systemd").glob("hudserver*.*"))


def test_caddy_accepts_the_caddyfile(tmp_path):
    env = caddy_environment(tmp_path, "hud.example.org old.example.org")
    done = run(program("caddy"), "validate", "--config", DEPLOY / "Caddyfile", env=env)
    assert done.returncode == 0, done.stderr


def test_systemd_finds_nothing_wrong_with_the_units(tmp_path):
    for path in ("venv/bin/hudserver", "deploy/backup"):
        write_script(tmp_path / path, "")
    for unit in UNITS:
        (tmp_path / unit.name).write_text(unit.read_text().replace("/opt/hudserver/current", str(tmp_path)))
    done = run(program("systemd-analyze"), "verify", *(tmp_path / unit.name for unit in UNITS))
    assert len(UNITS) == 3
    # A misspelt setting is only a warning.
    assert (done.returncode, [line for line in done.stderr.splitlines() if "hudserver" in line]) == (0, [])


def test_systemd_finds_nothing_wrong_with_the_addition_to_caddys_unit(tmp_path):
    (tmp_path / "caddy.service").write_text("[Service]\nExecStart=/bin/true\n")
    (tmp_path / "caddy.service.d").mkdir()
    shutil.copy(DEPLOY / "systemd/caddy-restart.conf", tmp_path / "caddy.service.d/hudserver.conf")
    done = run(program("systemd-analyze"), "verify", tmp_path / "caddy.service")
    assert (done.returncode, [line for line in done.stderr.splitlines() if "caddy" in line]) == (0, [])


@pytest.mark.parametrize("name", ["hudserver.service", "hudserver-backup.service"])
def test_systemd_rates_the_services_as_confined(name):
    arguments = ("security", "--offline=true", "--threshold=20", DEPLOY / "systemd" / name)
    done = run(program("systemd-analyze"), *arguments)
    assert done.returncode == 0, done.stdout + done.stderr


def test_shellcheck_finds_nothing_in_the_scripts():
    files = [*DEPLOY.rglob("*"), *(ROOT / "scripts").iterdir(), *(ROOT / ".ci").iterdir()]
    starts = (b"#!/bin/sh", b"# shellcheck")
    scripts = [path for path in files if path.is_file() and path.read_bytes().startswith(starts)]
    done = run(program("shellcheck"), "--external-sources", *scripts, cwd=ROOT)
    assert done.returncode == 0, done.stdout


def compose_command():
    for command in (("docker", "compose"), ("docker-compose",)):
        if shutil.which(command[0]) and "Docker Compose" in run(*command, "version").stdout:
            return command
    pytest.skip("This test needs Docker Compose 2 or later.")


def test_compose_publishes_only_caddy_and_keeps_redis_durable(tmp_path):
    shutil.copy(DEPLOY / "docker/compose.yaml", tmp_path / ".installed.yaml")
    (tmp_path / ".env").write_text(
        (DEPLOY / "settings.env").read_text()
        + "HUDSERVER_VERSION=1\nHUDSERVER_HOSTNAMES=a.example b.example\nHUDSERVER_METRICS_TOKEN=private\n"
    )
    done = run(*compose_command(), "--file", tmp_path / ".installed.yaml", "config", "--format", "json")
    assert done.returncode == 0, done.stderr
    services = json.loads(done.stdout)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["caddy"]
    assert "--appendonly yes --appendfsync always --maxmemory-policy noeviction" in " ".join(
        services["redis"]["command"]
    )
    assert services["hudserver"]["environment"]["HUDSERVER_METRICS_TOKEN"] == "private"
    assert services["hudserver"]["environment"]["HUDSERVER_PROXIES"] == "1"
    assert services["caddy"]["environment"] == {
        "HUDSERVER_HOSTNAMES": "a.example b.example",
        "HUDSERVER_UPSTREAM": "hudserver:8000",
    }
    assert services["backup"]["depends_on"]["hudserver"]["condition"] == "service_healthy"
    assert {service["restart"] for service in services.values()} == {"unless-stopped"}
