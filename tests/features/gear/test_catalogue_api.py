from hudserver.rules.loading import build, shipped_data
from tests.api.calls import C, fault, pages


def test_the_catalogue_is_listed_whole_across_pages_and_by_category(api):
    keys = [item["key"] for page in pages(api, f"{C}/items", limit=7) for item in page]
    assert keys == sorted(shipped_data("insilico")["items"])
    assert {item["category"] for item in api.get(f"{C}/items?category=melee").json["items"]} == {"Melee"}


def test_an_item_is_read_by_key_or_label(api):
    gun = api.get(f"{C}/items/Machine Gun").json
    assert (gun["weapon"]["damage"], gun["weapon"]["ammo_price"], gun["house"]) == (
        "2d10+5",
        {"credits": 50},
        False,
    )
    brain = api.get(f"{C}/items/cyber_brain").json
    assert (brain["needs_seller"], brain["install_price"]) == (True, {"nano_packs": 1})
    assert api.get(f"{C}/items/medkit").json["restores"] == {"health": "2d6+3"}
    assert fault(api.get(f"{C}/items/spoon"))[0] == 404


def test_the_ruleset_comes_back_as_data_that_loads(api, visitor):
    assert build(api.get(f"{C}/ruleset").json["data"]).name == "Insilico"
    assert visitor.get(f"{C}/ruleset").status_code == 401
