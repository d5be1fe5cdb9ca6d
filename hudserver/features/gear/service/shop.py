"""The catalogue: reading it, buying from it, and GMs' grants."""

from collections.abc import Sequence
from typing import Any

from hudserver.errors import NotFound, Refusal
from hudserver.features.gear.rules import goods, wording
from hudserver.features.gear.rules.item_text import holding, several
from hudserver.features.scenes.service.scenes import in_fight
from hudserver.rules.actions import Action
from hudserver.rules.character import Item
from hudserver.rules.inventory import item_label, put_item, take_item
from hudserver.rules.item_spec import ItemSpec
from hudserver.rules.names import did_you_mean, fold, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet, names_of, require_active
from hudserver.rules.wording import Phrase
from hudserver.services import groups
from hudserver.services.actor import Role
from hudserver.services.event_kinds import Undo, event_kind
from hudserver.services.game import Game
from hudserver.services.permissions import require_giveable, require_gm_over
from hudserver.store.events import Event
from hudserver.text import aside, checked

event_kind("grant", undo=Undo("grant", favours="nobody"))
event_kind("confiscation", undo=Undo("confiscation"))


def item_names(rules: Ruleset) -> dict[str, str]:
    """Catalogue keys by every folded name that they can be typed as."""
    labels = {fold(item_label(rules, kind)): kind for kind in rules.spec.items}
    names = labels | {fold(kind): kind for kind in rules.spec.items}
    return {f"{name}s": kind for name, kind in names.items()} | names


def need_kind(rules: Ruleset, typed: str) -> str:
    kind = item_names(rules).get(fold(typed))
    if kind is None:
        hint = did_you_mean(typed, [item_label(rules, each) for each in rules.spec.items])
        raise NotFound(f"There is no item called “{typed[:40]}”.{hint}", field="item")
    return kind


def ruleset_data(game: Game) -> dict[str, Any]:
    game.require(Role.GM)
    revision = game.community.revision
    return {
        "id": revision.ruleset,
        "name": game.rules.name,
        "revision": revision.number,
        "data": game.rules.data,
    }


def require_free(game: Game, sheet: Sheet, doing: str) -> None:
    """For business that waits until a fight is over."""
    sheet.require_able(Action.TRADE)
    if in_fight(game, sheet):
        raise Refusal(f"{sheet.name} cannot {doing} during a fight.")


def not_for_sale(label: str, spec: ItemSpec) -> str | None:
    if spec.price is None:
        return f"{label} is not for sale."
    if spec.augments:
        return f"{label} changes your numbers, so only a seller whom a GM has approved can fit it."
    return None


def buy(game: Game, sheet: Sheet, kind: str, count: int = 1) -> Event:
    game.require_control(sheet)
    require_free(game, sheet, "shop")
    rules = sheet.rules
    spec, label = rules.spec.items[kind], item_label(rules, kind)
    if reason := not_for_sale(label, spec):
        raise Refusal(reason)
    goods.require_amount(count)
    price = spec.price or {}
    sheet.pay(price, count)
    slot = put_item(sheet, Item(kind, count))
    text = rules.say(
        wording.BOUGHT, name=sheet.name, item=several(label, count), price=rules.amounts(price, count)
    )
    if left := listed(rules.amount(key, sheet.value(key)) for key in price):
        text = f"{text}. {rules.say(wording.LEFT, amounts=left)}"
    facts = {"item": kind, "count": count, "slot": slot}
    return game.record("purchase", text, about=[sheet], visibility="private", facts=facts)


def grant_item(game: Game, sheet: Sheet, kind: str, count: int, reason: str) -> Event:
    return grant_item_to_all(game, [sheet], kind, count, reason)


def grant_item_to_all(game: Game, sheets: Sequence[Sheet], kind: str, count: int, reason: str) -> Event:
    """An augmentation arrives uninstalled, so it still takes a seller and the price of fitting."""
    sheets = _grantees(game, sheets, count)
    for sheet in sheets:
        put_item(sheet, Item(kind, count))
    return _record_grant(game, sheets, several(item_label(sheets[0].rules, kind), count), reason)


def grant_balance(game: Game, sheet: Sheet, key: str, amount: int, reason: str) -> Event:
    return grant_balance_to_all(game, [sheet], key, amount, reason)


def grant_balance_to_all(game: Game, sheets: Sequence[Sheet], key: str, amount: int, reason: str) -> Event:
    sheets = _grantees(game, sheets, amount)
    for sheet in sheets:
        goods.require_tradeable(sheet.rules, key)
    require_giveable(game, key)
    for sheet in sheets:
        sheet.add(key, amount)
    return _record_grant(game, sheets, sheets[0].rules.amounts({key: amount}), reason)


def _grantees(game: Game, sheets: Sequence[Sheet], amount: int) -> list[Sheet]:
    for sheet in sheets:
        require_gm_over(game, sheet)
        goods.require_amount(amount)
        require_active(sheet)
    return groups.recipients(sheets)


def _record_grant(game: Game, sheets: Sequence[Sheet], what: str, reason: str) -> Event:
    return _record(game, "grant", wording.GRANTED, sheets, f"{what} each" if sheets[1:] else what, reason)


def confiscate_item(game: Game, sheet: Sheet, slot: str, count: int, reason: str) -> Event:
    require_gm_over(game, sheet)
    goods.require_amount(count)
    require_active(sheet)
    what = holding(sheet.rules, take_item(sheet, slot, count))
    return _record(game, "confiscation", wording.TAKEN, [sheet], what, reason)


def confiscate_balance(game: Game, sheet: Sheet, key: str, amount: int, reason: str) -> Event:
    require_gm_over(game, sheet)
    goods.require_amount(amount)
    require_active(sheet)
    goods.require_tradeable(sheet.rules, key)
    sheet.add(key, -amount)
    what = sheet.rules.amounts({key: amount})
    return _record(game, "confiscation", wording.TAKEN, [sheet], what, reason)


def _record(game: Game, kind: str, phrase: Phrase, sheets: Sequence[Sheet], what: str, reason: str) -> Event:
    reason = checked(reason, "reason")
    text = sheets[0].rules.say(
        phrase, giver=game.actor_name, name=names_of(sheets), reason=aside(reason), goods=what
    )
    return game.record(kind, text, about=sheets, reason=reason)


def shelves(rules: Ruleset) -> dict[str, str]:
    """Each category as it is first spelt, by its folded name."""
    return {fold(spec.category): spec.category for spec in reversed(rules.spec.items.values())}
