from tests.api.calls import C, fault


def test_an_item_is_added_changed_and_removed(api):
    saw = {"label": "Bone Saw", "price": {"credits": 120}, "weapon": {"damage": "1d8", "skill": "melee"}}
    assert api.post(f"{C}/items", json=saw).json["key"] == "bone_saw"
    assert fault(api.post(f"{C}/items", json=saw)) == (409, "label")
    assert fault(api.patch(f"{C}/items/bone_saw", json={"weapon": {"damage": "x"}})) == (422, "weapon.damage")
    changed = api.patch(f"{C}/items/bone_saw", json={"price": None, "weapon": {"piercing": True}}).json
    assert (changed["price"], changed["summary"]) == (None, "1d8 damage, Melee, piercing")
    assert api.delete(f"{C}/items/pistol").status_code == 204
    assert api.get(f"{C}/items/pistol").status_code == 404
    assert api.post(f"{C}/items/pistol/reset").status_code == 204
    assert api.get(f"{C}/items/pistol").status_code == 200
