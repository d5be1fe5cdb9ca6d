"""Professions, who may follow each, and the experience that a player divides among them."""

from collections.abc import Iterable, Mapping
from typing import Annotated, ClassVar

from hudserver.errors import Refusal
from hudserver.rules.character import Trait
from hudserver.rules.fields import Label, Spec, ValueKey
from hudserver.rules.mechanic import CardSection, Mechanic
from hudserver.rules.names import label_of, listed
from hudserver.rules.schema import Bounds, Key, Ref
from hudserver.rules.sheet import Sheet
from hudserver.rules.traits import trait_key, traits_of
from hudserver.rules.wording import Phrase

PROFESSION = "profession"

TAKES_UP = Phrase("profession_joined", "{name} takes up the profession of {profession}")
ALLOCATES = Phrase("profession_experience", "{name} puts {amount} into {profession}")
RISES = Phrase("profession_level", "{name} reaches {profession} level {level}")

LevelCost = Annotated[int, Bounds(1, 1_000_000_000)]


class Profession(Spec):
    """Without `races` it is open to all. In creation, `skills` are met in a later step than `requires`."""

    label: Label = ""
    text: Annotated[str, Bounds(maximum=200)] = ""
    races: list[Annotated[str, Ref("races")]] = []
    requires: dict[ValueKey, int] = {}
    skills: dict[ValueKey, int] = {}
    level_cost: LevelCost | None = None
    house: bool = False


def held(sheet: Sheet) -> dict[str, Trait]:
    """By the profession's key, including those that the rules have since dropped."""
    return {key.partition(":")[2]: trait for key, trait in traits_of(sheet, PROFESSION).items()}


def experience(trait: Trait) -> int:
    return int(trait.details.get("experience", 0))


def shortfall(sheet: Sheet, what: str, least: Mapping[str, int]) -> str | None:
    short = [
        f"{sheet.rules.label(key)} {n} (not {sheet.permanent(key)})"
        for key, n in least.items()
        if sheet.permanent(key) < n
    ]
    return f"{what} needs {listed(short)}." if short else None


class Professions(Mechanic, kw_only=True):
    """`balance` holds the experience that is not yet allocated. Every level costs the same."""

    key: ClassVar[str] = "professions"

    balance: ValueKey
    level_cost: LevelCost
    list: Annotated[dict[Key, Profession], Bounds(1, 100)]

    def label(self, key: str) -> str:
        return (self.list[key].label if key in self.list else "") or label_of(key)

    def level(self, key: str, points: int) -> int:
        return 1 + points // self.cost(key)

    def cost(self, key: str) -> int:
        return (self.list[key].level_cost if key in self.list else None) or self.level_cost

    def unmet(self, sheet: Sheet, key: str) -> str | None:
        """Leaves out the profession's skills."""
        profession = self.list[key]
        if profession.races and sheet.character.profile.get("race") not in profession.races:
            races = [sheet.rules.spec.races[each].label or label_of(each) for each in profession.races]
            return f"{self.label(key)} is open only to the race {listed(races, 'or')}."
        return shortfall(sheet, self.label(key), profession.requires)

    def grant(self, sheet: Sheet, key: str) -> None:
        sheet.character.traits[trait_key(PROFESSION, key)] = Trait(PROFESSION, self.label(key))

    def take_up(self, sheet: Sheet, key: str) -> str:
        if key in held(sheet):
            raise Refusal(f"{sheet.name} already has the profession {self.label(key)}.")
        if reason := self.unmet(sheet, key) or shortfall(sheet, self.label(key), self.list[key].skills):
            raise Refusal(reason)
        self.grant(sheet, key)
        return sheet.rules.say(TAKES_UP, name=sheet.name, profession=self.label(key))

    def allocate(self, sheet: Sheet, key: str, points: int) -> str:
        trait, rules, label = held(sheet).get(key), sheet.rules, self.label(key)
        if trait is None:
            raise Refusal(f"{sheet.name} does not have the profession {label}.")
        if points < 1:
            raise Refusal("Allocate at least 1 point. Experience that is allocated does not come back.")
        sheet.pay({self.balance: points})
        before = experience(trait)
        trait.details["experience"] = before + points
        said = [
            rules.say(ALLOCATES, name=sheet.name, amount=rules.amount(self.balance, points), profession=label)
        ]
        if (level := self.level(key, before + points)) > self.level(key, before):
            said.append(rules.say(RISES, name=sheet.name, profession=label, level=level))
        return ". ".join(said)

    def standing(self, sheet: Sheet, key: str) -> str:
        points = experience(held(sheet)[key])
        return f"level {self.level(key, points)}, {sheet.rules.amount(self.balance, points)}"

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        if rows := [f"{self.label(key)} ({self.standing(sheet, key)})" for key in held(sheet)]:
            yield "Professions", "; ".join(rows)

    def card_sections(self) -> Iterable[CardSection]:
        choices = {key: self.label(key) for key in self.list}
        return [CardSection(PROFESSION, order=20, numbers=("experience",), choices=choices)]
