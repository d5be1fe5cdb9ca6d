"""A GM's fight in one go, and NPCs that fight by themselves."""

import pytest

from hudserver.dice.source import ScriptedDice
from hudserver.errors import Refusal
from hudserver.features.combat import service as repertoire
from hudserver.features.npcs.service.automatic import MOST_TURNS_IN_A_ROW
from hudserver.services.house_rules import revisions
from tests.shared import encounters
from tests.shared.duels import fighting
from tests.shared.encounters import change, npc
from tests.table import Table

gm, ann, bo = encounters.gm, encounters.ann, encounters.bo


ANN_FIRST, GUARD_FIRST = "d100:80 d100:20", "d100:20 d100:80"
HIT, MISS = "d100:30 d100:90", "d100:90 d100:30"


def empty_pistol(character):
    character.items["pistol"].shots_fired = 12


def test_nobody_fights_without_accepting_and_the_last_answer_starts_it(table, gm, ann, bo):
    assert gm.ok("encounter near 2 guards and 1 thug").said == ""
    assert "Gail sets Guard A, Guard B and Thug against Ann and Bo" in ann.sync().prompt
    assert "Waiting for Bo" in ann.pick("Accept").told
    assert not fighting(ann)
    assert "A fight begins: Ann against Guard A, Guard B and Thug" in bo.ok("decline").said
    assert (fighting(ann), bo.sheet.character.scene) == (True, None)


def test_a_gm_need_not_wait_and_a_late_answer_joins_in(gm, ann, bo):
    gm.ok("encounter near guard")
    assert "No player has accepted" in gm.do("encounter start").refused
    ann.ok("accept")
    gm.ok("npcs")
    gm.pick("Start now")
    assert "Ann against Guard" in gm.pick("With Guard", ANN_FIRST).said
    assert "Bo (side “Players”) joins the fight" in bo.ok("accept").said


def test_an_offer_does_not_outlast_its_fight_or_its_npcs(gm, ann, bo):
    gm.ok("encounter near 1 guard")
    ann.ok("accept")
    gm.ok("encounter start Ann")
    ann.ok("yield")
    assert "over, or has been called off" in bo.do("accept").refused
    gm.ok("encounter Ann 1 thug")
    gm.ok("npc remove all")
    assert "called off" in ann.do("accept").refused


def test_an_encounter_uses_the_players_scene_and_fetches_a_straggler_quietly(table, gm, ann, bo):
    cy = table.player("Cy")
    ann.ok("scene start Docks")
    bo.ok("scene join Ann")
    cy.ok("scene start Bar")
    gm.ok("encounter near 1 guard")
    assert "Cy will leave the “Bar” scene" in cy.sync().prompt
    assert cy.pick("Accept").said == ""
    assert cy.sheet.character.scene == ann.sheet.character.scene == npc(table).character.scene


def test_those_who_cannot_fight_or_are_left_out_are_not_asked(table, gm, ann, bo):
    cy = table.player("Cy")
    cy.ok("damage 40")
    gm.ok("encounter")
    for label in ("Everyone near", "Leave out…", "✓ Bo", "Done: 2", "1", "Guard", "More NPCs…", "2", "Guard"):
        gm.pick(label)
    told = gm.pick("I play them").told
    assert "Guard A, Guard B and Guard C against Ann #" in told
    assert "Left out: Cy is defeated" in told
    assert [bool(each.sync().prompt) for each in (ann, bo, cy)] == [True, False, False]


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("encounter Gale 1 guard", "your own character"),
        ("encounter Ann 0 guards", "from 1 to 20"),
        ("encounter Ann 15 guards and 6 thugs", "from 1 to 20"),
        ("encounter Ann 2 dragons", "no NPC template"),
        ("encounter Ann 2 guards quickly", "did not expect"),
    ],
)
def test_a_refused_encounter_makes_no_npcs(table, ann, command, reason):
    gm = table.gm("Gail", "Gale")
    assert reason in gm.do(command).refused
    assert "no NPCs" in gm.ok("npc list").told


def test_an_encounter_is_a_battle_where_the_game_has_battles(server):
    table = Table(server, "fsrpg")
    gm, ann = table.gm(), table.player("Ann", agl=5, wil=4)
    gm.ok("encounter near 1 guard")
    assert "unconscious until next week" in ann.sync().prompt
    assert "It is a battle" in ann.pick("Accept").said
    assert "Ann earns 20 XP" in gm.ok("hurt guard 100").said


def test_a_game_without_attacks_has_encounters_but_no_npcs_that_fight_alone(server):
    table = Table(server, "cyno")
    gm, ann = table.gm(), table.player("Ann")
    assert "no attacks" in gm.do("encounter near 1 extra auto").refused
    gm.ok("encounter near 1 extra")
    assert "Turns begin for Ann and Extra" in ann.ok("accept").said
    assert "By itself…" not in gm.ok("npcs").labels


