import csv
import io

import pytest

from hudserver.rules.character import Condition, Item, Trait
from hudserver.services import avatars
from hudserver.services.actor import OPERATOR, Actor
from hudserver.services.sheets import characters
from tests.api.calls import ANN, BO, COMMUNITIES, C, create, fault, pages


def roster_rows(api, **dialect):
    return list(csv.reader(io.StringIO(api.get(f"{C}/characters.csv").data.decode("utf-8-sig")), **dialect))


def test_a_sheet_shows_derived_numbers_and_starts_with_full_pools(api):
    sheet = create(api, values={"endurance": 30, "strength": 25, "hacking": 60})
    shown = [sheet["values"][key] for key in ("tech", "health", "health_max", "hacking", "agility")]
    assert shown == [55, 55, 55, 60, 20]
    assert (sheet["avatar"], sheet["status"], sheet["states"], sheet["profile"]) == (ANN, "active", [], {})
    assert api.get(f"{C}/characters/{sheet['id']}").json == sheet


def test_race_and_raises_add_to_derived_numbers(api):
    sheet = create(api, race="Human", raises={"tech": 5})
    assert (sheet["values"]["health"], sheet["values"]["tech"]) == (45, 45)
    assert sheet["profile"] == {"race": "human"}


def test_a_sheet_shows_items_traits_and_conditions_with_their_defaults(api, server):
    character = create(api)["id"]

    def equip(game):
        held = game.sheet(character).character
        held.items["a"], held.traits["b"] = Item("knife"), Trait("background", "Docker")
        held.conditions["c"] = Condition(modifiers={"tech": -5})
        game.record("edit", "Equipped")

    server.run("club", OPERATOR, equip)
    sheet = api.get(f"{C}/characters/{character}").json
    assert (sheet["items"]["a"]["count"], sheet["traits"]["b"]["name"]) == (1, "Docker")
    assert (sheet["conditions"]["c"]["modifiers"], sheet["values"]["tech"]) == ({"tech": -5}, 35)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        *(
            ({"values": {"agility": bad}}, "values.agility")
            for bad in (True, 20.0, "20", None, 91, -1, 10**40)
        ),
        ({"values": {"agilty": 20}}, "values.agilty"),
        ({"values": {"tech": 20}}, "values.tech"),
        ({"values": {"health": 500}}, "values.health"),
        ({"values": []}, "values"),
        ({"raises": {"tech": 500}}, "raises.tech"),
        ({"race": "elf"}, "race"),
        ({"avatar": "ann"}, "avatar"),
        ({"name": " \0 "}, "name"),
        ({"name": "x" * 65}, "name"),
        ({"name": 5}, "name"),
    ],
)
def test_a_refused_character_names_the_field_and_is_not_made(api, change, field):
    assert fault(api.post(f"{C}/characters", json={"avatar": ANN, "name": "V", **change})) == (422, field)
    assert api.get(f"{C}/characters").json["items"] == []


def test_a_name_is_intact_in_json_and_in_the_roster(api):
    name = "Zoë “Ash” 影"
    assert name.encode() in api.get(f"{C}/characters/{create(api, name)['id']}").data
    assert api.get(f"{C}/characters.csv").data.startswith(b"\xef\xbb\xbfid,avatar,name,status,")
    assert roster_rows(api)[1][2] == name


def test_sheets_are_paged_in_name_order_and_searched(api, server):
    for name, avatar in [("Cy", ANN), ("ash", BO), ("Bash", ANN), ("Dee", None)]:
        create(api, name, avatar)
    server.run("club", Actor(BO), lambda game: avatars.note_visit(game, "Bo Lee", 1))

    def names(**query):
        return [[sheet["name"] for sheet in page] for page in pages(api, f"{C}/characters", **query)]

    assert names(limit=2, avatar="", q="") == [["ash", "Bash"], ["Cy", "Dee"]]
    assert names(limit=1, q="ASH") == [["ash"], ["Bash"]]
    assert names(avatar=ANN.upper()) == [["Bash", "Cy"]]
    assert names(q="bo.lee") == [["ash"]]


def test_a_character_belongs_to_one_community(api):
    api.post(COMMUNITIES, json={"id": "docks", "ruleset": "insilico"})
    assert fault(api.get(f"{COMMUNITIES}/docks/characters/{create(api)['id']}")) == (404, "character")


@pytest.mark.parametrize(
    "name", ["=1+1", "+1", "-A1", "@SUM(A1)", "＝1", "\t=1", "a;=1+1;", 'a",=1', "a; -1"]
)
@pytest.mark.parametrize("delimiter", ",;")
def test_no_cell_of_a_name_starts_a_formula(api, name, delimiter):
    create(api, name)
    cells = roster_rows(api, delimiter=delimiter)[1]
    assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@＝"))]


def test_the_roster_holds_every_character_and_keeps_negative_numbers_numbers(api, server):
    def crowd(game):
        for number in range(520):
            characters.admit(game, characters.blank(game.rules, f"Extra {number}").character)
        game.record("create", "A crowd arrives")

    server.run("club", OPERATOR, crowd)
    sheet = create(api, "Zed", values={"arc_reputation": -5})
    heading, *rows = roster_rows(api)
    assert heading == ["id", "avatar", "name", "status", *sheet["values"], "faction", "rank", "last_seen"]
    assert len({row[0] for row in rows}) == 521
    assert rows[-1] == [sheet["id"], ANN, "Zed", "active", *map(str, sheet["values"].values()), "", "", ""]
