"""Ways to get more from an object than was meant."""

import pytest

from hudserver.services.house_rules import revisions
from tests.shared.battles import fighter
from tests.shared.objects import Prop, api
from tests.table import Table


@pytest.fixture
def ann(table):
    return table.player("Ann", credits=1000, items=["pistol"])


def test_a_gm_cannot_take_from_a_crate_that_they_have_restocked(table, ann):
    crate = Prop(table, "crate", "Box", gives="100 credits", stock="2", restock="1d", cooldown="1s")
    gm = table.gm("Gail", "Gia")
    gm.ok("object restock Box")
    assert "You restocked" in crate.use(gm).refused
    assert crate.use(ann).receipt
    table.wait(86400)
    assert crate.use(gm).receipt


def test_what_is_given_for_failing_counts_toward_the_weekly_cap(table, ann):
    job = Prop(table, "job_station", needs="toolkit", fail_gives="5 credits", weekly="2")
    for _ in range(3):
        last = job.use(ann)
        table.wait(3600)
    assert "its limit" in last.refused
    assert ann.value("credits") == 1010


def test_another_character_does_not_end_a_wait(table, ann):
    crate = Prop(table, "crate")
    crate.use(ann)
    ann.ok("create hacker Second")
    assert "again in" in crate.use(ann).refused


def test_a_doors_test_in_a_fight_takes_the_turn(server):
    table = Table(server, "fsrpg")
    ann, bo, door = fighter(table, "Ann", 4), fighter(table, "Bo"), Prop(table, "door", test="str")
    plain, hazard = Prop(table, "door"), Prop(table, "hazard", test="agl")
    ann.ok("battle Bo revenge")
    bo.ok("accept")
    assert "not Bo's turn" in door.use(bo).refused
    assert plain.use(bo).opened
    assert hazard.use(bo, "d20:2 d6:1", "walk").receipt
    assert door.use(ann, "d20:20").opened
    assert "not Ann's turn" in ann.do("pass").refused
    bo.ok("pass")


@pytest.mark.parametrize(
    "deal",
    [
        {"sells": "5000 credits for 1 pistol"},
        {"price": "1 pistol", "gives": "1: 9000 credits; 1: nothing"},
        {"sells": "11 credits for 10 credits"},
        {"sells": "2 medkits for 1 medkit"},
        {"sells": "600 prestige for 1000 credits"},
    ],
)
def test_a_deal_that_gains_on_every_round_needs_a_limit(table, deal):
    assert "without end" in api(table, "POST", name="Fence", kind="vendor", **deal).text
    assert api(table, "POST", name="Fence", kind="vendor", weekly="3", **deal).status_code == 201


def test_one_vendor_cannot_sell_for_less_than_another_pays(table):
    Prop(table, "vendor", "Fence", sells="100 credits for 1 pistol")
    refused = api(table, "POST", name="Sale", kind="vendor", sells="pistol for 90")
    assert "without end" in refused.text
    Prop(table, "vendor", "Sale", sells="pistol for 100")


def test_a_buyer_stops_once_the_catalogue_sells_for_less_than_it_pays(table, ann):
    fence = Prop(table, "vendor", "Fence", sells="100 credits for 1 pistol")
    assert not fence.use(ann).refused
    rules = "extends = 'insilico'\n[items.pistol]\nprice = { credits = 99 }"
    table.run(lambda game: revisions.apply(game, rules))
    assert "out of order" in fence.use(ann).refused


def test_a_gm_cannot_use_an_object_while_any_setting_is_theirs(table):
    crate = Prop(table, "crate", "Box")
    gail, hal = table.gm("Gail", "Gia"), table.gm("Hal", "Hob")
    gail.ok("object set Box gives 900 credits")
    hal.ok("object set Box cooldown 5m")
    for each in (gail, hal):
        assert "your own characters cannot" in crate.use(each).refused
    hal.ok("object set Box gives 5 credits")
    gail.ok("object set Box says Well found!")
    assert crate.use(gail).receipt
