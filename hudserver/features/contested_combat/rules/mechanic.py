"""Fights with initiative rolled every round, in which an attack and an escape are contests."""

from collections.abc import Iterable
from itertools import groupby
from typing import ClassVar

from hudserver.features.scenes.rules.fights import Arena, FightRules, Order
from hudserver.rules import wording
from hudserver.rules.fields import Amount, Label, OwnDice, Spec, ValueKey
from hudserver.rules.item_spec import DamageType, Weapon
from hudserver.rules.names import listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Mistake
from hudserver.rules.wording import Phrase

INITIATIVE = Phrase("initiative", "Round {round} initiative: {order}")
TOGETHER = Phrase("initiative_together", "{names} together")


class Initiative(Spec):
    """A die of `first_from` or more goes before every other, and one of `last_up_to` or less after."""

    dice: OwnDice
    bonus: ValueKey
    first_from: int
    last_up_to: int


class ContestedCombat(FightRules, kw_only=True):
    key: ClassVar[str] = "contested_combat"

    initiative: Initiative
    defence: ValueKey
    escape: ValueKey
    # For a weapon that names none.
    attack_skill: ValueKey
    damage_type: DamageType
    unarmed: Weapon
    unarmed_label: Label = "Unarmed"
    most_bonus: Amount = 30
    wear_per_hit: Amount = 1

    def unset_means(self, rules: Ruleset, field: str) -> str | None:
        return rules.label(self.attack_skill) if field == "weapon.skill" else None

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        rolled = {"defence": self.defence, "escape": self.escape, "attack_skill": self.attack_skill}
        for place, key in (rolled | {"unarmed.skill": self.unarmed.skill or self.attack_skill}).items():
            if rules.values[key].test is None:
                yield Mistake(place, f"{rules.label(key)} is not something that is rolled.")
        if self.unarmed.capacity:
            yield Mistake("unarmed.capacity", "An unarmed attack has no rounds to count.")
        if self.initiative.last_up_to >= self.initiative.first_from:
            yield Mistake("initiative.last_up_to", "This must be lower than first_from.")

    def vital_pools(self, rules: Ruleset) -> Iterable[str]:
        return rules.spec.damage_types.values()

    def unplayable(self, rules: Ruleset) -> Iterable[Mistake]:
        weapons = [self.unarmed, *(item.weapon for item in rules.spec.items.values() if item.weapon)]
        if not any(each.damage.names or each.damage.maximum > 0 for each in weapons):
            problem = "A fight could never end: neither bare hands nor any weapon does damage."
            yield Mistake(f"mechanics.{self.key}.unarmed.damage", problem)

    def order(self, arena: Arena) -> Order:
        rules, rule = arena.rules, self.initiative
        ranks = {}
        for sheet in arena.standing():
            die = rule.dice.filled(sheet.value).roll(arena.moment.dice).total
            tier = (die >= rule.first_from) - (die <= rule.last_up_to)
            ranks[sheet.id] = tier, die + sheet.value(rule.bonus)
        turns, parts = [], []
        in_order = sorted(ranks, key=ranks.__getitem__, reverse=True)
        for (tier, total), tied in groupby(in_order, ranks.__getitem__):
            turns.append(list(tied))
            names = listed(arena.sheets[each].name for each in turns[-1])
            part = f"{rules.say(TOGETHER, names=names) if len(turns[-1]) > 1 else names} {total}"
            critical = wording.CRITICAL_SUCCESS if tier > 0 else wording.CRITICAL_FAILURE
            parts.append(f"{part} ({rules.say(critical)})" if tier else part)
        return Order(turns, rules.say(INITIATIVE, round=arena.fight.round, order=", ".join(parts)))
