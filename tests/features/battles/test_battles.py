"""Battles and spars: menus, permissions, wagers that are never lost, and every shipped move."""

from fractions import Fraction

import pytest

from hudserver.features.abilities.rules.mechanic import Abilities
from hudserver.features.battles.rules.mechanic import Battles
from hudserver.features.scenes.service.scenes import LAPSE_SECONDS
from hudserver.rules.character import Item, Trait
from hudserver.rules.inventory import LARGEST_STACK, count_of, put_item
from hudserver.rules.loading import build, shipped_data
from hudserver.services.house_rules import revisions
from tests.shared import fsrpg
from tests.sim import Sim

RULES = build(shipped_data("fsrpg"))
ABILITIES = RULES.need(Abilities)
STURDY = {"str": 3, "con": 4, "wil": 4, "money": 100}
PASSING = ("fighting", "form", "flipside", "stake.")


table = fsrpg.table


@pytest.fixture
def ann(table):
    return table.player("Ann", agl=4, **STURDY)


@pytest.fixture
def bob(table):
    return table.player("Bob", agl=3, items=["rifle", "bandage"], **STURDY)


def change(player, edit):
    def apply(game):
        edit(game.sheet_of(player.key))
        game.record("edit", "Set up")

    player.table.run(apply)


def give_trait(player, kind, name, *tags):
    change(player, lambda sheet: sheet.character.traits.update({name: Trait(kind, name, tags=list(tags))}))


def teach(player, key):
    change(player, lambda sheet: ABILITIES.teach(sheet, key))


def test_equal_agility_hits_191_times_in_400(table, ann):
    twin = table.player("Cy", agl=4)
    assert RULES.need(Battles).attack.chance(ann.sheet, twin.sheet, ABILITIES.move("punch")) == Fraction(
        191, 400
    )
    ann.ok("battle Cy revenge")
    twin.ok("accept", dice="d100:2 d100:1")
    assert "47.75% to hit" in ann.ok("attack").prompt


def test_an_attack_on_one_of_several_takes_three_clicks_and_its_menu_dies_with_the_turn(table, ann, bob):
    cy = table.player("Cy", **STURDY)
    ann.ok("scene start")
    bob.ok("scene join Ann")
    cy.ok("scene join Ann")
    cy.ok("ally Bob")
    ann.ok("battle Bob revenge")
    bob.ok("accept")
    old = ann.ok("attack Bob")
    assert "Yield" not in ann.ok("turn").labels
    ann.pick("Attack")
    ann.pick("Cy")
    assert "10+4 vs 2+1, hit for 5" in ann.pick("Kick", dice="d20:10 d20:2 d4:2").said
    bob.ok("pass")
    cy.ok("pass")
    assert "earlier turn" in ann.do(f"pick {old.token} Punch", dice="").refused


def test_a_challenge_is_void_once_an_unnamed_ally_has_joined(table, ann, bob):
    cy = table.player("Cy")
    ann.ok("scene start")
    cy.ok("scene join Ann")
    ann.ok("battle Bob revenge")
    cy.ok("ally Ann")
    assert "allies have changed" in bob.do("accept", dice="").refused


def test_a_battle_needs_a_reason_and_terms_are_never_taken_for_one(ann, bob):
    assert "reason" in ann.ok("battle Bob").prompt
    assert "cannot be empty" in ann.do('battle Bob ""').refused
    assert "in quotes" in ann.do("battle Bob revenge wager 50").refused
    assert "he lost a bet" in ann.ok("battle Bob he lost a bet").told


def test_a_typed_challenge_is_confirmed_with_its_terms(ann, bob):
    assert (
        "Ann stakes 50 Dollars, and Bob stakes 50 Dollars" in ann.ok("spar Bob wager 50", via="chat").prompt
    )
    assert not bob.sync().labels
    assert "Waiting for an answer" in ann.pick("Yes").told


def test_only_a_neutral_gm_rules_on_fleeing(table, ann):
    gm = table.gm("Gail", "Warden")
    ann.ok("battle Warden revenge")
    gm.ok("accept")
    assert "GM role" in ann.do("fleeing no").refused
    assert "your own character" in gm.do("fleeing no").refused


def test_an_adversary_battles_loyalists_but_does_not_spar_with_them(ann, bob):
    give_trait(ann, "flaw", "Adversary (Malajik)", "shuns:malajik")
    change(bob, lambda sheet: sheet.character.profile.update(allegiance="Malajik"))
    assert "cannot spar" in ann.do("spar Bob").refused
    assert "cannot spar" in bob.do("spar Ann").refused
    ann.ok("battle Bob old enemies")


def test_chaos_control_waives_a_cost_that_could_not_be_paid(ann, bob):
    teach(ann, "chaos_spark")
    change(ann, lambda sheet: sheet.add("ep", -1))
    ann.ok("battle Bob revenge")
    bob.ok("accept")
    assert "costs 2 EP" in ann.do("attack chaos spark", dice="").refused
    give_trait(ann, "quality", "Chaos Control", "waives:chaos")
    ann.ok("attack chaos spark", dice="d20:10 d20:2 d4:1 d4:1")
    assert (ann.value("ep"), bob.value("hp")) == (1, 14)


