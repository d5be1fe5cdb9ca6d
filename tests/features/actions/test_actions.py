"""Actions in fights: commands, menus, limits, gear, NPCs and undo."""

import pytest

from tests.features.actions.games import DUEL, HIT, MISS, fight, play

SPELLS = """
[pools.mana]
max = 4

[actions.fire_ball]
aliases = ["fb"]
roll = "1d20"
against = 10
damage = 2
cost = { mana = 2 }
targets = 2
cooldown_seconds = 60

[actions.heal]
heal = 1
"""
ARMS = """name = "Arms"
pools.health = { max = 30 }
groups.purse = {}
values.coins = { group = "purse" }
mechanics.gear = { tradeable = ["coins"] }
effects.burning = { lasts = "1h" }
items.sword = { weapon = { damage = "1d8", accuracy = 2 } }
items.torch = { weapon = { damage = 1, effect = "burning" } }
items.pick = { weapon = { damage = 5, piercing = true } }
items.gun = { weapon = { damage = 9, capacity = 1 } }
items.mail = { armour = { flat = 2, durability = 1 } }
mechanics.npcs.templates.thug = { items = ["gun"], values = { health = 1 } }
actions.attack = { roll = "1d20", against = 10, damage = "weapon" }
"""


def pair(table, more="", rules=DUEL, **items):
    play(table, more, rules)
    return [table.player(name, items=items.get(name.lower(), ())) for name in ("Ann", "Bob")]


def three_in_a_fight(table, more):
    ann, bob = pair(table, more)
    cy = table.player("Cy")
    ann.ok("scene start")
    ann.ok("fight join Red")
    for each in (bob, cy):
        each.ok("scene join Ann")
        each.ok("fight join Blue")
    ann.ok("fight start")
    return ann, bob, cy


def test_the_smallest_game_is_played_from_a_name_to_a_win_by_clicks(table):
    play(table)
    ann, bob = table.avatar("Ann"), table.avatar("Bob")
    ann.do("menu")
    ann.pick("Create")
    assert ann.answer("Ann").status == ["Ann", "Health 3/3"]
    bob.ok("create Bob")
    assert ann.sync().last("buttons")[2::3] == ["attack", "fight", "turn", "dice", "sheet"]
    ann.do("fight")
    ann.pick("Bob")
    bob.sync()
    bob.pick("Accept")
    for label in ("Attack", "Again", "Again"):
        ann.sync()
        last = ann.pick(label, HIT)
        if bob.value("health"):
            bob.sync()
            bob.pick("Attack", MISS)
    assert "Ann won" in last.said
    assert bob.sync().status == ["Bob", "Health 0/3", "Defeated"]
    event = table.events(kind="attack")[0]
    assert (event.test.die, event.test.target, event.test.success, event.test.total) == (15, 3, True, 15)


@pytest.mark.parametrize(
    "typed", ["fire ball Bob", "FIRE_BALL  bob", "fb at Bob", "act Fire-Ball on Bob", "fb"]
)
def test_an_action_is_a_command_however_its_name_is_typed(table, typed):
    ann, bob = pair(table, SPELLS)
    fight(ann, bob)
    assert "Ann: Mana 2/4" in ann.ok(typed, "d20:10").said
    assert bob.value("health") == 1


def test_actions_are_in_the_menu_and_in_help(table):
    ann, _ = pair(table, SPELLS)
    assert "Roll" not in ann.do("menu").labels
    assert ann.pick("Actions…").labels[:3] == ["Attack", "Fire Ball", "Heal"]
    assert "fire_ball" in ann.ok("help").told
    assert "costs 2 Mana; up to 2 targets" in ann.ok("help fire ball").told
    assert "fire ball" in ann.do("fireball").refused


def test_an_action_called_heal_leaves_the_gms_heal_alone(table):
    ann, _ = pair(table, SPELLS)
    gm = table.gm("Gail", "Gale")
    gm.ok("hurt Bob 2")
    assert "GM role" in ann.do("heal Bob 2").refused
    ann.do("heal")
    assert "Ann uses Heal on Bob" in ann.pick("Bob").said
    gm.do("menu GM")
    gm.pick("Heal")
    gm.pick("Bob")
    gm.pick("1")
    assert "is healed by 1" in gm.pick("Health").said
    assert "needs no healing" in ann.do("heal Bob").refused


def test_an_action_named_like_a_players_command_is_reached_with_act(table):
    ann, _ = pair(table, '[actions.roll]\nsays = "A neat tumble"')
    assert "rolls 1d100" in ann.ok("roll").said
    assert "A neat tumble" in ann.ok("act roll").said


