from concurrent.futures import ThreadPoolExecutor

import pytest

from hudserver.services.actor import OPERATOR
from hudserver.services.records import erasure
from hudserver.services.sheets import characters
from hudserver.store.transaction import Transaction
from tests.backups.stores import backed_up, restore
from tests.features.pay.wearers import gathering, play, request, send, stipend
from tests.shared.pay import roleplay, start_paying
from tests.sim import Sim
from tests.table import Table


@pytest.fixture
def pair(table):
    start_paying(table, minutes=20)
    return table.player("Ann", prestige=0), table.player("Bob", prestige=0)


def switch_character(table, player, character_id=None):
    def switch(game):
        if character_id is None:
            made = characters.admit(game, characters.blank(game.rules, "Second", player.key, None).character)
            game.record("create", "Second", about=[made])
        game.avatar(player.key).active = character_id or made.id

    table.run(switch)


@pytest.mark.slow
def test_an_hour_in_company_is_paid_once_through_the_real_script_and_an_idle_alt_is_not(table):
    start_paying(table)
    sim = Sim(table)
    ann, bob, alt = sim.player("Ann", "Mojo"), sim.player("Bob", "Brick"), sim.player("Alt", "Statue")
    before = sim.sheet(alt).value("prestige")
    roleplay(sim, [ann, bob])
    assert [sim.sheet(each).value("prestige") - before for each in (ann, bob, alt)] == [10, 10, 0]
    assert len(table.events(kind="pay")) == 2
    assert sum("Mojo is paid 10 Prestige for 1 hour of roleplay #" in line for line in ann.heard) == 1


@pytest.mark.slow
def test_lines_on_the_speech_channel_keep_a_player_active_and_are_paid(table):
    start_paying(table, amount=0, post_amount=3, posts=4)
    sim = Sim(table)
    ann, bob = sim.player("Ann", "Mojo"), sim.player("Bob", "Brick")
    for _ in range(4):
        for line in ("/me waits.", "Well?"):
            ann.type(2, line)
        roleplay(sim, [bob], minutes=3)
    [paid] = table.events(kind="pay")
    assert paid.text == "Mojo is paid 3 Prestige for 4 posts of roleplay"
    assert not any(b"Well" in each.body for each in sim.region.requests)


def test_an_idle_alt_is_not_company(table, pair):
    ann, alt = pair
    play(table, 30, [ann], [alt])
    assert not table.events(kind="pay")
    assert "it takes 1 other player within 20 metres" in ann.ok("earnings").told


def test_pay_pauses_when_a_player_goes_idle_and_they_are_told_once(table, pair):
    ann, bob = pair
    ann.ok("roll")
    told = play(table, 60, [bob], [ann])
    assert told[ann].count("you seem idle") == 1
    assert ann.value("prestige") == 10


@pytest.mark.parametrize("mark", ["afk", "ooc"])
def test_time_away_or_out_of_character_is_neither_paid_nor_company(table, pair, mark):
    pair[0].ok(mark)
    play(table, 30, pair)
    assert not table.events(kind="pay")


def test_coming_back_just_for_each_sync_earns_nothing(table, pair):
    ann, bob = pair
    for _ in range(15):
        ann.ok("afk")
        table.wait(120)
        ann.ok("ic")
        play(table, 0, [ann, bob])
    assert ann.value("prestige") == 0


def test_a_prompt_that_another_player_opens_does_not_wake_an_alt(table, pair):
    ann, alt = pair
    ann.ok("fight Bob")
    assert alt.sync().labels
    play(table, 22, [ann], [alt])
    assert not table.events(kind="pay")


@pytest.mark.parametrize(
    ("anns", "bobs", "paid"),
    [
        ({"region": "Elsewhere"}, {"region": "Elsewhere"}, 0),
        ({}, {"region": "Test Region 2"}, 0),
        ({}, {"at": (100, 121, 20)}, 0),
        ({"region": "test  REGION"}, {"at": (100, 119, 20)}, 10),
        ({"at": (0, 0, 0)}, {"at": (200, 200, 20)}, 10),
    ],
)
def test_company_is_near_and_in_the_communitys_regions(table, pair, anns, bobs, paid):
    for _ in range(13):
        play(table, 0, pair[:1], **anns)
        play(table, 0, pair[1:], **bobs)
        table.wait(120)
    assert pair[0].value("prestige") == paid


def test_time_without_the_hud_is_not_paid_and_what_was_earned_is_kept(table, pair):
    play(table, 10, pair)
    table.wait(3000)
    play(table, 8, pair)
    assert pair[0].value("prestige") == 0
    assert "next paid after another 2 minutes" in pair[0].ok("earnings").told
    play(table, 2, pair)
    assert pair[0].value("prestige") == 10


def test_resends_races_and_a_second_hud_pay_once(table, pair):
    ann, _ = pair
    play(table, 18, pair)
    table.wait(120)
    requests = [request(ann, hud=hud) for hud in ("one", "two") * 3] * 2

    def post(each):
        return table.app.test_client().post("/hud/v1/main", data=each[0], headers=each[1]).status_code

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(post, requests)) == {200}
    assert ann.value("prestige") == 10
    assert "another 20 minutes" in ann.ok("earnings").told