def test_a_learner_spars_and_defends_but_starts_no_battle(table, bob):
    cy = table.player("Cy", cl=2, agl=4, **STURDY)
    cy.ok("learn footwork")
    assert "learning" in cy.do("battle Bob revenge").refused
    cy.ok("spar Bob")
    bob.ok("decline")
    bob.ok("battle Cy revenge")
    cy.ok("accept")
    cy.ok("attack punch", dice="d20:2 d20:19")


@pytest.mark.parametrize("ending", ["Ann syncs", "Bob syncs", "stop", "scene end", "another scene"])
def test_a_fight_that_nobody_wins_returns_the_stakes(table, ann, bob, ending):
    ann.ok("spar Bob wager 60 for rifle and bandage")
    bob.ok("accept")
    assert (ann.value("money"), bob.sheet.character.items) == (40, {})
    if ending in ("stop", "scene end"):
        table.gm().ok("fight stop Ann" if ending == "stop" else "scene end Ann")
    else:
        table.wait(LAPSE_SECONDS)
        (bob if ending == "Bob syncs" else ann).ok("sync" if "syncs" in ending else "scene start")
    assert (ann.value("money"), set(bob.sheet.character.items)) == (100, {"rifle", "bandage"})
    assert not {"fighting"} & {*ann.sheet.character.conditions, *bob.sheet.character.conditions}
    ann.sync()
    assert (ann.value("money"), ann.value("xp")) == (100, 0)


def test_one_who_has_left_the_scene_still_gets_a_lapsed_stake_back(table, ann, bob):
    cy = table.player("Cy", **STURDY)
    ann.ok("scene start")
    cy.ok("scene join Ann")
    cy.ok("ally Ann")
    ann.ok('battle Bob "revenge" wager 60')
    bob.ok("accept")
    ann.ok("flee", dice="d100:1")
    ann.ok("scene leave")
    ann.sync()
    assert ann.value("money") == 40
    table.wait(LAPSE_SECONDS)
    ann.sync()
    assert (ann.value("money"), bob.value("money")) == (100, 100)


def test_winnings_without_room_are_kept_until_there_is_some(ann, bob):
    change(ann, lambda sheet: put_item(sheet, Item("bandage", LARGEST_STACK)))
    ann.ok("spar Bob wager nothing for bandage")
    bob.ok("accept")
    assert "kept until Ann has room" in bob.ok("yield").said
    ann.ok("discard bandage 5")
    ann.sync()
    assert count_of(ann.sheet, "bandage") == LARGEST_STACK - 4


@pytest.mark.slow
def test_seeded_brawls_with_several_in_flipside_end_and_leave_nothing_behind(table):
    for number in range(6):
        crowd = [
            table.player(f"P{number}x{seat}", agl=3, con=9, wil=2, cp=seat + 1, money=9) for seat in range(4)
        ]
        first, second, *others = crowd
        first.ok("scene start")
        for seat, other in enumerate([second, *others]):
            other.ok(f"scene join {first.name}")
            if seat:
                other.ok(f"ally {crowd[seat - 1].name}")
        first.ok(f"spar {second.name} wager 9")
        second.ok("accept")
        for turn in range(400):
            if not any("fighting" in each.sheet.character.conditions for each in crowd):
                break
            crowd[turn % 4].do("pass" if turn < 16 else "attack")
            if turn >= 16 and crowd[turn % 4].menu:
                click_first_buttons(crowd[turn % 4])
        for each in crowd:
            assert not [name for name in each.sheet.character.conditions if name.startswith(PASSING)]
            assert each.value("cp") > 0
        assert sorted(each.value("money") for each in crowd) == [0, 9, 9, 18]
        assert sorted(each.value("xp") for each in crowd) == [0, 0, 20, 20]


def click_first_buttons(player):
    for _ in range(2):
        if label := next((each for each in player.menu.labels if each[0] == "P" and each != "Pass"), None):
            player.pick(label)


WEAPONS = [kind for kind, spec in RULES.spec.items.items() if spec.weapon]


