"""Traits that the player names, such as backgrounds and certifications."""

from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar

from hudserver.rules.character import Trait
from hudserver.rules.creation.draft import Answers, Field, Progress
from hudserver.rules.creation.step import Step
from hudserver.rules.fields import Label, Spec
from hudserver.rules.names import label_of, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Key, Mistake
from hudserver.rules.sheet import Sheet
from hudserver.rules.traits import find_trait, trait_key
from hudserver.text import NAME_LENGTH, quoted


class Slots(Spec):
    """Room for `max` traits of one kind and tag."""

    trait: Key
    tag: Key | None = None
    label: Label = ""
    min: Annotated[int, Bounds(0, 10)] = 0
    max: Annotated[int, Bounds(0, 10)] = 1

    def keys(self, name: str) -> list[str]:
        return [name] if self.max == 1 else [f"{name}_{n}" for n in range(1, self.max + 1)]

    def fields(self, name: str, given: Answers, detail: str = "", section: str = "") -> Iterator[Field]:
        label = self.label or label_of(name)
        # The bare name means the first empty slot.
        empty = next((key for key in self.keys(name) if not given.get(key)), None)
        for position, key in enumerate(self.keys(name), 1):
            yield Field(
                key,
                label if self.max == 1 else f"{label} {position}",
                "text",
                required=position <= self.min,
                maximum=NAME_LENGTH,
                detail=detail,
                section=section,
                aliases=[name, label] if key == empty else [],
                series=label if self.max > 1 else "",
            )

    def apply(self, name: str, sheet: Sheet, progress: Progress) -> int:
        """Gives how many are filled."""
        chosen = {key: text for key, text in progress.texts().items() if key in self.keys(name)}
        for key, text in chosen.items():
            if find_trait(sheet, self.trait, text):
                progress.note("duplicate", f"You already have the {self.trait} {quoted(text)}.", key)
            else:
                trait = Trait(self.trait, text, tags=[self.tag] if self.tag else [])
                sheet.character.traits[trait_key(self.trait, text)] = trait
        return len(chosen)

    def infer(self, name: str, sheet: Sheet, finished: Sheet) -> Answers:
        names = [
            trait.name
            for trait in finished.character.traits.values()
            if trait.kind == self.trait
            and (self.tag is None or self.tag in trait.tags)
            and not find_trait(sheet, trait.kind, trait.name)
        ]
        return dict(zip(self.keys(name), names, strict=False))


class Traits(Step, kw_only=True):
    key: ClassVar[str] = "traits"
    in_turn: ClassVar[bool] = True

    slots: Annotated[dict[Key, Slots], Bounds(1, 10)]

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        for name, slots in self.slots.items():
            if slots.min > slots.max:
                yield Mistake(f"slots.{name}.min", f"This cannot be above max, {slots.max}.")

    def rule(self, sheet: Sheet) -> str:
        counts = [
            f"{'' if each.min == each.max else f'{each.min} to ' if each.min else 'up to '}{each.max} "
            + (each.tag or label_of(each.trait).lower() + ("" if each.max == 1 else "s"))
            for each in self.slots.values()
        ]
        return f"A new character has {listed(counts)}."

    def fields(self, sheet: Sheet, given: Answers) -> Iterable[Field]:
        return [field for name, slots in self.slots.items() for field in slots.fields(name, given)]

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        for name, slots in self.slots.items():
            slots.apply(name, sheet, progress)

    def infer(self, sheet: Sheet, finished: Sheet) -> Answers:
        found = (slots.infer(name, sheet, finished) for name, slots in self.slots.items())
        return {key: text for answers in found for key, text in answers.items()}
