from tests.api.calls import BO, C, fault, pages


def test_npcs_are_made_from_listed_templates(api):
    templates = {each["key"]: each for page in pages(api, f"{C}/npcs/templates", limit=3) for each in page}
    assert (templates["guard"]["house"], templates["thug"]["house"]) == (False, True)
    made = api.post(f"{C}/npcs", json={"template": "Guard", "count": 2}).json["npcs"]
    assert [each["name"] for each in made] == ["Guard A", "Guard B"]
    sheet = api.get(f"{C}/characters/{made[0]['id']}").json
    assert (sheet["avatar"], sheet["values"]["health"]) == (None, 60)
    assert fault(api.post(f"{C}/npcs", json={"template": "dragon"})) == (404, "template")
    assert fault(api.post(f"{C}/npcs", json={"template": "guard", "count": 0})) == (422, "count")


def test_a_suspension_is_imposed_listed_and_lifted(api):
    imposed = api.put(f"{C}/suspensions/{BO}", json={"reason": "Spam", "seconds": 60}).json
    assert (imposed["avatar"], imposed["until"] - imposed["since"]) == (BO, 60)
    assert pages(api, f"{C}/suspensions") == [[imposed]]
    assert fault(api.put(f"{C}/suspensions/{BO}", json={"reason": "x", "seconds": -1})) == (422, "seconds")
    assert api.delete(f"{C}/suspensions/{BO}").status_code == 204
    assert pages(api, f"{C}/suspensions") == [[]]
