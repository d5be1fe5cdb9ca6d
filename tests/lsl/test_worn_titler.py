"""The shipped titler and HUD, against the real server."""

import pytest

from hudserver.services.hosting.hud_script import titler_script
from hudserver.services.server import Server
from hudserver.store.store import Store
from tests.applications import reused
from tests.region import BODY_POINT, HUD_POINT, over_wsgi
from tests.sim import Sim
from tests.table import Clock, Table, TableDice

FORGER = (
    'default { touch_start(integer n) { llRegionSay(-48151102, "<1,0,0>" + llUnescapeURL("%09") + "No"); } }'
)


@pytest.fixture
def sim(redis_client, region):
    table = Table(reused(Server(Store(redis_client), TableDice(), Clock(), rate_limit=0)))
    region.transport, region.unix_time = over_wsgi(table.app), table.server.clock
    sim = Sim(table)
    sim.region = region
    return sim


@pytest.fixture
def ann(sim):
    ann = sim.arrive("Ann", boxes=4)
    sim.menu(ann, "Create", "Medic")
    ann.answer("Mojo")
    ann.titler = ann.wear(titler_script(), point=BODY_POINT)
    return ann


def test_it_fills_in_when_attached_and_follows_the_character(ann):
    assert ann.titler.hover_text.startswith("Mojo\nHealth ██████████ ")
    for command in ("title Street doc", "colour #ff0000", "numbers off", "afk", "damage 1"):
        ann.type(11, command)
    assert ann.titler.hover_text == "Mojo\n“Street doc”\nHealth █████████░\nMental ██████████\n[AFK]"
    assert ann.titler.prims[0].text_colour == (1, 0, 0)
    ann.type(11, "titler off")
    assert ann.titler.hover_text == ""


def test_it_follows_what_another_player_does_to_the_character(sim, ann):
    ann.type(11, "damage 5")
    gail = sim.arrive("Gail", role="gm")
    gail.type(11, "heal Mojo 5 health")
    gail.pick("Yes")
    assert "░" not in ann.titler.hover_text and "█" in ann.titler.hover_text


def test_it_hears_only_what_its_wearer_wears(ann, bob):
    before = ann.titler.hover_text
    bob.wear(FORGER).touch()
    ann.rez(FORGER).touch()
    ann.type(-48151102, "<1,0,0>\tNo")
    assert ann.titler.hover_text == before
    ann.wear(FORGER).touch()
    assert ann.titler.hover_text == "No"


def test_it_is_blank_while_the_hud_is_off(region, ann):
    ann.hud.detach()
    region.run(21)
    assert ann.titler.hover_text == ""
    ann.hud.attach()
    assert ann.titler.hover_text.startswith("Mojo")


def test_a_copy_does_not_show_its_last_wearer(ann, bob):
    ann.titler.give_to(bob)
    ann.titler.attach(BODY_POINT)
    ann.type(11, "ooc")
    assert ann.titler.hover_text == ""


@pytest.mark.parametrize("point", [0, HUD_POINT])
def test_off_the_body_it_can_be_seen_and_says_where_it_belongs(ann, point):
    assert ann.titler.prims[0].alpha == 0
    ann.titler.attach(point)
    assert "Skull" in ann.heard[-1]
    assert (ann.titler.prims[0].alpha, ann.titler.listens, ann.titler.hover_text) == (1, [], "")


def test_it_keeps_working_on_no_script_land(region, ann):
    region.scripts_allowed = False
    ann.type(11, "ooc")
    assert ann.titler.hover_text.endswith("[OOC]")


def test_it_makes_no_requests():
    assert "llHTTPRequest" not in titler_script()


def test_a_new_button_shows_at_once_and_works(ann, bob):
    ann.type(11, 'button add "Wave" me waves')
    ann.pick("Yes")
    assert ann.hud.labels == ["Wave", "d100", "Perception"]
    ann.hud.click("Wave")
    assert bob.chat[-1].shown == "Mojo waves"
