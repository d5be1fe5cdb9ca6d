from tests.api.calls import BO, C, create, fault


def test_an_award_is_one_event_for_all_or_none(api):
    ids = [create(api)["id"], create(api, "Bo", BO)["id"]]
    body = {"characters": ids, "amount": 30, "reason": "Event"}
    assert api.post(f"{C}/awards", json=body | {"characters": [*ids, "nobody"]}).status_code == 404
    assert fault(api.post(f"{C}/awards", json=body | {"amount": 0})) == (422, "amount")
    event = api.post(f"{C}/awards", json=body).json
    assert event["changes"] == [{"character": each, "field": "prestige", "delta": 30} for each in ids]
    api.post(f"{C}/awards", json=body | {"to_pool": True, "amount": 7})
    values = api.get(f"{C}/characters/{ids[0]}").json["values"]
    assert (values["prestige"], values["pool"]) == (30, 7)
