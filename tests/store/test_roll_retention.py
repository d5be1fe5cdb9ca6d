import pytest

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
