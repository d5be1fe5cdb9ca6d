import pytest

from tests.lsl.stand_in import SECRET
from tests.region import LSL_FOLDER, Region, lint, script


@pytest.mark.parametrize("name", sorted(path.name for path in LSL_FOLDER.glob("*.lsl")))
def test_a_shipped_script_has_no_warnings_and_nothing_that_opensim_lacks(name):
    assert lint(script(name)) == []


def test_the_hud_starts_with_its_blank_settings():
    assert script("hud.lsl").splitlines()[:3] == [
        'string SERVER_URL = "";',
        'string HUD_SECRET = "";',
        "integer HUD_VERSION = 2;",
    ]


def test_the_hud_signs_the_documented_example():
    body = "avatar=11111111-1111-4111-8111-111111111111&id=a1b2c3d4&time=1800000000&cmd=roll%20tech"
    source = script("hud.lsl").replace(
        "state_entry()\n    {", f'state_entry() {{ llSay(0, sign("{SECRET}", "{body}"));'
    )
    ann = Region().avatar("Ann Resident")
    ann.wear(source)
    assert ann.heard[0] == "6c8ad9150f46fbc55d610cd2534dd6b8b57d11e3a433e138b651f5dbd721ca49"


@pytest.mark.parametrize(
    ("code", "finding"),
    [
        ("integer unused;", "never used"),
        ("integer x = 1; { integer x = 2; llAbs(x); } llAbs(x);", "shadows"),
        ('llHTTPRequest("http://a", [HTTP_USER_AGENT, "b"], "");', "OpenSim lacks HTTP_USER_AGENT"),
        ("llSay(0, llList2Json(JSON_ARRAY, []));", "llList2Json"),
        ("llSay(0);", "ERROR"),
    ],
)
def test_the_lint_finds(code, finding):
    assert any(finding in message for message in lint(f"default {{ state_entry() {{ {code} }} }}"))
