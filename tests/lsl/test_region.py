"""The region must fail where a platform would, or the other tests prove nothing."""

import os
import subprocess
import sys
import threading

import pytest
from werkzeug.serving import make_server
from werkzeug.wrappers import Request as WsgiRequest
from werkzeug.wrappers import Response as WsgiResponse

from tests.region import (
    LSL_FOLDER,
    OPENSIM,
    SECOND_LIFE,
    PlatformError,
    Region,
    Response,
    over_socket,
    over_wsgi,
)

GET = 'llHTTPRequest("http://a.example", [], "");'


def run(code, platform=SECOND_LIFE, response=None, events="", **options):
    options.setdefault("transport", lambda _: response or Response(200))
    region = Region(platform, **options)
    ann = region.avatar("Ann Resident")
    ann.wear(f"default {{ state_entry() {{ {code} }} {events} }}")
    return ann


def times(count, code):
    return f"integer i; for (i = 0; i < {count}; ++i) {{ {code} }}"


def text(size_bytes):
    return '"' + "é" * (size_bytes // 2) + "x" * (size_bytes % 2) + '"'


LIMITS = {
    "chat": (SECOND_LIFE, 1024, lambda n: f"llSay(0, {text(n)});"),
    "chat in OpenSim": (OPENSIM, 1023, lambda n: f"llSay(0, {text(n)});"),
    "owner chat": (SECOND_LIFE, 1024, lambda n: f"llOwnerSay({text(n)});"),
    "chat rate": (SECOND_LIFE, 199, lambda n: times(n, 'llSay(0, "x");')),
    "hover text": (SECOND_LIFE, 254, lambda n: f"llSetText({text(n)}, ZERO_VECTOR, 1.0);"),
    "dialog message": (SECOND_LIFE, 511, lambda n: f"llDialog(llGetOwner(), {text(n)}, [], -1);"),
    "text box message": (OPENSIM, 511, lambda n: f"llTextBox(llGetOwner(), {text(n)}, -1);"),
    "label": (SECOND_LIFE, 24, lambda n: f'llDialog(llGetOwner(), "x", [{text(n)}], -1);'),
    "labels": (SECOND_LIFE, 12, lambda n: f'llDialog(llGetOwner(), "x", [{",".join([text(1)] * n)}], -1);'),
    "listens": (SECOND_LIFE, 65, lambda n: times(n, 'llListen(i, "", "", "");')),
    "listens in OpenSim": (OPENSIM, 64, lambda n: times(n, 'llListen(i, "", "", "");')),
    "request rate": (SECOND_LIFE, 25, lambda n: times(n, GET)),
    "request burst": (OPENSIM, 3, lambda n: times(n, GET)),
    "memory": (SECOND_LIFE, 14, lambda n: 'string s = "x";' + times(n, "s += s; llSHA256String(s);")),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_can_be_reached_but_not_passed(name):
    platform, most, code = LIMITS[name]
    run(code(most), platform)
    with pytest.raises(PlatformError):
        run(code(most + 1), platform)


@pytest.mark.parametrize(
    ("code", "response", "problem"),
    [
        (GET, Response(200, b"x" * 2049), "would be cut"),
        (GET, Response(200, content_type="application/problem+json"), "withheld"),
        (times(5, GET), Response(500), "server errors"),
        ('llHTTPRequest("http://a b", [], "");', None, "cannot use"),
        ('llHTTPRequest("http://a", [HTTP_ACCEPT, "text/plain"], "");', None, "OpenSim lacks"),
        ('llDialog(llGetOwner(), "", [], -1);', None, "message"),
        ('llDialog(llGetOwner(), "x", [""], -1);', None, "button"),
        ('llOwnerSay("@detach=n");', None, "RLV"),
        ("llTakeControls(1, TRUE, TRUE);", None, "permission"),
        ("llSetLinkPrimitiveParamsFast(0, [PRIM_SIZE, ZERO_VECTOR]);", None, "size"),
        ("integer x = 1; { integer x = 2; }", None, "shadows"),
        ("llStopSound();", None, "does not model llStopSound"),
    ],
)
def test_what_a_platform_would_reject_fails(code, response, problem):
    with pytest.raises(PlatformError, match=problem):
        run(code, response=response)


def test_events_past_a_full_queue_fail():
    ann = run(
        'llListen(1, "", "", "");', events="listen(integer c, string n, key k, string t) { llSleep(9.0); }"
    )
    with ann.region.at_once():
        for _ in range(65):
            ann.type(1, "x")
        with pytest.raises(PlatformError, match="queue is full"):
            ann.type(1, "x")


def test_a_dialog_fills_its_bottom_row_first():
    assert run('llDialog(llGetOwner(), "x", ["a", "b", "c", "d"], -1);').dialog.labels == ["d", "a", "b", "c"]


def test_no_script_land_stops_a_script_that_holds_no_controls():
    ann = run("llSetTimerEvent(10.0);", events='timer() { llOwnerSay("tick"); }')
    ann.region.run(20)
    ann.region.scripts_allowed = False
    ann.region.run(20)
    assert ann.heard == ["tick", "tick"]


def test_unix_time_is_virtual_unless_it_follows_a_clock():
    code = "llSleep(2.0); llOwnerSay((string)llGetUnixTime());"
    assert run(code, start_unix=1000).heard == ["1002"]
    assert run(code, unix_time=lambda: 77).heard == ["77"]


@WsgiRequest.application
def echo(request):
    return WsgiResponse(
        f"{request.path} {request.headers['X-SecondLife-Owner-Name']} {request.get_data(as_text=True)}"
    )


@pytest.mark.slow
def test_both_transports_carry_a_request_and_a_closed_port_is_a_499():
    server = make_server("127.0.0.1", 0, echo)
    code = f'llHTTPRequest("http://127.0.0.1:{server.port}/a", [HTTP_METHOD, "POST"], "é");'
    events = (
        "http_response(key k, integer status, list m, string body) { llOwnerSay((string)status + body); }"
    )
    thread = threading.Thread(target=server.handle_request, daemon=True)
    thread.start()
    try:
        for transport in (over_socket, over_wsgi(echo)):
            assert run(code, events=events, transport=transport).heard == ["200/a Ann Resident é"]
    finally:
        thread.join(5)
        server.server_close()
    assert run(code, events=events, transport=over_socket).heard == ["499"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ci", "outcome"), [("", "Skipped: running LSL needs lummao"), ("1", "ModuleNotFoundError")]
)
def test_without_lummao_the_tests_skip_except_in_ci(ci, outcome):
    result = subprocess.run(
        [sys.executable, "-c", "import sys; sys.modules['lummao'] = None; import tests.region"],
        cwd=LSL_FOLDER.parent,
        env=os.environ | {"CI": ci},
        capture_output=True,
        text=True,
    )
    assert outcome in result.stderr.splitlines()[-1]
