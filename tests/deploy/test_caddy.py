"""The shipped Caddyfile in a real Caddy, on loopback and in plain HTTP, so that it contacts nobody."""

import http.client
import socket
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from hudserver.commands.reply import ended, line
from hudserver.web.hud import STORE_RETRY_SECONDS
from hudserver.web.pages.browser import FORM_BYTES
from tests.deploy.programs import DEPLOY, caddy_environment, program
from tests.processes import PATIENCE_SECONDS, Service, free_port, wait_until
from tests.table import signed

pytestmark = pytest.mark.slow

HUD = "/hud/v1/main"
ANN = "11111111-1111-4111-8111-111111111111"
PLAIN = "text/plain; charset=utf-8"
RETRY = (429, [PLAIN], ended(line("retry", STORE_RETRY_SECONDS)))


@contextmanager
def caddy(folder, upstream_port, wait="20s"):
    """Gives a function that sends a request and returns (status, content types, body)."""
    port = free_port()
    text = (DEPLOY / "Caddyfile").read_text().replace("timeout 20s", f"timeout {wait}")
    text = text.replace("{\n", "{\nadmin off\nauto_https off\n", 1)
    (folder / "Caddyfile").write_text(text.replace("HOSTNAMES} {\n", "HOSTNAMES} {\nbind 127.0.0.1\n"))

    def request(method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.headers.get_all("Content-Type"), response.read()
        finally:
            connection.close()

    def listening():
        assert process.poll() is None, (folder / "caddy.log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    env = caddy_environment(folder, f"http://127.0.0.1:{port}", f"127.0.0.1:{upstream_port}")
    with (folder / "caddy.log").open("w") as log:
        process = subprocess.Popen([program("caddy"), "run"], cwd=folder, env=env, stdout=log, stderr=log)
    try:
        wait_until(listening, "Caddy to listen")
        yield request
    finally:
        process.kill()
        process.wait()


@contextmanager
def upstream_answering(status):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_error(status)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.server_port
        server.shutdown()


def test_a_hud_plays_through_caddy_and_is_told_to_retry_while_the_server_is_down(tmp_path):
    service = Service(tmp_path, workers=1)
    with caddy(tmp_path, service.port) as request:
        with service:
            secret = service.hud_secret()
            roll = signed(secret, ANN, "roll 2d6", time.time(), name="Ann Resident")
            first = request("POST", HUD, *roll)
            assert first[:2] == (200, [PLAIN])
            assert first[2].startswith(b"say\t") and b"2d6" in first[2]
            assert request("POST", HUD, *signed("wrong", ANN, "roll 2d6", time.time()))[0] == 401
            assert request("GET", "/sign-in")[0] == 200
        assert request("POST", HUD, *roll) == RETRY
        assert request("GET", "/sign-in")[0] == 502
        with service:
            assert request("POST", HUD, *roll) == first


@pytest.mark.parametrize("status", [500, 503])
def test_a_5xx_becomes_retry_for_huds_alone(tmp_path, status):
    with upstream_answering(status) as port, caddy(tmp_path, port) as request:
        assert request("POST", HUD, b"cmd=sync") == RETRY
        assert request("POST", "/api/v1/communities", b"{}")[0] == status


def test_a_server_that_never_answers_becomes_retry(tmp_path):
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        caddy(tmp_path, silent.getsockname()[1], wait="200ms") as request,
    ):
        assert request("POST", HUD, b"cmd=sync") == RETRY


def test_huge_bodies_stop_at_caddy_and_the_largest_form_passes(tmp_path):
    with upstream_answering(418) as port, caddy(tmp_path, port) as request:
        refused = ended(line("refused", "This request is too large."))
        assert request("POST", HUD, b"x" * 100_000) == (413, [PLAIN], refused)
        assert (
            request("POST", "/sign-in", b"", {"Content-Length": "1000000", "Connection": "close"})[0] == 413
        )
        assert request("POST", HUD, b"x" * 16_384)[0] == 418
        assert request("POST", "/sign-in", b"x" * FORM_BYTES)[0] == 418


def test_failures_are_logged_without_tokens_or_sign_in_links(tmp_path):
    names = ("Authorization", "Cookie", "Referer", "X-Hud-Signature", "X-Hud-Staff-Signature")
    with caddy(tmp_path, free_port()) as request:
        for path in ("/c/main/in/s3cret", f"{HUD}?s3cret"):
            request("POST", path, b"token=s3cret", dict.fromkeys(names, "s3cret"))
        wait_until(lambda: "connection refused" in (tmp_path / "caddy.log").read_text(), "a log line")
    assert "s3cret" not in (tmp_path / "caddy.log").read_text()
