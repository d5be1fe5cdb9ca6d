"""Time to write a turn, what skips can win, and finding the fight to referee."""

import pytest

from tests.table import Table

ANN_FIRST = "d100:80 d100:20"
MINUTE = 60


@pytest.fixture
def duel(table):
    ann, bo = table.player("Ann", "Swift"), table.player("Bo", "Brick")
    ann.ok("fight Bo")
    bo.ok("accept", ANN_FIRST)
    return ann, bo


@pytest.mark.parametrize("game", ["insilico", "fsrpg", "cyno"])
def test_every_game_allows_ten_minutes_for_a_turn(server, game):
    ann = Table(server, game).player("Ann")
    ann.ok("scene start")
    assert "Now: 10 minutes" in ann.ok("scene time").prompt


def test_more_time_adds_a_turns_length_twice_and_no_more(table, duel):
    ann, bo = duel
    table.wait(9 * MINUTE)
    assert "Time left: 1 minute" in ann.sync().prompt
    extended = ann.pick("More time")
    assert (extended.said, "Attack" in extended.labels) == ("", True)
    assert "Swift takes more time, and cannot be skipped for 11 minutes" in bo.sync().told
    assert "More time" not in ann.pick("More time").labels
    assert "all the extra time" in ann.do("more time").refused
    assert "not Brick's turn" in bo.do("extend").refused
    table.wait(21 * MINUTE - 1)
    assert "in 1 second" in bo.do("skip").refused
    table.wait(1)
    skipped = bo.ok("skip")
    assert skipped.said.startswith("Brick skips Swift's turn")
    assert "Time left: 10 minutes" in skipped.prompt
    assert "More time" in skipped.labels


def test_more_time_does_not_hold_off_a_gm(table, duel):
    duel[0].ok("extend")
    assert table.gm().ok("skip Ann").said.startswith("Gail skips Swift's turn")


def test_the_host_sets_the_time_by_menu_and_cannot_cut_a_turn_short(table, duel):
    ann, bo = duel
    assert "Only the host" in bo.do("scene time 5").refused
    ann.ok("pass")
    ann.do("menu")
    for label in ("Scene…", "Set up", "Turn time"):
        ann.pick(label)
    assert ann.pick("2").said.startswith("Swift allows 2 minutes for a turn")
    table.wait(2 * MINUTE)
    assert "in 8 minutes" in ann.do("skip").refused
    bo.ok("pass", ANN_FIRST)
    assert "in 2 minutes" in bo.do("skip").refused
    ann.ok("scene time 30 minutes")
    assert "in 30 minutes" in bo.do("skip").refused
    assert "30 minutes a turn" in bo.ok("scene").told


@pytest.mark.parametrize("minutes", ["0", "-5", "61"])
def test_a_turn_lasts_from_a_minute_to_an_hour(duel, minutes):
    assert "from 1 to 60" in duel[0].do(f"scene time {minutes}").refused


def test_a_gm_sets_the_time_of_any_scene_with_a_typed_answer(table, duel):
    gm = table.gm()
    gm.do("scenes Ann")
    gm.pick("Turn time")
    gm.pick("Other…")
    assert gm.answer("12 min").said.startswith("Gail allows 12 minutes")


def wager_table(server):
    table = Table(server, "fsrpg")
    ann, bob = (table.player(name, agl=agl, wil=4, money=100) for name, agl in (("Ann", 4), ("Bob", 3)))
    return table, ann, bob, table.gm()


@pytest.mark.parametrize(
    ("skippers", "xp", "money"),
    [("ann ann ann", 0, 100), ("ann ann gm", 0, 100), ("gm gm ann", 0, 100), ("gm gm gm", 20, 150)],
)
def test_a_win_by_skips_pays_only_if_a_gm_made_them_all(server, skippers, xp, money):
    table, ann, bob, gm = wager_table(server)
    ann.ok('battle Bob "feud" wager 50')
    bob.ok("accept")
    for name in skippers.split():
        ann.ok("pass")
        table.wait(10 * MINUTE)
        said = {"ann": ann, "gm": gm}[name].ok("skip Bob").said
    assert "Ann won" in said
    assert ("pays nothing" in said) == (not xp)
    assert (ann.value("xp"), ann.value("money"), bob.value("money")) == (xp, money, 200 - money)


def test_a_fighter_who_comes_back_starts_with_a_clean_slate(server):
    table, ann, bob, gm = wager_table(server)
    ann.ok("battle Bob feud")
    bob.ok("accept")
    for player, command in [
        (gm, "skip Bob"),
        (gm, "skip Bob"),
        (bob, "pass"),
        (ann, "skip"),
        *[(gm, "skip Bob")] * 2,
    ]:
        ann.ok("pass")
        table.wait(10 * MINUTE)
        said = player.ok(command).said
    assert "Ann won" in said
    assert ann.value("xp") == 0


