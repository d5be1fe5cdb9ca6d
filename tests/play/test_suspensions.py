import pytest

from hudserver.errors import Forbidden
from hudserver.services.access import sessions
from hudserver.services.actor import Actor


def test_a_suspended_avatar_can_only_sync_until_the_time_is_up(table):
    gm, ann = table.gm(), table.player("Ann", "Mojo")
    ann.ok("menu")
    assert "for 3 days" in gm.ok("suspend Mojo for 3 Days griefing").told
    for attempt in ("roll", "sheet", "web", f"pick {ann.menu.token} Sheet"):
        assert "griefing" in ann.do(attempt).refused
    synced = ann.sync()
    assert (synced.refused, synced.all("status")) == ("", [["Suspended", "griefing"]])
    table.wait(3 * 86_400)
    assert ann.ok("roll").said
    assert gm.ok("suspensions").told == "Nobody is suspended."


def test_suspending_and_reinstating_work_by_menus_on_an_avatar_with_no_character(table):
    gm, bo = table.gm(), table.avatar("Bo")
    gm.ok("suspend")
    gm.pick("Bo")
    gm.pick("No end")
    gm.answer("3 warnings")
    gm.pick("Yes")
    assert "3 warnings" in bo.do("roll").refused
    gm.ok("reinstate")
    gm.pick("Bo")
    assert bo.ok("roll").said


@pytest.mark.parametrize("length", ["3", "0d", "1.5h", "2 months", "-1d"])
def test_a_misread_length_never_becomes_an_endless_suspension(table, length):
    gm, _ = table.gm(), table.player("Ann")
    assert "Give a length" in gm.do(f"suspend ann {length} spam").refused


def test_only_a_higher_role_suspends_staff_and_their_powers_stop(table):
    gm, other, admin = table.gm(), table.gm("Hal"), table.gm("Ida", role="admin")
    assert "yourself" in gm.do("suspend gail x").refused
    assert "no lower" in gm.do("suspend hal x").refused
    assert "no lower" in gm.do("suspend ida x").refused
    admin.ok("suspend hal abuse")
    assert "abuse" in other.do("npc new guard").refused
    assert "no lower" in gm.do("reinstate hal").refused


def test_a_suspended_avatars_web_session_can_do_nothing(table):
    gm, ann = table.gm(), table.player("Ann")
    gm.ok("suspend ann spam")
    with pytest.raises(Forbidden, match="spam"):
        table.run(sessions.issue_link, Actor(ann.key))


def test_a_suspended_player_neither_stalls_a_fight_nor_starts_one(table):
    gm, ann, bo, cy = table.gm(), table.player("Ann"), table.player("Bo"), table.player("Cy")
    ann.ok("fight cy")
    ann.ok("fight bo")
    bo.ok("accept")
    assert "Bo won" in gm.ok("suspend ann spam").said
    assert "cannot play" in cy.do("accept").refused
