"""The one way that an attack is settled: both sides roll, then the damage, then whatever stops some of it.

A kind of combat subclasses `AttackUnderWay` to supply its dice, its protection and its words.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from hudserver.dice.notation import Notation
from hudserver.dice.source import Dice
from hudserver.rules import harm
from hudserver.rules.character import Item
from hudserver.rules.inventory import equipped
from hudserver.rules.item_spec import Weapon
from hudserver.rules.mechanic import Moment
from hudserver.rules.sheet import Sheet

# The outcome in which the attacker is the one who is hurt.
BACKFIRE = "backfire"
# Not a catalogue key, so that no item's slot can be taken for it.
UNARMED = "(unarmed)"
# Followed by an action's key: the condition of one who must wait to use it again.
COOLDOWN = "cooldown:"
# The condition that counts what actions have healed since its bearer was last in a new fight.
TENDED = "tended"


@dataclass(frozen=True, slots=True)
class Arm:
    """Something to attack with. Bare hands have no item."""

    slot: str
    label: str
    weapon: Weapon
    item: Item | None = None

    @property
    def rounds_left(self) -> int | None:
        if self.item is None or not self.weapon.capacity:
            return None
        return max(0, self.weapon.capacity - self.item.shots_fired)


def held_arms(sheet: Sheet) -> list[Arm]:
    return [Arm(each.slot, each.label, w, each.item) for each in equipped(sheet) if (w := each.spec.weapon)]


@dataclass(frozen=True, slots=True)
class Clash:
    """What the two sides' dice came to. The damage dice count `times` over, and 0 means that nothing lands."""

    outcome: str
    die: int
    defence_die: int
    times: int


@dataclass(frozen=True, slots=True)
class Blow:
    """`rolled` is the damage dice alone. `damage` is the whole, before any protection."""

    clash: Clash
    rolled: int = 0
    damage: int = 0


@dataclass(frozen=True, slots=True)
class Landed:
    """`state` is the victim's pool as it now stands, and whatever followed."""

    victim: Sheet
    taken: int
    state: str


@dataclass
class AttackUnderWay(ABC):
    """`bonus` is added to the damage, which comes off `pool`."""

    attacker: Sheet
    defender: Sheet
    damage: Notation | None
    bonus: int
    pool: str

    @abstractmethod
    def clash(self, dice: Dice) -> Clash:
        """Rolls for the attacker, and then for the defender."""

    def protect(self, victim: Sheet, damage: int) -> int:
        """Gives the damage that gets through."""
        return damage

    def least_damage(self) -> int:
        """What a hit does however much is stopped."""
        return 0

    def roll_damage(self, damage: Notation, dice: Dice) -> int:
        """A weapon's dice can name the attacker's values."""
        return damage.filled(self.attacker.value).roll(dice).total

    def roll(self, dice: Dice) -> Blow:
        """Rolls every die of the attack, and hurts nobody."""
        clash = self.clash(dice)
        if not clash.times or self.damage is None:
            return Blow(clash)
        rolled = self.roll_damage(self.damage, dice)
        return Blow(clash, rolled, max(0, rolled * clash.times + self.bonus))

    def resolve(self, moment: Moment) -> tuple[Blow, Landed | None]:
        blow = self.roll(moment.dice)
        if not blow.clash.times:
            return blow, None
        victim = self.attacker if blow.clash.outcome == BACKFIRE else self.defender
        taken = max(self.protect(victim, blow.damage), self.least_damage())
        state = harm.hurt(victim, self.pool, taken, moment).text if taken else victim.reading(self.pool)
        return blow, Landed(victim, taken, state)
