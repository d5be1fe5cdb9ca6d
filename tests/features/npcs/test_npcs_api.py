from tests.api.calls import C, fault, pages


def test_npcs_are_made_from_listed_templates(api):
    templates = {each["key"]: each for page in pages(api, f"{C}/npcs/templates", limit=3) for each in page}
    assert (templates["guard"]["house"], templates["thug"]["house"]) == (False, True)
    made = api.post(f"{C}/npcs", json={"template": "Guard", "count": 2}).json["npcs"]
    assert [each["name"] for each in made] == ["Guard A", "Guard B"]
    sheet = api.get(f"{C}/characters/{made[0]['id']}").json
    assert (sheet["avatar"], sheet["values"]["health"]) == (None, 60)
    assert fault(api.post(f"{C}/npcs", json={"template": "dragon"})) == (404, "template")
    assert fault(api.post(f"{C}/npcs", json={"template": "guard", "count": 0})) == (422, "count")
