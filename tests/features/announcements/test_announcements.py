from hudserver.features.announcements import service
from hudserver.services.actor import Actor
from tests.sim import Sim


def test_each_hud_is_told_once_and_no_inbox_is_written(table):
    ann, bob, gm = table.player("Ann"), table.avatar("Bob"), table.gm()
    answer = gm.ok("announce The bar is open", near=None)
    assert (answer.all("nudge"), answer.said) == ([["near"]], "")
    assert table.run(lambda game: game.tx.inbox(bob.key)) == []
    assert "Announcement from Gail: “The bar is open”" in ann.sync().told
    table.wait(7200)
    gm.ok("announce Last orders")
    assert "bar is open" not in (told := ann.sync().told)
    assert "Last orders" in told
    assert "ago: Announcement from Gail: “The bar is open”" in bob.sync().told
    assert bob.sync().told == gm.sync().told == ""
    assert [each.reason for each in table.events(kind="announcement")] == ["Last orders", "The bar is open"]


def test_old_announcements_lapse_and_later_ones_still_arrive(table):
    ann, bob, gm = table.player("Ann"), table.player("Bob"), table.gm()
    gm.ok("announce First")
    ann.sync()
    table.wait(service.LIFETIME_SECONDS)
    gm.ok("announce Second")
    for told in (ann.sync().told, bob.sync().told):
        assert "Second" in told
        assert "First" not in told


def test_one_that_the_server_makes_reaches_the_player_whose_action_set_it_off(table):
    ann = table.player("Ann")
    event = table.run(lambda game: service.publish(game, "Market day"), Actor(ann.key))
    assert event.actor is None
    assert "Market day" in ann.sync().told


def test_a_long_message_is_refused(table):
    assert "at most 500" in table.gm().do(f"announce {'x' * 501}").refused


def test_the_shipped_hud_shows_it_at_once_nearby_and_by_its_next_sync_far_away(table):
    sim = Sim(table)
    gm, near, far = sim.arrive("Gail", role="gm"), sim.arrive("Ann", metres=50), sim.arrive("Bob", metres=120)

    def times_heard():
        return [sum("Announcement from" in line for line in each.heard) for each in (gm, near, far)]

    gm.type(11, "announce Doors open")
    gm.pick("Yes")
    sim.region.run(10)
    assert times_heard() == [1, 1, 0]
    sim.region.run(300)
    assert times_heard() == [1, 1, 1]