def test_several_targets_are_picked_by_menu_and_paid_for_once(table):
    ann, bob, cy = three_in_a_fight(table, SPELLS + "[actions.jab]\ndamage = 1")
    assert "at most 1 target" in ann.do("jab Bob Cy").refused
    assert "once" in ann.do("fb Bob Bob").refused
    di = table.player("Di")
    di.ok("scene join Ann")
    di.ok("fight join Blue")
    assert "at most 2 targets" in ann.do("fb all").refused
    ann.do("turn")
    ann.pick("Fire Ball")
    assert "Nobody else" in ann.pick("Cy").labels
    ann.pick("Bob", "d20:10 d20:9")
    assert (ann.value("mana"), cy.value("health"), bob.value("health")) == (2, 1, 3)
    assert len(table.events(kind="attack")) == 2


def test_the_turn_prompt_leaves_out_what_cannot_be_used(table):
    ann, bob = pair(table, SPELLS)
    fight(ann, bob)
    ann.ok("fb", "d20:1")
    bob.ok("pass")
    assert {"Fire Ball", "Again"}.isdisjoint(ann.do("turn").labels)
    assert "ready again in 1 minute" in ann.do("fb").refused
    table.wait(60)
    assert {"Fire Ball", "Again"} <= set(ann.do("turn").labels)


def test_undo_takes_back_the_results_and_leaves_the_cost_and_the_cooldown(table):
    ann, bob = pair(table, SPELLS.replace("damage = 2", "damage = 2\nown_damage = 1"))
    gm = table.gm()
    fight(ann, bob)
    gm.ok(f"undo {ann.ok('fb', 'd20:10').receipt}")
    assert (bob.value("health"), ann.value("health"), ann.value("mana")) == (3, 3, 2)
    bob.ok("pass")
    assert "ready again" in ann.do("fb").refused
    table.wait(60)
    assert "nothing to undo" in gm.do(f"undo {ann.ok('fb', 'd20:1').receipt}").refused


def test_running_out_of_mana_is_no_defeat(table):
    ann, bob = pair(table, SPELLS + '[actions.drain]\ndamage = 9\npool = "mana"')
    fight(ann, bob)
    ann.ok("drain")
    assert bob.value("mana") == 0
    bob.ok("attack", HIT)


def test_a_fallen_ally_can_be_healed_and_come_back_to_a_closed_fight(table):
    ann, bob, cy = three_in_a_fight(
        table, SPELLS + "[actions.slay]\ndamage = 9\n[mechanics.fights]\nlatecomers = false"
    )
    ann.ok("slay Cy")
    assert "part of a fight" in table.player("Di").do("heal Cy").refused
    assert "not on your side" in bob.do("heal Ann").refused
    bob.ok("heal Cy")
    assert "joins the fight" in cy.ok("fight join Blue").said


def test_acting_together_lets_the_fallen_strike_back(table):
    ann, bob = pair(table, "[actions.slay]\ndamage = 9\n[mechanics.fights]\ntogether = true")
    fight(ann, bob)
    bob.ok("slay")
    assert "no winner" in ann.ok("slay").said


def test_initiative_can_be_rolled_each_round(table):
    ann, bob = pair(table, '[mechanics.fights]\ninitiative = "1d6 + health"\ninitiative_each_round = true')
    fight(ann, bob, "d6:5 d6:2")
    ann.ok("pass")
    assert "Initiative: Bob 9, Ann 4" in bob.ok("pass", "d6:1 d6:6").said


def test_a_player_can_claim_only_what_the_rules_allow_and_it_is_said(table):
    ann, bob = pair(
        table,
        '[mechanics.fights]\nmost_bonus = 2\n[actions.lunge]\nroll = "1d20"\nagainst = 9\ndamage = 1\nadvantage = true',
    )
    fight(ann, bob)
    for claim, refusal in (
        ("+3", "at most +2"),
        ("adv", "cannot claim advantage"),
        ("vs 1", "modifiers such as"),
    ):
        assert refusal in ann.do(f"attack Bob {claim}", "").refused
    assert "in quotes" in ann.do("attack Bob loudly", "").refused
    said = ann.ok('lunge with advantage +2 Bob "ha"', "d20:2 d20:7").said
    assert "(+2, advantage) (“ha”): 7 (dropped 2) + 2 = 9 against 9, hit" in said


def test_a_roll_under_attack_is_a_contest_of_two_tests(table):
    rules = """tests.skill = { dice = "1d100" }
actions.attack = { test = "skill", score = 60, defence = 40, damage = "margin / 10" }"""
    ann, bob = pair(table, rules, 'name = "Under"\npools.health = { max = 9 }')
    fight(ann, bob)
    assert "30/60 against 90/40, hit. Bob takes 3" in ann.ok("attack", "d100:30 d100:90").said
    assert "miss" in bob.ok("attack", "d100:70 d100:90").said


