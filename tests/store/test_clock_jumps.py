"""Searches by time, caps and waits all come right after the server's clock has been wrong."""

import random

import pytest

from hudserver.features.awards.service import allowances
from hudserver.services import history
from hudserver.store.events import ALL, LEDGER, ROLLS
from tests.backups.stores import backed_up, restore
from tests.features.pay.wearers import play, stipend
from tests.shared.battles import fighter, rout
from tests.shared.objects import Prop
from tests.shared.pay import start_paying
from tests.table import START, Table

HOUR, DAY, YEAR = 3600, 86_400, 365 * 86_400
JUMPS = pytest.mark.parametrize("jump", [HOUR, 30 * DAY, 5 * YEAR], ids=["hour", "month", "years"])


def while_ahead(table, seconds, act):
    table.wait(seconds)
    done = act()
    table.wait(-seconds)
    return done


def rolls(table, player, count, apart=1):
    receipts = []
    for _ in range(count):
        receipts.append(player.ok("roll 1d6").receipt)
        table.wait(apart)
    return receipts


def nearby(table, receipt):
    return table.run(lambda game: history.verify(game, receipt)).public_rolls_nearby


@JUMPS
def test_verify_counts_the_rolls_made_within_five_minutes(table, jump):
    ann = table.player("Ann")
    (ahead,) = while_ahead(table, jump, lambda: rolls(table, ann, 1))
    first = rolls(table, ann, 10)
    table.wait(1200)
    second = rolls(table, ann, 3)
    assert [nearby(table, each) for each in (ahead, first[0], first[-1], second[0])] == [1, 10, 10, 3]
    assert "10 public rolls" in ann.ok(f"verify {first[0]}").told


@JUMPS
def test_a_search_since_a_time_leaves_out_what_came_before_it(table, jump):
    table.player("Ann")
    gm = table.gm()
    ahead = while_ahead(table, jump, lambda: gm.ok("award Ann 1 Ahead").receipt)
    gm.ok("award Ann 1 Earlier")
    table.wait(600)
    later = gm.ok("award Ann 1 Later").receipt
    assert [each.receipt for each in table.events(kind="award", since=START + 300)] == [later, ahead]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_counts_and_searches_agree_with_the_events_own_times_whatever_the_clock_does(table, seed):
    chance, ann, gm = random.Random(seed), table.player("Ann"), table.gm()
    table.set(roll_days=3650)
    for step in range(300):
        table.wait(chance.choice([HOUR, -HOUR, DAY, -DAY, YEAR, -YEAR]) if step % 25 == 5 else 0)
        table.wait(chance.choice([0, 0, 20, 400]))
        ann.ok("roll 1d6") if step % 3 else gm.ok("award Ann 1 Again")
        if step % 20 == 19:
            every = table.events()
            since, until = sorted(chance.choice(every).time for _ in range(2))
            assert table.events(since=since) == [each for each in every if each.time >= since]
            log = table.run(lambda game: game.log)
            for name in (LEDGER, ROLLS):
                expected = sum(each.log == name and since <= each.time <= until for each in every)
                assert log.count(name, ALL, since, until) == expected


def test_what_was_found_in_a_log_is_saved_and_is_replaced_with_it_by_a_restore(table, redis_client):
    ann = table.player("Ann")
    (early,) = rolls(table, ann, 1)
    backup = backed_up(table.server)
    while_ahead(table, HOUR, lambda: rolls(table, ann, 1))
    assert nearby(table, rolls(table, ann, 120)[0]) == 121
    assert redis_client.exists("hud:{main}:timeline:rolls")
    restore(table.server, backup, replace=True)
    while_ahead(table, DAY, lambda: rolls(table, ann, 1))
    rolls(table, ann, 4)
    assert nearby(table, early) == 5


def test_a_store_that_takes_no_writes_is_still_searched(table, redis_client):
    ann = table.player("Ann")
    while_ahead(table, HOUR, lambda: rolls(table, ann, 1))
    receipt = rolls(table, ann, 120)[0]
    redis_client.config_set("maxmemory", 1)
    try:
        assert nearby(table, receipt) == 120
    finally:
        redis_client.config_set("maxmemory", 0)


