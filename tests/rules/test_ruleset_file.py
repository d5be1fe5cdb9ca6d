import json
from copy import deepcopy

import pytest

from hudserver.rules.loading import InvalidRuleset, build, shipped_data
from hudserver.rules.ruleset_file import read_ruleset_file, resolved

HOUSE = 'extends = "insilico"\n'


def whole(source):
    file = read_ruleset_file(source)
    return resolved(file.extends, json.loads(json.dumps(file.data)))


def test_extends_and_cases_are_kept_apart_from_the_data():
    file = read_ruleset_file('Extends = "Insilico"\nremove = []\n[[Case]]\nname = "x"')
    assert (file.extends, file.data, file.cases) == ("insilico", {"remove": []}, [{"name": "x"}])


@pytest.mark.parametrize(
    "heading", ["Values.Ranged-Weapons", 'VALUES."Ranged Weapons"', "Values.Ranged Weapons"]
)
def test_another_spelling_lands_on_the_shipped_key(heading):
    values = whole(f"{HOUSE}[{heading}]\nMax = 70")["values"]
    assert list(values) == list(shipped_data("insilico")["values"])
    assert build(whole(f"{HOUSE}[{heading}]\nMax = 70")).values["ranged_weapons"].max == 70


def test_a_heading_inside_a_text_is_left_as_it_is():
    assert (
        whole(f'{HOUSE}items.pistol.text = """\n[Not for sale]"""')["items"]["pistol"]["text"]
        == "[Not for sale]"
    )


def test_a_notepad_file_loads_like_any_other():
    source = f'{HOUSE}[items.pistol]\ntext = """Zoë\'s\nown"""\n'
    assert whole(b"\xef\xbb\xbf" + source.replace("\n", "\r\n").encode()) == whole(source)


def test_settings_are_spelt_as_a_communitys_rulings_are():
    assert read_ruleset_file('name = "x"\n[Settings]\nPass-On-Equal = true').data["settings"] == {
        "pass_on_equal": True
    }


def test_removal_comes_first_and_leaves_the_shipped_ruleset_alone():
    before = deepcopy(shipped_data("insilico"))
    paths = ["Items.Pistol", "items.pistol.price", "items.knife", "hud.buttons.tech", "hud.status.Mental"]
    data = whole(f'{HOUSE}remove = {json.dumps(paths)}\n[items.pistol]\ntext = "A toy."')
    assert data["items"]["pistol"] == {"text": "A toy."}
    assert "knife" not in data["items"]
    assert data["hud"]["status"] == ["health", "prestige"]
    assert "Tech" not in [button["label"] for button in data["hud"]["buttons"]]
    assert shipped_data("insilico") == before


@pytest.mark.parametrize(
    ("source", "keys"),
    [
        ('extends = "insilco"', ["extends"]),
        ("extends = 3", ["extends"]),
        ("[values.credits]\ndefault = 5", ["extends"]),
        (HOUSE + "name = 2027-01-15\nformat = nan", ["name", "format"]),
        (HOUSE + 'remove = ["items.pistl", "pistol", 4]', ["remove[2]", "remove", "remove"]),
        ('name = "x"\nremove = ["items"]', ["remove"]),
        (HOUSE + "[values.dodge]\nmax = 1\n[values.Dodge]\nmax = 2", ["values.Dodge"]),
        (HOUSE + "[values]\ncredits = 3000", ["values.credits"]),
        (HOUSE + '[case]\nname = "x"', ["case"]),
    ],
)
def test_a_files_own_mistakes_come_together(source, keys):
    with pytest.raises(InvalidRuleset) as refusal:
        whole(source)
    assert [mistake.key for mistake in refusal.value.mistakes] == keys
