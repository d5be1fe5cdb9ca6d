import pytest

from hudserver.cases.runner import failure
from hudserver.cases.spec import read_cases
from hudserver.rules.loading import shipped_data, shipped_ids
from hudserver.rules.toml_file import read_toml
from hudserver.shipped import RULESETS_DIR

SHIPPED = [
    pytest.param(game, case, id=f"{game}: {case.name}")
    for game in shipped_ids()
    for path in sorted((RULESETS_DIR / game).glob("cases*.toml"))
    for case in read_cases(read_toml(path.read_bytes()))
]


@pytest.mark.parametrize(("game", "case"), SHIPPED)
def test_a_shipped_case_passes(game, case):
    assert failure(case, shipped_data(game)) is None


@pytest.mark.parametrize(
    ("step", "complaint"),
    [
        ({"do": "roll tech", "dice": "d20:5"}, "d20"),
        ({"do": "roll tech"}, "d100"),
        ({"do": "roll tech", "dice": "d100:5 d10:3"}, "d10"),
        ({"do": "roll tech", "dice": "d100:50", "event": {"success": True}}, "success is False"),
        ({"do": "roll tech", "dice": "d100:50", "says": "hooray"}, "hooray"),
        ({"do": "roll tech", "dice": "d100:50", "never_says": "failure"}, "failure"),
        ({"do": "roll tech", "dice": "d100:50", "refused": "no"}, "not refused"),
        ({"do": "roll nonsense"}, "refused with"),
        ({"do": "damage 1", "values": {"Mojo": {"health": 1}}}, "health is 39, not 1"),
    ],
)
def test_a_case_fails_on_a_wrong_missing_or_unused_die_and_on_a_wrong_result(step, complaint):
    [case] = read_cases({"case": [{"name": "x", "characters": {"Mojo": {}}, "steps": [step]}]})
    assert complaint in failure(case, shipped_data("insilico"))
