from tests.api.calls import C, create, fault


def test_an_adjustment_is_undone_once_with_or_without_a_body(api):
    sheet = f"{C}/characters/{create(api)['id']}"
    body = {"value": "prestige", "reason": "Owed"}
    assert fault(api.post(f"{sheet}/adjustments", json=body)) == (422, "amount")
    assert fault(api.post(f"{sheet}/adjustments", json=body | {"value": "moon", "to": 1})) == (422, "value")
    first, second = (
        api.post(f"{sheet}/adjustments", json=body | n).json for n in ({"amount": 5}, {"to": 30})
    )
    assert api.post(f"{C}/events/{first['receipt']}/undo").json["facts"] == {"undoes": first["receipt"]}
    assert fault(api.post(f"{C}/events/{first['receipt']}/undo")) == (422, "receipt")
    assert api.get(sheet).json["values"]["prestige"] == 25
    assert api.post(f"{C}/events/{second['receipt']}/undo", json={"reason": "No"}).json["reason"] == "No"


def test_a_character_is_renamed_with_a_reason(api):
    sheet = f"{C}/characters/{create(api)['id']}"
    assert fault(api.put(f"{sheet}/name", json={"name": "Mojo"})) == (422, "reason")
    api.put(f"{sheet}/name", json={"name": "Mojo", "reason": "Typo"})
    assert api.get(sheet).json["name"] == "Mojo"
