from tests.api.calls import BO, C, fault, pages


def test_a_suspension_is_imposed_listed_and_lifted(api):
    imposed = api.put(f"{C}/suspensions/{BO}", json={"reason": "Spam", "seconds": 60}).json
    assert (imposed["avatar"], imposed["until"] - imposed["since"]) == (BO, 60)
    assert pages(api, f"{C}/suspensions") == [[imposed]]
    assert fault(api.put(f"{C}/suspensions/{BO}", json={"reason": "x", "seconds": -1})) == (422, "seconds")
    assert api.delete(f"{C}/suspensions/{BO}").status_code == 204
    assert pages(api, f"{C}/suspensions") == [[]]
