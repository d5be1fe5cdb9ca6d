import base64
import json
import re
from urllib.parse import quote

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hudserver.app import connect
from hudserver.errors import Forbidden
from hudserver.services.access import operator
from hudserver.services.hosting import communities
from hudserver.store.store import Store
from hudserver.web.api.parsing import BODY_BYTES
from tests.api.calls import ANN, COMMUNITIES, TOKEN, C, create, fault

SPECIFICATION = "/api/v1/openapi.json"


def operations(client):
    """(method, path with {parameters}) of every API route but the specification's."""
    return [
        (method, re.sub(r"<(?:\w+:)?(.+?)>", r"{\1}", rule.rule))
        for rule in client.application.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.rule.startswith("/api/v1/") and rule.rule != SPECIFICATION
    ]


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", f"Basic {TOKEN}", TOKEN, "Bearer é"])
def test_without_the_token_every_address_gives_the_same_401(visitor, header):
    answers = set()
    for method, path in [*operations(visitor), ("GET", "/api/v1/nothing"), ("DELETE", C)]:
        path = path.replace("{community}", "club")
        response = visitor.open(path, method=method, data="{", headers={"Authorization": header})
        assert fault(response) == (401, None)
        assert response.headers["WWW-Authenticate"] == "Bearer"
        answers.add(response.text)
    assert len(answers) == 1


def test_a_reset_token_replaces_the_stored_one_at_once(visitor, server):
    server.admin_token = None
    tokens = operator.reset_token(server), operator.reset_token(server)
    assert [visitor.get(C, headers={"Authorization": f"bearer {t}"}).status_code for t in tokens] == [
        401,
        200,
    ]


def test_unknown_addresses_and_methods_are_json_errors(api):
    assert fault(api.get("/api/v1/nothing")) == (404, None)
    assert fault(response := api.delete(C)) == (405, None)
    assert "GET" in response.headers["Allow"]


@pytest.mark.parametrize(
    ("error", "expected"),
    [(Forbidden("No.", field="role"), (403, "role")), (KeyError("secret"), (500, None))],
)
def test_a_services_error_keeps_the_shape_and_a_fault_reveals_nothing(api, monkeypatch, error, expected):
    def fail(game):
        raise error

    monkeypatch.setattr(communities, "show", fail)
    assert fault(response := api.get(C)) == expected
    assert "secret" not in response.text


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        pytest.param(b'{"name": ', (400, None), id="cut"),
        pytest.param(b'{"name": "\xff"}', (400, None), id="not UTF-8"),
        pytest.param(rb'{"name": "\ud800"}', (400, None), id="lone surrogate"),
        pytest.param(b'{"values": {"agility": NaN}}', (400, None), id="NaN"),
        pytest.param(b'{"values": {"agility": 1e999}}', (400, None), id="infinite"),
        pytest.param(b'{"values": {"agility": %b}}' % (b"9" * 9000), (400, None), id="9000 digits"),
        pytest.param(b"[" * 100_000 + b"]" * 100_000, (400, None), id="very deep"),
        pytest.param(b'{"a":' * 21 + b"1" + b"}" * 21, (400, None), id="just too deep"),
        pytest.param(b'{"a":' * 20 + b"1" + b"}" * 20, (422, "avatar"), id="deepest"),
        pytest.param(b" " * (BODY_BYTES + 1), (413, None), id="just too large"),
        pytest.param(b" " * BODY_BYTES, (422, "avatar"), id="largest"),
        pytest.param(b"[]", (422, "body"), id="list"),
        pytest.param(b"null", (422, "body"), id="null"),
    ],
)
def test_a_bad_body_is_refused(api, body, expected):
    assert fault(api.post(f"{C}/characters", data=body)) == expected


def test_every_faulty_field_is_named_at_once(api):
    errors = api.post(f"{C}/characters", json={"avatar": "x", "values": {"agility": 1.5}}).json["errors"]
    assert list(errors) == ["avatar", "name", "values.agility"]


