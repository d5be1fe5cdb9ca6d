import pytest

from hudserver.rules.loading import shipped_ids
from tests.api.calls import COMMUNITIES, C, create, fault, pages

NOTEPAD = '\ufeffextends = "insilico"\r\n# Zoë\r\npools.health.max = "endurance"\r\n'.encode()


def test_a_file_is_tried_applied_downloaded_and_rolled_back(api):
    sheet = f"{C}/characters/{create(api)['id']}"
    dry = api.put(f"{C}/ruleset?dry_run=true", data=NOTEPAD).json
    assert (dry["applied"], dry["revision"], dry["impact"]["affected"]) == (False, 1, 1)
    assert dry["changes"] == ["pools.health.max: endurance + strength → endurance"]
    done = api.put(f"{C}/ruleset?note=Grim", data=NOTEPAD, content_type="application/x-www-form-urlencoded")
    assert (done.json["revision"], done.json["impact"]) == (2, dry["impact"])
    assert api.get(sheet).json["values"]["health_max"] == 20
    assert api.get(f"{C}/ruleset.toml").data == NOTEPAD
    assert api.get(f"{C}/ruleset/revisions/2").json["note"] == "Grim"
    assert api.post(f"{C}/ruleset/rollback", json={"revision": 1}).json["revision"] == 3
    assert api.get(sheet).json["values"]["health_max"] == 40
    listed = pages(api, f"{C}/ruleset/revisions", limit=2)
    assert [[each["number"] for each in page] for page in listed] == [[3, 2], [1]]


@pytest.mark.parametrize("ruleset", shipped_ids())
def test_the_rules_in_force_can_be_uploaded_again_with_no_difference(api, ruleset):
    api.post(COMMUNITIES, json={"id": "docks", "source": f'extends = "{ruleset}"'})
    full = api.get(f"{COMMUNITIES}/docks/ruleset.toml?full=1").data
    assert full == api.get(f"/api/v1/rulesets/{ruleset}").data
    report = api.put(f"{COMMUNITIES}/docks/ruleset", data=full).json
    assert (report["applied"], report["changes"]) == (True, [])
    assert api.get(f"{COMMUNITIES}/docks").json["ruleset"] == "custom"


def test_json_is_taken_and_bad_input_names_its_cause(api):
    def put(**body):
        return api.put(f"{C}/ruleset", **body)

    assert put(json={"data": {"extends": "insilico", "name": "Docks"}}).json["name"] == "Docks"
    assert fault(put(json={"source": 'extends = "insilico"\npools.health.max = "x"'})) == (
        422,
        "pools.health.max",
    )
    assert fault(put(json={"data": {"name": None}})) == (422, "data")
    assert fault(put(data=b"")) == (422, "source")
    assert fault(put(data='name = "é"'.encode("utf-16"))) == (422, "source")
    assert fault(put(data=b"#" * 300_000))[0] == 413
    assert fault(api.post(f"{C}/ruleset/rollback", json={"revision": 9})) == (404, "revision")
    assert fault(api.post(COMMUNITIES, json={"id": "bad", "source": "name ="}))[0] == 422
    assert api.get(f"{COMMUNITIES}/bad").status_code == 404
