"""Qualities and flaws: a player's own words, and whatever effects a GM has approved for them."""

from collections.abc import Callable, Iterable
from typing import Annotated, ClassVar, Literal

from hudserver.loader import Hook
from hudserver.rules.character import Trait
from hudserver.rules.fields import Label, Modifiers, Spec
from hudserver.rules.mechanic import CardSection, Mechanic
from hudserver.rules.names import fold, key_of, label_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Key, Mistake
from hudserver.rules.sheet import Sheet
from hudserver.rules.traits import signed
from hudserver.text import quoted

KINDS = {"quality": "Qualities", "flaw": "Flaws"}
# An effect is kept among its trait's tags, as “waives:chaos”.
WAIVES, BARS, SHUNS, SKILL = "waives", "bars", "shuns", "skill"
EFFECTS = {
    WAIVES: "{} abilities cost nothing",
    BARS: "cannot use {} moves",
    SHUNS: "will not spar with those loyal to {}",
    SKILL: "has the {} skill",
}


# Gives the words that an effect can be about under these rules, for a GM's menu.
effect_subjects = Hook[Callable[[Ruleset, str], Iterable[str]]]("rules")
# Gives whether a character has a skill by some other means than a trait.
other_skills = Hook[Callable[[Sheet, str], bool]]("rules")


class Sample(Spec):
    """A trait with its effects ready, for a GM to give by name. A `starter` needs no GM at creation."""

    kind: Literal["quality", "flaw"]
    label: Label = ""
    house: bool = False
    modifiers: Modifiers = {}
    waives: list[Key] = []
    bars: list[Key] = []
    shuns: list[Key] = []
    skill: list[Key] = []
    starter: bool = False

    def tags(self) -> list[str]:
        return [f"{effect}:{subject}" for effect in EFFECTS for subject in getattr(self, effect)]

    def trait(self, name: str) -> Trait:
        return Trait(self.kind, name, modifiers=dict(self.modifiers), tags=self.tags())


class Qualities(Mechanic, kw_only=True):
    """`loyalty` is the profile entry that `shuns` looks at."""

    key: ClassVar[str] = "qualities"

    loyalty: Key = "allegiance"
    most: Annotated[int, Bounds(1, 100)] = 20
    samples: Annotated[dict[Key, Sample], Bounds(maximum=200)] = {}

    def label(self, key: str) -> str:
        return self.samples[key].label or label_of(key)

    def named(self, name: str) -> str | None:
        return next((key for key in self.samples if fold(name) in (fold(key), fold(self.label(key)))), None)

    def sample(self, kind: str, name: str) -> Sample | None:
        key = self.named(name)
        return self.samples[key] if key and self.samples[key].kind == kind else None

    def listed_on(self, sheet: Sheet) -> list[Trait]:
        """The character's traits that have a sample's name."""
        return [trait for trait in held(sheet).values() if self.sample(trait.kind, trait.name)]

    def forbids_spar(self, sheet: Sheet, other: Sheet) -> str | None:
        """Either character's trait is enough, whoever asks."""
        for one, partner in ((sheet, other), (other, sheet)):
            loyalty = partner.character.profile.get(self.loyalty, "")
            if trait := trait_that(one, SHUNS, [key_of(loyalty)]):
                return f"{one.name} has {quoted(trait.name)}, and cannot spar with anyone loyal to {loyalty}."
        return None

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        for key, sample in self.samples.items():
            for name in sample.modifiers.keys() - modifiable(rules):
                problem = (
                    f"A trait can change a skill or a formula's value, and {rules.label(name)} is neither."
                )
                yield Mistake(f"samples.{key}.modifiers", problem)

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        for kind, heading in KINDS.items():
            if traits := [each for each in held(sheet).values() if each.kind == kind]:
                yield heading, "; ".join(f"{t.name} ({effects_text(sheet.rules, t)})" for t in traits)

    def card_sections(self) -> Iterable[CardSection]:
        return [CardSection(kind, order=10) for kind in KINDS]


def held(sheet: Sheet) -> dict[str, Trait]:
    return {slot: trait for slot, trait in sheet.character.traits.items() if trait.kind in KINDS}


def has_effects(trait: Trait) -> bool:
    return bool(trait.modifiers or trait.tags)


def is_starter(rules: Ruleset, trait: Trait) -> bool:
    """Whether it has just the effects that a new character gets by naming it."""
    rule = rules.find(Qualities)
    sample = rule.sample(trait.kind, trait.name) if rule else None
    return (
        sample is not None
        and sample.starter
        and (sample.modifiers, sample.tags()) == (trait.modifiers, trait.tags)
    )


def modifiable(rules: Ruleset) -> list[str]:
    return [key for key, rule in rules.values.items() if rule.test or rule.formula]


def trait_that(sheet: Sheet, effect: str, subjects: Iterable[str]) -> Trait | None:
    wanted = {f"{effect}:{subject}" for subject in subjects}
    return next((trait for trait in held(sheet).values() if wanted.intersection(trait.tags)), None)


def effects_text(rules: Ruleset, trait: Trait) -> str:
    tags = (tag.partition(":") for tag in trait.tags)
    said = [EFFECTS[effect].format(label_of(subject)) for effect, _, subject in tags if effect in EFFECTS]
    return ", ".join([*signed(rules, trait.modifiers), *said]) or "no effect on numbers"


def has_skill(sheet: Sheet, skill: str) -> bool:
    return bool(trait_that(sheet, SKILL, [skill])) or any(check(sheet, skill) for check in other_skills)