@pytest.mark.parametrize("key", [*ABILITIES.catalogue, *WEAPONS])
def test_every_shipped_ability_and_weapon_works_in_a_fight(table, key):
    strong = {"str": 5, "agl": 9, "con": 9, "int": 6, "wil": 9, "cl": 5}
    ann = table.player("Ann", items=[key] if key in WEAPONS else [], hp=40, **strong)
    bob = table.player("Bob", con=9, wil=9)
    if key not in WEAPONS:
        teach(ann, key)
    ann.ok("transform", dice="d270:2")
    ann.ok("battle Bob practice")
    bob.ok("accept")
    before = ann.sheet
    move = next(each for each in ABILITIES.moves(before) if each.key == key)
    rolled = [move.damage] if move.damage else list(move.restores.values())
    ones = " ".join(f"d{term.sides}:1" for dice in rolled for term in dice.terms for _ in range(term.number))
    if move.damage:
        ann.ok(f"attack Bob {move.label}", dice=f"d20:15 d20:2 {ones}")
        assert bob.value("hp") == 82 - move.damage.minimum - before.value(move.attribute)
    else:
        ann.ok(f"invoke {move.label} {'Ann' if move.on_others else ''}", dice=ones)
    after, expected = ann.sheet, {"cp": -1}
    for amounts, sign in ((move.cost, -1), ({k: d.minimum for k, d in move.restores.items()}, 1)):
        expected |= {name: expected.get(name, 0) + sign * n for name, n in amounts.items()}
    expected |= move.boost.modifiers if move.boost else {}
    assert {name: after.value(name) - before.value(name) for name in expected} == expected
    assert "Waiting for Bob" in ann.do("pass").refused


def test_through_the_script_a_spar_becomes_a_battle_by_flipside_and_pays_its_wager(table):
    sim = Sim(table)
    ann, bob = sim.arrive("Ann"), sim.arrive("Bob")
    for avatar, preset, name in ((ann, "Scout", "Wisp"), (bob, "Brawler", "Brick")):
        sim.menu(avatar, "Create", preset)
        avatar.answer(name)

    def fund(game):
        game.sheet_of(ann.key).character.values["money"] = 100
        for avatar in (ann, bob):
            game.sheet_of(avatar.key).character.items.clear()
        put_item(game.sheet_of(bob.key), Item("rifle"))
        game.record("grant", "Set up")

    table.run(fund)
    sim.menu(ann, "Scene…", "Spar", "Brick", "Wager…", "Dollars", "50", "Done", "Rifle", "Challenge")
    bob.pick("Accept")
    assert (sim.sheet(ann).value("money"), count_of(sim.sheet(bob), "rifle")) == (50, 0)
    with sim.dice("d90:90"):
        ann.pick("Transform")
    assert "The spar is now a battle" in bob.heard[-1]
    assert "Flipside" in ann.hud.hover_text

    with sim.dice("d20:3 d20:12 d3:2 d20:20 d20:4 d4:4 d3:1"):
        sim.pick(bob, "Attack", "Punch")
    assert sim.sheet(bob).value("hp") == 2
    with sim.dice("d3:1 d20:15 d20:4 d3:1 d3:2"):
        bob.pick("Pass")
    assert "Wisp wins Rifle from Brick" in ann.heard[-1]
    wisp, brick = sim.sheet(ann), sim.sheet(bob)
    assert (wisp.value("money"), count_of(wisp, "rifle"), wisp.value("xp"), wisp.value("cp")) == (
        100,
        1,
        20,
        30,
    )
    assert (brick.value("hp"), brick.value("xp")) == (0, 0)
    assert "Flipside" not in ann.hud.hover_text


def test_what_a_move_cost_is_told_under_the_name_of_whoever_paid(table, ann, bob):
    for key in ("energy_bolt", "mend"):
        teach(ann, key)
    ann.ok("battle Bob feud")
    bob.ok("accept")
    said = ann.ok("attack energy bolt", "d20:10 d20:2 d6:2").said
    assert "(Energy Bolt): 10+4 vs 2+3, hit for 3. HP 14/17. Ann has EP 1/2 #" in said
    assert ann.value("cp") == 119
    table.gm().ok("fight stop Ann")
    table.wait(86_400)
    bob.ok("damage 5")
    assert "HP 14/17. Ann has EP 0/2" in ann.ok("ability use mend Bob", "d6:2").said


def test_an_attack_is_repeated_until_the_gun_is_empty_and_then_reload_is_offered(table, ann, bob):
    table.run(lambda game: revisions.apply(game, 'extends = "fsrpg"\nitems.rifle.weapon.capacity = 2'))
    ann.ok("battle Bob feud")
    bob.ok("accept")
    ann.ok("pass")
    bob.ok("attack rifle", "d20:2 d20:19")
    ann.ok("pass")
    bob.sync()
    assert "Bob attacks Ann (Rifle)" in bob.pick("Again", "d20:2 d20:19").said
    ann.ok("pass")
    for command in ("attack", "attack rifle", "again"):
        assert bob.do(command, "").labels[0] == "Reload Rifle"
    assert "Bob reloads Rifle" in bob.pick("Reload Rifle").said


def test_an_attack_tells_of_the_drain_once_control_is_low(ann, bob):
    change(ann, lambda sheet: sheet.add("cp", 32 - sheet.value("cp")))
    ann.ok("battle Bob feud")
    bob.ok("accept")
    assert "miss #" in ann.ok("attack kick", "d20:2 d20:19").said
    bob.ok("pass")
    assert "miss. Ann has CP 30/120 #" in ann.ok("attack kick", "d20:2 d20:19").said
