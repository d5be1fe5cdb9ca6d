import pytest

from hudserver.features.scenes.service.scenes import LAPSE_SECONDS, in_fight, scene_of
from hudserver.services.documents import FIGHT_REVISION
from hudserver.services.house_rules import revisions

ANN_FIRST = "d100:80 d100:20"
HIT = "d100:30 d100:90"


@pytest.fixture
def pair(table):
    return table.player("Ann", items=["pistol"]), table.player("Bo", items=["armoured_vest"])


@pytest.fixture
def duel(pair):
    ann, bo = pair
    ann.ok("fight Bo")
    bo.ok("accept", ANN_FIRST)
    return pair


def fighting(player):
    return player.table.run(lambda game: in_fight(game, game.sheet_of(player.key)))


def scene(player):
    return player.table.run(lambda game: scene_of(game, game.sheet_of(player.key)))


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


def test_a_gm_skips_and_stops_a_fight_from_the_list_of_scenes(table, duel):
    gm = table.gm()
    gm.do("scenes")
    gm.pick("Ann and Bo")
    gm.pick("Skip turn")
    assert "skips Ann's turn" in gm.pick("Ann").said
    gm.do("scenes Bo")
    gm.pick("Stop fight")
    assert fighting(duel[0])
    assert "no winner" in gm.pick("Yes").said
    assert not fighting(duel[0])


def test_a_truce_needs_everyone_and_an_action_withdraws_it(duel):
    ann, bo = duel
    ann.ok("truce")
    ann.ok("attack", HIT)
    assert "if Ann will agree" in bo.ok("truce").said
    assert "no winner" in ann.ok("truce").said


def test_one_who_yields_can_leave_but_cannot_rejoin(table, duel):
    ann, bo = duel
    cy = table.player("Cy")
    bo.ok("scene invite Cy")
    cy.ok("accept")
    cy.ok("fight join Bo")
    assert "over" not in bo.ok("yield").said
    assert "cannot come back" in bo.do("fight join Bo").refused
    assert "out of the fight" in ann.do("attack Bo").refused
    bo.ok("scene leave")
    assert "Bo and Cy won" in ann.ok("yield").said


def test_the_revision_is_kept_only_while_the_fight_runs(table, duel):
    ann, _ = duel
    scene_id = scene(ann).id
    assert table.run(lambda game: game.tx.get(FIGHT_REVISION, scene_id)).number == 1
    ann.ok("yield")
    assert table.run(lambda game: game.tx.get(FIGHT_REVISION, scene_id)) is None


def test_an_abandoned_fight_traps_nobody(table, duel):
    ann, bo = duel
    table.wait(LAPSE_SECONDS)
    assert not fighting(bo)
    ann.ok("scene start")
    assert bo.sheet.character.scene is None
    assert table.events(kind="fight")[0].facts["cancelled"]


def test_a_scene_is_joined_only_from_nearby_or_by_invitation(pair):
    ann, bo = pair
    ann.ok("scene start Clinic")
    assert "chat range" in bo.do("scene join Ann", near=None).refused
    ann.ok("scene lock yes")
    assert "invitation only" in bo.do("scene join Ann").refused
    assert "invitation only" in bo.do("fight Ann").refused
    ann.ok("scene invite near")
    assert scene(bo) is None
    bo.ok("accept")
    assert "Ann (host) and Bo" in bo.ok("scene").told


def test_the_host_sets_the_scene_up_and_the_next_member_takes_over(pair):
    ann, bo = pair
    ann.ok("scene start")
    bo.ok("scene join Ann")
    assert "Only the host" in bo.do("scene facility yes").refused
    ann.ok("scene leave")
    bo.do("scene setup")
    bo.pick("Facility")
    bo.pick("Yes")
    assert scene(bo).facility
    bo.ok("scene end")
    assert scene(bo) is None


def test_a_fight_starts_only_with_those_who_agreed(table, pair):
    ann, bo = pair
    cy = table.player("Cy")
    ann.ok("scene start")
    for each in (bo, cy):
        each.ok("scene join Ann")
    ann.ok("fight join red")
    cy.ok("fight join blue")
    cy.ok("yield")
    assert "Too few" in ann.do("fight start").refused
    bo.ok("fight join blue")
    bo.ok("fight start", ANN_FIRST)
    assert [fighting(each) for each in (ann, bo, cy)] == [True, True, False]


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


def test_scenes_are_listed_and_read_over_the_api(table, duel):
    table.player("Cy").ok("scene start")
    table.server.admin_token = "token"
    path, headers = "/api/v1/communities/main/scenes", {"Authorization": "Bearer token"}
    first = table.client.get(f"{path}?limit=1", headers=headers).json
    second = table.client.get(f"{path}?limit=1&cursor={first['next']}", headers=headers).json
    assert {each["name"] for each in first["items"] + second["items"]} == {"Ann and Bo", "With Cy"}
    assert second["next"] is None
    shown = table.client.get(f"{path}/{scene(duel[0]).id}", headers=headers).json
    assert [each["name"] for each in shown["members"]] == ["Ann", "Bo"]
    assert [each["actions_left"] for each in shown["fight"]["fighters"]] == [1, 0]
    assert table.client.get(f"{path}/nothing", headers=headers).status_code == 404
    assert table.client.get(path).status_code == 401


def test_again_repeats_the_target_the_weapon_and_the_modifier_but_not_the_comment(duel):
    ann, bo = duel
    assert "has not attacked" in ann.do("again", "").refused
    assert "Again" not in ann.sync().labels
    ann.ok('attack pistol difficult +5 "take that"', HIT)
    bo.ok("pass", ANN_FIRST)
    assert "Again: attack Bo with Pistol, difficult, +5" in ann.sync().prompt
    assert ann.pick("Again", HIT).said.startswith("Ann attacks Bo (Pistol): 30/25 (difficult, +5) vs 90/40")
    assert "not Ann's turn" in ann.do("again", "").refused


def test_again_turns_to_the_one_who_is_left_without_the_old_modifier(table, duel):
    ann, bo = duel
    cy = table.player("Cy")
    bo.ok("scene invite Cy")
    cy.ok("accept")
    cy.ok("fight join Bo")
    ann.ok("attack Bo unarmed +10", f"{HIT} d5:1")
    bo.ok("yield", ANN_FIRST)
    assert "Ann attacks Cy (Unarmed) (“you too”): 30/40 vs" in ann.ok('again "you too"', f"{HIT} d5:1").said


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
