"""Fights in which what a character can do is written in the ruleset."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

import msgspec

from hudserver.dice.notation import Notation
from hudserver.features.actions.rules import checking
from hudserver.features.actions.rules.resolving import usual_pool
from hudserver.features.actions.rules.spec import ActionSpec
from hudserver.features.combat.rules import UNARMED, Arm, held_arms
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.scenes.rules.fights import Arena, FightRules, Order
from hudserver.rules.fields import Amount, OwnDice, PoolKey
from hudserver.rules.inventory import owned
from hudserver.rules.item_spec import Weapon
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Key, Mistake, Ref
from hudserver.rules.sheet import Sheet
from hudserver.rules.spec import Button
from hudserver.rules.wording import Phrase
from hudserver.text import shortened

INITIATIVE = Phrase("action_initiative", "Initiative: {order}")

MOST_ACTIONS = 40
LONGEST_CONSENT_SECONDS = 86_400
_MOST_BUTTONS = 5
_COLOURS = {"enemy": "#b5443c", "ally": "#2a9d8f", "other_ally": "#2a9d8f", "self": "#8a6d3b"}


class Fights(FightRules, kw_only=True):
    """`consent_seconds` is how long two characters' agreement to fight without turns lasts. 0 forbids that."""

    key: ClassVar[str] = "fights"
    sheet_part: ClassVar[str] = "gear"
    tables: ClassVar[tuple[str, ...]] = ("actions",)
    uses_items: ClassVar[bool] = True

    catalogue: Annotated[dict[Key, ActionSpec], Bounds(maximum=MOST_ACTIONS)] = msgspec.field(
        name="actions", default_factory=dict
    )
    main_attack: Annotated[str, Ref("actions")] | None = None
    initiative: OwnDice | None = None
    initiative_each_round: bool = False
    together: bool = False
    latecomers: bool = True
    out_at_minimum: Annotated[list[PoolKey], Bounds(1, 10)] | None = None
    unarmed: OwnDice | None = None
    most_bonus: Amount = 0
    consent_seconds: Annotated[int, Bounds(0, LONGEST_CONSENT_SECONDS)] = 3600

    def attack_key(self, rules: Ruleset) -> str | None:
        """The action that `attack` runs."""
        hostile = [key for key, action in self.catalogue.items() if action.aim(rules) == "enemy"]
        hostile.sort(key=lambda key: (key != "attack", not self.catalogue[key].hurts))
        return self.main_attack or next(iter(hostile), None)

    def bare_hands(self) -> Arm:
        return Arm(UNARMED, "Unarmed", Weapon(self.unarmed or Notation.parse(1)))

    def arms_for(self, sheet: Sheet, action: ActionSpec) -> list[Arm]:
        """What the action can be done with: equipped weapons, then bare hands."""
        held = held_arms(sheet) if action.uses_weapon(sheet.rules) else []
        return held if action.needs_weapon else [*held, self.bare_hands()]

    def has_fights(self, rules: Ruleset) -> bool:
        return self.attack_key(rules) is not None

    def vital_pools(self, rules: Ruleset) -> Iterable[str]:
        """Running out of what actions are paid with is no defeat, unless ordinary damage comes off it too."""
        if self.out_at_minimum:
            return self.out_at_minimum
        usual, actions = usual_pool(rules), self.catalogue.values()
        named = {
            result.pool or action.pool or usual
            for action in actions
            for result in action.results()
            if result.damage is not None
        } | set(rules.spec.damage_types.values())
        spent = {key for action in actions for key in action.cost} - {usual}
        vital = [key for key, pool in rules.spec.pools.items() if key in named - spent and pool.takes_damage]
        return vital or super().vital_pools(rules)

    def order(self, arena: Arena) -> Order:
        standing = arena.fight.standing()
        if self.together:
            return Order([standing])
        if self.initiative is None:
            return super().order(arena)
        totals: dict[str, int] = arena.fight.state.setdefault("initiative", {})
        rolling = [each for each in standing if self.initiative_each_round or each not in totals]
        for each in rolling:
            totals[each] = self.initiative.filled(arena.sheets[each].value).roll(arena.moment.dice).total
        standing.sort(key=lambda each: -totals[each])
        order = ", ".join(f"{arena.sheets[each].name} {totals[each]}" for each in standing)
        return Order(
            [[each] for each in standing], arena.rules.say(INITIATIVE, order=order) if rolling else ""
        )

    def bars_move(self, arena: Arena, sheet: Sheet, move: str) -> str | None:
        if move == "join" and not self.latecomers and sheet.id not in arena.fight.fighters:
            return "Nobody can join a fight once it has begun."
        return None

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        if not sheet.rules.find(Gear) and (items := [each.label for each in owned(sheet)]):
            yield "Gear", "; ".join(items)

    def usual_status(self, rules: Ruleset) -> Iterable[str]:
        return rules.pools

    def usual_buttons(self, rules: Ruleset) -> Iterable[Button]:
        main = self.attack_key(rules)
        for key in sorted(self.catalogue, key=lambda key: key != main)[:_MOST_BUTTONS]:
            action = self.catalogue[key]
            command = "attack" if key == main else f"act {key}"
            yield Button(shortened(action.named(key), 24), command, _COLOURS[action.aim(rules)])
        if main:
            yield from (Button("Challenge", "fight"), Button("Turn", "turn"))
        rolled = any(rule.test for rule in rules.values.values())
        yield from (Button("Roll", "test") if rolled else Button("Dice", "dice"), Button("Sheet", "sheet"))

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        return checking.mistakes(self, rules)

    def unplayable(self, rules: Ruleset) -> Iterable[Mistake]:
        return checking.unplayable(self, rules)

    def cautions(self, rules: Ruleset) -> Iterable[Mistake]:
        return checking.cautions(self, rules)
