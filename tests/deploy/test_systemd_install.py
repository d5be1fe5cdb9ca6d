"""deploy/install and deploy/upgrade on a scratch server."""

import hashlib
import re
import sys

import pytest

from tests.deploy.machine import PYTHON
from tests.deploy.programs import DEPLOY, program, run, write_script
from tests.processes import Service

pytestmark = pytest.mark.slow

OWN_SITE = "blog.example.org {\n\trespond hello\n}\n"


@pytest.fixture
def hollow(machine):
    """A machine whose hudserver does nothing, for the tests that are about the rest."""
    write_script(machine.bin / "python3", PYTHON.replace('[ "$2" != pip ] || exit 0', "exit 0"))
    machine.stand_in("systemctl", '[ "$1" != is-active ] || [ "$3" = hudserver.service ]')
    machine.stand_in("curl", "echo ok")
    machine.never_wait()
    return machine


def test_from_install_through_a_failed_upgrade_to_a_good_one_nothing_is_lost(machine, tmp_path):
    said = machine.run("deploy/install", "hud.example.org")
    client = Service(tmp_path, port=machine.port, admin_token=re.search(r"Admin token: (\S+)", said)[1])
    backups = machine.root / "var/lib/hudserver/backups"
    assert "https://hud.example.org/sign-in" in said and "could not be checked" not in said
    assert "https://hud.example.org/sign-in" in machine.read("journal")
    assert "Ctrl-C" not in machine.read("journal")
    assert not list(backups.glob("monthly-*"))
    assert client.admin_token not in machine.read("journal")
    assert "systemctl enable --quiet caddy.service hudserver.service hudserver-backup.timer" in machine.calls
    assert len(list(backups.glob("daily-*"))) == 1

    machine.hudserver("community", "create", "neon")
    assert machine.calls[-1].startswith("runuser -u hudserver -- ")

    def neon_is_served():
        return client.api("GET", "/api/v1/communities/neon/characters")[0] == 200

    assert neon_is_served()
    first = machine.version

    fault = "\nimport sys\nif 'serve' in sys.argv: sys.exit('A faulty version')\n"
    machine.add_to("hudserver/__init__.py", fault)
    said = machine.run("deploy/upgrade", status=1)
    assert "A faulty version" in said and "the old version is running again" in said
    assert machine.version == first and neon_is_served()

    (machine.checkout / "hudserver/__init__.py").write_text('"""Mended."""\n')
    backup = re.search("just before is (.+)", machine.run("deploy/upgrade"))[1]
    assert machine.version != first and neon_is_served()
    assert "neon" in machine.hudserver("restore", "--check", backup)


def test_the_token_is_made_once(tmp_path):
    service = Service(tmp_path, program=(sys.executable, DEPLOY / "first_token.py"))
    assert [bool(service.cli().stdout.strip()) for _ in range(2)] == [True, False]


def test_running_install_again_changes_nothing_and_never_upgrades(hollow):
    def files():
        return {path: path.read_bytes() for path in (hollow.root / "etc").rglob("*") if path.is_file()}

    hollow.run("deploy/install", "hud.example.org")
    before, version = files(), hollow.version
    hollow.add_to("README.md", "Newer")
    assert "sudo deploy/upgrade" in hollow.run("deploy/install", " HTTPS://Hud.Example.org/ ")
    assert (files(), hollow.version) == (before, version)
    assert sum(call.startswith(("useradd", "apt-get install")) for call in hollow.calls) == 2


def test_installing_again_and_again_makes_one_backup_a_day(hollow):
    # An installed first release keeps its 14 newest backups, whatever their dates.
    backups = hollow.root / "var/lib/hudserver/backups"
    backups.mkdir(parents=True)
    (hollow.bin / "date").unlink()
    write_script(hollow.bin / "date", f'exec {program("date")} -d "2027-01-15 11:00" "$@"')
    (backups / "daily-2027-01-14-110000.backup").touch()
    for _ in range(3):
        hollow.run("deploy/install", "hud.example.org")
        (backups / "daily-2027-01-15-110000.backup").touch()
    assert hollow.calls.count("systemctl start hudserver-backup.service") == 1


def test_systemd_is_told_to_restart_caddy_by_an_install_and_by_an_upgrade(hollow):
    added = hollow.root / "etc/systemd/system/caddy.service.d/hudserver.conf"
    hollow.run("deploy/install", "hud.example.org")
    added.unlink()
    write_script(hollow.version / "venv/bin/hudserver", 'echo data >"$2"')
    hollow.add_to("README.md", "Newer")
    hollow.run("deploy/upgrade")
    assert {"Restart=always", "StartLimitIntervalSec=0"} < set(added.read_text().splitlines())
    assert hollow.calls[hollow.calls.index("systemctl reload-or-restart caddy.service") - 1].endswith(
        "reload"
    )


@pytest.mark.parametrize(("survives", "status"), [("false", 0), ("true", 1)])
def test_after_a_failed_reload_caddy_is_restarted_only_if_it_died(hollow, survives, status):
    hollow.stand_in("systemctl", f'case "$*" in reload-or*) false ;; is-active*caddy*) {survives} ;; esac')
    hollow.run("deploy/install", "hud.example.org", status=status)
    assert ("systemctl restart caddy.service" in hollow.calls) == (status == 0)


