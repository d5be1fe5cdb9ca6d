"""schemathesis against a real `serve`: no request made from the specification, valid or not, gives a 5xx."""

import json
import subprocess
import sys
import time
import uuid

import pytest

from tests.cards import NEW
from tests.processes import Service
from tests.table import signed

pytestmark = pytest.mark.slow

MAIN = "/api/v1/communities/main"
PLAYER, OTHER = (str(uuid.UUID(int=number, version=4)) for number in (1, 2))
EXAMPLES = 8
RUN_SECONDS = 600
# How often a field of a body gets a real value. A made-up one is nearly always refused at once.
REAL_SHARE = 0.8


@pytest.fixture
def service(tmp_path):
    with Service(tmp_path, workers=1, fsync="everysec") as running:
        yield running


def real_values(service):
    """For each part of a request that names something, things that exist."""

    def made(method, path, **body):
        status, answer = service.api(method, MAIN + path, body or None)
        assert status in (200, 201), answer
        return answer

    character = made("POST", "/characters", avatar=PLAYER, name="Mojo")["id"]
    service.request("POST", "/hud/v1/main", *signed(service.hud_secret(), PLAYER, "scene start", time.time()))
    made("PUT", f"/roles/{OTHER}", role="gm")
    made("PUT", "/difficulties/door", modifier=-5)
    made("POST", "/tokens", name="bot")
    made("POST", "/imports", avatar=OTHER, text=NEW)
    imported = made("GET", "/approvals")["items"][0]["id"]
    return {
        "path.community": ["main"],
        "path.avatar": [PLAYER, OTHER],
        "path.character": [character, imported],
        "path.receipt": [made("POST", "/awards", characters=[character], amount=5, reason="Play")["receipt"]],
        "path.mission": [made("POST", "/missions", title="Heist", values={"prestige": 5})["id"]],
        "path.scene": [made("GET", "/scenes")["items"][0]["id"]],
        "path.item": ["medkit", "pistol"],
        "path.name": ["door"],
        "path.token": ["bot"],
        "path.revision": [1],
        "path.ruleset": ["cyno"],
        "body.avatar": [PLAYER, OTHER],
        "body.characters[*]": [character],
        "body.value": ["prestige", "health", "hacking"],
        "body.template": ["guard"],
        "body.ruleset": ["cyno", "fsrpg"],
        "body.revision": [1],
        "body.text": [NEW],
        **{f"body.{name}": ["Plain words"] for name in ("reason", "note", "title", "label")},
    }


def configuration(values):
    lines = []
    for number, (place, choices) in enumerate(values.items()):
        share = 1.0 if place.startswith("path.") else REAL_SHARE
        lines.append(f"dictionaries.d{number}.values = {json.dumps(choices, ensure_ascii=False)}")
        lines.append(f'parameters."{place}" = {{ dictionary = "d{number}", probability = {share} }}')
    return "\n".join(lines)


def test_no_request_from_the_specification_is_a_server_error(service, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(configuration(real_values(service)), encoding="utf-8")
    options = {
        "header": f"Authorization: Bearer {service.admin_token}",
        "checks": "not_a_server_error",
        "phases": "fuzzing",
        "max-examples": EXAMPLES,
        "seed": 1,
        "generation-database": "none",
        "generation-with-security-parameters": "false",
        "suppress-health-check": "all",
        "max-redirects": 0,
        "request-timeout": 60,
        "report-har-path": "requests.har",
    }
    run = subprocess.run(
        [sys.executable, "-m", "schemathesis.cli", "run", f"{service.url}/api/v1/openapi.json"]
        + [f"--{name}={value}" for name, value in options.items()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=RUN_SECONDS,
    )
    assert run.returncode == 0, run.stdout + run.stderr + service.output

    entries = json.loads((tmp_path / "requests.har").read_bytes())["log"]["entries"]
    assert max(entry["response"]["status"] for entry in entries) < 500
    served = {
        (entry["request"]["method"], entry["request"]["url"].partition("?")[0])
        for entry in entries
        if entry["response"]["status"] < 300
    }
    assert len(served) >= 40, "Too few requests got past the ids and the schemas to show anything."
