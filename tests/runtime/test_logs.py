import http.client
import io
import json
import logging
import re
import socket
import time
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from hudserver.config import Config, load_config
from hudserver.errors import Refusal
from hudserver.runtime.logs import LINES_PER_WINDOW, MOST_KINDS, JsonLines, SparingHandler
from hudserver.runtime.redaction import redactor
from tests.processes import READY, Service, ThrowawayRedis, wait_until
from tests.runtime.logs import logged
from tests.table import Answer, lines_within_limits, signed

ANN = "11111111-1111-4111-8111-111111111111"
PASSWORD, WORDS, METRICS_TOKEN = "open-sesame", "xylophone", "metrics-only"

# The real server, with faults whose messages quote what they were handling.
FAULTS = """
import sys
if "hudserver.runtime.web_server" in sys.orig_argv:
    from hudserver.services.access import sessions
    from hudserver.web import hud

    def faulty(real):
        def call(game, given, *rest):
            if "break" in str(given):
                raise ValueError(f"{given} {game.community}")
            return real(game, given, *rest)
        return call

    hud.respond, sessions.read_link = faulty(hud.respond), faulty(sessions.read_link)
"""


def play_through_secrets(service):
    """Gives every secret that was used."""
    secret = service.hud_secret()
    used = [secret, PASSWORD, WORDS, METRICS_TOKEN]

    def click(command, key=secret, **fields):
        body, headers = signed(key, ANN, command, time.time(), name="Ann Resident", **fields)
        used.extend(value for name, value in headers.items() if "Signature" in name)
        return Answer(lines_within_limits(service.request("POST", "/hud/v1/main", body, headers)[1]))

    click("sync")
    code = service.api("PUT", f"/api/v1/communities/main/roles/{ANN}", {"role": "gm"})[1]["pairing_code"]
    personal_key = click(f"pair {code}").last("key")[0]
    reply = click("web", personal_key=personal_key)
    link = urlsplit(re.search(r"http://\S+/in/\S+", repr(reply))[0]).path
    assert click(f"{WORDS} {code}").refused
    assert click(WORDS, key="another secret").refused
    assert "hit a fault" in click(f"break {WORDS} {code}").refused

    with closing(http.client.HTTPConnection("127.0.0.1", service.port)) as browser:
        browser.request("GET", link)
        cookie = browser.getresponse().getheader("Set-Cookie").partition(";")[0]
    assert service.request("POST", link, WORDS, {"Cookie": cookie})[0] >= 400
    assert service.request("GET", f"{link}break{WORDS}", None, {"Cookie": cookie})[0] == 500
    assert service.request("GET", f"/{WORDS}{link}?token={service.admin_token}")[0] == 404
    assert service.request("POST", f"/hud/v1/{secret}")[0] == 401
    assert service.api("GET", f"/api/v1/communities/main/characters/{WORDS}")[0] == 404
    assert service.api("POST", "/api/v1/communities", {WORDS: WORDS})[0] == 422
    assert service.request("GET", "/metrics", None, {"Authorization": f"Bearer {METRICS_TOKEN}"})[0] == 200
    with socket.create_connection(("127.0.0.1", service.port)) as careless:
        careless.sendall(f"GET {link} {WORDS}\r\n\r\n".encode())
        assert b" 400 " in careless.recv(100)
    return [*used, code, personal_key, link.rpartition("/")[2], cookie.partition("=")[2]]


