"""The web server's own settings around a bare app, with a short time limit."""

import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.processes import PATIENCE_SECONDS, ROOT

PROGRAM = """
import sys, flask
from hudserver.runtime.web_server import WebServer
app = flask.Flask("bare")
app.post("/")(lambda: flask.request.get_data())
WebServer(app, int(sys.argv[1]), workers=1, timeout=3).run()
"""
HEAD = b"POST / HTTP/1.1\r\nHost: x\r\nConnection: close\r\nContent-Length: 5\r\n\r\n"


@pytest.fixture
def send():
    with socket.create_server(("127.0.0.1", 0), backlog=256) as listener, ExitStack() as clients:
        fd = listener.fileno()
        process = subprocess.Popen([sys.executable, "-c", PROGRAM, str(fd)], pass_fds=[fd], cwd=ROOT)

        def send(data):
            client = clients.enter_context(socket.create_connection(listener.getsockname(), PATIENCE_SECONDS))
            client.sendall(data)
            return client

        yield send
    process.terminate()
    process.wait()


def read_to_the_end(client):
    return b"".join(iter(lambda: client.recv(4096), b""))


def test_stalled_clients_hold_up_nobody_and_are_dropped_in_the_end(send):
    # These take their replies and then never close.
    for _ in range(50):
        assert read_to_the_end(send(HEAD + b"hello")).endswith(b"hello")
    stalled = [send(start) for start in (b"", HEAD[:20], HEAD + b"he") for _ in range(50)]

    assert read_to_the_end(send(HEAD + b"hello")).endswith(b"hello")
    for client in stalled:
        client.setblocking(False)
        with pytest.raises(BlockingIOError):
            client.recv(1)

    for client in stalled:
        client.settimeout(PATIENCE_SECONDS)
        read_to_the_end(client)
