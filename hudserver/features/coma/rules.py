"""A pool that runs below zero: a coma at 0, a loss for each untreated game hour, and death at its minimum."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from hudserver.errors import Refusal
from hudserver.rules.actions import Action
from hudserver.rules.character import Condition
from hudserver.rules.conditions import Kept, condition_kind
from hudserver.rules.fields import PoolKey, ValueKey
from hudserver.rules.mechanic import Mechanic, Moment
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Mistake
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.text import counted


def _count_from_now(coma: Condition, moment: Moment) -> None:
    """The hours before an undo put the coma back were not spent lying untreated."""
    if "hour" in coma.details:
        coma.details["hour"] = moment.calendar.game_hours


# Its details: the game `hour` up to which the loss is counted, whether it is `treated`, and who has tried.
COMA = condition_kind("coma", ends=Kept(), on_restore=_count_from_now)
# The mark of a thing that is not alive. It breaks instead.
OBJECT = condition_kind("object", ends=Kept())

FALLS = Phrase("coma_begins", "{name} falls into a coma")
SINKS = Phrase("coma_sinks", "{name} lies untreated for {hours}: {pool}")
RELAPSES = Phrase("coma_relapses", "{name} needs treatment again")
WAKES = Phrase("coma_ends", "{name} wakes")
DIES = Phrase("coma_death", "{name} is dead")
DESTROYED = Phrase("object_destroyed", "{name} is destroyed")
PLACED = Phrase("object_placed", "{actor} places {name}: {pool}")
TREATS = Phrase("coma_treats", "{name} treats {patient} with {test}: {result}")
MARKS = Phrase("coma_marked", "{actor} sees to it that {patient} is treated")
STABLE = Phrase("coma_stable", "{name} is stable")


def is_object(sheet: Sheet) -> bool:
    return OBJECT in sheet.character.conditions


def is_sinking(sheet: Sheet) -> bool:
    coma = sheet.character.conditions.get(COMA)
    return sheet.character.status == "active" and coma is not None and not coma.details.get("treated")


def require_sinking(sheet: Sheet) -> None:
    if sheet.character.status != "active":
        raise Refusal(f"{sheet.name} is {sheet.states()[0]}.")
    if not is_sinking(sheet):
        state = "already stable" if COMA in sheet.character.conditions else "not in a coma"
        raise Refusal(f"{sheet.name} is {state}.")


def claim_attempt(medic: Sheet, patient: Sheet) -> None:
    """One try for each medic until the next loss, so that a failure cannot simply be rolled again."""
    details, tried = patient.character.conditions[COMA].details, f"tried:{medic.id}"
    if tried in details:
        raise Refusal(f"{medic.name} has tried already, and can again in the next game hour.")
    details[tried] = 1


def stabilise(sheet: Sheet) -> str:
    sheet.character.conditions[COMA].details = {"treated": 1}
    return sheet.rules.say(STABLE, name=sheet.name)


class Coma(Mechanic, kw_only=True):
    """With `self_healing`, players enter their own healing, unless they are in a coma."""

    key: ClassVar[str] = "coma"

    pool: PoolKey
    loss_per_hour: Annotated[int, Bounds(1, 1_000_000)] = 1
    skills: Annotated[list[ValueKey], Bounds(maximum=10)] = []
    self_healing: bool = False

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        if rules.values[self.pool].min == 0:
            yield Mistake("pool", "Give this pool a min below 0, which is where death comes.")
        for skill in self.skills:
            if not rules.values[skill].test:
                yield Mistake("skills", f"{rules.label(skill)} is not something that is rolled.")

    def catch_up(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        if not is_sinking(sheet):
            return
        coma, now = sheet.character.conditions[COMA], moment.calendar.game_hours
        since = coma.details.get("hour")
        if isinstance(since, int) and since < now:
            lost = -sheet.add_clamped(self.pool, (since - now) * self.loss_per_hour)
            coma.details = {"hour": now}
            hours = counted(-(-lost // self.loss_per_hour), "game hour")
            yield sheet.rules.say(SINKS, name=sheet.name, hours=hours, pool=sheet.reading(self.pool))
            # Check for death now, so that a dead character does not go on to age or refill.
            yield from self.after_change(sheet, moment)

    def after_damage(self, sheet: Sheet, pool: str, excess: int, moment: Moment) -> Iterable[str]:
        coma = sheet.character.conditions.get(COMA)
        if pool == self.pool and coma and coma.details.get("treated"):
            coma.details = {"hour": moment.calendar.game_hours}
            if not self._is_fatal(sheet):
                yield sheet.rules.say(RELAPSES, name=sheet.name)

    def after_change(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        character, say = sheet.character, sheet.rules.say
        if character.status != "active":
            return
        if self._is_fatal(sheet):
            character.status = "dead"
            character.conditions.pop(COMA, None)
            yield say(DESTROYED if is_object(sheet) else DIES, name=sheet.name)
        elif sheet.value(self.pool) > 0:
            if character.conditions.pop(COMA, None):
                yield say(WAKES, name=sheet.name)
        elif COMA not in character.conditions and not is_object(sheet):
            character.conditions[COMA] = Condition(moment.now, details={"hour": moment.calendar.game_hours})
            yield say(FALLS, name=sheet.name)

    def bars(self, sheet: Sheet, action: Action) -> str | None:
        if is_object(sheet):
            return f"{sheet.name} is an object."
        return f"{sheet.name} is in a coma." if sheet.value(self.pool) <= 0 else None

    def states(self, sheet: Sheet) -> Iterable[str]:
        if is_object(sheet):
            yield "object" if sheet.value(self.pool) > 0 else "broken"
        elif sheet.value(self.pool) <= 0:
            yield "in a coma"
            yield "untreated" if is_sinking(sheet) else "stable"

    def is_down(self, sheet: Sheet) -> bool:
        return sheet.value(self.pool) <= 0

    def revive(self, sheet: Sheet) -> None:
        sheet.character.conditions.pop(COMA, None)

    def _is_fatal(self, sheet: Sheet) -> bool:
        """Never for one who is stable, even where later rules have moved death up to where they lie."""
        coma = sheet.character.conditions.get(COMA)
        stable = coma is not None and coma.details.get("treated")
        return not stable and sheet.value(self.pool) <= sheet.rules.values[self.pool].min
