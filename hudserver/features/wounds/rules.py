"""An empty pool is defeat, and damage past it becomes wounds, which heal before the pool does.

Where the game has surgery, wounds are a critical condition, and do not heal with time until it succeeds.
"""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from hudserver.dice.formula import Formula
from hudserver.dice.notation import Notation
from hudserver.errors import Refusal
from hudserver.rules.actions import Action
from hudserver.rules.character import Condition
from hudserver.rules.checks import LARGEST_MODIFIER, TestResult
from hudserver.rules.conditions import Kept, OnTime, condition_kind
from hudserver.rules.fields import Amount, OwnDice, PoolKey, Spec, ValueKey
from hudserver.rules.mechanic import Mechanic, Moment
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Mistake, Ref
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.text import counted, duration

DEFEATED = Phrase("defeated", "{name} is defeated")
DYING = Phrase("dying", "The wounds are deadly")
DEATH = Phrase("death", "{name} has died")
RECOVER = Phrase("recover", "{name} rests, rolls {rolled} on {dice} and recovers {amount}: {pool}")
SURGERY = Phrase("surgery", "{name} operates on {patient} with {test}: {result}. {outcome}")
SURGERY_CURED = Phrase("surgery_cured", "Every wound is closed")
SURGERY_PASSED = Phrase("surgery_passed", "{patient} is stable, and the wounds can heal")
SURGERY_FAILED = Phrase("surgery_failed", "{patient} is still in critical condition")
SURGERY_FLATLINE = Phrase("surgery_flatline", "{patient} flatlines and is dying")

_DAY_SECONDS = 86_400
_FLATLINE = condition_kind("flatline", ends=Kept())
# From a medical bed. It does for surgery what a scene's facility does.
IN_FACILITY = condition_kind(
    "in_facility", ends=OnTime(lambda sheet, _: f"{sheet.name}'s time in the medical bed is up")
)
# These two are followed by a pool's key.
_TREATED = condition_kind("treated:", ends=Kept())
RECOVERY = condition_kind("recovery:", ends=Kept())
_NOT_WHILE_DEFEATED = (Action.FIGHT, Action.HELP, Action.OPERATE)

IntervalSeconds = Annotated[int, Bounds(0, 365 * _DAY_SECONDS)]
PerDay = Annotated[int, Bounds(0, 100)]


class Track(Spec):
    value: ValueKey
    deadly_over: Amount


class RaceRecovery(Spec):
    dice: OwnDice | None = None
    interval_seconds: IntervalSeconds | None = None
    per_day: PerDay | None = None


class Recovery(Spec):
    dice: OwnDice
    interval_seconds: IntervalSeconds
    per_day: PerDay
    races: dict[Annotated[str, Ref("races")], RaceRecovery] = {}

    def of(self, sheet: Sheet) -> "Recovery":
        race = self.races.get(sheet.character.profile.get("race", ""), RaceRecovery())
        return Recovery(
            dice=race.dice or self.dice,
            interval_seconds=self.interval_seconds
            if race.interval_seconds is None
            else race.interval_seconds,
            per_day=self.per_day if race.per_day is None else race.per_day,
        )


class Surgery(Spec):
    skills: Annotated[list[ValueKey], Bounds(1, 20)]
    largest_penalty: Annotated[int, Bounds(0, LARGEST_MODIFIER)]
    needs_facility: bool = True
    reputation: Formula | None = None
    least_reputation: int = 0


