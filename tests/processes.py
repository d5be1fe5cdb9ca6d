"""Real processes for tests: a throw-away Redis, and `hudserver serve` or `demo` on a free loopback port.

with ThrowawayRedis() as redis_server:
    redis_server.client().ping()

with Service(tmp_path) as service:
    script = service.cli("hud").stdout
    service.restart()
    service.api("GET", "/api/v1/communities/main/characters")
"""

import http.client
import itertools
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

ROOT = Path(__file__).parent.parent
HUDSERVER = (sys.executable, "-m", "hudserver")
PATIENCE_SECONDS = 60
# In the last line of the start-up message, in the first release too.
READY = "hudserver is listening on"
# Below those that Linux and macOS choose from for port 0 and for outgoing connections.
_PORTS = range(20_000, 32_000)
_BLOCK_PORTS = 100


def wait_until(condition, what="the condition"):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.02)
    return value


def _own_ports():
    """Goes round a block of ports, which this process claims by holding the first for as long as it runs."""
    for first in _PORTS[::_BLOCK_PORTS]:
        if claim := _listener_on(first):
            with claim:
                yield from itertools.cycle(range(first + 1, first + _BLOCK_PORTS))


def _listener_on(port):
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError:
        return None


_ports = _own_ports()


def free_port():
    """A port that stays free until it is used: neither the system nor another test process hands it out."""
    for port in itertools.islice(_ports, _BLOCK_PORTS):
        if listener := _listener_on(port):
            listener.close()
            return port
    raise AssertionError(f"No port is free in {_PORTS}.")


def running_processes():
    """{pid: (parent's pid, command line)}, without zombies."""
    listing = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], text=True)
    rows = (line.split(None, 3) for line in listing.splitlines())
    return {int(row[0]): (int(row[1]), row[-1]) for row in rows if not row[2].startswith("Z")}


def wait_until_gone(pids):
    wait_until(lambda: not set(pids) & set(running_processes()), f"processes {list(pids)} to end")


class ThrowawayRedis:
    """A real Redis on a Unix socket that keeps nothing. `options` are further redis-server arguments."""

    def __init__(self, *options):
        self._options = options
        # Not pytest's tmp_path, which can be too long for a socket's path.
        self._folder = Path(tempfile.mkdtemp(prefix="redis-", dir="/tmp"))
        self.url = f"unix://{self._folder}/redis.sock"
        self.process = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        assert program, "These tests need Redis or Valkey; scripts/test installs it."
        self.process = subprocess.Popen(
            [program, "--port", "0", "--unixsocket", "redis.sock", "--save", "", *self._options],
            cwd=self._folder,
            stdout=subprocess.DEVNULL,
        )
        wait_until(self._answers, "Redis to answer")
        return self

    def stop(self):
        self.process.kill()
        self.process.wait()

    def client(self):
        return redis.Redis.from_url(self.url, retry=Retry(NoBackoff(), 0))

    def _answers(self):
        assert self.process.poll() is None, "Redis ended as it started."
        try:
            with self.client() as client:
                return client.ping()
        except redis.ConnectionError:
            return False


class Service:
    """hudserver with its data under `folder`. `rate_limit=0` sets HUDSERVER_RATE_LIMIT, and so on."""

    def __init__(self, folder, command="serve", *, program=HUDSERVER, cwd=ROOT, **settings):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        settings = {"port": free_port(), "data_dir": self.folder / "data", "workers": 2, **settings}
        self.port = int(settings["port"])
        self.url = f"http://127.0.0.1:{self.port}"
        self.data_dir = Path(settings["data_dir"])
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("HUDSERVER_")}
        self.env |= {f"HUDSERVER_{name.upper()}": str(value) for name, value in settings.items()}
        self.admin_token = settings.get("admin_token")
        self.process = None
        self._command, self._program, self._cwd = command, program, cwd
        self._log = self.folder / f"{command}-{self.port}.log"

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    @property
    def output(self):
        """What the latest start has printed so far, on both streams."""
        return self._log.read_text()

    def launch(self, stdin=subprocess.DEVNULL):
        """Start without waiting."""
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*self._program, self._command],
                env=self.env,
                cwd=self._cwd,
                stdin=stdin,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        return self

    def wait_until_ready(self):
        def announced():
            assert self.process.poll() is None, f"hudserver ended:\n{self.output}"
            return READY in self.output

        try:
            wait_until(announced, "hudserver to start")
            wait_until(self.is_healthy, "/healthz")
        except BaseException:
            self.stop()
            raise
        if shown := re.search(r"Admin token: (\S+)", self.output):
            self.admin_token = shown[1]
        return self

    def start(self):
        return self.launch().wait_until_ready()

    def stop(self, signal_number=signal.SIGTERM):
        """Signal its process group, as a terminal does, and give the exit status."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal_number)
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()

    def restart(self):
        self.stop()
        return self.start()

    def kill(self, *, everything=False):
        """`kill -9` the main process, or with `everything` all that it started too."""
        pids = list(self.descendants()) if everything else []
        # Frozen first, so that none of them can react to the death of another.
        for signal_number in (signal.SIGSTOP, signal.SIGKILL):
            for pid in [self.process.pid, *pids]:
                os.kill(pid, signal_number)
        self.process.wait()

    def descendants(self):
        """{pid: (parent's pid, command line)} of all that the main process has started, parents first."""
        table, family = running_processes(), [self.process.pid]
        for parent in family:
            family.extend(pid for pid, row in table.items() if row[0] == parent)
        return {pid: table[pid] for pid in family[1:]}

    def redis_pid(self):
        pids = (pid for pid, row in self.descendants().items() if re.search("(redis|valkey)-server", row[1]))
        return next(pids, None)

    def worker_pids(self):
        family = self.descendants()
        masters = {self.process.pid} if self._command == "demo" else set(family)
        return [pid for pid, (parent, line) in family.items() if parent in masters and "hudserver" in line]

    def cli(self, *arguments, check=True):
        """Run a hudserver command with this service's settings, whether or not it is running."""
        done = subprocess.run(
            [*self._program, *arguments],
            env=self.env,
            cwd=self._cwd,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def hud_secret(self, community="main"):
        return re.search(r'string HUD_SECRET = "(.+)";', self.cli("hud", community).stdout)[1]

    def request(self, method, path, body=None, headers=None):
        """(status, body as bytes)."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def api(self, method, path, body=None):
        """(status, parsed JSON or None) of a call made with the admin token."""
        headers = {"Authorization": f"Bearer {self.admin_token}", "Content-Type": "application/json"}
        status, answer = self.request(method, path, None if body is None else json.dumps(body), headers)
        return status, json.loads(answer) if answer else None

    def is_healthy(self):
        try:
            return self.request("GET", "/healthz")[0] == 200
        except OSError:
            return False