@JUMPS
def test_rolls_still_expire_and_are_cleared_on_time(table, redis_client, jump):
    ann = table.player("Ann")
    while_ahead(table, jump, lambda: rolls(table, ann, 3))
    old = rolls(table, ann, 4)
    table.wait(89 * DAY)
    recent = rolls(table, ann, 4)
    assert {*old, *recent} <= {each.receipt for each in table.events(kind="roll")}
    table.wait(2 * DAY)
    assert not set(old) & {each.receipt for each in table.events(kind="roll")}
    table.wait(30 * DAY)
    recent += rolls(table, ann, 4)
    assert {each.decode() for each in redis_client.hkeys("hud:{main}:rolls")} == set(recent)
    assert {redis_client.llen(key) for key in redis_client.scan_iter("hud:{main}:rolls:*")} == {8}


def test_keeping_rolls_for_less_time_goes_by_their_own_times(table, redis_client):
    ann = table.player("Ann")
    while_ahead(table, 5 * YEAR, lambda: rolls(table, ann, 1))
    rolls(table, ann, 3)
    table.wait(10 * DAY)
    (recent,) = rolls(table, ann, 1)
    table.set(roll_days=5)
    assert redis_client.hkeys("hud:{main}:rolls") == [recent.encode()]
    assert redis_client.ttl("hud:{main}:rolls") <= 5 * DAY + 1


def test_rolls_made_while_the_clock_was_behind_take_no_living_roll_with_them(table):
    ann = table.player("Ann")
    kept = rolls(table, ann, 3)
    while_ahead(table, -5 * YEAR, lambda: rolls(table, ann, 3))
    kept += rolls(table, ann, 3)
    table.set(roll_days=5)
    assert [each.receipt for each in table.events(kind="roll")] == kept[::-1]


def test_a_daily_cap_that_was_reached_years_ahead_does_not_last_until_then(table):
    table.player("Ann")
    gm = table.gm()
    table.set(daily_award_cap=10)
    while_ahead(table, 5 * YEAR, lambda: gm.ok("award Ann 10 Ahead"))
    gm.ok("award Ann 4 Today")
    assert table.run(lambda game: allowances.left(game, gm.key)) == 6


def test_a_pair_whose_fight_paid_years_ahead_is_paid_again_today_and_only_once(server):
    table = Table(server, "fsrpg")
    ann, bob = fighter(table, "Ann", 5), fighter(table, "Bob")
    while_ahead(table, 5 * YEAR, lambda: rout(ann, bob))
    assert "Ann earns 20 XP" in rout(ann, bob).said
    assert "Ann earns nothing" in rout(ann, bob).said


def test_pay_that_was_capped_and_drawn_years_ahead_is_earned_again_and_capped_again(table):
    start_paying(table, value="credits", minutes=15, weekly_cap=10)
    stipend(table, "Dole", 100, value="credits", every="week")
    pair = [table.player(name, credits=0) for name in ("Ann", "Bob")]
    while_ahead(table, 5 * YEAR, lambda: play(table, 30, pair))
    assert pair[0].value("credits") == 110
    play(table, 30, pair)
    assert pair[0].value("credits") == 220


def test_someone_who_was_last_seen_years_ahead_is_not_company(table):
    start_paying(table, value="credits", minutes=15)
    ann, bob = (table.player(name, credits=0) for name in ("Ann", "Bob"))
    while_ahead(table, 5 * YEAR, lambda: play(table, 4, [bob]))
    play(table, 30, [ann])
    assert ann.value("credits") == 0


@pytest.mark.parametrize("limit", [{"cooldown": "1h"}, {"weekly": 1}, {"stock": 1, "restock": "1h"}], ids=str)
def test_an_objects_limit_that_was_reached_years_ahead_starts_afresh(table, limit):
    ann, job = table.player("Ann"), Prop(table, "job", gives="25 credits", **{"cooldown": "none"} | limit)
    assert while_ahead(table, 5 * YEAR, lambda: job.use(ann)).receipt
    assert job.use(ann).receipt
    assert job.use(ann).refused