class Wounds(Mechanic, kw_only=True):
    key: ClassVar[str] = "wounds"
    sheet_part: ClassVar[str] = "state"

    tracks: dict[PoolKey, Track]
    recovery: Recovery | None = None
    surgery: Surgery | None = None

    def defeated(self, sheet: Sheet) -> bool:
        return any(sheet.value(pool) <= 0 for pool in self.tracks)

    def wounded(self, sheet: Sheet) -> bool:
        return any(sheet.value(track.value) for track in self.tracks.values())

    def dying(self, sheet: Sheet) -> bool:
        untreated = self.untreated(sheet)
        if untreated and _FLATLINE in sheet.character.conditions:
            return True
        return any(count > self.tracks[pool].deadly_over for pool, count in untreated.items())

    def untreated(self, sheet: Sheet) -> dict[str, int]:
        """The wounds that no operation has yet closed, by pool."""
        return {
            pool: count
            for pool, track in self.tracks.items()
            if (count := sheet.value(track.value)) and _TREATED + pool not in sheet.character.conditions
        }

    def critical(self, sheet: Sheet) -> bool:
        return self.surgery is not None and bool(self.untreated(sheet))

    def hurt_pools(self, sheet: Sheet) -> list[str]:
        return [
            pool
            for pool, track in self.tracks.items()
            if sheet.value(pool) < sheet.maximum(pool) or sheet.value(track.value)
        ]

    def need_surgery(self, rules: Ruleset) -> Surgery:
        if self.surgery is None:
            raise Refusal(f"{rules.name} has no rules for surgery.")
        return self.surgery

    def surgery_modifier(self, patient: Sheet) -> int:
        return -min(sum(self.untreated(patient).values()), self.need_surgery(patient.rules).largest_penalty)

    def operate(self, patient: Sheet, result: TestResult, now: int) -> str:
        """Applies an operation's result to the patient, and says what came of it."""
        conditions = patient.character.conditions
        if not result.success:
            if result.critical:
                conditions[_FLATLINE] = Condition(since=now)
            phrase = SURGERY_FLATLINE if result.critical else SURGERY_FAILED
        elif result.critical:
            for pool, track in self.tracks.items():
                self.absorb_healing(patient, pool, patient.value(track.value))
            phrase = SURGERY_CURED
        else:
            for pool, count in self.untreated(patient).items():
                conditions[_TREATED + pool] = Condition(now, details={"wounds": count})
            conditions.pop(_FLATLINE, None)
            phrase = SURGERY_PASSED
        return patient.rules.say(phrase, patient=patient.name)

    def recovery_barred(self, sheet: Sheet, pool: str, now: int) -> str | None:
        """Why the pool cannot recover now, if it cannot."""
        label = sheet.rules.label(pool)
        rate = self.recovery.of(sheet) if self.recovery and pool in self.tracks else None
        if rate is None or not rate.per_day:
            return f"{sheet.name}'s {label} does not recover with time."
        if pool not in self.hurt_pools(sheet):
            return f"{sheet.name}'s {label} is full."
        if self.surgery and pool in self.untreated(sheet):
            return f"{sheet.name} is in critical condition, and needs surgery before {label} can recover."
        claims = _claims(sheet, pool)
        wait = claims[-1] + rate.interval_seconds - now if claims else 0
        if len(claims) >= rate.per_day and (day_wait := claims[-rate.per_day] + _DAY_SECONDS - now) > 0:
            limit = f"{label} recovers at most {counted(rate.per_day, 'time')} in 24 hours"
            return f"{limit}. The next is in {duration(max(wait, day_wait))}."
        return f"{label} can next recover in {duration(wait)}." if wait > 0 else None

    def claim_recovery(self, sheet: Sheet, pool: str, now: int) -> Notation:
        """Uses up one claim, and gives the dice that it heals."""
        reason = self.recovery_barred(sheet, pool, now)
        if reason or self.recovery is None:
            raise Refusal(reason or "")
        claims = [time for time in _claims(sheet, pool) if time > now - _DAY_SECONDS]
        sheet.character.conditions[RECOVERY + pool] = Condition(now, details={"claims": [*claims, now]})
        return self.recovery.of(sheet).dice.filled(sheet.value)

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        for position, key in enumerate(self.surgery.skills if self.surgery else ()):
            if not rules.values[key].test:
                yield Mistake(f"surgery.skills[{position}]", f"{key} has no test, so it cannot be rolled.")

    def after_damage(self, sheet: Sheet, pool: str, excess: int, moment: Moment) -> Iterable[str]:
        if pool not in self.tracks or sheet.value(pool) > 0:
            return
        track = self.tracks[pool]
        yield sheet.rules.say(DEFEATED, name=sheet.name)
        if excess:
            sheet.add_clamped(track.value, excess)
            sheet.character.conditions.pop(_TREATED + pool, None)
            yield sheet.reading(track.value)
        if self.untreated(sheet).get(pool, 0) > track.deadly_over:
            yield sheet.rules.say(DYING)

    def absorb_healing(self, sheet: Sheet, pool: str, amount: int) -> tuple[int, Iterable[str]]:
        track = self.tracks.get(pool)
        if track is None or not sheet.value(track.value):
            return 0, ()
        taken = -sheet.add_clamped(track.value, -amount)
        self.forget_closed(sheet)
        return taken, [sheet.reading(track.value)]

    def forget_closed(self, sheet: Sheet) -> None:
        """What surgery made of wounds that are gone must not carry over to the next ones."""
        for pool, track in self.tracks.items():
            if not (count := sheet.value(track.value)):
                sheet.character.conditions.pop(_TREATED + pool, None)
            elif treated := sheet.character.conditions.get(_TREATED + pool):
                treated.details["wounds"] = count
        if not self.untreated(sheet):
            sheet.character.conditions.pop(_FLATLINE, None)

    def treated_pool(self, condition: str) -> str | None:
        """The pool whose wounds a condition marks as operated on."""
        return next((pool for pool in self.tracks if condition == _TREATED + pool), None)

    def treat_as_before(self, sheet: Sheet, pool: str, earlier: Condition, *, hurt_since: bool) -> None:
        """For an undo. An operation covers the wounds that it was made on, and none that came later."""
        covered = earlier.details.get("wounds")
        if not hurt_since or (isinstance(covered, int) and sheet.value(self.tracks[pool].value) <= covered):
            sheet.character.conditions.setdefault(_TREATED + pool, earlier)

    def bars(self, sheet: Sheet, action: Action) -> str | None:
        if action in _NOT_WHILE_DEFEATED and self.defeated(sheet):
            return f"{sheet.name} is defeated and cannot {action}."
        if action == Action.ROLL and self.dying(sheet):
            return f"{sheet.name} is dying and cannot take a test."
        return None

    def states(self, sheet: Sheet) -> Iterable[str]:
        if self.defeated(sheet):
            yield "defeated"
        if self.dying(sheet):
            yield "dying"
        elif self.wounded(sheet):
            yield "wounded"
            if self.surgery:
                yield "critical" if self.critical(sheet) else "stable"

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        if self.recovery and sheet.character.status == "active" and (pools := self.hurt_pools(sheet)):
            notes = [
                self.recovery_barred(sheet, pool, now) or f"{sheet.rules.label(pool)} can recover now."
                for pool in pools
            ]
            yield "Recovery", " ".join(notes)

    def is_down(self, sheet: Sheet) -> bool:
        return self.defeated(sheet) or self.dying(sheet)

    def revive(self, sheet: Sheet) -> None:
        for pool, track in self.tracks.items():
            self.absorb_healing(sheet, pool, sheet.value(track.value))


def _claims(sheet: Sheet, pool: str) -> list[int]:
    """When the pool last recovered, oldest first."""
    times = sheet.character.conditions.get(RECOVERY + pool, Condition()).details.get("claims")
    return times if isinstance(times, list) else []
