"""One action on one target, as the attack resolver settles it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from msgspec import structs

from hudserver.dice.notation import Notation
from hudserver.dice.source import Dice
from hudserver.features.actions.rules import limits
from hudserver.features.actions.rules.scope import Scope, counts_armour
from hudserver.features.actions.rules.spec import (
    CRITICAL,
    FAILURE,
    FUMBLE,
    SUCCESS,
    TIE,
    ActionSpec,
    Result,
    each_of,
)
from hudserver.features.combat.rules import Arm, AttackUnderWay, Blow, Clash, Landed
from hudserver.features.contests.rules.contests import is_tie, oppose
from hudserver.features.effects import rules as effects
from hudserver.features.effects.rules.attacks import aftermath, softened
from hudserver.features.gear.rules import armour
from hudserver.rules import harm, wording
from hudserver.rules.check_kinds import Opposed
from hudserver.rules.checks import Attempt, Subject, TestResult
from hudserver.rules.mechanic import Moment
from hudserver.rules.names import label_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.rules.spec import Test
from hudserver.rules.terms import Terms
from hudserver.rules.wording import Phrase

HIT = Phrase("action_hit", "hit")
MISS = Phrase("action_miss", "miss")
CRITICAL_HIT = Phrase("action_critical_hit", "critical hit")
FUMBLES = Phrase("action_fumble", "fumble")
TAKES = Phrase("action_damage", "{name} takes {amount}: {pool}")
UNHURT = Phrase("action_no_damage", "{name} takes no damage")
SOAKED = Phrase("action_soaked", "{armour} stops {amount}")
BROKEN = Phrase("action_armour_breaks", "{armour} is worn out")
HEALED = Phrase("action_heal", "{name} regains {amount}: {pool}")
ESCAPES = Phrase("action_escape", "{name} escapes")


@dataclass(frozen=True, slots=True)
class Deed:
    """An action as someone has chosen it. `pool` is where damage and healing go unless a result says."""

    actor: Sheet
    key: str
    action: ActionSpec
    arm: Arm
    pool: str | None
    terms: Terms = field(default_factory=Terms)

    @property
    def label(self) -> str:
        return self.action.named(self.key)


def usual_pool(rules: Ruleset) -> str | None:
    return next((key for key, pool in rules.spec.pools.items() if pool.takes_damage), None)


def test_of(rules: Ruleset, action: ActionSpec) -> Test | None:
    """The named test or the action's own dice, under the action's rules for ties and criticals."""
    test = rules.spec.tests[action.test] if action.test else None
    if action.roll is not None:
        test = Opposed(action.roll, kind=Opposed.key)
    stated = {name: getattr(action, name) for name in ("ties", "critical", "fumble")}
    stated["advantage"] = action.advantage if isinstance(action.advantage, bool) else None
    return test and structs.replace(test, **{k: v for k, v in stated.items() if v is not None})


class ActionUnderWay(AttackUnderWay):
    """Making one can refuse, and rolls nothing. `rival` defends in the target's place, as a pursuer does."""

    def __init__(self, deed: Deed, target: Sheet, rival: Sheet | None = None) -> None:
        super().__init__(deed.actor, target, None, 0, deed.pool or "")
        self.deed, self.rules = deed, deed.actor.rules
        self.pierces = deed.action.ignores_armour or deed.arm.weapon.piercing
        self.scope = Scope(deed.actor, rival or target, deed.arm, ignores_armour=self.pierces)
        self.hostile = deed.action.aim(self.rules) == "enemy"
        self.attempt, self.parry = self._attempts()
        self.test: TestResult | None = None
        self.defence: TestResult | None = None
        self.result = Result()
        self.rolls_text = ""
        self.notes: list[str] = []

    def carry_out(self, moment: Moment) -> dict[str, int | str]:
        """Rolls and applies everything but an escape, and gives the facts. The words are in `notes`."""
        blow, landed = self.resolve(moment)
        facts: dict[str, int | str] = {"defender": self.defender.id, "outcome": blow.clash.outcome}
        if self.defence:
            facts["defence_die"] = self.defence.die
        if landed:
            facts |= self._tell_damage(blow, landed)
        if self.hostile:
            coating = self.deed.arm.weapon.effect if blow.clash.outcome == "hit" else None
            self.notes += aftermath(self.attacker, self.defender, coating, moment)
        if self.result.heal is not None:
            facts["healed"] = self._heal(self.defender, self.result.heal, moment.dice)
        self.notes += self._other_results(moment)
        return facts

    def clash(self, dice: Dice) -> Clash:
        outcomes = [SUCCESS]
        if self.attempt:
            self.test = test = self._roll_test(self.attempt, dice)
            outcomes = [TIE] if test.tie else [SUCCESS if test.success else FAILURE, test.band or ""]
            outcomes += [CRITICAL if test.success else FUMBLE] if test.critical else []
            margin = test.margin if test.attempt.has_target else 0
            self.scope = replace(self.scope, margin=margin, total=test.die + (test.attempt.bonus or 0))
        self.result = self.deed.action.result_of(outcomes)
        self.damage = self.result.damage
        typed = self.rules.spec.damage_types.get(self.deed.arm.weapon.type or "")
        self.pool = self.result.pool or typed or self.pool
        if self.result.says:
            self.notes.append(self.result.says.rstrip("."))
        outcome = {SUCCESS: "hit", FAILURE: "miss"}.get(outcomes[0], TIE) if self.hostile else outcomes[0]
        die, defence_die = (each.die if each else 0 for each in (self.test, self.defence))
        return Clash(outcome, die, defence_die, times=int(self.damage is not None))

    def roll_damage(self, damage: Notation, dice: Dice) -> int:
        return self.scope.rolled(damage, dice)

    def protect(self, victim: Sheet, damage: int) -> int:
        damage, notes = softened(victim, self._past_armour(victim, damage))
        self.notes += notes
        return damage

    def _past_armour(self, victim: Sheet, damage: int) -> int:
        if self.pierces or self.damage is None:
            return damage
        flat = not counts_armour(self.rules, self.damage)
        soaked = armour.soak(victim, self.deed.arm.weapon.type, damage, wear=1, flat=flat)
        if soaked is None:
            return damage
        if soaked.amount:
            self.notes.append(self.rules.say(SOAKED, armour=soaked.piece.label, amount=soaked.amount))
        if soaked.broke:
            self.notes.append(self.rules.say(BROKEN, armour=soaked.piece.label))
        return damage - soaked.amount

    def least_damage(self) -> int:
        return self.result.least_damage or 0

    def _attempts(self) -> tuple[Attempt | None, Attempt | None]:
        """The actor's test, and the defence where that is rolled."""
        deed, scope, action = self.deed, self.scope, self.deed.action
        test = test_of(self.rules, action)
        if test is None:
            return None, None
        fixed, parry = None, None
        if action.is_opposed(self.rules):
            parry = self._parry(self.rules.spec.tests[action.defence_test] if action.defence_test else test)
        elif action.against and action.against.filled(scope).has_dice:
            rolled = Opposed(action.against, kind=Opposed.key)
            if action.roll is not None:
                rolled = structs.replace(rolled, critical=test.critical, fumble=test.fumble)
            parry = self._subject(scope.target, self._defending(rolled), 0, scope).attempt()
        elif action.against:
            fixed = scope.number(action.against)
        edge = scope.number(action.advantage) if isinstance(action.advantage, Notation) else 0
        subject = replace(self._subject(deed.actor, test, scope.number(action.score), scope), edge=edge)
        accuracy = [("accuracy", deed.arm.weapon.accuracy)] if deed.arm.weapon.accuracy else []
        terms = deed.terms
        attempt = subject.attempt(terms.difficulty, [*accuracy, *terms.modifiers], fixed, terms.advantage)
        return replace(attempt, defended=fixed is not None), parry

    def _parry(self, test: Test) -> Attempt:
        """Without a `defence`, the target rolls what the actor would in their place."""
        scope, action = self.scope, self.deed.action
        mirrored = replace(scope, actor=scope.target, target=scope.actor)
        score = mirrored.number(action.score) if action.defence is None else scope.number(action.defence)
        return self._subject(scope.target, self._defending(test), score, mirrored).attempt()

    def _defending(self, test: Test) -> Test:
        keeps = self.deed.action.defence_criticals
        return test if keeps else structs.replace(test, critical=None, fumble=None)

    def _subject(self, sheet: Sheet, test: Test, score: int, scope: Scope) -> Subject:
        def lookup(name: str) -> int | Notation:
            return score if name == "value" and name not in self.rules.values else scope(name)

        return Subject(sheet, test, self.deed.key, self.deed.label, self.deed.label, score, lookup)

    def _roll_test(self, attempt: Attempt, dice: Dice) -> TestResult:
        if self.parry is None:
            test = attempt.roll(dice)
            banded = test.band and not attempt.defended
            tied = [each.die + (attempt.bonus or 0) for each in test.tied]
            self._tell_rolls(test, None if banded else str(attempt.target), ", ".join(map(str, tied)))
            return test
        met = oppose(attempt, self.parry, dice)
        own, self.defence, won = met.first, met.second, met.winner is met.first
        if met.second.total is not None:
            attempt = replace(attempt, target=met.second.total, has_target=True, defended=True)
        tie = met.winner is None and is_tie(met.first, met.second)
        critical = not tie and own.luck == (1 if won else -1)
        test = replace(own, attempt=attempt, success=won, critical=critical, tie=tie)
        self._tell_rolls(test, _numbers(met.second), met.ties_text)
        return test

    def _tell_rolls(self, test: TestResult, against: str | None, ties: str) -> None:
        say, outcome = self.rules.say, test.outcome
        if test.tie:
            outcome = say(wording.TIE)
        elif self.hostile and not test.band:
            outcome = say([[MISS, FUMBLES], [HIT, CRITICAL_HIT]][test.success][test.critical])
        if against is None:
            text = say(wording.IN_BAND, total=test.sum, outcome=outcome)
        else:
            own = _numbers(test) if self.defence else test.sum
            text = say(wording.AGAINST, total=own, target=against, outcome=outcome)
        self.rolls_text = say(wording.REROLLED, ties=ties, result=text) if ties else text

    def _tell_damage(self, blow: Blow, landed: Landed) -> dict[str, int | str]:
        phrase = TAKES if landed.taken else UNHURT
        self.notes.append(
            self.rules.say(phrase, name=landed.victim.name, amount=landed.taken, pool=landed.state)
        )
        return {"damage": blow.damage, "absorbed": max(0, blow.damage - landed.taken), "taken": landed.taken}

    def _heal(self, sheet: Sheet, formula: Notation, dice: Dice, *, capped: bool = True) -> int:
        amount, deed = self.scope.rolled(formula, dice), self.deed
        if capped and (left := limits.healing_left(sheet, deed.key, deed.action)) is not None:
            amount = min(amount, left)
        healed = harm.heal(sheet, self.result.pool or deed.pool or "", amount)
        if capped and deed.action.most_healed and healed.amount:
            limits.note_healing(sheet, deed.key, healed.amount)
        self.notes.append(self.rules.say(HEALED, name=sheet.name, amount=healed.amount, pool=healed.text))
        return healed.amount

    def _other_results(self, moment: Moment) -> Iterator[str]:
        result, actor, target = self.result, self.attacker, self.defender
        if result.own_heal is not None:
            self._heal(actor, result.own_heal, moment.dice, capped=False)
        if result.own_damage is not None and (amount := self.scope.rolled(result.own_damage, moment.dice)):
            hurt = harm.hurt(actor, result.pool or self.deed.pool or "", amount, moment)
            yield self.rules.say(TAKES, name=actor.name, amount=amount, pool=hurt.text)
        yield from (effects.end(target, key) for key in each_of(result.ends))
        for sheet, keys in ((target, result.effect), (actor, result.own_effect)):
            yield from (effects.give(sheet, key, moment, giver=actor) for key in each_of(keys))
        if result.escape:
            yield self.rules.say(ESCAPES, name=actor.name)


def claims(terms: Terms) -> list[str]:
    """What a player has added to an action. The table is the only check on that, so it is always said."""
    said = [label_of(terms.difficulty).lower()] if terms.difficulty else []
    said += [f"{cause} {amount:+}".lstrip() for cause, amount in terms.modifiers]
    return said + {1: ["advantage"], -1: ["disadvantage"]}.get(terms.advantage, [])


def _numbers(result: TestResult) -> str:
    return f"{result.shown}/{result.attempt.target}" if result.total is None else result.sum
