import pytest

from tests.api.calls import C, fault, pages


def test_missions_are_opened_listed_and_closed(api):
    body = {"values": {"Prestige": 50}, "items": {"medkit": 1}}
    first, *_ = (api.post(f"{C}/missions", json={"title": title, **body}).json for title in "ABC")
    assert (first["values"], first["items"], first["open"]) == ({"prestige": 50}, {"medkit": 1}, True)
    assert fault(api.post(f"{C}/missions", json={"title": "a", **body})) == (409, "title")
    assert api.delete(f"{C}/missions/{first['id']}").json["open"] is False
    assert [[each["title"] for each in page] for page in pages(api, f"{C}/missions", limit=1)] == [
        ["B"],
        ["C"],
    ]
    assert pages(api, f"{C}/missions", status="closed") == [[first | {"open": False}]]
    assert fault(api.delete(f"{C}/missions/nothing")) == (404, "mission")


@pytest.mark.parametrize(
    ("reward", "field"),
    [({}, "values"), ({"values": {"hacking": 1}}, "values.hacking"), ({"items": {"moon": 1}}, "items.moon")],
)
def test_a_bad_reward_names_its_field(api, reward, field):
    assert fault(api.post(f"{C}/missions", json={"title": "A", **reward})) == (422, field)


def test_a_mission_is_once_per_avatar_unless_it_says_otherwise(api):
    def opened(title, **terms):
        return api.post(f"{C}/missions", json={"title": title, "values": {"prestige": 5}, **terms})

    assert opened("A").json["once_per"] == "avatar"
    assert opened("B", once_per="character").json["once_per"] == "character"
    assert fault(opened("C", once_per="day")) == (422, "once_per")
