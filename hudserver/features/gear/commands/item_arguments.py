"""Arguments about things: an item of the catalogue, an item that is owned, and a balance."""

from collections.abc import Callable, Iterable

from hudserver.commands.call import Call, Choice
from hudserver.commands.words import number_in
from hudserver.errors import Refusal
from hudserver.features.gear.rules.item_text import effects, state
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.gear.service import shop
from hudserver.rules.inventory import Owned, item_label, owned
from hudserver.rules.names import fold, key_of, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game

Suitable = Callable[[Owned], object]


def has_item(suitable: Suitable) -> Callable[[Game], bool]:
    """A `when` for commands that need something to act on."""

    def when(game: Game) -> bool:
        sheet = game.playing()
        return sheet is not None and any(map(suitable, owned(sheet)))

    return when


def leading_count(call: Call) -> int | None:
    """Takes a number, if one comes next."""
    count = number_in(call.words.peek().lower().removeprefix("x").removesuffix("x"))
    if count is not None:
        call.words.refuse_split_number(call.words.take())
    return count


def named_kind(call: Call, rules: Ruleset) -> str:
    return call.lookup(shop.item_names(rules).get) or shop.need_kind(rules, call.words.rest())


def categories(rules: Ruleset, kinds: Iterable[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    shelves = shop.shelves(rules)
    for kind in kinds:
        found.setdefault(shelves[fold(rules.spec.items[kind].category)], []).append(kind)
    return found


def category_choices(shelves: dict[str, list[str]]) -> list[Choice]:
    # The mark keeps a category apart from an item of the same name.
    return [Choice(f"@{key_of(name)}", name) for name in shelves]


def named_category(call: Call, shelves: dict[str, list[str]]) -> str | None:
    names = {each.key: each.label for each in category_choices(shelves)}
    return names.get(call.match(category_choices(shelves)) or "")


def catalogue_choice(rules: Ruleset, kind: str) -> Choice:
    spec = rules.spec.items[kind]
    price = "not for sale" if spec.price is None else rules.amounts(spec.price)
    house = " (house)" if spec.house else ""
    return Choice(kind, item_label(rules, kind), f"{price}; {effects(rules, spec)}{house}")


def owned_choices(sheet: Sheet, suitable: Suitable) -> list[Choice]:
    """Unsuitable items can still be typed, so that the refusal says what is wrong with them."""
    return [
        Choice(each.slot, each.label, _detail(sheet, each), [f"{each.label}s"], hidden=not suitable(each))
        for each in owned(sheet)
    ]


def named_owned(call: Call, sheet: Sheet, suitable: Suitable = bool) -> str | None:
    """Takes an owned item's name. A bare “pistol” finds a suitable copy where the first is gone or is not."""
    things = list(owned(sheet))
    names: dict[str, str] = {}
    for each in sorted(things, key=lambda each: not suitable(each)):
        label = fold(item_label(sheet.rules, each.item.kind))
        for name in (label, fold(each.item.kind), f"{label}s"):
            names.setdefault(name, each.slot)
    for each in things:
        numbered = f"{item_label(sheet.rules, each.item.kind)} {each.slot.partition('.')[2] or 1}"
        names[fold(exact(each.slot))] = each.slot
        if each.spec.equippable and sum(other.item.kind == each.item.kind for other in things) > 1:
            names[fold(numbered)] = each.slot
        names.setdefault(fold(each.label), each.slot)
    return call.lookup(names.get)


def exact(slot: str) -> str:
    """A name for one copy alone, for the commands behind buttons."""
    return slot if "." in slot else f"{slot}.1"


def read_owned(call: Call, sheet: Sheet, prompt: str, suitable: Suitable, lacking: str) -> Owned:
    """`lacking` ends “Mojo has nothing …”."""
    if not call.words:
        shown = [each for each in owned_choices(sheet, suitable) if not each.hidden]
        if not shown:
            raise Refusal(f"{sheet.name} has nothing {lacking}.")
        call.choose(prompt, [Choice(exact(each.key), each.label, each.detail) for each in shown], "item")
    slot = named_owned(call, sheet, suitable) or _shortened_name(call, sheet, suitable)
    if slot is None:
        raise not_owned(call, sheet)
    return next(each for each in owned(sheet) if each.slot == slot)


def _shortened_name(call: Call, sheet: Sheet, suitable: Suitable) -> str | None:
    """Takes “my pistol”, or “vest” where only one kind of owned thing ends in that word."""
    unread = call.words.text
    if call.flag("my", "the") and (slot := named_owned(call, sheet, suitable)):
        return slot
    word = fold(call.words.peek())
    alike = [
        each for each in owned(sheet) if fold(item_label(sheet.rules, each.item.kind)).endswith(f" {word}")
    ]
    if len({each.item.kind for each in alike}) == 1 and word not in shop.item_names(sheet.rules):
        call.words.take()
        return min(alike, key=lambda each: not suitable(each)).slot
    call.words.text = unread
    return None


def not_owned(call: Call, sheet: Sheet) -> Refusal:
    call.words.text = call.words.text.partition(".")[0]
    return Refusal(f"{sheet.name} has no {item_label(sheet.rules, named_kind(call, sheet.rules))}.")


def named_balance(call: Call, rules: Ruleset) -> str | None:
    """Takes the name of any number on the sheet. The service says whether it can change hands."""
    return call.lookup(rules.value_key)


def balance_choices(rules: Ruleset) -> list[Choice]:
    return [Choice(key, rules.label(key)) for key in rules.need(Gear).tradeable]


def purse(sheet: Sheet) -> str:
    amounts = [f"{sheet.value(each.key):,} {each.label}" for each in balance_choices(sheet.rules)]
    return f"{sheet.name} has {listed(amounts)}."


def _detail(sheet: Sheet, thing: Owned) -> str:
    count = f"{thing.item.count:,} left" if thing.item.count > 1 else ""
    return ", ".join(filter(None, [count, state(sheet.rules, thing.item)])) or effects(
        sheet.rules, thing.spec
    )
