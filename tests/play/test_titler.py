"""What the server tells the titler, and the outdated-HUD reminder."""

import random

import pytest

from hudserver.commands.titler import titler_lines
from hudserver.rules.loading import shipped_ids
from hudserver.services.house_rules import revisions
from hudserver.services.sheets.appearance import Appearance
from tests.table import Table

DAY = 86_400


def shown(answer):
    return answer.last("titler")[1:]


@pytest.mark.parametrize("game", shipped_ids())
def test_every_game_shows_name_bars_and_state_and_follows_damage(server, game):
    ann = Table(server, game).player("Ann", "Mojo")
    name, first, *others, state = shown(ann.sync())
    assert (name, state[:4]) == ("Mojo", "[IC]")
    assert all("█" in bar or "░" in bar for bar in [first, *others])
    assert shown(ann.ok("damage 1"))[1] != first


def test_a_bar_is_full_or_empty_only_when_the_pool_is(table):
    ann = table.player("Ann")
    most = ann.value("health_max")
    assert shown(ann.ok("damage 1"))[1] == f"Health █████████░ {most - 1}/{most}"
    assert shown(ann.ok(f"damage {most - 2}"))[1] == f"Health █░░░░░░░░░ 1/{most}"
    _, health, _, state = shown(ann.ok("damage 5"))
    assert health == f"Health ░░░░░░░░░░ 0/{most}"
    assert state.startswith("[IC] Defeated, wounded")


def test_a_plain_roll_reads_no_preferences(table, monkeypatch):
    ann = table.player("Ann")
    ann.ok("title Courier")
    table.wait(7200)
    store, kinds = table.server.store, []
    read = store.read
    monkeypatch.setattr(store, "read", lambda key: kinds.append(key) or read(key))
    assert not ann.ok("roll tech").all("titler") and not ann.ok("roll").all("titler")
    assert not any(":look:" in key for key in kinds)
    ann.sync()
    assert any(":look:" in key for key in kinds)


def test_the_menu_sets_everything_and_records_nothing(table):
    ann = table.player("Ann", "Mojo")
    before = len(table.events())
    for labels in (["OOC"], ["No numbers"], ["Colour", "Magenta"], ["Title"]):
        ann.do("menu")
        for label in ("More…", "Titler", *labels):
            ann.pick(label)
    assert ann.answer("Night courier").last("titler") == [
        "<0.94,0.07,0.75>",
        "Mojo",
        "“Night courier”",
        "Health ██████████",
        "Mental ██████████",
        "[OOC]",
    ]
    assert shown(ann.ok("titler off")) == shown(ann.sync()) == []
    ann.ok("titler on")
    assert "Night" not in "".join(shown(ann.ok("title none")))
    assert len(table.events()) == before


@pytest.mark.parametrize("typed", ["#FF8800", "ff8800", "#f80", "0xFF8800", '"#ff8800"'])
def test_hex_colours_are_taken_as_people_type_them(table, typed):
    assert table.player("Ann").ok(f"color {typed}").last("titler")[0] == "<1.00,0.53,0.00>"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("colour gren", "Did you mean green"),
        ("colour #ff88", "not a colour"),
        ("title Health ██████████", "part of a bar"),
        ("title " + "x" * 61, "at most 60"),
        ("numbers maybe", "On or Off"),
    ],
)
def test_a_bad_choice_is_refused_with_its_cause(table, command, cause):
    assert cause in table.player("Ann").do(command).refused


def test_neither_title_nor_name_can_pass_for_a_bar_or_a_state(table):
    ann = table.player("Ann", "Health ███")
    assert shown(ann.ok("title x”\n[OOC]\tWounded"))[:2] == ["Health ···", "“x' [OOC] Wounded”"]


def test_the_text_always_fits_and_keeps_name_title_a_bar_and_the_state(table):
    pools = "\n".join(f'pools.p{n} = {{ max = "99999", label = "{"影" * 12}{n}" }}' for n in range(5))
    plain = table.player("Ann").sheet
    status = 'hud.status = ["p0", "p1", "p2", "p3", "p4", "health"]'
    table.run(lambda game: revisions.apply(game, f'extends = "insilico"\n{status}\n{pools}\n'))
    crowded, chance = table.player("Bob").sheet, random.Random(1)
    for sheet in [plain, crowded] * 300:
        sheet.character.name = chance.choice("aé影😀") * chance.randint(1, 64)
        lines = titler_lines(sheet, Appearance(title=chance.choice("aé影😀") * chance.randint(1, 60)))
        assert len("\n".join(lines).encode()) <= 254
        assert lines[0][0] == sheet.character.name[0] and lines[1][0] + lines[1][-1] == "“”"
        assert "█" in lines[2] and lines[-1] == "[IC]"


def test_each_character_has_its_own_look_and_buttons_and_a_switch_shows_them(table):
    ann = table.player("Ann", "Mojo")
    ann.ok("title Courier")
    ann.ok("button clear")
    ann.ok("create")
    ann.pick("Medic")
    made = ann.answer("Doc")
    assert shown(made)[0] == "Doc" and "“Courier”" not in shown(made) and made.last("buttons")
    back = ann.ok("character switch Mojo")
    assert shown(back)[:2] == ["Mojo", "“Courier”"] and back.all("buttons") == [[]]


def test_without_a_character_the_titler_is_blank(table):
    ann = table.player("Ann", "Mojo")
    ann.ok("character retire Mojo")
    assert ann.sync().all("titler") == [["<1.00,1.00,1.00>"]]


def test_an_outdated_hud_is_told_where_to_go_once_a_day(table):
    ann = table.player("Ann")
    table.wait(DAY)
    assert not ann.do("sync", hud=2).told
    table.set(least_hud_version=3)
    assert "Ask the sim's staff" in ann.do("sync", hud=2).told
    table.set(hud_source="https://maps.example.org/Dock/1/2/3")
    table.wait(DAY - 1)
    assert not ann.sync().told
    table.wait(1)
    assert not ann.do("sync", hud=3).told
    assert ann.sync().told.endswith("Get the new one: https://maps.example.org/Dock/1/2/3")


def test_a_hud_older_than_the_shipped_script_is_outdated(table):
    ann = table.avatar("Ann")
    table.wait(DAY)
    assert "out of date" in ann.sync().told


def test_a_client_that_reports_no_version_is_not_reminded(table):
    table.set(least_hud_version=2)
    client = table.avatar("Ann")
    client.key = client.key.replace("a", "b")
    assert not client.do("sync", hud=None).told