def test_a_body_is_json_whatever_its_type_and_may_have_a_byte_order_mark(api):
    form = "application/x-www-form-urlencoded"
    assert api.put(f"{C}/roles/{ANN}", data='\ufeff{"role": "GM"}', content_type=form).json["role"] == "gm"


@pytest.mark.parametrize("listing", [COMMUNITIES, f"{C}/roles", f"{C}/characters", f"{C}/events"])
def test_a_bad_query_names_its_parameter(api, listing):
    name = listing.rpartition("/")[2].encode()
    forged = (
        b'["%b",%b]' % (name, place) for place in (b"-1", b"9" * 30, rb'"\ud800"', b'"\xff"', b"[" * 2000)
    )
    cursors = ["x", "é", "%00", *(base64.urlsafe_b64encode(each).decode() for each in forged)]
    limits = ["0", "201", "1.5", "x", "9" * 5000]
    for query in [*(f"cursor={c}" for c in cursors), *(f"limit={n}" for n in limits), "limt=5"]:
        assert fault(api.get(f"{listing}?{query}")) == (422, query.partition("=")[0])


def test_one_lists_cursor_is_refused_by_another(api):
    create(api), create(api)
    cursor = api.get(f"{C}/characters?limit=1").json["next"]
    assert fault(api.get(f"{C}/roles?cursor={cursor}")) == (422, "cursor")


_TEXT = st.text(max_size=8) | st.sampled_from([ANN, "insilico", "gm", "\0", "\ud800", "{", "x" * 3000])
_NAMES = _TEXT | st.sampled_from(["agility", "health", "tech", "channel", "criticals", "moved_to", "_schema"])
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | _TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_NAMES, inner, max_size=2),
    max_leaves=4,
)


@pytest.mark.slow
@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(_JSON, _TEXT)
def test_no_input_is_a_server_error(api, value, text):
    good = {
        COMMUNITIES: {"id": "docks", "ruleset": "insilico", "settings": {}},
        f"{C}/characters": {"avatar": None, "name": "V", "values": {}, "raises": {}, "race": None},
    }
    typed = quote(text, safe="", errors="surrogatepass")
    bodies = [("POST", path, body | {field: value}) for path, body in good.items() for field in body]
    bodies += [("PATCH", f"{C}/settings", value), ("PUT", f"{C}/roles/{typed}", {"role": "gm"})]
    starts = ["/characters/", "/characters?q=", "/events/", "/events?kind=", "/events?character=", ""]
    bodies += [("GET", path + typed, None) for path in [*(C + start for start in starts), "/c/club/r/"]]
    for method, path, body in bodies:
        assert api.open(path, method=method, data=json.dumps(body)).status_code < 500, (path, body)


def test_while_the_store_is_away_the_answer_is_503_without_its_address(api, server, tmp_path):
    assert api.get("/healthz").status_code == 200
    server.store = Store(connect(f"unix://{tmp_path}/gone.sock"))
    assert fault(api.get(C)) == (503, None)
    assert api.get(C).headers["Retry-After"] == "5"
    for path in ("/healthz", C, "/c/club/r/ABCDEFGH"):
        assert api.get(path).status_code == 503
        assert "gone.sock" not in api.get(path).text


def test_the_specification_needs_no_token_and_describes_every_route(visitor):
    answer = visitor.get(SPECIFICATION)
    specification = answer.json
    assert specification["security"] == [{"token": []}]
    assert specification["components"]["securitySchemes"]["token"]["scheme"] == "bearer"
    for method, path in operations(visitor):
        operation = specification["paths"][path][method.lower()]
        assert operation["summary"]
        assert {"401", "503"} < set(operation["responses"])
        assert min(operation["responses"]).startswith("2")
        if method != "POST":  # A POST such as an approval can have nothing to say.
            assert ("requestBody" in operation) == (method in ("PUT", "PATCH"))
    references = set(re.findall(r'"#/components/(\w+)/(\w+)"', answer.text))
    assert ("schemas", "Error") in references
    assert all(name in specification["components"][section] for section, name in references)