@pytest.mark.slow
def test_the_most_verbose_log_explains_failures_and_holds_no_secret(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(FAULTS)
    with ThrowawayRedis() as store:
        store.client().config_set("requirepass", PASSWORD)
        url = store.url.replace("://", f"://:{PASSWORD}@")
        service = Service(tmp_path, log_level="debug", redis_url=url, metrics_token=METRICS_TOKEN, workers=1)
        service.env["PYTHONPATH"] = str(tmp_path)
        with service:
            used = play_through_secrets(service)
            store.stop()
            for _ in range(50):
                sent = signed(used[0], ANN, "sync", time.time())
                assert service.request("POST", "/hud/v1/main", *sent)[0] == 429

    assert [secret for secret in used if secret in service.output] == []
    assert service.output.count(service.admin_token) == 1
    lines = logged(service)
    after_start = service.output.partition(READY)[2].splitlines()[1:]
    assert [line for line in after_start if not line.startswith("{")] == []
    assert {line["level"] for line in lines if line.get("status") == 200} == {"debug"}
    causes = {
        (line["route"], line["status"], line["cause"])
        for line in lines
        if "route" in line and "cause" in line
    }
    assert ("/hud/v1/<community>", 401, "The request is not signed") in causes
    assert (
        "/c/<community>/in/<token>",
        500,
        "ValueError in hudserver.web.pages.routes.signing_in.context",
    ) in causes
    faults = [line["error"][0] for line in lines if "error" in line]
    assert [(each["type"], each["frames"][-1].split()[-1]) for each in faults] == [("ValueError", "call")] * 2
    assert [line["message"] for line in lines if line["logger"] == "gunicorn.error"] == [
        "Invalid request: InvalidHTTPVersion"
    ]
    resends = [line.get("left_out") for line in lines if line.get("status") == 429]
    assert resends == [None] * LINES_PER_WINDOW + [50 - LINES_PER_WINDOW]
    assert 0 < sum("store is not available" in line["message"] for line in lines) < 15


@pytest.fixture
def sparing():
    handler, stream = SparingHandler(), io.StringIO()
    handler.setStream(stream)
    handler.setFormatter(JsonLines(redactor(Config())))
    logger = logging.Logger("hudserver.test")
    logger.addHandler(handler)
    yield logger, lambda: [json.loads(line) for line in stream.getvalue().splitlines()]
    handler.close()


def test_a_flood_is_summed_up_when_its_window_ends_and_the_next_starts_afresh(sparing):
    logger, lines = sparing
    handler = logger.handlers[0]
    handler._window_seconds = 0.01
    with handler.lock:
        for _ in range(20):
            logger.warning("Away")
    wait_until(lambda: lines()[-1].get("left_out") == 20 - LINES_PER_WINDOW)
    logger.warning("Away")
    assert len(lines()) == LINES_PER_WINDOW + 2


def test_a_flood_of_different_messages_is_bounded_and_hides_no_error(sparing):
    logger, lines = sparing
    for number in range(1000):
        logger.info("Message %d", number)
    logger.error("A fault")
    assert len(lines()) == MOST_KINDS + LINES_PER_WINDOW + 1
    assert lines()[-1]["message"] == "A fault"


def test_a_librarys_line_keeps_its_wording_and_numbers_but_not_its_text():
    arguments = (7, "SIGKILL", "/c/main/in/abc")
    record = logging.LogRecord("gunicorn.error", logging.ERROR, "", 0, "%s %s %s", arguments, None)
    assert json.loads(JsonLines(str).format(record))["message"] == "7 SIGKILL [hidden]"


@pytest.mark.parametrize(
    "text",
    [
        "refused p@ss",
        "refused p%40ss",
        "at rediss://other:hunter2@host",
        "unknown command 'SET', with args beginning with: 'key' 'hunter2'",
        "Command # 1 (SET key hunter2) of pipeline caused error",
    ],
)
def test_what_redis_repeats_is_hidden(text):
    redacted = redactor(Config(redis_url="redis://user:p%40ss@host/0"))(text)
    assert "[hidden]" in redacted
    assert not re.search("hunter2|p@ss|p%40ss", redacted)


def test_a_short_password_or_token_leaves_ordinary_words_whole():
    redact = redactor(Config(redis_url="redis://:m@host/0", metrics_token="of"))
    assert redact("out of memory: m") == "out of memory: [hidden]"


def test_the_level_is_read_in_any_case_and_an_unknown_one_is_refused():
    assert load_config({"HUDSERVER_LOG_LEVEL": " WARN "}).log_level == "warning"
    with pytest.raises(Refusal, match="debug, info, warning or error"):
        load_config({"HUDSERVER_LOG_LEVEL": "loud"})
