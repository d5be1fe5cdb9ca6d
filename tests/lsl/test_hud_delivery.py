"""Queueing, resending and what the wearer is told. The region itself fails a test that trips a throttle."""

from itertools import pairwise

import pytest

from tests.lsl.stand_in import NUDGE_CHANNEL, hud_script, sent
from tests.region import OPENSIM, Cut, Delay, Drop, Status
from tests.region.limits import NULL_KEY


def busy(seconds):
    return Status(429, f"refused\tSlow down.\nretry\t{seconds}\nend\n", "text/plain")


def test_clicks_go_one_at_a_time_in_order_and_each_dropped_one_is_reported(region, ann, hud, server):
    region.inject(Delay(20))
    with region.at_once():
        for n in range(11):
            ann.type(11, f"roll {n}")
    region.run(19)
    assert server.acted == ["roll 0"]
    region.run(20)
    assert server.acted == [f"roll {n}" for n in range(9)]
    assert sum("dropped" in line for line in ann.heard) == 2


def test_steady_clicking_stays_within_the_throttles(region, hud, server):
    with region.at_once():
        for _ in range(200):
            hud.click("Tech")
            region.run(0.3)
    assert len(server.acted) >= 55


@pytest.mark.parametrize(
    "fault",
    [
        Drop(),
        Drop(silent=True),
        Drop(reaches_server=False),
        Cut(),
        Status(502, "<html>Bad gateway</html>", reaches_server=True),
        Status(499),
        Status(408),
        Status(429),
        busy(3),
    ],
    ids=repr,
)
def test_a_lost_request_is_resent_unchanged_and_acts_once(region, bob, hud, server, fault):
    region.inject(fault)
    hud.click("Tech")
    region.run(90)
    first, second = sent(region, "roll tech")
    assert (first.body, first.headers) == (second.body, second.headers)
    assert server.acted == ["roll tech"]
    assert bob.heard == ["did roll tech"]


def test_a_retry_waits_as_long_as_it_was_told(region, hud):
    region.inject(busy(17))
    hud.click("Tech")
    region.run(30)
    first, second = sent(region, "roll tech")
    assert 17 <= second.at_seconds - first.at_seconds < 18


def test_resends_back_off_then_the_outcome_is_unknown_and_history_is_offered(region, ann, hud, server):
    region.outage = Status(503)
    hud.click("Tech")
    hud.click("Dice")
    region.run(260)
    gaps = [b.at_seconds - a.at_seconds for a, b in pairwise(sent(region, "roll tech"))]
    assert gaps[0] < gaps[1] < gaps[2] < gaps[3]
    trying, unknown = ann.heard
    assert "Still trying" in trying and "outcome is unknown" in unknown and "not sent: 1" in unknown
    region.outage = None
    ann.pick("History")
    assert server.acted == ["History"]


def test_scattered_server_errors_stay_under_five_a_minute(region, hud, server):
    region.inject(*[Status(500), None] * 8)
    with region.at_once():
        for _ in range(8):
            hud.click("Tech")
    region.run(200)
    failures = [request.at_seconds for request in region.requests[1:17:2]]
    assert len(failures) == 8
    assert all(fifth - first > 60 for first, fifth in zip(failures, failures[4:], strict=False))
    assert len(server.acted) == 8


def test_a_reply_lost_to_a_teleport_is_fetched_again_and_a_sync_follows(region, ann, hud, server):
    with region.at_once():
        hud.click("Tech")
    ann.teleport()
    assert [request.form["cmd"] for request in region.requests] == ["sync", "roll tech", "roll tech", "sync"]
    assert server.acted == ["roll tech"] and ann.heard == ["did roll tech"]


@pytest.mark.parametrize(("away_seconds", "told"), [(30, "did roll tech"), (1000, "outcome is unknown")])
def test_a_click_cut_off_by_detaching_is_settled_on_attach(region, ann, hud, server, away_seconds, told):
    with region.at_once():
        hud.click("Tech")
        hud.detach()
    region.run(away_seconds)
    hud.attach()
    assert server.acted == ["roll tech"]
    assert len(ann.heard) == 1 and told in ann.heard[0]


def test_messages_in_a_lost_sync_still_arrive_and_clicks_do_not_wait_for_it(region, ann, bob, hud, server):
    server.inbox = [("tell", "You gained 5")]
    region.inject(Cut())
    bob.type(NUDGE_CHANNEL, "nudge")
    server.answers["sync"] = [("status", "Newer")]
    hud.click("Tech")
    region.run(10)
    assert ann.heard == ["did roll tech", "You gained 5"]
    assert hud.hover_text == "Newer"


