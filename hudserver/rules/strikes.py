"""An attack in which both sides roll and add, and the higher total wins."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from hudserver.dice.notation import Notation
from hudserver.dice.source import Dice
from hudserver.rules.fields import Spec, ValueKey
from hudserver.rules.mechanics.abilities import Move
from hudserver.rules.schema import Bounds
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

HIT, MISS, CRITICAL, BACKFIRE = "hit", "miss", "critical", "backfire"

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


class StrikeRule(Spec):
    """`critical_from` and `backfire_up_to` go by the attacker's dice alone."""

    dice: Notation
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
        rules = sheet.rules
        accuracy, evasion = sheet.value(self.accuracy) + move.accuracy, target.value(self.evasion)
        die, evasion_die = self.dice.roll(dice).total, self.dice.roll(dice).total
        outcome = self.outcome(die, evasion_die, accuracy - evasion)
        damage, working = 0, ""
        if outcome != MISS and move.damage:
            rolled, added = move.damage.roll(dice).total, sheet.value(move.attribute)
            times = self.critical_multiplier if outcome == CRITICAL else 1
            damage = max(0, rolled * times + added)
            working = f"{rolled}{f' × {times}' if times > 1 else ''} {_plus(added)} = {damage}"
        text = rules.say(
            ATTACKS,
            name=sheet.name,
            target=target.name,
            move=move.label,
            comment=comment,
            attack=f"{die} {_plus(accuracy)} = {die + accuracy}",
            evasion=f"{evasion_die} {_plus(evasion)} = {evasion_die + evasion}",
            dice=f"{die}{accuracy:+}",
            evasion_dice=f"{evasion_die}{evasion:+}",
            result=rules.say(OUTCOMES[outcome], damage=working, total=damage),
        )
        return Strike(outcome, die, evasion_die, damage, text)


def _plus(amount: int) -> str:
    return f"{'-' if amount < 0 else '+'} {abs(amount)}"