def test_the_weekly_cap_is_the_avatars_and_starts_again_on_monday(table, pair):
    ann, _ = pair
    start_paying(table, weekly_cap=15)
    play(table, 20, pair)
    switch_character(table, ann)
    start = ann.value("prestige")
    assert play(table, 62, pair)[ann].count("reached this week's cap") == 1
    assert ann.value("prestige") - start == 5
    assert "15 Prestige from roleplay. The week ends Mon 18 Jan, 00:00 PST" in ann.ok("earnings").told
    table.wait(3 * 86400)
    play(table, 20, pair)
    assert ann.value("prestige") - start == 15


def test_a_stipend_is_paid_once_to_an_avatar_whichever_character_it_plays(table, pair):
    stipend(table, "Dole", 5)
    play(table, 0, pair[:1])
    switch_character(table, pair[0])
    play(table, 4, pair[:1])
    assert len(table.events(kind="pay")) == 1


def test_undone_pay_leaves_the_weeks_total_and_does_not_come_back(table, pair):
    ann, _ = pair
    play(table, 20, pair)
    table.gm().ok(f"undo {table.events(kind='pay', character=ann.sheet.id)[0].receipt}")
    play(table, 4, pair)
    assert ann.value("prestige") == 0
    assert "nothing yet" in ann.ok("earnings").told


def post(table, pair, totals):
    """Ann only posts. Each entry has what her HUDs report at one sync."""
    for each in totals:
        play(table, 0, pair[1:])
        for hud, total in each.items():
            send(pair[0], hud=hud, posts=total)
        table.wait(120)
    return pair[0].ok("earnings").told


def test_posts_count_once_across_a_reset_and_a_second_hud(table, pair):
    start_paying(table, amount=0, post_amount=1, posts=100)
    totals = [(50, 0), (51, 1), (53, 3), (53, 3), (1, 4), (3, 6)]
    assert "5 posts counted" in post(table, pair, [{"one": one, "two": two} for one, two in totals])


def test_a_flood_of_posts_counts_as_two_a_minute_and_is_paid_in_batches(table, pair):
    start_paying(table, amount=0, post_amount=1, posts=1)
    post(table, pair, [{"one": 1000 * n} for n in range(13)])
    assert [each.facts["amount"] for each in table.events(kind="pay")] == [40, 4]


def test_a_bad_count_of_posts_is_refused(table, pair):
    response = table.post(*request(pair[0], posts="-1"))
    assert (response.status_code, "“posts”" in response.text) == (400, True)


def test_no_experience_is_lost_to_a_new_level(server):
    table = Table(server, "fsrpg")
    ann = table.player("Ann", xp=95)
    start_paying(table)
    stipend(table, "Study", 20)
    level = ann.value("cl")
    play(table, 0, [ann])
    assert (ann.value("cl"), ann.value("xp")) == (level + 1, 15)


def test_a_sync_depends_on_nothing_of_another_players_and_on_no_pay_where_it_is_off(table, pair, monkeypatch):
    ann, bob = pair
    play(table, 2, pair)
    read, commit = [], Transaction.commit
    monkeypatch.setattr(Transaction, "commit", lambda self: (read.extend(self._seen), commit(self)))
    play(table, 2, [ann])
    assert any("timesheet" in key for key in read)
    assert not [key for key in read if bob.key in key]
    table.set(pay=False)
    read.clear()
    play(table, 2, [ann])
    assert not [key for key in read if "timesheet" in key or "pay_plan" in key or "listing" in key]


def test_a_backup_keeps_unpaid_time_and_what_has_been_drawn(table, pair):
    stipend(table, "Dole", 5)
    play(table, 10, pair)
    content = backed_up(table.server)
    play(table, 2, pair)
    restore(table.server, content, replace=True)
    play(table, 8, pair)
    assert pair[0].value("prestige") == 15


def test_pay_is_audited_exported_and_erased(table, pair, redis_client):
    ann, _ = pair
    gathering(table, title="Ann's party")
    play(table, 20, pair)
    headers = {"Authorization": f"Bearer {table.server.admin_token}"}
    exported = table.client.get(f"/api/v1/communities/main/avatars/{ann.key}/export", headers=headers)
    assert "week_ends" in exported.text
    assert "Test Region" in exported.text
    erasure.erase(table.server, "main", OPERATOR, ann.key)
    assert not redis_client.keys(f"*{ann.key}*")
    assert not [each for each in table.run(lambda game: game.tx.members("playing")) if ann.key in each]
    assert "[erased]'s party" in pair[1].ok("events").told
    assert table.client.get("/api/v1/communities/main/audit", headers=headers).json["mismatches"] == []


def test_a_change_of_time_zone_does_not_reset_the_weekly_cap(table, pair):
    ann, gm = pair[0], table.gm()
    start_paying(table, minutes=20, weekly_cap=10)
    table.set(time_zone="UTC")
    table.wait(7 * 86400)
    play(table, 24, pair)
    table.set(time_zone="America/Los_Angeles")
    table.wait(53 * 3600)
    play(table, 24, pair)
    assert ann.value("prestige") == 10
    gm.ok(f"undo {table.events(kind='pay', actor=ann.key)[0].receipt}")
    assert "nothing yet" in ann.ok("earnings").told
