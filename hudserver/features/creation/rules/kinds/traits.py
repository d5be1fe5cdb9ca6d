"""Traits that the player names, such as backgrounds and certifications."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, ClassVar

from hudserver.features.creation.rules.draft import Answers, Field, Progress
from hudserver.features.creation.rules.step import CreationStep
from hudserver.features.qualities.rules import KINDS, Qualities, effects_text
from hudserver.rules.character import Trait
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

    def samples(self, rules: Ruleset) -> dict[str, str]:
        """The traits of this kind that the game lists, each with its effects."""
        rule, found = rules.find(Qualities), {}
        if rule:
            for key, sample in rule.samples.items():
                if sample.kind == self.trait:
                    effects = effects_text(rules, sample.trait(key))
                    found[rule.label(key)] = effects if sample.starter else f"{effects}, if a GM agrees"
        return found

    def fields(
        self,
        name: str,
        given: Answers,
        detail: str = "",
        section: str = "",
        samples: Mapping[str, str] | None = None,
    ) -> Iterator[Field]:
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
                samples=samples or {},
                series=label if self.max > 1 and not samples else "",
            )

    def apply(self, name: str, sheet: Sheet, progress: Progress) -> int:
        """Gives how many are filled."""
        chosen = {key: text for key, text in progress.texts().items() if key in self.keys(name)}
        for key, text in chosen.items():
            trait = self._trait(text, key, sheet.rules, progress)
            if find_trait(sheet, self.trait, trait.name):
                progress.note("duplicate", f"You already have the {self.trait} {quoted(text)}.", key)
            else:
                trait.tags += [self.tag] if self.tag else []
                sheet.character.traits[trait_key(self.trait, trait.name)] = trait
        return len(chosen)

    def _trait(self, text: str, field: str, rules: Ruleset, progress: Progress) -> Trait:
        """One that the game lists brings its effects, or a warning that says why it does not."""
        rule = rules.find(Qualities)
        if rule is None or self.trait not in KINDS or (key := rule.named(text)) is None:
            return Trait(self.trait, text)
        sample, name = rule.samples[key], rule.label(key)
        if sample.kind != self.trait:
            message = f"{quoted(name)} is a {sample.kind} in this game. As a {self.trait} it has no effect."
        elif not sample.starter:
            message = f"{quoted(name)} has no effect until a GM agrees. The GMs are told when you finish."
        else:
            return sample.trait(name)
        progress.note("listed", message, field, "warning")
        return Trait(self.trait, name)

    def infer(self, name: str, sheet: Sheet, finished: Sheet) -> Answers:
        names = [
            trait.name
            for trait in finished.character.traits.values()
            if trait.kind == self.trait
            and (self.tag is None or self.tag in trait.tags)
            and not find_trait(sheet, trait.kind, trait.name)
        ]
        return dict(zip(self.keys(name), names, strict=False))


class Traits(CreationStep, kw_only=True):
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
        for name, slots in self.slots.items():
            yield from slots.fields(name, given, samples=slots.samples(sheet.rules))

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        for name, slots in self.slots.items():
            slots.apply(name, sheet, progress)

    def infer(self, sheet: Sheet, finished: Sheet) -> Answers:
        found = (slots.infer(name, sheet, finished) for name, slots in self.slots.items())
        return {key: text for answers in found for key, text in answers.items()}
