"""GMs handing out and taking away items and money."""

from hudserver.commands.call import Call, Choice
from hudserver.commands.groups import read_group
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.commands.words import number_in
from hudserver.features.gear.commands.item_arguments import (
    balance_choices,
    catalogue_choice,
    categories,
    category_choices,
    exact,
    leading_count,
    named_balance,
    named_category,
    named_kind,
    named_owned,
    not_owned,
    owned_choices,
)
from hudserver.features.gear.rules import sellers
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.gear.service import shop
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role

_GRANT_REASONS = ("Loot", "Job paid", "Event prize", "Correction")
_TAKE_REASONS = ("Confiscated", "Lost in play", "Fine", "Correction")


@command("supplies", role=Role.GM, needs=Gear, menu="GM/Rewards/Gear", order=78)
def supplies(call: Call) -> None:
    options = [Option("Grant", "grant", "give items or money"), Option("Take", "take", "take them away")]
    if sellers.augmentations(call.game.rules):
        options += [Option("Add seller", "seller approve"), Option("End seller", "seller revoke")]
    call.ask("Gear", options)


@command(
    "grant WHO [N] THING REASON",
    "Gives a character items, or a balance that can be traded: grant Ann 500 credits Job paid. "
    "WHO can be a group, as for “award”.",
    role=Role.GM,
    needs=Gear,
)
def grant(call: Call) -> None:
    game, group = call.game, read_group(call, "Grant to whom?")
    sheet = group.first
    rules = sheet.rules
    money, count = _signed_currency(call, sheet), leading_count(call)
    shelves = categories(rules, rules.spec.items)
    if not call.words and not money:
        things = [*balance_choices(rules), *category_choices(shelves)]
        with group.next_question(call):
            call.choose(f"Grant {group.name} what?", things, "thing")
    kind = None if money else call.lookup(shop.item_names(rules).get)
    if kind is None and (key := _balance(call, sheet, money)):
        if count is None and len(group.sheets) > 1:
            count = call.number(f"How much each for {group.name}?", rules.need(Gear).amounts)
        amount = _amount(call, sheet, key, count)
        event = shop.grant_balance_to_all(game, group.sheets, key, amount, call.text("Why?", _GRANT_REASONS))
    else:
        if kind is None and (category := named_category(call, shelves)) and not call.words:
            call.choose(category, [catalogue_choice(rules, each) for each in shelves[category]], "item")
        kind = kind or named_kind(call, rules)
        count = _count(call, count, [] if rules.spec.items[kind].equippable else [1, 2, 5, 10])
        event = shop.grant_item_to_all(game, group.sheets, kind, count, call.text("Why?", _GRANT_REASONS))
    call.reply.announce(event)


@command(
    "take WHO [N] THING REASON",
    "Takes items, or a balance that can be traded, from a character.",
    aliases=["confiscate"],
    role=Role.GM,
    needs=Gear,
)
def take(call: Call) -> None:
    game = call.game
    sheet = call.who("Take from whom?")
    money, count = _signed_currency(call, sheet), leading_count(call)
    if not call.words and not money:
        things = [Choice(exact(each.key), each.label, each.detail) for each in owned_choices(sheet, bool)]
        call.choose(f"Take what from {sheet.name}?", [*things, *balance_choices(sheet.rules)], "thing")
    if not money and (slot := named_owned(call, sheet)):
        held = sheet.character.items[slot].count
        count = _count(call, count, [1, held] if held > 1 else [])
        event = shop.confiscate_item(game, sheet, slot, count, call.text("Why?", _TAKE_REASONS))
    elif key := _balance(call, sheet, money):
        amount = _amount(call, sheet, key, count)
        event = shop.confiscate_balance(game, sheet, key, amount, call.text("Why?", _TAKE_REASONS))
    else:
        raise not_owned(call, sheet)
    call.reply.announce(event)


def _signed_currency(call: Call, sheet: Sheet) -> str | None:
    """The game's money, where the next word is an amount such as $500."""
    word = call.words.peek()
    return sheet.rules.need(Gear).currency if "$" in word and number_in(word) is not None else None


def _balance(call: Call, sheet: Sheet, money: str | None) -> str | None:
    return (named_balance(call, sheet.rules) or money) if money else call.lookup(sheet.rules.value_key)


def _amount(call: Call, sheet: Sheet, key: str, given: int | None) -> int:
    if given is not None:
        return given
    return call.number(f"How much? {sheet.name}: {sheet.reading(key)}.", sheet.rules.need(Gear).amounts)


def _count(call: Call, given: int | None, usual: list[int]) -> int:
    """A count may stand before the item or after it. One who is clicking is asked, where it can vary."""
    if given is None and usual and not call.words and call.step.clicked:
        return call.number("How many?", usual, "count")
    given = leading_count(call) if given is None else given
    return 1 if given is None else given
