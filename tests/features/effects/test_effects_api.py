import pytest

from tests.api.calls import C, create, fault


def test_an_effect_is_given_and_ended(api):
    sheet = f"{C}/characters/{create(api)['id']}"
    before = api.get(sheet).json["values"]["agility"]
    given = api.post(f"{sheet}/effects", json={"name": "On Fire", "modifiers": {"Agility": 5}, "lasts": "1h"})
    assert (given.status_code, given.json["kind"]) == (201, "effect")
    [effect] = api.get(sheet).json["effects"]
    assert (effect["label"], effect["seconds_left"]) == ("On Fire", 3600)
    assert api.get(sheet).json["values"]["agility"] == before + 5
    assert api.delete(f"{sheet}/effects/{effect['key']}").json["kind"] == "effect_end"
    assert api.get(sheet).json["values"]["agility"] == before
    assert api.delete(f"{sheet}/effects/{effect['key']}").status_code == 422


@pytest.mark.parametrize(
    "bad",
    [
        {"name": " "},
        {"lasts": "soon"},
        {"modifiers": {"agilty": 1}},
        {"modifiers": {"agility": 1, "Agility": 2}},
    ],
)
def test_a_mistake_names_its_field(api, bad):
    answer = api.post(f"{C}/characters/{create(api)['id']}/effects", json={"name": "dizzy"} | bad)
    assert fault(answer) == (422, *bad)
