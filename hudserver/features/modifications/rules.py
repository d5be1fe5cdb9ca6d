"""Modifying weapons: recipes of materials, a skill and time, and what each changes."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from hudserver.errors import Refusal
from hudserver.features.gear.rules import fittings
from hudserver.features.gear.rules.item_text import several
from hudserver.features.qualities.rules import SKILL, effect_subjects
from hudserver.rules.actions import Action
from hudserver.rules.busy import busy
from hudserver.rules.character import Condition, Item
from hudserver.rules.conditions import Kept, condition_kind
from hudserver.rules.fields import AbilityKey, Accuracy, Label, OwnDice, Spec, ValueKey
from hudserver.rules.inventory import Owned, count_of, item_label, owned, take_item
from hudserver.rules.mechanic import Mechanic, Moment
from hudserver.rules.names import did_you_mean, label_of, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Key, Mistake, Ref
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.text import duration

BEGUN = Phrase("modification_begun", "{name} starts fitting {modification} to {item}: ready in {time}")
HIRED = Phrase(
    "modification_hired",
    "{crafter} starts fitting {modification} to {name}'s {item} for {fee}: ready in {time}",
)
FITTED = Phrase("modification_fitted", "{name}'s {item} now has its {modification}")
FREE_AGAIN = Phrase("crafting_done", "{name} has finished at the workbench")

CRAFTING = condition_kind("crafting", ends=Kept())


class Modification(Spec):
    """`fits` has item keys or tags. `damage` replaces the weapon's dice. A `place` holds one modification."""

    fits: Annotated[list[Key], Bounds(1, 50)]
    skill: Key
    hours: Annotated[int, Bounds(1, 24 * 365)]
    materials: dict[Annotated[str, Ref("items")], Annotated[int, Bounds(1, 100_000)]] = {}
    label: Label = ""
    house: bool = False
    place: Key | None = None
    accuracy: Accuracy = 0
    damage: OwnDice | None = None
    extra_damage: Annotated[int, Bounds(-1000, 1000)] = 0
    abilities: list[AbilityKey] = []
    requires: dict[ValueKey, int] = {}

    @property
    def seconds(self) -> int:
        return self.hours * 3600

    def suits(self, thing: Owned) -> bool:
        return bool(thing.spec.weapon and {thing.item.kind, *thing.spec.tags}.intersection(self.fits))

    def effects(self, rules: Ruleset) -> str:
        parts = [f"{self.accuracy:+} to hit"] if self.accuracy else []
        parts += [f"damage becomes {self.damage}"] if self.damage else []
        parts += [f"{self.extra_damage:+} damage"] if self.extra_damage else []
        parts += [f"adds {label_of(key)}" for key in self.abilities]
        parts += [f"then needs {rules.label(key)} {least}" for key, least in self.requires.items()]
        return ", ".join(parts) or "for looks"

    def parts(self, rules: Ruleset) -> str:
        return listed(several(item_label(rules, kind), n) for kind, n in self.materials.items()) or "no parts"


class Modifications(Mechanic, kw_only=True):
    key: ClassVar[str] = "modifications"
    sheet_part: ClassVar[str] = "gear"

    recipes: Annotated[dict[Key, Modification], Bounds(1, 200)]

    def label(self, key: str) -> str:
        return (self.recipes[key].label if key in self.recipes else "") or label_of(key)

    def on(self, item: Item) -> list[Modification]:
        return [self.recipes[key] for key in fittings.fitted(item) if key in self.recipes]

    def misfit(self, thing: Owned, key: str) -> str | None:
        recipe, label = self.recipes[key], self.label(key)
        if not recipe.suits(thing):
            return f"{label} does not fit {thing.label}."
        if fittings.under_way(thing.item):
            return f"{thing.label} is already being worked on."
        for other in fittings.fitted(thing.item):
            place = self.recipes[other].place if other in self.recipes else None
            if other == key or (place and place == recipe.place):
                return f"{thing.label} already has {self.label(other)} in that place."
        return None

    def require_ready(self, owner: Sheet, thing: Owned, key: str) -> None:
        if reason := self.misfit(thing, key):
            raise Refusal(reason)
        for kind, count in self.recipes[key].materials.items():
            if (has := count_of(owner, kind)) < count:
                needs = several(item_label(owner.rules, kind), count)
                raise Refusal(f"{self.label(key)} takes {needs}, and {owner.name} has {has}.")

    def begin(self, owner: Sheet, crafter: Sheet, thing: Owned, key: str, now: int) -> None:
        """The owner's materials are used up, and the crafter is busy for as long as the weapon is apart."""
        self.require_ready(owner, thing, key)
        recipe = self.recipes[key]
        for kind, count in recipe.materials.items():
            for each in [each for each in owned(owner) if each.item.kind == kind and each.slot != thing.slot]:
                if count:
                    count -= take_item(owner, each.slot, min(count, each.item.count)).count
            if count:
                raise Refusal(f"{thing.label} cannot be one of its own parts.")
        fittings.begin(thing.item, key, now + recipe.seconds)
        crafter.character.conditions[CRAFTING] = Condition(now, now + recipe.seconds)

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        names = [name for key, item in rules.spec.items.items() if item.weapon for name in (key, *item.tags)]
        for key, recipe in self.recipes.items():
            for name in (name for name in recipe.fits if name not in names):
                problem = f"No weapon has the key or tag “{name}”.{did_you_mean(name, names)}"
                yield Mistake(f"recipes.{key}.fits", problem)

    def catch_up(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        for each in owned(sheet):
            for key, due in fittings.under_way(each.item).items():
                if due <= moment.now:
                    fittings.finish(each.item, key)
                    label = self.label(key)
                    yield sheet.rules.say(FITTED, name=sheet.name, item=each.label, modification=label)
        work = sheet.character.conditions.get(CRAFTING)
        if work and work.until <= moment.now:
            del sheet.character.conditions[CRAFTING]
            yield sheet.rules.say(FREE_AGAIN, name=sheet.name)

    def bars(self, sheet: Sheet, action: Action) -> str | None:
        return busy(sheet, action, "modifying a weapon") if CRAFTING in sheet.character.conditions else None

    def states(self, sheet: Sheet) -> Iterable[str]:
        return [CRAFTING] if CRAFTING in sheet.character.conditions else []

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        for each in owned(sheet):
            for key, due in fittings.under_way(each.item).items():
                yield "Being fitted", f"{self.label(key)} to {each.label}, ready in {duration(due - now)}"
        if work := sheet.character.conditions.get(CRAFTING):
            yield "At the workbench", f"for another {duration(work.until - now)}"


@effect_subjects
def _skills(rules: Ruleset, effect: str) -> list[str]:
    workshop = rules.find(Modifications)
    return [recipe.skill for recipe in workshop.recipes.values()] if workshop and effect == SKILL else []
