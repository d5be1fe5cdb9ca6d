"""The web server's own settings around a bare app. The test sets the order of events, and the worker's clock."""

import http.client
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import pytest

from tests.processes import PATIENCE_SECONDS, ROOT, wait_until

pytestmark = pytest.mark.slow

PROGRAM = """
import atexit, os, sys, time, types, flask
from gunicorn.http import parser
from gunicorn.workers import gthread
from hudserver.runtime import worker
from hudserver.runtime.web_server import WebServer

os.chdir(sys.argv[2])
clock = types.SimpleNamespace(monotonic=lambda: os.path.getsize("seconds"))

def pause(name):
    if os.path.exists(f"hold-{name}"):
        with open("pid", "w") as note:
            note.write(str(os.getpid()))
        os.rename("pid", f"held-{name}")
        while os.path.exists(f"held-{name}"):
            time.sleep(0.01)

def forked(_arbiter, _worker):
    worker.time = gthread.time = parser.time = clock
    atexit.register(pause, "exit")
    pause("start")

app = flask.Flask("bare")
app.post("/")(lambda: b"%d %b" % (os.getpid(), flask.request.get_data()))

@app.post("/hud/v1/main")
def script():
    way = "long" if "gunicorn.socket" in flask.request.environ else "short"
    name = flask.request.headers.get("X-Name", "-").encode("latin-1")
    return b"%b %b %b" % (way.encode(), name, flask.request.get_data())

WebServer(app, int(sys.argv[1]), workers=1, post_fork=forked).run()
"""
HEAD = b"POST / HTTP/1.1\r\nHost: x\r\nConnection: close\r\nContent-Length: 5\r\n\r\n"
SCRIPT = b"POST /hud/v1/main HTTP/1.1\r\nHost: x\r\nContent-Length: 5\r\n\r\nhello"


