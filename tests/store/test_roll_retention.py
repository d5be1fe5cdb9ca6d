import pytest

from hudserver.errors import StoreAway
from hudserver.store import retention

DAY = 86_400
ROLLS = "hud:{main}:rolls"


def kept(table):
    return [event.receipt for event in table.events(kind="roll")]


def test_new_rolls_clear_expired_ones_out_of_redis(table, redis_client):
    ann = table.player("Ann")
    for _ in range(4):
        ann.ok("roll 1d6")
    table.wait(91 * DAY)
    assert kept(table) == []
    new = {ann.ok("roll 1d6").receipt.encode() for _ in range(2)}
    assert set(redis_client.hkeys(ROLLS)) == new
    assert {redis_client.llen(key) for key in redis_client.scan_iter(f"{ROLLS}:*")} == {2}
    assert all(0 < redis_client.ttl(key) <= 90 * DAY for key in redis_client.scan_iter(f"{ROLLS}*"))


def test_shortening_deletes_older_rolls_at_once_and_leaves_the_ledger(table, redis_client):
    ann = table.player("Ann")
    for _ in range(3):
        ann.ok("roll 1d6")
    table.wait(10 * DAY)
    recent = ann.ok("roll 1d6").receipt
    table.set(roll_days=5)
    assert redis_client.hkeys(ROLLS) == [recent.encode()]
    assert all(0 < redis_client.ttl(key) <= 5 * DAY + 1 for key in redis_client.scan_iter(f"{ROLLS}*"))
    assert table.events(kind="create")


def test_lengthening_keeps_living_rolls_longer_and_brings_none_back(table, redis_client):
    ann = table.player("Ann")
    ann.ok("roll 1d6")
    table.wait(80 * DAY)
    recent = ann.ok("roll 1d6").receipt
    table.wait(20 * DAY)
    table.set(roll_days=365)
    assert kept(table) == [recent]
    lives = [redis_client.ttl(key) for key in redis_client.scan_iter(f"{ROLLS}*")]
    assert len(lives) > 2
    assert lives == pytest.approx([345 * DAY] * len(lives), abs=60)


@pytest.mark.parametrize("days", [365, 30])
def test_a_change_that_redis_cut_short_is_finished_by_a_later_request(table, redis_client, monkeypatch, days):
    def cut_short(store, prefix):
        yield next(names_under(store, prefix))
        raise StoreAway("Gone.")

    ann, names_under = table.player("Ann"), retention.names_under
    ann.ok("roll 1d6")
    table.wait(80 * DAY)
    recent = ann.ok("roll 1d6").receipt
    table.wait(20 * DAY)
    with monkeypatch.context() as patched:
        patched.setattr(retention, "names_under", cut_short)
        table.set(roll_days=days)
    assert kept(table) == [recent]
    table.wait(61)
    ann.sync()
    lives = [redis_client.ttl(key) for key in redis_client.scan_iter(f"{ROLLS}*")]
    assert lives == pytest.approx([(days - 20) * DAY] * len(lives), abs=120)
    assert redis_client.hkeys(ROLLS) == [recent.encode()]
    assert table.run(lambda game: game.community.retiming) is None


def test_a_change_made_while_another_is_being_applied_has_the_last_word(table, redis_client, monkeypatch):
    def overtaken(store, prefix):
        monkeypatch.undo()
        table.set(roll_days=365)
        return retention.names_under(store, prefix)

    table.player("Ann").ok("roll 1d6")
    monkeypatch.setattr(retention, "names_under", overtaken)
    table.set(roll_days=5)
    assert redis_client.ttl(ROLLS) == pytest.approx(365 * DAY, abs=60)
