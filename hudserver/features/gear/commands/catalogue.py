"""GMs adding, changing and removing items of the catalogue."""

from collections.abc import Callable
from typing import Any

from hudserver.commands.arguments import clicking, rollable
from hudserver.commands.call import Call, Choice
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.commands.words import literal, number_in
from hudserver.errors import Refusal
from hudserver.features.effects.commands import read_length
from hudserver.features.effects.rules.effect import effect_label, effects_in
from hudserver.features.gear.commands.item_arguments import (
    balance_choices,
    catalogue_choice,
    categories,
    category_choices,
    named_category,
    named_kind,
)
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.gear.service import catalogue
from hudserver.rules.inventory import item_label
from hudserver.rules.names import label_of
from hudserver.rules.ruleset import Ruleset
from hudserver.services.actor import Role
from hudserver.text import quoted

Fields = dict[str, Any]

_NOT_SOLD = "none"
_EXAMPLE = "damage 2d6, armour 3, heals 1d6, or a modifier such as strength +2"


@command("cataloguing", role=Role.GM, needs=Gear, menu="GM/Manage/Catalogue", order=79)
def cataloguing(call: Call) -> None:
    options = [Option("Add", "item add"), Option("Edit", "item edit"), Option("Remove", "item remove")]
    if catalogue.changed(call.game):
        options.append(Option("Reset", "item reset", "back to what the rules file says"))
    call.ask("The catalogue", options)


@command(
    "item add NAME PRICE [DETAILS]",
    "Adds an item to the catalogue: item add Bone Saw 120 damage 1d8 melee. Details are damage DICE, "
    "armour N, heals DICE, a modifier such as strength +2, category NAME and text WORDS. "
    "Modifiers and then for LENGTH make a drug: item add Stim 50 strength +2 for 30m.",
    role=Role.GM,
    needs=Gear,
)
def add(call: Call) -> None:
    rules = call.game.current_rules
    name = catalogue.free_label(rules, _read_name(call))
    call.restate(f"item add {literal(name)}")
    call.flag("price", "for")
    fields = _read_details(call, rules, name, {}, {"label": name} | _price(call, rules))
    call.reply.announce(catalogue.add(call.game, fields)[1])


@command(
    "item edit ITEM DETAILS",
    "Changes an item: item edit pistol price 350. It takes the details of “item add”, and price N, "
    "name NAME, or plain to clear what the item does.",
    aliases=["item change"],
    role=Role.GM,
    needs=Gear,
)
def edit(call: Call) -> None:
    rules = call.game.current_rules
    kind = _read_kind(call, rules, "Change which item?")
    changes = _read_details(call, rules, item_label(rules, kind), rules.data["items"][kind], {})
    call.reply.announce(catalogue.edit(call.game, kind, changes)[1])


@command(
    "item remove ITEM",
    "Takes an item out of the catalogue. Those who own one keep it, but it does nothing.",
    aliases=["item delete"],
    role=Role.GM,
    needs=Gear,
)
def remove(call: Call) -> None:
    rules = call.game.current_rules
    kind = _read_kind(call, rules, "Remove which item?")
    call.done()
    call.reply.announce(catalogue.remove(call.game, kind))
    if call.step.clicked:
        call.confirm(f"Remove {quoted(item_label(rules, kind))}? Those that are owned will do nothing.")


@command("item reset ITEM", "Puts an item back to what the rules file says.", role=Role.GM, needs=Gear)
def reset(call: Call) -> None:
    known = catalogue.changed(call.game)
    kind = call.choose("Take back the changes to which item?", known, "changed item")
    call.done()
    call.reply.announce(catalogue.reset(call.game, kind))
    if call.step.clicked:
        call.confirm(f"Take back all that GMs have done to {quoted(known[kind])}?")


def _read_name(call: Call) -> str:
    """Unquoted, a name runs up to its price."""
    words = call.words
    if not words:
        call.text("What is the item called?")
    if (name := words.quoted()) is not None:
        return name
    taken = [words.take()]
    while words and number_in(words.peek()) is None and words.peek().lower() not in ("price", _NOT_SOLD):
        taken.append(words.take())
    if len(taken) > 1 and taken[-1].lower() == "for":
        taken.pop()
    if words and any(word.lower() in ("damage", "heals") for word in taken[1:]):
        raise Refusal("Give the price straight after the name, or put the name in quotes.")
    return " ".join(taken).rstrip(",:")