def test_an_npcs_own_attack_is_nobodys_roll_and_can_be_undone(table, gm, ann):
    gm.ok("encounter near 1 guard auto")
    answer = ann.ok("accept", f"{GUARD_FIRST} {HIT}")
    assert "Guard (NPC) attacks Ann" in answer.said
    assert "Ann is up" in answer.prompt
    [attack] = table.events(kind="attack")
    assert (attack.actor, attack.dice, ann.value("health")) == (None, [(100, 30), (100, 90)], 28)
    assert gm.sync().prompt == ""
    gm.ok(f"undo {attack.receipt}")
    assert ann.value("health") == 40
    assert "GM" in ann.do("as guard pass").refused


def test_a_typed_command_lets_no_npc_roll_before_it_is_confirmed(table, gm, ann):
    gm.ok("encounter near 1 guard auto")
    ann.ok("accept", ANN_FIRST)
    assert "Yes" in ann.ok("pass", "", via="chat").labels
    assert "Guard (NPC) attacks" in ann.pick("Yes", f"{MISS} {ANN_FIRST}").said


def test_an_npc_that_is_up_acts_as_soon_as_it_is_set_to_and_stops_when_told(gm, ann):
    gm.ok("encounter near 1 guard")
    ann.ok("accept", GUARD_FIRST)
    assert "attacks Ann" in gm.ok("npc auto guard yes", MISS).said
    assert "fights by itself" in gm.ok("npc list").told
    gm.ok("npc auto all no")
    ann.ok("pass", GUARD_FIRST)
    assert "Guard is up" in gm.sync().prompt


def test_an_npc_that_nobody_has_attacked_picks_its_target_by_a_recorded_die(table, gm, ann, bo):
    gm.ok("encounter near 1 guard auto")
    ann.ok("accept")
    assert "attacks Bo" in bo.ok("accept", f"d100:20 d100:30 d100:80 d2:2 {MISS}").said
    assert table.events(kind="attack")[0].dice[0] == (2, 2)


@pytest.mark.parametrize(("credits", "dice", "deed"), [(15, "", "reloads Pistol"), (14, MISS, "(Unarmed)")])
def test_an_npc_reloads_if_it_can_pay(table, gm, ann, credits, dice, deed):
    gm.ok("encounter near 1 guard auto")
    change(table, "Guard", empty_pistol)
    change(table, "Guard", lambda character: character.values.update(credits=credits))
    assert deed in ann.ok("accept", f"{GUARD_FIRST} {dice}").said


def test_an_npc_that_cannot_act_is_handed_back_and_the_players_roll_stands(table, gm, ann, monkeypatch):
    def refuse(*_):
        raise Refusal("Its skill is not something that is rolled.")

    monkeypatch.setattr(repertoire, "attack", refuse)
    gm.ok("encounter near 1 guard auto")
    ann.ok("accept", ANN_FIRST)
    assert "Hit for 12" in ann.ok("attack", HIT).said
    news = gm.sync()
    assert "no longer fights by itself" in news.told
    assert "Guard is up" in news.prompt


def test_npcs_that_cannot_finish_each_other_stop_and_ask_their_gm(table, gm):
    table.run(
        lambda game: revisions.apply(
            game, 'extends = "insilico"\nmechanics.contested_combat.unarmed.damage = "0"'
        )
    )
    for command in ("new extra 2", "auto all yes", "join all new", "fight extra a red", "fight extra b blue"):
        gm.ok(f"npc {command}")
    assert "fight by itself?" in gm.ok("fight start extra a").prompt
    assert len(table.events(kind="attack")) == MOST_TURNS_IN_A_ROW
    gm.pick("Yes")
    assert len(table.events(kind="attack")) == 2 * MOST_TURNS_IN_A_ROW
    assert "is up" in gm.pick("No").prompt


def test_an_npc_goes_on_after_a_suspension_on_the_web(table, gm, ann, bo):
    gm.ok("encounter near 1 guard auto")
    ann.ok("accept")
    bo.ok("accept", "d100:90 d100:20 d100:80")
    table.server.admin_token = "token"
    address, headers = f"/api/v1/communities/main/suspensions/{ann.key}", {"Authorization": "Bearer token"}
    table.server.dice.script = ScriptedDice(MISS)
    assert table.client.put(address, json={"reason": "griefing"}, headers=headers).status_code < 300
    assert "Guard (NPC) attacks Bo" in bo.sync().told


def test_a_crowd_meets_twenty_npcs_within_the_limits_of_chat_and_dialogs(table, gm):
    crowd = [table.player(f"P{number}", f"{number} " + "名" * 40) for number in range(30)]
    gm.ok("encounter near 20 thugs auto", via="chat")
    assert table.events(kind="scene") == []
    gm.pick("Yes")
    assert "Accept" in crowd[0].sync().labels
    for each in crowd[:-1]:
        each.ok("accept")
    thugs_first = "d100:10 " * 30 + "d100:90 " * 20
    said = crowd[-1].ok("accept", thugs_first + f"d30:1 {MISS} " * 20).said
    assert said.count("(NPC) attacks") == 20
