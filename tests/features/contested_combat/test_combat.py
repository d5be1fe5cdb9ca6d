import pytest

from hudserver.services.house_rules import revisions
from tests.shared import duels
from tests.shared.duels import ANN_FIRST, HIT, fighting, scene

pair, duel = duels.pair, duels.duel


def test_a_challenge_and_an_attack_work_by_menus_alone(pair):
    ann, bo = pair
    ann.do("menu")
    ann.pick("Scene…")
    ann.pick("Challenge")
    ann.pick("Bo")
    assert "Ann challenges Bo" in bo.sync().prompt
    assert "Round 1 initiative: Ann 120, Bo 60" in bo.pick("Accept", ANN_FIRST).said
    assert "Ann is up" in ann.sync().prompt
    ann.pick("Attack")
    assert ann.pick("Pistol", HIT).said.startswith(
        "Ann attacks Bo (Pistol): 30/40 vs 90/40. Hit for 12. Armour stops 4. Health 32/40 #"
    )
    assert ann.sheet.character.items["pistol"].shots_fired == 1
    assert bo.sheet.character.items["armoured_vest"].wear == 1
    bo.sync()
    assert "Unarmed" in bo.pick("Attack", f"{HIT} d5:2 {ANN_FIRST}").said


def test_with_several_opponents_and_weapons_an_attack_takes_three_clicks(table, duel):
    ann, _ = duel
    cy = table.player("Cy")
    ann.ok("scene invite Cy")
    cy.ok("accept")
    assert "has not joined this fight" in ann.do("attack Cy").refused
    cy.do("fight join")
    assert "acts from the next round" in cy.pick("Bo").said
    ann.sync()
    ann.pick("Attack")
    ann.pick("Cy")
    ann.pick("Pistol", HIT)
    assert cy.value("health") == 28


def test_a_modifier_can_be_chosen_by_menu(duel):
    ann, _ = duel
    ann.sync()
    ann.pick("Attack ±")
    ann.pick("-20")
    assert "30/20 (-20) vs 90/40" in ann.pick("Pistol", HIT).said


@pytest.mark.parametrize(
    "command", ["attack", "ATTACK  bo", "attack pistol bo", 'attack "Bo" with Pistol +0', 'shoot "take that"']
)
def test_an_attack_is_taken_as_people_type_it(duel, command):
    ann, bo = duel
    ann.ok(command, HIT)
    assert bo.value("health") == 32


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("attack Bo pistl", "no weapon"),
        ("attack Ann", "own side"),
        ("attack Bo +5000", "at most"),
        ("attack Bo 10", "sign"),
        ("attack Bo +x", "modifiers"),
        ("attack Bo medium", "no difficulty"),
        ("scene leave", "in a fight"),
        ("scene end", "fight is running"),
        ("fight stop", "GM"),
        ("skip", "own turn"),
        ("onturn damage 5", "turn"),
    ],
)
def test_a_refusal_rolls_nothing_and_keeps_the_turn(duel, command, reason):
    ann, _ = duel
    assert reason in ann.do(command, "").refused
    ann.ok("attack", HIT)


def test_a_menu_from_an_earlier_turn_is_refused(duel):
    ann, bo = duel
    ann.sync()
    old = ann.pick("Attack")
    ann.ok("pass")
    bo.ok("pass", ANN_FIRST)
    assert "earlier turn" in ann.do(f"pick {old.token} Pistol", "").refused


def test_a_prompt_that_is_fetched_too_late_shows_nothing(duel):
    ann, _ = duel
    ann.ok("pass")
    late = ann.sync()
    assert (late.prompt, late.refused) == ("", "")


def test_reloading_is_on_the_prompt_and_takes_the_turn(duel):
    ann, bo = duel
    ann.ok("attack", HIT)
    assert "not Ann's turn" in ann.do("reload pistol").refused
    bo.ok("pass", ANN_FIRST)
    ann.sync()
    ann.pick("Reload")
    ann.pick("Pistol")
    assert ann.sheet.character.items["pistol"].shots_fired == 0
    assert "Bo is up" in bo.sync().prompt


def test_a_fighter_who_falls_outside_the_fight_does_not_hold_it_up(duel):
    ann, bo = duel
    said = ann.ok("damage 40").said
    assert not fighting(ann)
    assert "Bo won" in said + bo.do("turn").said
    assert scene(bo).fight is None


def test_a_gm_who_is_fighting_must_wait_like_anyone_else(table, duel):
    gm = table.gm("Gail", "Gale")
    gm.ok("scene join Ann")
    gm.ok("fight join Bo")
    assert "10 minutes" in gm.do("skip").refused
    assert "your own character" in gm.do("fight stop").refused
    table.wait(600)
    assert "GM" in table.player("Outsider").do("skip Ann").refused
    assert "Gale skips Ann's turn" in gm.ok("skip").said


def test_a_crowd_fights_within_the_limits_of_chat_and_dialogs(table):
    crowd = [table.player(f"P{number}", f"{number} " + "名" * 40) for number in range(30)]
    crowd[0].ok("scene start")
    for number, each in enumerate(crowd):
        if number:
            each.ok("scene join P0")
        each.ok(f"fight join side {number}")
    crowd[0].ok("fight start", "d100:99 " + "d100:50 " * 29)
    crowd[0].ok("turn")
    assert "Next ▸" in crowd[0].pick("Attack").labels
    crowd[0].ok("pass")
    assert "Waiting for" in crowd[0].ok("turn").prompt
    assert len(scene(crowd[0]).fight.up) == 29


@pytest.mark.parametrize("items", [["pistol"], ["pistol", "knife"]])
@pytest.mark.parametrize("via", [None, "chat"])
@pytest.mark.parametrize("command", ["attack", "shoot Bo", "attack Bo pistol", "again"])
def test_an_attack_with_an_empty_gun_offers_reload_first_and_keeps_the_turn(table, items, via, command):
    ann, bo = table.player("Ann", items=items), table.player("Bo")

    def leave_one_round(game):
        game.sheet_of(ann.key).character.items["pistol"].shots_fired = 11
        game.record("adjust", "Set up")

    table.run(leave_one_round)
    ann.ok("fight Bo")
    bo.ok("accept", ANN_FIRST)
    ann.ok("attack pistol", HIT)
    bo.ok("pass", ANN_FIRST)
    assert "Again" not in ann.sync().labels
    offered = ann.do(command, "", via=via)
    assert "Pistol is empty" in offered.prompt
    assert (offered.said, offered.labels[0]) == ("", "Reload Pistol")
    reloaded = ann.pick("Reload Pistol", "")
    assert "Ann reloads Pistol" in (ann.pick("Yes") if "Yes" in reloaded.labels else reloaded).said


def test_house_rules_can_still_word_an_attack_at_length(table, pair):
    wording = """
        extends = "insilico"
        [wording]
        attack = "{name} fires at {target}{comment}. {skill}: {roll}; {defence}: {defence_roll}"
        attack_hit = "Hit for {damage} {type}"
        attack_soaked = "{armour} stops {amount}"
        attack_damage = "{name} takes {amount}: {pool}"
    """
    table.run(lambda game: revisions.apply(game, wording))
    ann, bo = pair
    ann.ok("fight Bo")
    bo.ok("accept", ANN_FIRST)
    assert ann.ok("attack", HIT).said.startswith(
        "Ann fires at Bo. Ranged Weapons on Security: 30 against 40, success; Dodge on Security: 90 against 40, "
        "failure. Hit for 12 kinetic. Armoured Vest stops 4. Bo takes 8: Health 32/40"
    )