@pytest.mark.parametrize(
    ("curl", "caddy_runs", "status", "said"),
    [
        ("exit 7", "false", 1, "does not answer through Caddy"),
        ("exit 35", "false", 1, "does not answer through Caddy"),
        ("echo Another site", "true", 1, "does not answer through Caddy"),
        ("exit 7", "true", 0, "not on 127.0.0.1:443"),
    ],
)
def test_an_install_says_what_it_found_through_caddy(hollow, curl, caddy_runs, status, said):
    hollow.stand_in("curl", f'case "$*" in *https:*) {curl} ;; esac')
    hollow.stand_in("systemctl", f'case "$*" in is-active*caddy*) {caddy_runs} ;; esac')
    assert said in hollow.run("deploy/install", "hud.example.org", status=status)


def test_a_new_hostname_keeps_the_old_one_for_worn_huds(hollow):
    hollow.run("deploy/install", "old.example.org")
    hollow.run("deploy/install", "new.example.org")
    assert "new.example.org old.example.org {" in hollow.read("etc/caddy/hudserver.site")
    assert "HUDSERVER_PUBLIC_URL=https://new.example.org\n" in hollow.read("etc/hudserver/settings.env")


@pytest.mark.parametrize("own", [OWN_SITE, f"# Mine\n{{\n\temail me@example.org\n}}\n{OWN_SITE}"])
def test_an_existing_caddy_site_is_kept(hollow, own):
    caddyfile = hollow.root / "etc/caddy/Caddyfile"
    caddyfile.write_text(own)
    assert "beside your own Caddy sites" in hollow.run("deploy/install", "hud.example.org")
    adapted = run(program("caddy"), "adapt", "--config", caddyfile).stdout
    assert all(part in adapted for part in ("blog.example.org", "hud.example.org", "http.log.error"))
    assert hollow.read("etc/caddy/Caddyfile.before-hudserver") == own


def test_a_site_that_has_the_hostname_already_stops_the_install_and_is_untouched(hollow):
    (hollow.root / "etc/caddy/Caddyfile").write_text(OWN_SITE)
    assert "as they were" in hollow.run("deploy/install", "blog.example.org", status=1)
    assert hollow.read("etc/caddy/Caddyfile") == OWN_SITE
    assert not any("caddy.service" in call for call in hollow.calls)
    hollow.run("deploy/install", "hud.example.org")


def test_the_packages_welcome_page_is_replaced(hollow):
    packaged = b":80 {\n\tfile_server\n}\n"
    (hollow.root / "etc/caddy/Caddyfile").write_bytes(packaged)
    hollow.stand_in("dpkg-query", f"echo ' /etc/caddy/Caddyfile {hashlib.md5(packaged).hexdigest()}'")
    hollow.run("deploy/install", "hud.example.org")
    assert "file_server" not in hollow.read("etc/caddy/Caddyfile")


def test_only_a_system_redis_that_the_install_brought_is_turned_off(hollow):
    off = "systemctl disable --quiet --now redis-server.service"
    assert "Turned off the system-wide Redis" in hollow.run("deploy/install", "hud.example.org")
    hollow.stand_in("systemctl", "")
    (hollow.root / "opt/hudserver/current").unlink()
    assert "is left alone" in hollow.run("deploy/install", "hud.example.org")
    assert hollow.calls.count(off) == 1


def test_another_web_server_stops_the_install_before_any_change(hollow):
    hollow.stand_in("ss", """echo 'LISTEN *:80 users:(("nginx",pid=7))'""")
    assert "nginx" in hollow.run("deploy/install", "hud.example.org", status=1)
    assert [call.split()[0] for call in hollow.calls] == ["ss"]


def test_what_is_not_a_hostname_is_refused_before_any_change(hollow):
    for typed in (
        "localhost",
        "203.0.113.7",
        "a.org:8443",
        "a.org/hud",
        "a.org b.org",
        "a.org\nb.org",
        "a.org {",
    ):
        assert "is not a hostname" in hollow.run("deploy/install", typed, status=1)
    assert "Usage" in hollow.run("deploy/install", "--help", status=2)
    assert hollow.calls == []


def test_the_command_reads_settings_as_text(hollow):
    hollow.run("deploy/install", "hud.example.org")
    with (hollow.root / "etc/hudserver/settings.env").open("a") as settings:
        settings.write("  HUDSERVER_METRICS_TOKEN = 'a$b&c=d' \r\n")
    write_script(hollow.version / "venv/bin/hudserver", "env")
    assert "HUDSERVER_METRICS_TOKEN=a$b&c=d\n" in hollow.hudserver()


def test_an_upgrade_stops_if_the_backup_fails(hollow):
    hollow.run("deploy/install", "hud.example.org")
    version, calls = hollow.version, len(hollow.calls)
    assert "already installed" in hollow.run("deploy/upgrade")
    write_script(version / "venv/bin/hudserver", "exit 1")
    hollow.add_to("README.md", "Newer")
    assert "Without a backup there is no upgrade" in hollow.run("deploy/upgrade", status=1)
    assert hollow.version == version
    assert not any(call.startswith("systemctl") for call in hollow.calls[calls:])


def test_an_upgrade_pulls_the_new_version_with_git(hollow, tmp_path):
    def git(folder, *arguments):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
        run("git", "-C", folder, *identity, *arguments, check=True)

    origin = hollow.checkout.rename(tmp_path / "origin")
    for arguments in (("init",), ("add", "."), ("commit", "-m", "1"), ("clone", ".", hollow.checkout)):
        git(origin, *arguments)
    hollow.run("deploy/install", "hud.example.org")
    write_script(hollow.version / "venv/bin/hudserver", 'echo data >"$2"')
    (origin / "README.md").write_text("Newer")
    git(origin, "commit", "-am", "2")
    hollow.run("deploy/upgrade")
    assert (hollow.version / "README.md").read_text() == "Newer"
