"""GMs giving and taking qualities and flaws, and setting their effects."""

from collections.abc import Iterator

from hudserver.commands.call import Call, Choice
from hudserver.commands.registry import command
from hudserver.features.qualities import service as qualities
from hudserver.features.qualities.rules import (
    EFFECTS,
    KINDS,
    SHUNS,
    SKILL,
    Qualities,
    effect_subjects,
    effects_text,
    held,
    modifiable,
)
from hudserver.rules.names import label_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role

_CLEAR = "clear"
_AMOUNTS = (-3, -2, -1, 0, 1, 2, 3)


@command(
    "trait give WHO (quality | flaw) NAME",
    "Gives a quality or flaw. One that the game lists, such as Chaos Control, brings its effects.",
    role=Role.GM,
    needs=Qualities,
    menu="GM/Sheets/Give trait",
    order=82,
)
def give(call: Call) -> None:
    sheet = call.who("Who gains a trait?")
    rule = sheet.rules.need(Qualities)
    kind = call.choose("Of which kind?", {kind: label_of(kind) for kind in KINDS}, "kind of trait")
    samples = [rule.label(key) for key, sample in rule.samples.items() if sample.kind == kind]
    call.reply.announce(qualities.give(call.game, sheet, kind, call.text(f"Which {kind}?", samples)))


@command(
    "trait remove WHO NAME",
    "Takes a quality or flaw away.",
    role=Role.GM,
    needs=Qualities,
    menu="GM/Sheets/Take trait",
    order=82,
)
def remove(call: Call) -> None:
    sheet = call.who("Who loses a trait?")
    slot = _read_trait(call, sheet)
    call.done()
    call.reply.announce(qualities.remove(call.game, sheet, slot))


@command(
    "trait effect WHO NAME (VALUE N | waives TAG | bars TAG | shuns SIDE | skill SKILL | clear)",
    "Gives a quality or flaw a modifier, a cost waiver, a prohibition or a crafting skill.",
    role=Role.GM,
    needs=Qualities,
    menu="GM/Sheets/Trait effect",
    order=82,
)
def effect(call: Call) -> None:
    game, sheet = call.game, call.who("Whose trait?")
    rules, slot = sheet.rules, _read_trait(call, sheet)
    choices = [Choice(key, rules.label(key), aliases=rules.values[key].aliases) for key in modifiable(rules)]
    choices += [Choice(key, label_of(key), text.format("…")) for key, text in EFFECTS.items()]
    key = call.choose("What does it change?", [*choices, Choice(_CLEAR, "Clear", "no effects")], "effect")
    if key in EFFECTS:
        subject = call.text(label_of(key) + " what?", dict.fromkeys(map(label_of, _subjects(rules, key))))
        event = qualities.add_effect(game, sheet, slot, key, subject)
    elif key == _CLEAR:
        event = qualities.clear_effects(game, sheet, slot)
    else:
        amount = call.number(f"{rules.label(key)}, by how much?", _AMOUNTS)
        event = qualities.set_modifier(game, sheet, slot, key, amount)
    call.done()
    call.reply.announce(event)


def _read_trait(call: Call, sheet: Sheet) -> str:
    # Numbered, because a player's own words may hold anything that a command line gives meaning to.
    traits = held(sheet)
    slots = {f"trait{number}": slot for number, slot in enumerate(traits, 1)}
    call.unchanged("\t".join(traits), f"{sheet.name}'s traits have changed. Look again.")
    choices = [Choice(k, traits[s].name, effects_text(sheet.rules, traits[s])) for k, s in slots.items()]
    return slots[call.choose("Which trait?", choices, "quality or flaw")]


def _subjects(rules: Ruleset, effect: str) -> Iterator[str]:
    named = {
        kind: [each for find in effect_subjects for each in find(rules, kind)] for kind in (SKILL, effect)
    }
    if effect == SHUNS:
        yield from (side for sample in rules.need(Qualities).samples.values() for side in sample.shuns)
    else:
        yield from (each for each in named[effect] if effect == SKILL or each not in named[SKILL])
