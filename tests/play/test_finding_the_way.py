"""What a player is told where they would otherwise be surprised or stuck."""

import pytest

from hudserver.rules.character import Item
from hudserver.rules.inventory import put_item
from tests.table import Table

ANN_FIRST = "d100:80 d100:20"


def carry(player, *kinds, **state):
    def give(game):
        sheet = game.sheet_of(player.key)
        for kind in kinds:
            sheet.character.items[put_item(sheet, Item(kind, **state))].equipped = bool(state)
        game.record("grant", "test", about=[sheet], visibility="staff")

    player.table.run(give)
    return player


def duel(ann, bo):
    ann.ok("fight Bo")
    bo.ok("accept", ANN_FIRST)


def test_both_sides_of_a_challenge_hear_what_they_have_not_equipped(table):
    ann = carry(table.player("Ann"), "pistol", "pistol", "medkit")
    bo = carry(table.player("Bo", items=["pistol"]), "holdout", "armoured_vest")
    assert "Ann has not equipped Pistol." in ann.ok("fight Bo").told
    assert "Bo has not equipped Armoured Vest." in bo.sync().prompt
    bo.ok("equip my vest")
    assert "equipped" not in bo.ok("offer").prompt


def test_an_attack_offers_a_carried_weapon_before_going_bare_handed(table):
    ann, bo = carry(table.player("Ann"), "pistol"), table.player("Bo")
    duel(ann, bo)
    stale = ann.ok("attack")
    asked = ann.ok("attack bo", via="chat")
    assert (asked.said, asked.labels[:2]) == ("", ["Unarmed", "Equip Pistol"])
    assert "Use this turn to equip Pistol?" in ann.pick("Equip Pistol").prompt
    assert "Ann equips Pistol" in ann.pick("Yes").said
    bo.ok("pass", ANN_FIRST)
    assert "earlier turn" in ann.do(f"pick {stale.token} Equip Pistol").refused
    assert "(Pistol)" in ann.ok("shoot at the bo with my pistol", "d100:90 d100:90").said


def test_an_attack_offers_to_reload_an_empty_weapon_and_gives_the_price(table):
    ann = carry(table.player("Ann"), "pistol", shots_fired=12)
    duel(ann, table.player("Bo"))
    assert "Reload Pistol: costs 15 Credits and takes this turn" in ann.ok("attack").prompt
    assert "reloads Pistol" in ann.pick("Reload Pistol").said


def test_a_battle_says_what_is_at_risk_and_offers_a_carried_weapon(server):
    table = Table(server, "fsrpg")
    ann, bo = carry(table.player("Ann", agl=4), "rifle"), table.player("Bo")
    assert "Scene > Spar or Battle" in ann.do("attack bo").refused
    ann.ok("fight bo")
    ann.pick("Battle")
    ann.pick("Revenge")
    assert "has not equipped Rifle" in ann.pick("Challenge").told
    assert "unconscious until next week" in bo.sync().prompt
    bo.pick("Accept")
    assert "Rifle is not equipped" in ann.do("attack bo with the rifle").refused
    ann.ok("attack")
    assert "Ann equips Rifle" in ann.pick("Equip Rifle").said


def test_without_a_combat_procedure_attack_explains_and_treat_waits_for_a_patient(server):
    table = Table(server, "cyno")
    ann, bo = table.player("Ann", first_aid=50), table.player("Bo")
    assert "Take damage" in ann.do("attack bo").refused
    assert "Treat" not in ann.ok("menu health").labels
    bo.ok(f"damage {bo.value('damage_points')}")
    assert "Treat" in ann.ok("menu health").labels
    assert ann.sheet.rules.amount("power_points", 1) == "1 Power Point"


def test_a_refusal_names_the_next_step(table):
    ann, _ = table.player("Ann"), table.player("Bo").ok("damage 45")
    assert "Scene > Challenge" in ann.do("turn").refused
    assert "invite Bo, then choose Scene > Set up > Facility" in ann.do("operate bo").refused
    ann.ok("buy")
    assert "Raising Maximum Health to 41 costs 100 Prestige" in ann.pick("Health").refused


def test_a_name_that_starts_with_a_small_word_is_still_a_name(server):
    table = Table(server, "fsrpg")
    ann, bo = table.player("Ann", agl=4, con=4, wil=4), table.player("Bo", "The Butcher", con=4, wil=4)
    ann.ok("battle bo revenge")
    bo.ok("accept")
    assert "Attack The Butcher with what?" in ann.ok("attack the butcher").prompt


@pytest.mark.parametrize("goods", ["credits", "medkits"])
def test_money_or_an_item_is_not_taken_for_the_reason_of_a_typed_gift(table, goods):
    ann, _ = table.player("Ann", pool=60), table.player("Bo")
    assert "“pay”" in ann.do(f"give bo 50 {goods}", via="chat").refused
    assert "“grant”" in table.gm().do(f"award bo 50 {goods}", via="chat").refused
    assert "Yes" in ann.ok(f'give bo 50 "{goods}"', via="chat").labels


def test_a_main_menu_of_twelve_fits_one_dialog(table):
    labels = table.gm(character="Gale").ok("menu").labels
    assert (len(labels), "Next ▸" in labels) == (12, False)


def test_a_guess_at_a_mistyped_command_keeps_within_the_role(table):
    assert "seller" not in table.player("Ann").do("sell pistol").refused
    assert "seller" in table.gm().do("sell pistol").refused


def test_amounts_are_read_and_written_as_money_is(table):
    ann, bob = table.player("Ann", credits=50), table.player("Bob", credits=0)
    ann.ok("pay Bob $20")
    assert bob.value("credits") == 20
    assert "3,000 Prestige" in table.gm().ok("award Ann 3000 bravo").said
    assert "Just now: " in ann.ok("history").told
