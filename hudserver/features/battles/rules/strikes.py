"""An attack in which both sides roll and add, and the higher total wins."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from hudserver.dice.source import Dice
from hudserver.features.abilities.rules.moves import Move
from hudserver.features.combat.rules import BACKFIRE, AttackUnderWay, Blow, Clash
from hudserver.features.effects.rules.attacks import softened
from hudserver.rules.fields import FixedDice, Spec, ValueKey
from hudserver.rules.schema import Bounds
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

HIT, MISS, CRITICAL = "hit", "miss", "critical"

ATTACKS = Phrase(
    "strike",
    "{name} attacks {target} ({move}){comment}: {dice} vs {evasion_dice}, {result}",
    spare=("attack", "evasion"),
)
OUTCOMES = {
    MISS: Phrase("strike_miss", "miss"),
    HIT: Phrase("strike_hit", "hit for {total}", spare=("damage",)),
    CRITICAL: Phrase("strike_critical", "critical hit for {total}", spare=("damage",)),
    BACKFIRE: Phrase("strike_backfire", "it backfires for {total}", spare=("damage",)),
}


@dataclass(frozen=True, slots=True)
class Strike:
    outcome: str
    die: int
    evasion_die: int
    damage: int
    text: str
    defender: str = ""


class StrikeRule(Spec):
    """`critical_from` and `backfire_up_to` go by the attacker's dice alone."""

    dice: FixedDice
    accuracy: ValueKey
    evasion: ValueKey
    critical_from: int
    backfire_up_to: int
    critical_multiplier: Annotated[int, Bounds(1, 100)] = 2
    ties_hit: bool = False

    def outcome(self, die: int, evasion_die: int, edge: int) -> str:
        """`edge` is what the attacker adds, less what the defender does."""
        if die <= self.backfire_up_to:
            return BACKFIRE
        if die >= self.critical_from:
            return CRITICAL
        return HIT if die + edge + self.ties_hit > evasion_die else MISS

    def chance(self, sheet: Sheet, target: Sheet, move: Move) -> Fraction:
        edge = sheet.value(self.accuracy) + move.accuracy - target.value(self.evasion)
        ways = self.dice.outcomes()
        landing = sum(
            ways[die] * ways[other]
            for die in ways
            for other in ways
            if self.outcome(die, other, edge) in (HIT, CRITICAL)
        )
        return Fraction(landing, sum(ways.values()) ** 2)

    def roll(self, sheet: Sheet, target: Sheet, move: Move, dice: Dice, comment: str = "") -> Strike:
        """Rolls and tells, but hurts nobody."""
        attack = StrikeUnderWay(self, sheet, target, move, pool="")
        return attack.told(attack.roll(dice), comment)


class StrikeUnderWay(AttackUnderWay):
    """With `spare`, a blow that would end a spar leaves its victim standing, and sets `spent`."""

    def __init__(
        self,
        rule: StrikeRule,
        sheet: Sheet,
        target: Sheet,
        move: Move,
        pool: str,
        spare: Callable[[Sheet, int], bool] | None = None,
    ) -> None:
        super().__init__(sheet, target, move.damage, sheet.value(move.attribute), pool)
        self.rule, self.move, self.spare, self.spent = rule, move, spare, False
        self.accuracy, self.evasion = sheet.value(rule.accuracy) + move.accuracy, target.value(rule.evasion)
        self.protection_notes: list[str] = []

    def clash(self, dice: Dice) -> Clash:
        rule = self.rule
        die, evasion_die = rule.dice.roll(dice).total, rule.dice.roll(dice).total
        outcome = rule.outcome(die, evasion_die, self.accuracy - self.evasion)
        return Clash(outcome, die, evasion_die, {MISS: 0, CRITICAL: rule.critical_multiplier}.get(outcome, 1))

    def protect(self, victim: Sheet, damage: int) -> int:
        damage, self.protection_notes = softened(victim, damage)
        self.spent = self.spare is not None and self.spare(victim, damage)
        return min(damage, victim.value(self.pool) - 1) if self.spent else damage

    def told(self, blow: Blow, comment: str) -> Strike:
        rules, clash, accuracy, evasion = self.attacker.rules, blow.clash, self.accuracy, self.evasion
        die, evasion_die, working = clash.die, clash.defence_die, ""
        if clash.times and self.damage:
            times = f" × {clash.times}" if clash.times > 1 else ""
            working = f"{blow.rolled}{times} {_plus(self.bonus)} = {blow.damage}"
        text = rules.say(
            ATTACKS,
            name=self.attacker.name,
            target=self.defender.name,
            move=self.move.label,
            comment=comment,
            attack=f"{die} {_plus(accuracy)} = {die + accuracy}",
            evasion=f"{evasion_die} {_plus(evasion)} = {evasion_die + evasion}",
            dice=f"{die}{accuracy:+}",
            evasion_dice=f"{evasion_die}{evasion:+}",
            result=rules.say(OUTCOMES[clash.outcome], damage=working, total=blow.damage),
        )
        return Strike(clash.outcome, die, evasion_die, blow.damage, text, self.defender.id)


def _plus(amount: int) -> str:
    return f"{'-' if amount < 0 else '+'} {abs(amount)}"
