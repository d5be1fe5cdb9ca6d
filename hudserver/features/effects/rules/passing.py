"""What effects do as turns and hours pass."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from hudserver.features.effects.rules.bearing import EFFECTS, borne, detail, stacks_of
from hudserver.rules import harm
from hudserver.rules.boosts import Lasting, lasting_on
from hudserver.rules.conditions import apply_consequences
from hudserver.rules.lengths import ROUND_SECONDS, has_run_out, rounds_left
from hudserver.rules.mechanic import Moment
from hudserver.rules.names import listed
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

HURTS = Phrase("effect_hurts", "{effect}: {name} takes {amount}. {pool}")
HEALS = Phrase("effect_heals", "{effect}: {name} regains {amount}. {pool}")
LASTS = Phrase("effect_lasts", "Still on {name}: {effects}")

HOUR_SECONDS = 3600
# Of a long absence, only this many of the last hours count.
MOST_HOURS = 30 * 24


def turn_begins(sheet: Sheet, moment: Moment, *, unsaid: Collection[Lasting] = ()) -> list[str]:
    """Rolls each turn's damage and healing, and counts a round off.

    It mentions every effect that it changes, except those in `unsaid`, which the caller will.
    """
    notes: list[str] = []
    counted = []
    for each, effect in borne(sheet):
        said = len(notes)
        if effect.every == "turn" and (pool := effect.pool_in(sheet.rules)):
            for sign, dice in ((-1, effect.damage), (1, effect.heals)):
                if dice and (sign < 0 or sheet.value(pool) < sheet.maximum(pool)):
                    amount = max(0, dice.filled(sheet.value).roll(moment.dice).total) * stacks_of(
                        each.condition
                    )
                    notes.append(_move(sheet, each.label, pool, sign * amount, moment))
        if count_round(each, moment.now) and len(notes) == said and each not in unsaid:
            counted.append(each.label)
    return [*notes, *([sheet.rules.say(LASTS, name=sheet.name, effects=listed(counted))] if counted else [])]


def count_round(lasting: Lasting, now: int) -> bool:
    """Whether there was a round to count off."""
    if rounds := rounds_left(lasting.condition):
        lasting.condition.details["rounds"] = rounds - 1
        lasting.condition.until = now + rounds * ROUND_SECONDS
    return bool(rounds)


def turn_ends(sheet: Sheet) -> list[str]:
    """Ends what was in its last round. One that was given during this turn has not begun to count."""
    return [each.end() for each in lasting_on(sheet) if rounds_left(each.condition) == 0]


def time_passes(sheet: Sheet, moment: Moment) -> Iterator[str]:
    """Applies each whole hour's damage and healing, and then ends what has run out."""
    if not EFFECTS.on(sheet):
        return
    hours = sorted(_hours_due(sheet, moment.now))
    for pool in dict.fromkeys(pool for _, pool, _, _ in hours):
        yield from _apply_hours(
            sheet, pool, [(at, n, label) for at, p, n, label in hours if p == pool], moment
        )
    for each in lasting_on(sheet):
        if each.kind is EFFECTS and has_run_out(sheet.character, each.condition, moment.now):
            yield each.end()


def _hours_due(sheet: Sheet, now: int) -> Iterator[tuple[int, str, int, str]]:
    """Each hour's time, pool, change and effect."""
    for each, effect in borne(sheet):
        pool, condition = effect.pool_in(sheet.rules), each.condition
        if effect.every != "hour" or pool is None or not (effect.damage or effect.heals):
            continue
        amount = effect.heals.minimum if effect.heals else -effect.damage.minimum if effect.damage else 0
        last = condition.until if has_run_out(sheet.character, condition, now) else now
        times = range(detail(condition, "counted_to", condition.since) + HOUR_SECONDS, last + 1, HOUR_SECONDS)
        yield from ((at, pool, amount * stacks_of(condition), each.label) for at in times[-MOST_HOURS:])


def note_hours_counted(sheet: Sheet, now: int) -> None:
    """Goes with every change to a sheet. Hours that changed nothing wait for the next, and need no event."""
    for each, effect in borne(sheet):
        counted_to = detail(each.condition, "counted_to", each.condition.since)
        if effect.every == "hour" and (hours := (now - counted_to) // HOUR_SECONDS) > 0:
            each.condition.details["counted_to"] = counted_to + hours * HOUR_SECONDS


def _apply_hours(sheet: Sheet, pool: str, hours: list[tuple[int, int, str]], moment: Moment) -> Iterable[str]:
    """Damage by the hour stops at 0, so that it kills nobody who is away."""
    before = level = sheet.value(pool)
    most, changed_at = sheet.maximum(pool), moment.now
    for at, amount, _ in hours:
        if (moved := max(min(level, 0), min(level + amount, most))) != level:
            level, changed_at = moved, at
    names = listed(dict.fromkeys(label for _, _, label in hours))
    if level == before:
        return []
    # A knockout or a wait for recovery runs from when it was caused, not from when it was noticed.
    then = replace(moment, now=changed_at)
    return [_move(sheet, names, pool, level - before, then), *apply_consequences(sheet, then)]


def _move(sheet: Sheet, label: str, pool: str, amount: int, moment: Moment) -> str:
    change = harm.hurt(sheet, pool, -amount, moment) if amount < 0 else harm.heal(sheet, pool, amount)
    phrase = HEALS if amount > 0 else HURTS
    return sheet.rules.say(phrase, effect=label, name=sheet.name, amount=change.amount, pool=change.text)
