"""The ability that a new character brings: a ready one from the catalogue, or a design for a GM to approve."""

from collections.abc import Iterable
from functools import partial
from typing import ClassVar

from hudserver.features.abilities.rules import custom_ability
from hudserver.features.abilities.rules.custom_ability import NO_DAMAGE, Design
from hudserver.features.abilities.rules.mechanic import Abilities
from hudserver.features.creation.rules.draft import Answers, Field, Progress
from hudserver.features.creation.rules.step import CreationStep
from hudserver.rules.names import fold, key_of, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Mistake
from hudserver.rules.sheet import Sheet
from hudserver.text import NAME_LENGTH, NOTE_LENGTH


class OwnAbility(CreationStep, kw_only=True):
    key: ClassVar[str] = "own_ability"
    in_turn: ClassVar[bool] = True

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        abilities = rules.find(Abilities)
        if abilities is None or abilities.custom is None:
            yield Mistake("kind", "This step needs [mechanics.abilities.custom].")

    def rule(self, sheet: Sheet) -> str:
        abilities = sheet.rules.need(Abilities)
        ready = [abilities.label(key) for key, each in abilities.catalogue.items() if each.starter]
        hint = f" Or name one that needs no approval: {listed(ready[:6], 'or')}." if ready else ""
        return f"Design one ability, which works once a GM approves it.{hint}"

    def fields(self, sheet: Sheet, given: Answers) -> Iterable[Field]:
        rules, abilities = sheet.rules, sheet.rules.need(Abilities)
        ready = {abilities.label(key): each.text for key, each in abilities.catalogue.items() if each.starter}
        rule = self.rule(sheet)
        yield Field(
            "ability", "Ability", "text", required=True, maximum=NAME_LENGTH, detail=rule, samples=ready
        )
        if abilities.custom is None:
            return
        part = partial(Field, moot=abilities.named(str(given.get("ability", ""))) is not None)
        kinds = {}
        for key, kind in abilities.kinds.items():
            cost = rules.amount(kind.pool, kind.custom_cost) if kind.pool else "free"
            kinds[key] = abilities.kind_label(key), cost
        dice = {key_of(str(each)): (str(each), "") for each in abilities.custom.dice}
        dice[NO_DAMAGE] = "None", "for the story alone"
        attributes = {key: (rules.label(key), "") for key in abilities.custom.attributes}
        for key, label, options in (("type", "Type", kinds), ("damage", "Damage", dice)):
            yield part(key, label, "choice", next(iter(options)), options=options)
        yield part("adds", "Adds", "choice", detail="Left open, it follows the type.", options=attributes)
        yield part("effect", "Effect", "text", maximum=NOTE_LENGTH, detail="What it looks like in play.")

    def apply(self, sheet: Sheet, progress: Progress) -> None:
        abilities, texts = sheet.rules.need(Abilities), progress.texts()
        if not {"ability", "type", "damage"} <= texts.keys():
            return
        name, kind = texts["ability"], abilities.kinds[texts["type"]]
        if not fold(name):
            progress.note("name", "An ability needs a name, and dashes alone are not one.", "ability")
        elif (key := abilities.named(name)) is None:
            shown = next(each for each in progress.fields if each.key == "damage").options[texts["damage"]][0]
            damage = NO_DAMAGE if texts["damage"] == NO_DAMAGE else shown
            adds = texts.get("adds", kind.attribute)
            design = Design(name, texts.get("effect", ""), texts["type"], damage, adds, kind.custom_cost)
            custom_ability.keep(sheet, design)
        elif abilities.catalogue[key].starter:
            abilities.teach(sheet, key)
        else:
            message = f"{abilities.label(key)} is in the catalogue, and is not a new character's choice."
            progress.note("taken", message, "ability")

    def infer(self, sheet: Sheet, finished: Sheet) -> Answers:
        if own := custom_ability.design_of(finished):
            answers: Answers = {"ability": own.name, "type": own.kind, "damage": own.damage}
            return answers | {"adds": own.attribute, "effect": own.text}
        abilities = sheet.rules.need(Abilities)
        ready = [key for key in abilities.known(finished) if abilities.catalogue[key].starter]
        return {"ability": abilities.label(ready[0])} if ready else {}
