"""Scenes, and how a fight in one starts and ends."""

from hudserver.features.scenes.service.scenes import LAPSE_SECONDS
from hudserver.services.documents import FIGHT_REVISION
from tests.shared import duels
from tests.shared.duels import ANN_FIRST, HIT, fighting, scene

pair, duel = duels.pair, duels.duel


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