def _read_kind(call: Call, rules: Ruleset, prompt: str) -> str:
    shelves = categories(rules, rules.spec.items)
    if not call.words:
        call.choose(prompt, category_choices(shelves), "item")
    if call.words.text.startswith("@") and (category := named_category(call, shelves)) and not call.words:
        call.choose(prompt, [catalogue_choice(rules, each) for each in shelves[category]], "item")
    return named_kind(call, rules)


def _read_details(call: Call, rules: Ruleset, name: str, item: Fields, changes: Fields) -> Fields:
    """The changes to `item`. One who is clicking sees how it stands after each, until they save."""
    cleared: Fields = {}
    while call.words and not call.flag("save"):
        if call.flag("plain"):
            cleared = dict.fromkeys(("weapon", "armour", "restores", "modifiers", "boost", "effect", "cures"))
            changes = {key: value for key, value in changes.items() if key not in cleared}
        elif call.flag("for"):
            changes |= _timed(call, {} if cleared else item, changes)
        elif call.flag("effect"):
            changes |= _effect(call, rules, {} if cleared else item, changes)
        elif not call.flag("and", "with"):
            for key, value in _DETAILS[call.flag(*_DETAILS) or "modifier"](call, rules).items():
                merges = isinstance(value, dict) and isinstance(changes.get(key), dict)
                changes[key] = changes[key] | value if merges else value
    call.done()
    if changes.get("boost") and changes.get("modifiers"):
        # Modifiers that were typed after the length belong to the drug too.
        changes["boost"]["modifiers"] |= changes["modifiers"]
        changes["modifiers"] = None
    if changes.get("effect") and changes.get("weapon"):
        changes["weapon"]["effect"] = changes.pop("effect")
    for key in cleared:
        if isinstance(changes.setdefault(key, None), dict):
            changes[key] = dict.fromkeys(item.get(key, ())) | changes[key]
    if not changes or (clicking(call) and not call.step.text.endswith(" save")):
        summary = catalogue.preview(rules, "item", catalogue.patched(item, changes))
        words = ["damage", "armour", "healing", "modifier", "price", "name", "category", "text", "plain"]
        words += ["effect", "cures"] if effects_in(rules) else []
        options = [call.option(label_of(word), word) for word in words]
        if changes.get("modifiers") or item.get("modifiers") or item.get("boost"):
            options.insert(4, call.option("Timed", "for", "used up, and its modifiers last for a while"))
        save = [call.option("Save", "save")] if changes else []
        call.ask(f"{changes.get('label', name)}: {summary}.", [*save, *options])
    return changes


def _price(call: Call, rules: Ruleset) -> Fields:
    gear = rules.need(Gear)
    if not call.words:
        amounts = [call.option(f"{each:,}", str(each)) for each in gear.amounts[-8:]]
        other = Option("Other…", call.step.text, asks="Type the price.")
        prompt = f"What does it cost, in {rules.label(gear.currency)}?"
        call.ask(prompt, [*amounts, other, call.option("Not sold", _NOT_SOLD)])
    if call.flag(_NOT_SOLD):
        return {"price": None}
    amount = call.number("", what="price")
    balance = call.match(balance_choices(rules)) or gear.currency
    return {"price": dict.fromkeys(gear.tradeable) | {balance: amount}}


def _optional(call: Call, prompt: str, choices: list[Choice], what: str) -> str | None:
    if not call.words and clicking(call) and len(choices) > 1:
        call.choose(prompt, choices, what)
    return call.match(choices)


def _damage_type(call: Call, rules: Ruleset) -> str | None:
    choices = [Choice(key, label_of(key)) for key in rules.spec.damage_types]
    return _optional(call, "Which kind of damage?", choices, "damage type")


def _damage(call: Call, rules: Ruleset) -> Fields:
    dice = call.phrase("How much damage? Dice such as 2d6+1, or a number.", ["1d6", "1d10", "2d6", "2d10"])
    weapon = {"damage": dice.rstrip(","), "type": _damage_type(call, rules)}
    skills = [Choice(rule.key, rule.label, aliases=rule.aliases) for rule in rollable(rules)]
    unread = call.words.text
    skill = _optional(call, "Rolled with which skill?", [Choice("usual", "The usual"), *skills], "skill")
    if number_in(call.words.peek()) is not None:
        # A skill with a number after it is a modifier.
        call.words.text, skill = unread, None
    weapon["skill"] = None if skill == "usual" else skill
    return {"weapon": {key: value for key, value in weapon.items() if value}}


