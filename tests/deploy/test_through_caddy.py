"""An installed hudserver behind the real Caddy, over HTTPS, when something is wrong."""

import os
import re
import signal

import pytest

from hudserver.services.access.guesses import MOST_WRONG
from tests.deploy.machine import Machine
from tests.deploy.programs import run
from tests.processes import free_port, wait_until, wait_until_gone

pytestmark = pytest.mark.slow

SITE = "hud.example.org"
SETTINGS = "etc/hudserver/settings.env"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    machine = Machine(tmp_path_factory.mktemp("installed"))
    try:
        machine.run("deploy/install", SITE)
        yield machine
    finally:
        machine.stop()


@pytest.fixture
def installed(running):
    """With its settings put back afterwards."""
    before = running.read(SETTINGS)
    yield running
    (running.root / SETTINGS).write_text(before)


def status_of(machine, path, *options):
    quietly = (
        "--silent",
        "--insecure",
        "--noproxy",
        "*",
        "--output",
        "/dev/null",
        "--write-out",
        "%{http_code}",
    )
    url = f"https://{SITE}{path}"
    return int(run(machine.bin / "curl", *quietly, "--connect-to", "::127.0.0.1:443", *options, url).stdout)


def add_settings(machine, *lines):
    with (machine.root / SETTINGS).open("a") as settings:
        settings.writelines(f"{line}\n" for line in lines)


def state(machine):
    files = {path: path.read_bytes() for path in (machine.root / "etc").rglob("*") if path.is_file()}
    releases = sorted((machine.root / "opt/hudserver/releases").iterdir())
    return files, releases, machine.version, machine.read("pid"), machine.read("caddy.pid")


@pytest.mark.parametrize(
    "bad",
    [
        "HUDSERVER_WORKERS=many",
        "HUDSERVER_PORT=eighty",
        "HUDSERVER_PORT=80",
        "HUDSERVER_HOST=hud.example.org",
        "HUDSERVER_DATA_DIR=/dev/null/data",
        "HUDSERVER_KEEP_BACKUPS=two weeks",
        "HUDSERVER_REDIS_URL=unix://:s3cret@/nowhere/redis.sock",
    ],
)
def test_a_bad_value_and_a_new_port_get_one_line_and_change_nothing(installed, bad):
    add_settings(installed, f"HUDSERVER_PORT={free_port()}", bad)
    before = state(installed)
    (line,) = installed.run("deploy/install", "new.example.org", status=1).splitlines()
    assert bad.partition("=")[0] in line and "Nothing was changed" in line and "s3cret" not in line
    assert state(installed) == before
    assert status_of(installed, "/healthz") == 200


def test_a_bad_value_stops_an_upgrade_too(installed):
    add_settings(installed, "HUDSERVER_FSYNC=sometimes")
    installed.add_to("README.md", "Newer")
    before = state(installed)
    assert "HUDSERVER_FSYNC must be" in installed.run("deploy/upgrade", status=1)
    assert state(installed) == before


def test_a_new_port_that_another_program_holds_changes_nothing(installed):
    add_settings(installed, "HUDSERVER_PORT=8123")
    installed.stand_in("ss", """case "$*" in *:8123) echo 'LISTEN users:(("node",pid=7)) uid:1000' ;; esac""")
    before = state(installed)
    assert "holds port 8123" in installed.run("deploy/install", SITE, status=1)
    assert state(installed) == before


def test_guesses_are_counted_by_the_address_that_caddy_saw(installed):
    def guess(number, source):
        headers = ("-H", f"Authorization: Bearer {number}", "-H", f"X-Forwarded-For: 192.0.2.{number}")
        return status_of(installed, "/metrics", "--interface", source, *headers)

    assert [guess(number, "127.0.0.2") for number in range(MOST_WRONG + 1)][-2:] == [401, 429]
    assert guess(99, "127.0.0.3") == 401
    assert re.findall('"address": "(.+?)"', installed.read("journal")) == ["127.0.0.2"]


def test_an_upgrade_brings_back_a_killed_caddy_and_follows_a_new_port(installed):
    caddy = int(installed.read("caddy.pid"))
    os.kill(caddy, signal.SIGKILL)
    wait_until_gone([caddy])
    installed.stand_in("ss", "echo 'LISTEN users:((\"python\",pid=7)) uid:0 ino:1'")
    add_settings(installed, f"HUDSERVER_PORT={free_port()}")
    installed.add_to("README.md", "Newer still")
    assert "could not be checked" not in installed.run("deploy/upgrade")
    assert status_of(installed, "/healthz") == 200


def test_an_upgrade_that_does_not_answer_through_caddy_is_undone(machine):
    machine.run("deploy/install", SITE)
    machine.never_wait()
    version, site = machine.version, machine.read("etc/caddy/hudserver.site")
    caddyfile = machine.checkout / "deploy/Caddyfile"
    caddyfile.write_text(caddyfile.read_text().replace("{$HUDSERVER_UPSTREAM}", f"127.0.0.1:{free_port()}"))
    said = machine.run("deploy/upgrade", status=1)
    assert "does not answer through Caddy" in said and "the old version is running again" in said
    assert (machine.version, machine.read("etc/caddy/hudserver.site")) == (version, site)
    wait_until(lambda: status_of(machine, "/healthz") == 200, "Caddy to answer")


def test_an_install_with_no_certificate_yet_succeeds_and_says_so(machine):
    machine.set_caddy_options("off")
    machine.never_wait()
    said = machine.run("deploy/install", SITE)
    assert f"no certificate for {SITE} yet" in said and "Admin token: " in said