def test_a_long_outage_is_told_once_and_so_is_its_end(region, ann, hud):
    region.outage = Status(502)
    region.run(7200)
    assert len(ann.heard) == 1 and "not answering" in ann.heard[0]
    assert hud.prims[0].text_colour != (1, 1, 1)
    assert len(region.requests) < 35
    region.outage = None
    region.run(310)
    assert ann.heard[1:] == ["The server is back."]
    assert hud.prims[0].text_colour == (1, 1, 1)


def test_a_nudge_cuts_short_the_wait_after_an_outage(region, ann, bob, hud, server):
    region.outage = Status(502)
    region.run(520)
    region.outage = None
    server.inbox = [("tell", "You gained 5")]
    bob.type(NUDGE_CHANNEL, "nudge")
    region.run(35)
    assert "You gained 5" in ann.heard


def test_one_missed_heartbeat_is_not_mentioned(region, ann, hud):
    region.inject(Status(502))
    region.run(400)
    assert ann.heard == [] and len(region.requests) > 2


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (Status(404, "<html>say\tNot found</html>"), "Something else answered"),
        (Status(200, "\n<!doctype html>"), "Something else answered"),
        (Status(308), "(HTTP 308)"),
    ],
)
def test_an_answer_from_something_else_is_put_in_plain_words_and_not_resent(region, ann, hud, fault, words):
    region.outage = fault
    hud.click("Tech")
    region.run(3600)
    assert len(ann.heard) == 1 and words in ann.heard[0]
    assert len(sent(region, "roll tech")) == 1


def test_a_proxys_page_after_a_lost_reply_leaves_the_outcome_unknown(region, ann, hud):
    region.inject(Cut())
    region.outage = Status(404, "<html>")
    hud.click("Tech")
    region.run(220)
    assert any("outcome is unknown" in line for line in ann.heard)


def test_a_refused_request_shows_why_for_each_click_but_once_for_heartbeats(region, ann):
    hud = ann.wear(hud_script(secret="old-secret"))
    region.run(3600)
    assert ann.heard == ["Wrong secret."]
    hud.touch()
    assert ann.heard == ["Wrong secret."] * 2


def test_a_throttle_tripped_by_other_objects_is_waited_out_in_silence(region, hud, server):
    region.refused_handles = [NULL_KEY]
    hud.click("Tech")
    region.run(36)
    assert server.acted == []
    region.run(10)
    assert server.acted == ["roll tech"]


def test_an_address_that_the_grid_bars_is_explained(region, ann, hud):
    region.refused_handles = [""]
    hud.click("Tech")
    assert "does not let scripts reach" in ann.heard[0]


def test_it_keeps_working_on_no_script_land(region, hud, server):
    hud.attach()
    region.scripts_allowed = False
    hud.click("Tech")
    assert server.acted == ["roll tech"]


def test_a_lost_sync_is_not_resent_once_the_server_has_forgotten_it(region, hud):
    region.outage = Cut()
    region.run(3000)
    first_seconds = {}
    for request in region.requests:
        assert request.at_seconds - first_seconds.setdefault(request.body, request.at_seconds) < 900
    assert 2 < len(first_seconds) < len(region.requests)


def test_a_reply_that_comes_after_the_timeout_is_asked_for_again_under_the_same_id(region, ann, hud, server):
    region.inject(Delay(region.platform.http_timeout_seconds + 1))
    hud.click("Tech")
    region.run(70)
    first, second = sent(region, "roll tech")
    assert first.body == second.body
    assert server.acted == ["roll tech"] and ann.heard == ["did roll tech"]


def test_a_region_name_that_opensim_cannot_send_is_named_as_the_cause(region, ann, hud, server):
    region.name = "Café"
    hud.click("Tech")
    region.run(3600)
    if region.platform is OPENSIM:
        assert len(ann.heard) == 1 and "accent" in ann.heard[0] and "Café" in ann.heard[0]
    else:
        assert ann.heard == ["did roll tech"]


def test_the_grids_own_reason_for_a_failure_is_passed_on(region, ann, hud):
    region.outage = Status(499, "The certificate has expired.")
    hud.click("Tech")
    region.run(10)
    assert "The certificate has expired." in ann.heard[0]
