"""A scratch server for the install scripts.

Its PATH holds only harmless real programs and recorded stand-ins, so the scripts cannot reach the real apt,
systemd, Docker or user database. The stand-in for systemctl runs the units' commands for real. Its Caddy
listens on a spare loopback port and signs its own certificates, so it contacts nobody.
"""

import shutil
import sys

from tests.deploy.programs import program, run, write_script
from tests.processes import ROOT, free_port

REAL = """awk cat chmod cp cut date dirname env find flock git grep gzip install ln ls md5sum mkdir mktemp
mv paste readlink rm sed seq setsid sha256sum sleep sort stat sync tail tar tr xargs"""
SOURCES = ("pyproject.toml", "constraints.txt", "README.md", "hudserver", "lsl", "rulesets", "deploy")

SYSTEMCTL = r"""
case "$*" in *caddy.service) pid_file=$INSTALL_ROOT/caddy.pid ;; *) pid_file=$INSTALL_ROOT/pid ;; esac
pid=$(cat "$pid_file" 2>/dev/null)
running() { [ -n "$pid" ] && grep -qs '^State:.[^Z]' "/proc/$pid/status"; }
stop() { ! running || kill "$pid"; while running; do sleep 0.05; done; }
become() {
    set -a
    HUDSERVER_DATA_DIR=$INSTALL_ROOT/var/lib/hudserver PATH=$INSTALL_ROOT/opt/hudserver/current/venv/bin:$PATH
    eval "$(sed -n 's/^Environment=\(HUDSERVER_PROXIES=\)/\1/p' "$INSTALL_ROOT/etc/systemd/system/$1")"
    eval "$(sed -n 's/^HUDSERVER_[A-Z_]*=/&"/; T; s/$/"/p' "$INSTALL_ROOT/etc/hudserver/settings.env")"
    cd "$HUDSERVER_DATA_DIR"
    exec setsid $(sed -n "s|^ExecStart=|$INSTALL_ROOT|p" "$INSTALL_ROOT/etc/systemd/system/$1") 8>&-
}
case "$*" in
    "restart hudserver.service")
        stop
        become "$2" >>"$INSTALL_ROOT/journal" 2>&1 &
        echo $! >"$pid_file" ;;
    "reload-or-restart caddy.service" | "restart caddy.service")
        stop
        cd "$INSTALL_ROOT/etc/caddy"
        sed "/import hudserver.options/r $INSTALL_ROOT/caddy.options" Caddyfile >"$INSTALL_ROOT/Caddyfile"
        cp hudserver.* "$INSTALL_ROOT"
        cd "$INSTALL_ROOT"
        setsid caddy run >caddy.log 2>&1 8>&- &
        echo $! >"$pid_file" ;;
    "stop "*) stop ;;
    "start hudserver-backup.service") become "$2" >>"$INSTALL_ROOT/journal" 2>&1 ;;
    "is-active --quiet hudserver.service" | "is-active --quiet caddy.service") running ;;
esac
"""

# In place of a download: the copied source runs on the packages that the tests run on.
PYTHON = f"""
[ "$1 $2" = "-m venv" ] || exec {sys.executable} "$@"
mkdir -p "$3/bin"
printf '#!/bin/sh\\n[ "$2" != pip ] || exit 0\\nPYTHONPATH=%s exec {sys.executable} -P "$@"' "${{3%/*}}" \\
    >"$3/bin/python"
printf '#!/bin/sh\\nexec %s -m hudserver "$@"' "$3/bin/python" >"$3/bin/hudserver"
chmod +x "$3"/bin/*
"""

CURL = """
for word; do shift; [ "$word" != ::127.0.0.1:443 ] || word=::127.0.0.1:{port}; set -- "$@" "$word"; done
exec {curl} "$@"
"""

CADDY_OPTIONS = """
admin off
local_certs
skip_install_trust
default_bind 127.0.0.1
https_port {https_port}
http_port {http_port}
auto_https {auto_https}
"""


class Machine:
    def __init__(self, folder):
        self.root, self.bin, self.checkout = folder / "root", folder / "bin", folder / "my copy"
        self.port, self.https_port = free_port(), free_port()
        for path in (self.bin, self.checkout, self.root / "run/systemd/system", self.root / "etc/caddy"):
            path.mkdir(parents=True)
        for name in SOURCES:
            if (ROOT / name).is_dir():
                shutil.copytree(
                    ROOT / name, self.checkout / name, ignore=shutil.ignore_patterns(".*", "__py*__")
                )
            else:
                shutil.copy(ROOT / name, self.checkout)
        for name in REAL.split():
            (self.bin / name).symlink_to(program(name))
        write_script(self.bin / "python3", PYTHON)
        write_script(self.bin / "curl", CURL.format(curl=program("curl"), port=self.https_port))
        self.set_caddy_options("disable_redirects")
        write_script(self.bin / "id", "echo 0")
        packages = f"{program('caddy')} {program('redis-server')}"
        self.stand_in("apt-get", f'[ "$1" != install ] || ln -sf {packages} {self.bin}')
        self.stand_in("systemctl", SYSTEMCTL)
        self.stand_in("runuser", 'shift 3; exec "$@"')
        self.stand_in("getent", 'grep -q ^useradd "$INSTALL_ROOT/calls"')
        self.stand_in("journalctl", 'tail -n 20 "$INSTALL_ROOT/journal"')
        for name in ("useradd", "chown", "ss", "dpkg-query"):
            self.stand_in(name, "")
        with (self.checkout / "deploy/settings.env").open("a") as settings:
            settings.write(f"HUDSERVER_PORT={self.port}\nHUDSERVER_WORKERS=1\n")

    def stand_in(self, name, body):
        write_script(self.bin / name, f'echo "{name} $*" >>"$INSTALL_ROOT/calls"\n{body}')

    def set_caddy_options(self, auto_https):
        options = CADDY_OPTIONS.format(
            https_port=self.https_port, http_port=free_port(), auto_https=auto_https
        )
        (self.root / "caddy.options").write_text(options)

    def never_wait(self):
        (self.bin / "sleep").unlink()
        write_script(self.bin / "sleep", f"exec {program('sleep')} 0.1")

    def run(self, script, *arguments, status=0):
        """All that it printed. `calls` then holds what the stand-ins have been asked so far."""
        env = {"PATH": self.bin, "INSTALL_ROOT": self.root, "HOME": self.root, "PYTHON": self.bin / "python3"}
        done = run(self.checkout / script, *arguments, env=env, cwd=self.root)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def hudserver(self, *arguments):
        return self.run(self.root / "usr/local/bin/hudserver", *arguments)

    def stop(self):
        for unit in ("hudserver.service", "caddy.service"):
            self.run(self.bin / "systemctl", "stop", unit)

    def read(self, path):
        return (self.root / path).read_text()

    def add_to(self, path, text):
        with (self.checkout / path).open("a") as file:
            file.write(text)

    @property
    def calls(self):
        return self.read("calls").splitlines() if (self.root / "calls").exists() else []

    @property
    def version(self):
        return (self.root / "opt/hudserver/current").readlink()
