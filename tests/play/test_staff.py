"""Roles, pairing, awards and healing."""

import pytest

from hudserver.errors import Refusal
from hudserver.services.access import roles


@pytest.fixture
def ann(table):
    return table.player("Ann", "Mojo Jojo")


@pytest.fixture
def gm(table):
    return table.gm("Gail", "Warden")


def code_for(table, who, role="gm"):
    return table.run(lambda game: roles.grant(game, who, role)).pairing_code


def test_an_award_is_said_recorded_and_delivered(table, ann, gm):
    answer = gm.do("award ann 10 good scene", near=None)
    assert answer.said.startswith("Gail awards Mojo Jojo (“good scene”): 10 Prestige #")
    assert answer.last("nudge") == [ann.key]
    event = table.events(character=ann.sheet.id)[0]
    assert (event.actor, event.reason) == (gm.key, "good scene")
    assert [(change.field, change.delta) for change in event.changes] == [("prestige", 10)]
    delivered = ann.sync()
    assert (delivered.receipt, delivered.status[-1]) == (answer.receipt, "Prestige 10")
    assert not ann.sync().told


@pytest.mark.parametrize(
    "who", ["{key}", "ANN", "ann.resident", "Ann Resident", '"Mojo Jojo"', "mojo jojo", "moj"]
)
def test_who_is_a_key_a_username_a_name_or_its_start(ann, gm, who):
    gm.ok(f"award {who.format(key=ann.key.upper())} 1,000 why not")
    assert ann.value("prestige") == 1000


def test_a_username_or_a_whole_name_comes_before_the_start_of_a_name(table, ann, gm):
    anna, mojo = table.player("Bob", "Anna"), table.player("Cy", "Mojo")
    gm.ok("award ann 1 x")
    gm.ok("award mojo 2 x")
    assert [each.value("prestige") for each in (ann, anna, mojo)] == [1, 0, 2]


def test_an_ambiguous_name_is_refused_with_the_candidates(table, ann, gm):
    table.player("Bob", "Molly")
    assert "Mojo Jojo (Ann) or Molly (Bob)" in gm.do("award mo 10 x").refused


@pytest.mark.parametrize(
    "typed",
    [
        "award ann -5 x",
        "award ann 0 x",
        "award ann 100001 x",
        f"award ann {'9' * 900} x",
        "award ann 1.5 x",
        "award nobody 5 x",
        "award gail 5 mine",
        "award warden 5 mine",
        "heal warden 5",
        "heal ann -5",
        "damage -5",
        "damage 5 sideways",
    ],
)
def test_a_bad_amount_or_a_favour_to_oneself_changes_nothing(table, ann, gm, typed):
    before = table.events()
    assert gm.do(typed).refused
    assert table.events() == before


def test_a_community_can_let_staff_favour_themselves(table, gm):
    table.set(staff_favour_self=True)
    gm.ok("award warden 5 mine")
    assert gm.value("prestige") == 5


def test_award_near_is_one_event_and_one_nudge_for_a_full_room(table, gm):
    players = [table.player(f"P{n}", f"Character number {n} of the crowd") for n in range(99)]
    table.avatar("Visitor")
    answer = gm.do("award near 10 the riot")
    assert answer.all("nudge") == [["near"]]
    [event] = table.events(kind="award")
    assert len(event.changes) == 99
    assert (players[98].value("prestige"), gm.value("prestige")) == (10, 0)
    assert "Gail awards" in players[98].do("history").told


def test_the_hud_secret_alone_gives_no_staff_powers(ann, gm):
    assert "GM role" in ann.do("award gail 5 x").refused
    assert "not paired" in gm.do("award ann 5 x", personal_key=None).refused
    assert "not paired" in gm.do("award ann 5 x", personal_key="0" * 64).refused
    assert "GM role" in ann.do("award gail 5 x", personal_key=gm.personal_key).refused
    assert "GM role" in ann.do("sheet gail").refused


def test_a_code_works_once_for_its_own_avatar_within_a_day(table, ann):
    code = code_for(table, "ann")
    assert table.avatar("Bob").do(f"pair {code}").refused
    assert ann.do(f"pair {code.lower().replace('-', ' ')}").last("key")
    assert ann.do(f"pair {code}").refused
    code = code_for(table, "ann")
    table.wait(86_401)
    assert "24 hours" in ann.do(f"pair {code}").refused


def test_a_new_grant_voids_older_codes_and_keys(table, ann, gm):
    older, _ = code_for(table, gm.key), code_for(table, gm.key)
    assert gm.do("award ann 5 x").refused
    assert gm.do(f"pair {older}").refused


def test_a_revoked_role_stops_at_once(table, ann, gm):
    table.run(lambda game: roles.revoke(game, "gail"))
    assert "GM role" in gm.do("award ann 5 x").refused


def test_a_username_is_known_only_once_it_has_connected(table):
    with pytest.raises(Refusal, match="has worn the HUD"):
        code_for(table, "stranger")


def test_a_typed_staff_command_waits_for_one_click(ann, gm):
    asked = gm.do("award ann 500 a disguised link", via="chat")
    assert "award ann 500 a disguised link" in asked.prompt
    assert (ann.value("prestige"), asked.said, asked.last("nudge")) == (0, "", [])
    assert gm.do(f"pick {asked.token} Yes", via="chat").refused
    assert gm.pick("Yes").said
    assert "has been used" in gm.do(f"pick {asked.token} Yes").refused
    assert ann.value("prestige") == 500


def test_a_half_typed_staff_command_is_still_confirmed(ann, gm):
    gm.do("award ann 500", via="chat")
    assert gm.pick("Other…").last("textbox")
    assert "award ann 500" in gm.answer("fun").prompt
    gm.pick("No")
    assert ann.value("prestige") == 0


def test_typed_rolls_damage_and_looking_act_at_once(ann, gm):
    assert ann.do("roll tech", via="chat").said
    assert ann.do("damage 1", via="chat").status[1] == "Health 39/40"
    assert "Mojo Jojo" in gm.do("sheet ann", via="chat").told


def test_a_name_that_ends_in_a_number_is_never_taken_for_a_name_and_an_amount(table, gm):
    joe, joe_90 = table.player("A", "Joe"), table.player("B", "Joe 90")
    assert "in quotes" in gm.do("award Joe 90 5 good scene").refused
    gm.ok('award "Joe 90" 5 good scene')
    gm.ok("award Joe 90 good scene")
    assert (joe.value("prestige"), joe_90.value("prestige")) == (90, 5)


def test_near_means_those_who_were_there_when_it_was_said(table, ann, gm):
    gm.do("award near 10 see =abcdefghij", via="chat")
    latecomer = table.player("Bob")
    gm.pick("Yes")
    assert (ann.value("prestige"), latecomer.value("prestige")) == (10, 0)


def test_a_confirmed_command_asks_nothing_further(ann, gm):
    ann.ok("damage 5")
    gm.do("heal ann 5", via="chat")
    assert "healed by 5" in gm.pick("Yes").said
