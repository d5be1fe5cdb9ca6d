import pytest

from hudserver.features.difficulties import service as difficulties
from tests.api.calls import C, fault, pages

D = f"{C}/difficulties"


def test_a_difficulty_is_set_replaced_listed_and_removed(api):
    api.put(f"{D}/The Vault Door", json={"modifier": -5})
    door = api.put(f"{D}/vault door", json={"difficulty": "Difficulty", "skill": "Hacking"}).json
    assert door == {
        "name": "vault door",
        "difficulty": "difficult",
        "modifier": 0,
        "target": None,
        "skill": "hacking",
    }
    assert api.get(f"{D}/the vault_door").json == door
    api.put(f"{D}/A/C duct", json={})
    assert [[each["name"] for each in page] for page in pages(api, D, limit=1)] == [
        ["A/C duct"],
        ["vault door"],
    ]
    assert api.delete(f"{D}/vault door").status_code == 204
    assert fault(api.get(f"{D}/vault door")) == (404, "name")


@pytest.mark.parametrize(
    ("name", "body", "field"),
    [
        ("difficult", {}, "name"),
        ("-20", {}, "name"),
        ("x" * 41, {}, "name"),
        ("door", {"modifier": 1001}, "modifier"),
        ("door", {"target": 15}, "target"),
        ("door", {"skill": "credits"}, "skill"),
        ("door", {"difficulty": "complex", "skill": "agility"}, "difficulty"),
    ],
)
def test_a_bad_difficulty_names_its_field(api, name, body, field):
    assert fault(api.put(f"{D}/{name}", json=body))[1] == field
    assert api.get(D).json["items"] == []


def test_their_number_is_bounded_but_one_can_still_be_changed(api):
    for number in range(difficulties.MOST):
        assert api.put(f"{D}/door {number}", json={}).status_code == 200
    assert "at most 100" in api.put(f"{D}/one more", json={}).json["message"]
    assert api.put(f"{D}/door 3", json={"modifier": 5}).json["modifier"] == 5