def _armour(call: Call, rules: Ruleset) -> Fields:
    typed = call.phrase("How much of a hit does it stop? Points, or a share such as 25%.", ["2", "5", "25%"])
    amount = number_in(typed.rstrip(",").removesuffix("%"))
    if amount is None:
        raise Refusal(
            f"Armour is points such as 3, or a share such as 25%, and {quoted(typed[:40])} is neither."
        )
    stops = {"flat": None, "percent": None} | {"percent" if "%" in typed else "flat": amount}
    kind = _damage_type(call, rules) or next(iter(rules.spec.damage_types), None)
    return {"armour": {**stops, "type": kind}}


def _healing(call: Call, rules: Ruleset) -> Fields:
    if not rules.pools:
        raise Refusal(f"{rules.name} has nothing to heal.")
    dice = call.phrase("How much does it heal? Dice such as 1d6, or a number.", ["1d6", "2d6", "10"])
    pools = [Choice(pool, rules.label(pool), aliases=rules.values[pool].aliases) for pool in rules.pools]
    return {"restores": {_optional(call, "Heals what?", pools, "pool") or rules.pools[0]: dice.rstrip(",")}}


def _modifier(call: Call, rules: Ruleset) -> Fields:
    if not call.words:
        choices = {key: rule.label for key, rule in rules.values.items() if key not in rules.pools}
        call.choose("What does it change, while equipped?", choices, "number")
    amount = number_in(call.words.peek()) if call.words.text[0] in "+-−" else None
    if amount is not None:
        call.words.refuse_split_number(call.words.take())
    key = call.lookup(rules.value_key)
    if key is None:
        typed = quoted(call.words.take()[:40])
        raise Refusal(f"I did not expect {typed}. Give {_EXAMPLE}. A name with a number in it needs quotes.")
    if key in rules.pools:
        raise Refusal(f"To raise its maximum, name {key}_max. To restore it, say “heals”.")
    if amount is None:
        amount = call.number(f"{rules.label(key)}: by how much?", [1, 2, 5, 10, -1, -5], "modifier")
    return {"modifiers": {key: amount or None}}


def _timed(call: Call, item: Fields, changes: Fields) -> Fields:
    """Makes the item's modifiers a boost, which using it gives."""
    length = read_length(call)
    modifiers: Fields = {}
    for fields in (item, changes):
        modifiers |= (fields.get("boost") or {}).get("modifiers", {}) | (fields.get("modifiers") or {})
    if not length or not any(modifiers.values()):
        raise Refusal("A drug needs a modifier and then a length, as in “strength +2 for 30m”.")
    lasting = {"seconds": length.seconds or None, "lasts": None if length.seconds else str(length)}
    return {"modifiers": None, "boost": {"modifiers": modifiers} | lasting}


def _named_effect(call: Call, rules: Ruleset) -> str:
    if not effects_in(rules):
        raise Refusal(f"{rules.name} names no effects. For a drug, give a modifier and “for LENGTH”.")
    return call.choose(
        "Which effect?", {key: effect_label(rules, key) for key in effects_in(rules)}, "effect"
    )


def _effect(call: Call, rules: Ruleset, item: Fields, changes: Fields) -> Fields:
    """A weapon gives it with a hit, and anything else when it is used."""
    effect = {"effect": _named_effect(call, rules)}
    return {"weapon": changes.get("weapon", {}) | effect} if "weapon" in item | changes else effect


def _category(call: Call, rules: Ruleset) -> Fields:
    shelves = {name.casefold(): name for name in categories(rules, rules.spec.items)}
    typed = call.phrase("Under which heading in the shop?", shelves.values())
    return {"category": shelves.get(typed.casefold(), typed)}


def _words(field: str, prompt: str) -> Callable[[Call, Ruleset], Fields]:
    """Text in quotes, or else the rest of the line."""
    return lambda call, _: {field: call.words.quoted() or call.text(prompt)}


_DETAILS: dict[str, Callable[[Call, Ruleset], Fields]] = {
    "price": _price,
    "damage": _damage,
    **dict.fromkeys(("armour", "armor"), _armour),
    **dict.fromkeys(("heals", "heal", "healing"), _healing),
    "modifier": _modifier,
    "cures": lambda call, rules: {"cures": [_named_effect(call, rules)]},
    "category": _category,
    "name": _words("label", "What is it called?"),
    "text": _words("text", "Describe it in a sentence."),
}