class Bare(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self._folder = folder
        (folder / "seconds").touch()

    def start(self, hold=None):
        """`hold` is where the worker waits to be released: at its "start" or its "exit"."""
        self._held = self._folder / f"held-{hold}"
        if hold:
            (self._folder / f"hold-{hold}").touch()
        listener = socket.create_server(("127.0.0.1", 0), backlog=256)
        self._address, fd = listener.getsockname(), listener.fileno()
        command = [sys.executable, "-c", PROGRAM, str(fd), self._folder]
        with listener, (self._folder / "log").open("w") as log:
            self._process = subprocess.Popen(
                command, pass_fds=[fd], cwd=ROOT, stderr=log, start_new_session=True
            )
        self.callback(self._kill)

    def held_worker(self):
        wait_until(lambda: self._held.exists() or self._process.poll() is not None, "the worker to be held")
        assert self._held.exists(), self.output
        return int(self._held.read_text())

    def release(self):
        (self._folder / self._held.name.replace("held", "hold")).unlink()
        self._held.unlink()

    def pass_seconds(self, seconds):
        with (self._folder / "seconds").open("ab") as clock:
            clock.write(bytes(seconds))

    def send(self, data):
        client = self.enter_context(socket.create_connection(self._address, PATIENCE_SECONDS))
        client.sendall(data)
        return client

    def answering_worker(self):
        """This client takes its reply and then never closes."""
        client = self.send(HEAD + b"hello")
        *_, pid, echo = b"".join(iter(lambda: client.recv(4096), b"")).split()
        assert echo == b"hello"
        return int(pid)

    @property
    def output(self):
        return (self._folder / "log").read_text()

    def _kill(self):
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()


@pytest.fixture
def bare(tmp_path):
    with Bare(tmp_path) as server:
        yield server


def is_dropped(client):
    client.setblocking(False)
    with suppress(BlockingIOError):
        while client.recv(4096):
            pass
        return True
    return False


def test_stalled_clients_hold_up_nobody_and_are_dropped_in_the_end(bare):
    bare.start()
    (worker,) = {bare.answering_worker() for _ in range(50)}
    stalled = [bare.send(start) for start in (b"", HEAD[:20], HEAD + b"he", SCRIPT[:-3]) for _ in range(50)]

    bare.pass_seconds(4)
    assert bare.answering_worker() == worker
    for client in stalled:
        client.setblocking(False)
        with pytest.raises(BlockingIOError):
            client.recv(1)

    def all_dropped():
        bare.pass_seconds(1)
        return all(map(is_dropped, stalled))

    wait_until(all_dropped, "the stalled clients to be dropped")
    assert bare.answering_worker() == worker


def reply(client):
    response = http.client.HTTPResponse(client)
    response.begin()
    return response.status, response.read()


def with_headers(lines):
    return SCRIPT.replace(b"Host", lines + b"\r\nHost")


def test_only_an_ordinary_request_from_a_script_takes_the_short_way(bare):
    bare.start()
    chunked = SCRIPT.replace(b"Content-Length: 5", b"Transfer-Encoding: chunked")
    cases = {
        SCRIPT: b"short - hello",
        with_headers("x-NAME: Café ".encode()): "short Café hello".encode(),
        with_headers(b"X_Name: forged"): b"long - hello",
        with_headers(b"X-Name: a\r\nX-Name: b"): b"long a,b hello",
        with_headers(b"Expect: 100-continue"): b"long - hello",
        with_headers(b"Connection: upgrade\r\nUpgrade: h2c"): b"long - hello",
        chunked.replace(b"hello", b"5\r\nhello\r\n0\r\n\r\n"): b"long - hello",
        SCRIPT.replace(b"main", b"m%61in?x"): b"long - hello",
        SCRIPT.replace(b"1.1", b"1.0"): b"long - hello",
        SCRIPT.replace(b"5", b"40005") + bytes(40_000): b"long - hello" + bytes(40_000),
    }
    bare.answering_worker()
    for sent, answer in cases.items():
        # The short way gives up on a client that is held up for a moment between connecting and sending.
        wait_until(lambda: reply(bare.send(sent)) == (200, answer), answer[:20])  # noqa: B023
    for lines in (b"Content-Length: 6", b"Transfer-Encoding: chunked", b"X-Name : a", b"X-Name: \0"):
        assert reply(bare.send(with_headers(lines)))[0] == 400
    assert "Traceback" not in bare.output


def test_one_connection_carries_scripts_and_pages_however_their_bytes_arrive(bare):
    bare.start()
    client = bare.send(b"")
    for cut in (0, 10, 40, len(SCRIPT) - 5, len(SCRIPT) - 2):
        for other_work in (lambda: None, lambda: time.sleep(0.05)):
            client.sendall(SCRIPT[:cut])
            other_work()
            client.sendall(SCRIPT[cut:])
            assert reply(client)[1].endswith(b" - hello")
    client.sendall(SCRIPT + SCRIPT.replace(b"hello", b"again") + HEAD + b"final")
    replies = b"".join(iter(lambda: client.recv(4096), b""))
    assert re.findall(b"hello|again|final", replies) == [b"hello", b"again", b"final"]


def test_a_script_that_asks_for_its_connection_to_be_closed_gets_its_whole_reply(bare):
    bare.start()
    for _ in range(800):
        client = bare.send(with_headers(b"Connection: close"))
        assert b"".join(iter(lambda: client.recv(4096), b"")).endswith(b" - hello")  # noqa: B023
        client.close()


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGQUIT])
def test_a_worker_that_is_told_to_stop_as_it_starts_does_stop(bare, signal_number):
    bare.start(hold="start")
    first = bare.held_worker()
    os.kill(first, signal_number)
    bare.release()
    assert bare.answering_worker() != first
    assert "Traceback" not in bare.output


def test_a_worker_that_is_told_twice_to_quit_goes_quietly(bare):
    bare.start(hold="exit")
    first = bare.answering_worker()
    os.kill(first, signal.SIGINT)
    os.kill(bare.held_worker(), signal.SIGQUIT)
    bare.release()
    assert bare.answering_worker() != first
    assert "Traceback" not in bare.output
