"""Undoing what touched a character's wounds, which may have been healed, added to or operated on since."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from hudserver.features.wounds.rules import Wounds
from hudserver.rules.character import Condition
from hudserver.rules.sheet import Sheet
from hudserver.services.refereeing.reversal import Reversal, around_reversal


@around_reversal
@contextmanager
def _keep_wounds_in_step(reversal: Reversal) -> Iterator[None]:
    sheet = reversal.sheet
    wounds = sheet.rules.find(Wounds)
    if wounds is None:
        yield
        return
    untreated = wounds.untreated(sheet)
    treatments = {
        pool: each
        for each in reversal.edits
        if each.part == "conditions" and each.before and (pool := wounds.treated_pool(each.key))
    }
    reversal.edits = [each for each in reversal.edits if each not in treatments.values()]
    if reversal.harm:
        reversal.notes += _balance(sheet, wounds, reversal.deltas)
    yield
    for pool, edit in treatments.items():
        earlier = msgspec.convert(edit.before, Condition)
        wounds.treat_as_before(sheet, pool, earlier, hurt_since=pool in untreated)
    wounds.forget_closed(sheet)


def _balance(sheet: Sheet, wounds: Wounds, deltas: dict[str, int]) -> list[str]:
    """A pool and its wounds are one scale, so a blow that has since been healed or added to moves along it."""
    said: list[str] = []
    for pool, track in wounds.tracks.items():
        now, wounded = sheet.stored(pool), sheet.stored(track.value)
        if deltas.keys().isdisjoint([pool, track.value]) or (now > 0 and wounded > 0):
            continue
        level = now + deltas.get(pool, 0) - wounded - deltas.get(track.value, 0)
        deltas[pool], deltas[track.value] = max(level, 0) - now, max(-level, 0) - wounded
        if deltas[track.value] < 0:
            said += wounds.absorb_healing(sheet, pool, -deltas.pop(track.value))[1]
    return said
