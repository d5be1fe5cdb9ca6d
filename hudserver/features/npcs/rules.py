"""The templates that NPCs are made from."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from msgspec.structs import replace

from hudserver.features.abilities.rules.mechanic import Abilities
from hudserver.features.careers.rules.powers import ProfessionKeys
from hudserver.features.gear.rules.mechanic import Gear, has_items
from hudserver.rules.fields import LARGEST_VALUE, Label, Modifiers, Spec, ValueKey
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.names import label_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Key, Mistake, Ref
from hudserver.rules.spec import Preset

PLAIN = "extra"


class TemplateTrait(Spec):
    name: Annotated[str, Bounds(1, 64)]
    kind: Key = "background"
    text: Annotated[str, Bounds(maximum=300)] = ""
    modifiers: Modifiers = {}


class Template(Spec):
    """`values` are totals, as the sheet will show them."""

    label: Label = ""
    text: Annotated[str, Bounds(maximum=300)] = ""
    house: bool = False
    race: Annotated[str, Ref("races")] | None = None
    values: dict[ValueKey, Annotated[int, Bounds(-LARGEST_VALUE, LARGEST_VALUE)]] = {}
    # Not checked against the catalogue, which GMs must stay free to prune.
    items: Annotated[list[Key], Bounds(maximum=20)] = []
    abilities: Annotated[list[Key], Bounds(maximum=20)] = []
    professions: ProfessionKeys = []
    traits: Annotated[list[TemplateTrait], Bounds(maximum=20)] = []


class Npcs(Mechanic, kw_only=True):
    key: ClassVar[str] = "npcs"

    templates: Annotated[dict[Key, Template], Bounds(maximum=200)] = {}

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        abilities = rules.find(Abilities)
        for key, template in self.templates.items():
            for name in template.abilities:
                if abilities is None or name not in abilities.catalogue:
                    yield Mistake(f"templates.{key}.abilities", f"There is no ability “{name}”.")


def templates_of(rules: Ruleset) -> dict[str, Template]:
    """The ruleset's own, then its presets that state numbers, then one that has every default."""
    mechanic = rules.find(Npcs)
    found = dict(mechanic.templates) if mechanic else {}
    for key, preset in rules.spec.presets.items():
        if preset.values:
            found.setdefault(key, _from_preset(rules, preset))
    found.setdefault(PLAIN, Template(text="Ordinary in every way."))
    return {key: _with_pocket_money(rules, template) for key, template in found.items()}


def _with_pocket_money(rules: Ruleset, template: Template) -> Template:
    """Otherwise every NPC would carry a new character's savings, for whoever defeats it."""
    gear = rules.find(Gear)
    if gear is None or gear.npc_money is None or gear.currency in template.values:
        return template
    rule = rules.values[gear.currency]
    return replace(
        template, values=template.values | {rule.key: min(max(gear.npc_money, rule.min), rule.max)}
    )


def _from_preset(rules: Ruleset, preset: Preset) -> Template:
    abilities = rules.find(Abilities)
    chosen = [str(answers["ability"]) for answers in preset.choices.values() if "ability" in answers]
    known = [key for name in chosen if abilities and (key := abilities.named(name))]
    return Template(
        label=preset.label,
        text=preset.text,
        race=preset.race,
        values=preset.values,
        items=preset.items if has_items(rules) else [],
        abilities=known,
    )


def template_label(key: str, template: Template) -> str:
    return template.label or label_of(key)
