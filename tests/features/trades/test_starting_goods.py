"""A player's later characters can spend what they start with, but not pass it on."""

import pytest

from hudserver.services.house_rules import revisions
from tests.shared.battles import fighter
from tests.shared.objects import Prop
from tests.table import Table

KEPT = "began with"


def retire(player):
    assert player.ok(f"character retire {player.sheet.name}").receipt


@pytest.fixture
def pal(table):
    return table.player("Pal", credits=1000, items=["knife"])


@pytest.fixture
def ann(table):
    """Plays her second character, who has 1,500 Credits' worth, of which 150 may be passed on."""
    ann = table.avatar("Ann")
    ann.ok("create enforcer First")
    assert "1,350 Credits" in ann.ok("create enforcer Second").told
    return ann


def test_a_first_character_can_give_everything_away(table, pal):
    ann = table.avatar("Ann")
    ann.ok("create enforcer First")
    ann.ok("create enforcer Second")
    ann.ok("character switch First")
    ann.ok(f"pay Pal {ann.value('credits')}")
    ann.ok("trade Pal pistol for nothing")
    pal.ok("accept")


def test_making_stripping_and_retiring_characters_gains_one_tenth_once(table, pal):
    ann, gained = table.avatar("Ann"), []
    for number in range(5):
        before = pal.value("credits")
        ann.ok(f"create enforcer Mule{number}")
        for item in ("pistol", "armoured vest", "commlink", "med patch") if number == 0 else ():
            ann.ok(f"trade Pal {item} for nothing")
            pal.ok("accept")
        while not ann.do("pay Pal 50").refused:
            pass
        gained.append(pal.value("credits") - before)
        retire(ann)
        table.wait(31 * 86400)
    assert gained[1:] == [150, 0, 0, 0]


def test_a_player_who_starts_over_loses_no_freedom(table, pal):
    ann = table.avatar("Ann")
    for name in ("Tpyo", "Typo"):
        ann.ok(f"create enforcer {name}")
        retire(ann)
    assert "pass" not in ann.ok("create enforcer Right").told
    ann.ok(f"pay Pal {ann.value('credits')}")


def test_the_successor_of_a_dead_character_is_free_too(server):
    table = Table(server, "cyno")
    ann, _ = table.avatar("Ann"), table.player("Pal")
    ann.ok("create fighter First")
    table.gm().ok("grant First 5000 money savings")
    assert "not passed on" in ann.ok("create fighter Second").told
    ann.ok("character switch First")
    ann.ok("damage 500")
    assert "not passed on" not in ann.ok("create fighter Third").told
    ann.ok(f"pay Pal {ann.value('money')}")


def test_neither_the_gear_nor_what_the_money_buys_can_be_handed_over(ann, pal):
    assert KEPT in ann.do("trade Pal pistol for nothing").refused
    pal.ok("trade Second 1 credits for pistol")
    assert KEPT in ann.do("accept").refused
    ann.ok("pay Pal 150")
    ann.ok("shop buy med patch")
    assert KEPT in ann.do("trade Pal 2 med patch for nothing").refused


def test_an_npc_is_no_go_between(table, ann):
    table.gm().ok("npc new guard")
    assert KEPT in ann.do("pay Guard 200").refused


def test_a_second_character_trades_at_a_fair_price_and_passes_on_what_it_earns(table, ann, pal):
    price = ann.sheet.rules.spec.items["pistol"].price["credits"]
    ann.ok(f"trade Pal pistol for {price} credits")
    pal.ok("accept")
    table.gm().ok("grant Second 300 credits wages")
    assert "can pass on 450 Credits" in ann.do("pay Pal 451").refused
    ann.ok("pay Pal 450")


def test_what_is_used_up_comes_out_of_the_starting_goods(table, ann, pal):
    ann.ok("pay Pal 150")
    ann.ok("damage 10")
    ann.ok("use med patch")
    table.gm().ok("grant Second 30 credits wages")
    ann.ok("pay Pal 30")
    assert KEPT in ann.do("pay Pal 1").refused


def test_a_vendor_does_not_turn_them_into_something_that_can_be_passed_on(table, ann, pal):
    Prop(table, "vendor", sells="10 salvage for 300 credits").use(ann)
    ann.sync()
    ann.answer(ann.menu.labels[0])
    ann.pick("Yes")
    assert ann.value("salvage") == 10
    assert KEPT in ann.do("pay Pal 10 salvage").refused


def test_they_cannot_be_lost_in_a_wager(server):
    table = Table(server, "fsrpg")
    ann, pal = table.avatar("Ann"), fighter(table, "Pal")
    ann.ok("create brawler First")
    ann.ok("create brawler Second")
    money = ann.value("money")
    assert KEPT in ann.do(f'battle Pal "revenge" wager {money} for nothing').refused
    pal.ok(f'battle Second "revenge" wager nothing for {money}')
    assert KEPT in ann.do("accept").refused


def test_a_community_can_switch_it_off(table, ann, pal):
    table.set(keep_starting_goods=False)
    ann.ok(f"pay Pal {ann.value('credits')}")


def test_a_starting_pool_cannot_be_given_away_either(table, pal):
    table.run(lambda game: revisions.apply(game, "extends = 'insilico'\n[values.pool]\ndefault = 100"))
    ann = table.avatar("Ann")
    ann.ok("create enforcer First")
    ann.ok("create enforcer Second")
    assert KEPT in ann.do("give Pal 11 thanks").refused
    ann.ok("give Pal 10 thanks")


def test_a_fee_for_an_implant_is_no_way_round(table, ann, pal):
    rules = "extends = 'insilico'\n[items.cyber_brain]\nprice = { credits = 100 }"
    table.run(lambda game: revisions.apply(game, rules))
    gm = table.gm()
    gm.ok("seller approve Pal all")
    gm.ok("grant Second 1 nano pack found")
    pal.ok("install Second cyber brain 500")
    assert KEPT in ann.do("accept").refused
    pal.ok("install Second cyber brain 150")
    ann.ok("accept")


def test_a_character_that_waits_for_approval_is_limited_too(table, pal):
    table.set(approval=True)
    ann, gm = table.avatar("Ann"), table.gm()
    for name in ("First", "Second"):
        ann.ok(f"create enforcer {name}")
        gm.ok(f"character approve {name}")
    ann.ok("character switch Second")
    assert KEPT in ann.do("pay Pal 151").refused


@pytest.mark.parametrize("fine", ["adjust Second credits =0 fine", "take Second pistol contraband"])
def test_what_a_gm_has_taken_need_not_be_made_up_out_of_earnings(table, ann, pal, fine):
    gm = table.gm()
    gm.ok(fine)
    gm.ok("grant Second 100 credits wages")
    ann.ok("pay Pal 100")
    assert KEPT in ann.do("trade Pal commlink for nothing").refused


def test_a_grant_that_is_taken_back_or_a_fine_that_is_undone_frees_nothing(table, ann, pal):
    gm = table.gm()
    gm.ok("grant Second 500 credits slip")
    gm.ok("adjust Second credits -500 slip")
    gm.ok(f"undo {gm.ok('adjust Second credits =0 fine').receipt}")
    assert "can pass on 150 Credits" in ann.do("pay Pal 151").refused
