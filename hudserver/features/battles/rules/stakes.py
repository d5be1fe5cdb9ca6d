"""Wagers. Goods in escrow stay on a character, as a condition, so that no fight's end can lose them."""

from collections.abc import Iterator
from contextlib import suppress

import msgspec

from hudserver.errors import Refusal
from hudserver.features.gear.rules.goods import Goods
from hudserver.rules.character import Condition
from hudserver.rules.conditions import Kept, condition_kind
from hudserver.rules.inventory import put_item, take_item
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

# Each starts a condition's name. After STAKE comes the fight's id.
STAKE = condition_kind("stake.", ends=Kept())
OWED = condition_kind("owed.", ends=Kept())

STAKES = Phrase("stake_placed", "{name} stakes {goods}")
COLLECTS = Phrase("stake_won", "{name} wins {goods} from {loser}")
RETURNED = Phrase("stake_returned", "{name} gets back {goods}")
KEPT = Phrase("stake_kept", "{goods} will be kept until {name} has room")
DELIVERED = Phrase("stake_delivered", "{name} now has room for {goods}")


def place(sheet: Sheet, goods: Goods, fight_id: str, scene_id: str) -> str:
    sheet.pay(goods.balances)
    for slot, item in goods.items.items():
        take_item(sheet, slot, item.count)
    sheet.character.conditions[STAKE + fight_id] = Condition(
        details={"goods": _text(goods), "scene": scene_id}
    )
    return sheet.rules.say(STAKES, name=sheet.name, goods=goods.text(sheet.rules))


def held(sheet: Sheet, prefix: str) -> dict[str, Goods]:
    """By the name of the condition."""
    return {
        name: msgspec.json.decode(str(condition.details["goods"]), type=Goods)
        for name, condition in sheet.character.conditions.items()
        if name.startswith(prefix)
    }


def hand_over(owner: Sheet, fight_id: str, to: Sheet) -> Iterator[str]:
    """Never refuses, because the dice that decided it have been seen."""
    goods = held(owner, STAKE).get(STAKE + fight_id)
    if goods is None:
        return
    del owner.character.conditions[STAKE + fight_id]
    rules = to.rules
    phrase = RETURNED if to.id == owner.id else COLLECTS
    yield rules.say(phrase, name=to.name, loser=owner.name, goods=goods.text(rules))
    _, left = _put(to, goods)
    if left:
        to.character.conditions[f"{OWED}{fight_id}.{owner.id}"] = Condition(details={"goods": _text(left)})
        yield rules.say(KEPT, name=to.name, goods=left.text(rules))


def deliver_owed(sheet: Sheet) -> Iterator[str]:
    conditions = sheet.character.conditions
    for name, goods in held(sheet, OWED).items():
        given, left = _put(sheet, goods)
        if given:
            conditions[name].details["goods"] = _text(left)
            yield sheet.rules.say(DELIVERED, name=sheet.name, goods=given.text(sheet.rules))
        if not left:
            del conditions[name]


def _put(sheet: Sheet, goods: Goods) -> tuple[Goods, Goods]:
    """What the sheet took, and what it has no room for."""
    given, left = Goods(), Goods(dict(goods.balances), dict(goods.items))
    for key in goods.balances.keys() & sheet.rules.values.keys():
        with suppress(Refusal):
            sheet.add(key, goods.balances[key])
            given.balances[key] = left.balances.pop(key)
    for slot, item in goods.items.items():
        with suppress(Refusal):
            put_item(sheet, item)
            given.items[slot] = left.items.pop(slot)
    return given, left


def _text(goods: Goods) -> str:
    return msgspec.json.encode(goods).decode()