def test_a_formula_past_the_limits_does_not_refuse_a_hit_that_was_rolled(table):
    ann, bob = pair(table, '[actions.storm]\nroll = "1d20"\nagainst = 2\ndamage = "(margin * 50)d2"')
    fight(ann, bob)
    table.server.dice.roll = lambda sides: sides
    assert "Ann won" in ann.ok("storm").said


def test_escape_is_against_the_best_pursuer(table):
    more = '[actions.flee]\nroll = "1d20"\nagainst = "10 + target.health"\nescape = true'
    ann, bob, cy = three_in_a_fight(table, more)
    bob.ok("damage 2")
    assert "against 13, failure" in ann.ok("flee", "d20:12").said
    bob.ok("flee", "d20:13")
    assert "only be used in a fight" in bob.do("flee").refused
    assert "Ann won" in cy.ok("flee", "d20:20").said


def test_weapons_and_armour_need_no_damage_types(table):
    ann, bob = pair(table, "", ARMS, ann=["sword", "torch", "pick"], bob=["mail"])
    fight(ann, bob)
    assert ann.do("attack").labels[:4] == ["Sword", "Torch", "Pick", "Unarmed"]
    assert "Bob takes 5" in ann.pick("Pick", "d20:10").said
    bob.ok("pass")
    said = ann.ok("attack Bob with my sword", "d20:8 d8:5").said
    assert "8 + 2 = 10 against 10, hit. Mail stops 2. Mail is worn out. Bob takes 3" in said
    bob.ok("pass")
    assert "Burning" in ann.ok("attack torch", "d20:10").said


def test_an_npc_fights_by_itself_reloads_and_is_looted(table):
    ann, _ = pair(table, "", ARMS)
    gm = table.gm()
    table.server.dice.roll = lambda sides: sides
    gm.ok("encounter Ann 1 thug auto")
    ann.ok("accept")
    said = " ".join(ann.ok("pass").said for _ in range(3))
    assert "Thug (NPC) attacks Ann (Gun)" in said
    assert "reloads" in said
    ann.ok("attack")
    assert "Gun" in ann.ok("loot Thug all").said


def test_a_menu_from_a_fight_that_has_ended_does_nothing(table):
    ann, bob = pair(table, SPELLS)
    fight(ann, bob)
    ann.do("turn")
    bob.ok("yield")
    assert "earlier turn" in ann.pick("Attack", "").refused


def test_a_typed_action_rolls_nothing_until_it_is_confirmed(table):
    ann, bob = pair(table)
    fight(ann, bob)
    assert not ann.do("attack Bob", via="chat").said
    assert not table.events(kind="attack")
    assert "hit" in ann.pick("Yes", HIT).said


def test_a_game_with_no_attack_offers_no_fights(table):
    ann, _ = pair(table, "actions.pray = { says = 'Amen' }", 'name = "Quiet"')
    assert all(ann.do(f"{word} Bob").refused for word in ("attack", "fight", "consent"))
    assert "Amen" in ann.ok("pray").said


def test_without_wounds_a_contested_fighter_is_out_at_zero_and_can_be_revived(table):
    play(table, rules='extends = "insilico"\nremove = ["mechanics.wounds", "hud.buttons"]')
    ann, bob, gm = table.player("Ann"), table.player("Bob"), table.gm()
    fight(ann, bob)
    assert "Ann won" in gm.ok("hurt Bob 500").said
    assert "Bob is defeated" in ann.do("fight Bob").refused
    gm.ok("revive Bob")
    ann.ok("fight Bob")


def test_a_preset_is_given_its_weapon_in_a_game_with_no_shop(table):
    shopless = ARMS.replace(
        'mechanics.gear = { tradeable = ["coins"] }', 'presets.knight = { items = ["pick"] }'
    )
    play(table, "", shopless)
    ann, bob = table.avatar("Ann"), table.player("Bob")
    ann.ok("create knight Ann")
    assert "Pick" in ann.ok("sheet").told
    fight(ann, bob)
    assert "Bob takes 5" in ann.ok("attack", "d20:10").said


def test_a_gm_can_make_armour_in_a_game_with_no_damage_types(table):
    play(table, "", ARMS)
    assert "stops 3 damage" in table.gm().ok("item add Plate 10 armour 3").text


def test_the_form_that_again_sends_keeps_an_actions_limits(table):
    ann, bob = pair(table, SPELLS)
    fight(ann, bob)
    ann.ok("damage 4 mana")
    assert "costs 2 Mana" in ann.do("attack Bob with:fire_ball/(unarmed)").refused
