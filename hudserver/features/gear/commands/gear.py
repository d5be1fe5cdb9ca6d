"""The shop, and what a character does with its own things."""

from collections.abc import Iterable

from hudserver.commands.arguments import has_character
from hudserver.commands.call import Call
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.commands.words import Words
from hudserver.errors import Refusal
from hudserver.features.gear.commands.item_arguments import (
    catalogue_choice,
    categories,
    category_choices,
    exact,
    has_item,
    leading_count,
    named_category,
    named_kind,
    purse,
    read_owned,
)
from hudserver.features.gear.rules import equipment
from hudserver.features.gear.rules.item_text import effects, several
from hudserver.features.gear.rules.mechanic import Gear, can_use_items
from hudserver.features.gear.service import gear, shop
from hudserver.rules.inventory import Owned, equipped, item_label, rivals
from hudserver.rules.names import listed
from hudserver.rules.sheet import Sheet
from hudserver.services.sheets import roster
from hudserver.store.events import Event

_STACK_SIZES = (1, 2, 5)


def names_item(call: Call) -> bool:
    """Whether the words name an item, after any count. Nothing is taken."""
    ahead = Call(call.game, call.reply, call.step, Words(call.words.text))
    leading_count(ahead)
    return ahead.lookup(shop.item_names(call.game.rules).get) is not None


@command(
    "shop buy ITEM [COUNT]",
    "Buys from the catalogue. “buy ITEM” does the same.",
    needs=Gear,
    confirm=True,
    order=31,
)
def buy_item(call: Call) -> None:
    game = call.game
    sheet = game.own_sheet()
    if not call.words:
        return browse(call)
    if call.step.text.startswith("shop"):
        _same_prices(call)
    count = leading_count(call)
    kind = named_kind(call, sheet.rules)
    if count is None:
        count = leading_count(call)
    call.done()
    count, before = 1 if count is None else count, purse(sheet)
    spec, label = sheet.rules.spec.items[kind], item_label(sheet.rules, kind)
    warning = _warning(sheet, kind)
    event = shop.buy(game, sheet, kind, count)
    if call.step.typed:
        _same_prices(call)
        call.confirm(
            f"Buy {several(label, count)} for {sheet.rules.amounts(spec.price or {}, count)}?",
            before,
            warning,
        )
    call.reply.announce(event)
    if warning:
        call.reply.tell(warning)
    elif spec.equippable and all(each.item.kind != kind for each in equipped(sheet)):
        replaced = listed(each.label for each in rivals(sheet, kind, spec))
        detail = f"in place of {replaced}" if replaced else ""
        options = [Option("Equip it", f"equip {exact(event.facts['slot'])}", detail), Option("Shop", "shop")]
        call.show(f"{label} does nothing until it is equipped.", options, "shop")
    return None


# Ordered last, so that a game which also sells advancement has that `buy`, which hands items on to here.
command("buy ITEM [COUNT]", "Buys from the catalogue.", needs=Gear, confirm=True, order=99)(buy_item)


@command(
    "shop [CATEGORY | ITEM]",
    "Shows the catalogue with details and prices, and sells from it.",
    aliases=["catalogue", "catalog"],
    needs=Gear,
    menu="Gear/Shop",
    when=has_character,
    order=31,
)
def browse(call: Call) -> None:
    sheet = call.game.own_sheet()
    rules = sheet.rules
    shop.require_free(call.game, sheet, "shop")
    _same_prices(call)
    shelves = categories(rules, (kind for kind, spec in rules.spec.items.items() if spec.price is not None))
    if not call.words:
        if not shelves:
            raise Refusal("Nothing is for sale.")
        call.ask(
            ["Shop", purse(sheet)], [Option(e.label, f"shop {e.key}") for e in category_choices(shelves)]
        )
    if not names_item(call) and (category := named_category(call, shelves)) and not call.words:
        choices = [catalogue_choice(rules, kind) for kind in shelves[category]]
        call.ask(category, [Option(each.label, f"shop {each.key}", each.detail) for each in choices])
    kind = named_kind(call, rules)
    call.done()
    _show_item(call, sheet, kind)


@command(
    "inventory [WHO]",
    "Lists your money and things. A GM can name anyone.",
    aliases=["inv", "items", "gear"],
    needs=Gear,
    menu="Gear/Inventory",
    when=has_character,
    order=30,
)
def inventory(call: Call) -> None:
    game = call.game
    sheet = roster.read_sheet(game, call.who("Whose things?").id) if call.words else game.own_sheet()
    call.done()
    call.reply.tell(purse(sheet))
    for heading, text in list(sheet.rules.need(Gear).describe(sheet, game.now)) or [("Carried", "nothing")]:
        call.reply.tell(f"{heading}: {text}")


def _stowed(thing: Owned) -> bool:
    return thing.spec.equippable and not thing.item.equipped and not thing.spec.augments


def _in_use(thing: Owned) -> bool:
    return thing.item.equipped and not thing.spec.augments


def _usable(thing: Owned) -> bool:
    return thing.spec.usable


def _fired(thing: Owned) -> bool:
    return bool(thing.item.shots_fired and thing.spec.weapon and thing.spec.weapon.capacity)


def _worn(thing: Owned) -> bool:
    return thing.item.wear > 0


def _loose(thing: Owned) -> bool:
    return not thing.item.equipped


