"""Checking that an undo restores characters exactly."""

from hudserver.services.differences import snapshot


def state(*players):
    """A stored zero and a missing number are the same thing."""
    found = [snapshot(each.sheet.character) for each in players]
    return [each | {"values": {key: n for key, n in each["values"].items() if n}} for each in found]


def undone_exactly(gm, players, act):
    before = state(*players)
    receipt = act().receipt
    assert state(*players) != before
    answer = gm.ok(f"undo {receipt}")
    assert state(*players) == before
    return answer