def test_a_leader_whom_players_skipped_out_keeps_the_stake_when_an_ally_is_beaten(server):
    table, ann, bob, _ = wager_table(server)
    cy = table.player("Cy", agl=1, wil=4)
    bob.ok("scene start")
    cy.ok("scene join Bob")
    cy.ok("ally Bob")
    ann.ok('battle Bob "feud" wager 50')
    bob.ok("accept")
    for _ in range(3):
        ann.ok("pass")
        table.wait(10 * MINUTE)
        ann.ok("skip")
        cy.ok("pass")
    assert "Ann won" in cy.ok("damage 100").said
    assert (ann.value("xp"), ann.value("money"), bob.value("money")) == (20, 100, 100)


def test_a_hosts_deeds_name_the_character_and_a_gms_name_the_gm(table):
    ann, bo, gm = table.player("Ann", "Swift"), table.player("Bo", "Brick"), table.gm("Gail", "Gale")
    ann.ok("scene start")
    bo.ok("scene join Ann")
    gm.ok("scene join Ann")
    assert gm.ok("scene facility yes").said.startswith("Gail changes")
    assert ann.ok("scene lock yes").said.startswith("Swift changes")
    assert ann.ok("scene remove Bo").said.startswith("Swift removes Brick")
    assert ann.ok("scene end").said.startswith("Swift ends")


def test_a_host_who_stops_turns_is_named_as_the_character(server):
    ann = Table(server, "cyno").player("Ann", "Swift")
    for command in ("scene start", "fight join", "fight start"):
        ann.ok(command)
    assert ann.ok("fight stop").said.startswith("Swift stops the fight")


@pytest.mark.parametrize(
    ("command", "clicks", "result"),
    [
        ("menu GM Table", ["Skip turn", "Swift and Brick", "Swift"], "Gail skips Swift's turn"),
        ("skip", ["Swift and Brick", "Swift"], "Gail skips Swift's turn"),
        ("fight stop", ["Swift and Brick", "Yes"], "Gail stops the fight"),
    ],
)
def test_a_gm_in_another_scene_is_given_a_choice_of_fights(table, duel, command, clicks, result):
    gm = table.gm("Gail", "Gale")
    gm.ok("scene start Bar")
    gm.ok(command)
    for label in clicks:
        assert "Bar" not in gm.menu.labels
        answer = gm.pick(label)
    assert answer.said.startswith(result)


def test_a_gm_in_another_scene_can_start_a_fight_that_is_ready(table):
    ann, bo, gm = table.player("Ann"), table.player("Bo"), table.gm("Gail", "Gale")
    gm.ok("scene start Bar")
    assert "Nobody is ready" in gm.do("fight start").refused
    ann.ok("scene start Docks")
    bo.ok("scene join Ann")
    ann.ok("fight join red")
    bo.ok("fight join blue")
    gm.ok("fight start")
    assert "A fight begins" in gm.pick("Docks").said


def test_a_gm_in_another_scene_can_rule_on_fleeing(server):
    table, ann, bob, _ = wager_table(server)
    gm = table.gm("Hal", "Warden")
    gm.ok("scene start Bar")
    assert gm.do("fleeing no").refused == "No fight is running."
    ann.ok("battle Bob feud")
    bob.ok("accept")
    gm.ok("fleeing no")
    assert "nobody can flee" in gm.pick("Ann and Bob").said


def test_a_gm_who_stands_at_one_fight_can_choose_another(table, duel):
    gm, cy, dee = table.gm("Gail", "Gale"), table.player("Cy"), table.player("Dee")
    gm.ok("scene join Ann")
    assert gm.ok("skipping").labels[0] == "Swift"
    cy.ok("fight Dee")
    dee.ok("accept", ANN_FIRST)
    assert {"Swift and Brick", "Cy and Dee"} <= set(gm.ok("skipping").labels)


def test_fights_are_found_among_more_idle_scenes_than_a_menu_lists(table):
    gm = table.gm()
    for _ in range(5):
        gm.ok("npc new extra 20")
    for each in table.events(kind="create"):
        for npc in each.characters:
            gm.ok(f"npc join ={npc} new")
    players = [table.player(f"P{number}") for number in range(20)]
    for first, second in zip(players[::2], players[1::2], strict=True):
        first.ok(f"fight {second.key}")
        second.ok("accept")
    assert set(gm.ok("skipping").labels) == {"◂ Back", *(f"P{n} and P{n + 1}" for n in range(0, 20, 2))}


def test_a_suspended_fighter_is_refused_more_time(table, duel):
    table.gm().ok("suspend Ann griefing")
    assert "suspended" in duel[0].do("more time").refused


def test_a_turns_prompt_outlasts_the_time_that_it_promises(duel, redis_client):
    ann, _ = duel
    ann.sync()
    ann.pick("More time")
    assert "Time left: 30 minutes" in ann.pick("More time").prompt
    [stored] = redis_client.keys(f"*{ann.menu.token}*")
    assert redis_client.ttl(stored) > 30 * MINUTE