@command(
    "equip ITEM",
    "Readies a weapon, or puts on armour or other gear.",
    aliases=["wear", "wield"],
    needs=Gear,
    menu="Gear/Equip",
    when=has_item(_stowed),
    order=32,
)
def equip(call: Call) -> None:
    sheet = call.game.own_sheet()
    thing = read_owned(call, sheet, "Equip what?", _stowed, "to equip")
    call.done()
    _announce(call, gear.equip(call.game, sheet, thing.slot))


@command(
    "unequip ITEM", "Puts an item away.", needs=Gear, menu="Gear/Unequip", when=has_item(_in_use), order=32
)
def unequip(call: Call) -> None:
    sheet = call.game.own_sheet()
    thing = read_owned(call, sheet, "Put away what?", _in_use, "to put away")
    call.done()
    _announce(call, gear.unequip(call.game, sheet, thing.slot))


@command(
    "use ITEM [WHO]",
    "Uses up an item, on yourself or on someone near.",
    needs=can_use_items,
    confirm=True,
    menu="Gear/Use",
    when=has_item(_usable),
    order=33,
)
def use(call: Call) -> None:
    game = call.game
    sheet = target = game.own_sheet()
    thing = read_owned(call, sheet, "Use what?", _usable, "to use")
    call.flag("on")
    # A typed command's confirmation is also a click, and must not turn into a further question.
    asking = call.step.clicked and not call.step.confirmed and roster.within_reach(game)
    if not call.flag("me", "myself") and (call.words or asking):
        target = call.who(f"Use {thing.label} on whom?", [sheet, *roster.within_reach(game)])
    call.done()
    _announce(call, gear.use(game, sheet, thing.slot, target))


@command(
    "reload [WEAPON]",
    "Fills a weapon, for the price of its ammunition.",
    needs=Gear,
    confirm=True,
    menu="Gear/Reload",
    when=has_item(_fired),
    order=34,
)
def reload(call: Call) -> None:
    sheet = call.game.own_sheet()
    thing = read_owned(call, sheet, "Reload what?", _fired, "to reload")
    call.done()
    _announce(call, gear.reload(call.game, sheet, thing.slot))
    if call.step.typed and thing.spec.weapon:
        call.confirm(f"Reload {thing.label} for {sheet.rules.amounts(thing.spec.weapon.ammo_price)}?")


@command(
    "repair ITEM",
    "Tries to restore worn armour. The materials are spent even if the test fails.",
    needs=lambda rules: bool((found := rules.find(Gear)) and found.repair),
    confirm=True,
    menu="Gear/Repair",
    when=has_item(_worn),
    order=35,
)
def repair(call: Call) -> None:
    sheet = call.game.own_sheet()
    method = sheet.rules.need(Gear).repair
    prompt = f"Repair what? Each try takes {sheet.rules.amounts(method.price if method else {})}."
    thing = read_owned(call, sheet, prompt, _worn, "to repair")
    call.done()
    call.reply.announce(gear.repair(call.game, sheet, thing.slot))


@command(
    "discard ITEM [COUNT]",
    "Throws something away for good.",
    needs=Gear,
    confirm=True,
    menu="Gear/Discard",
    when=has_item(_loose),
    order=39,
)
def discard(call: Call) -> None:
    sheet = call.game.own_sheet()
    count = leading_count(call)
    thing = read_owned(call, sheet, "Discard what?", _loose, "to discard")
    asking = call.step.clicked and not call.step.confirmed and thing.item.count > 1
    if count is None:
        count = call.number("How many?", [1, thing.item.count], "count") if call.words or asking else 1
    call.done()
    call.reply.announce(gear.discard(call.game, sheet, thing.slot, count))
    if call.step.clicked:
        call.confirm(f"Throw away {several(thing.label, count)} for good?")


def _announce(call: Call, events: Iterable[Event]) -> None:
    for event in events:
        call.reply.announce(event)


def _same_prices(call: Call) -> None:
    call.unchanged(f"prices {call.game.community.revision.number}", "The catalogue has changed. Look again.")


def _warning(sheet: Sheet, kind: str) -> str:
    """The shop buys nothing back, so a buyer hears first of a requirement that they do not meet."""
    reason = equipment.shortfall(sheet, item_label(sheet.rules, kind), sheet.rules.spec.items[kind])
    return f"{sheet.name} cannot use this yet: {reason}" if reason else ""


def _show_item(call: Call, sheet: Sheet, kind: str) -> None:
    rules = sheet.rules
    spec, label = rules.spec.items[kind], item_label(rules, kind)
    lines = [f"{label}{' (house content)' if spec.house else ''}: {effects(rules, spec)}.", spec.text]
    if spec.price is not None:
        fitting = rules.need(Gear).fitting_price(spec)
        extra = f", and {rules.amounts(fitting)} to fit" if fitting else ""
        lines.append(f"Price: {rules.amounts(spec.price)}{extra}.")
    if reason := shop.not_for_sale(label, spec):
        call.ask([*lines, reason], [Option("Shop", "shop")])
    options = [
        Option("Buy" if count == 1 else f"Buy {count}", f"shop buy {count} {kind}", confirms=True)
        for count in ((1,) if spec.equippable else _STACK_SIZES)
    ]
    call.ask([*lines, purse(sheet), _warning(sheet, kind)], options)
