"""Paying and trading."""

from typing import NoReturn

from hudserver.commands.arguments import has_character
from hudserver.commands.call import Call
from hudserver.commands.handlers.offers import on_accept
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.features.gear.commands.item_arguments import (
    balance_choices,
    exact,
    leading_count,
    named_balance,
    named_owned,
    not_owned,
    owned_choices,
    purse,
)
from hudserver.features.gear.rules.goods import Goods
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.trades import service as trades
from hudserver.rules.names import nearest
from hudserver.rules.sheet import Sheet
from hudserver.services.offers import Offer

_FOR = "for"
_SEND = "send"
_HOW_MANY = "×"


@command(
    "pay WHO N [BALANCE] [REASON]",
    "Hands over money, or another balance that can be traded.",
    needs=Gear,
    confirm=True,
    menu="Gear/Pay",
    when=has_character,
    order=36,
)
def pay(call: Call) -> None:
    game = call.game
    sheet = game.own_sheet()
    rules, gear = sheet.rules, sheet.rules.need(Gear)
    to = call.who("Pay whom?")
    trades.require_partners(game, sheet, to)
    if not call.words and len(gear.tradeable) > 1:
        call.choose([f"Pay {to.name} in what?", purse(sheet)], balance_choices(rules), "balance")
    key = named_balance(call, rules)
    amount = call.number([f"Pay {to.name} how much?", purse(sheet)], gear.amounts)
    key = key or named_balance(call, rules) or _currency(call, sheet)
    call.reply.announce(trades.pay(game, sheet, to, key, amount, call.words.rest()))
    if call.step.clicked or call.step.typed:
        call.confirm(f"Pay {to.name} {rules.amounts({key: amount})}?")


@command(
    "trade WHO GOODS for GOODS",
    "Offers a trade: trade Ann pistol, 2 medkits for 400 credits. Either side can be “nothing”.",
    needs=Gear,
    confirm=True,
    menu="Gear/Trade",
    when=has_character,
    order=37,
)
def trade(call: Call) -> None:
    game = call.game
    sheet = game.own_sheet()
    other = call.who("Trade with whom?")
    trades.require_partners(game, sheet, other)
    given, wanted = read_goods(call, sheet), Goods()
    if not call.flag(_FOR):
        call.done()
        trades.check(game, sheet, other, given, wanted)
        prompt = [f"What do you give {other.name}? So far: {given.text(sheet.rules)}.", purse(sheet)]
        ask_for_more(call, prompt, sheet, given, call.option("Done", _FOR))
    named = bool(call.words)
    wanted = read_goods(call, other)
    sending = call.flag(_SEND) or call.step.confirmed or (named and not call.step.clicked)
    call.done()
    if not sending:
        trades.check(game, sheet, other, given, wanted)
        prompt = [
            f"What do you want from {other.name}? So far: {wanted.text(sheet.rules)}.",
            f"You give {given.text(sheet.rules)}.",
        ]
        ask_for_more(
            call, prompt, other, wanted, Option("Send offer", f"{call.step.text} {_SEND}", confirms=True)
        )
    offer = trades.propose(game, sheet, other, given, wanted)
    call.reply.tell(f"Waiting for an answer: {offer.text}")
    if call.step.typed:
        call.confirm("Send this offer?", offer.text)


@on_accept(trades.TRADE)
def accept_trade(call: Call, offer: Offer) -> None:
    call.done()
    call.reply.announce(trades.accept(call.game, offer))


def _currency(call: Call, sheet: Sheet) -> str:
    """The balance that is meant where none is named. A misspelt one must not pass for the reason."""
    word, labels = call.words.peek(), [each.label for each in balance_choices(sheet.rules)]
    if len(word) > 3 and word[0].isalpha() and (alike := nearest(word, labels, 1)):
        raise Refusal(f"Did you mean {alike[0]}? If “{word[:40]}” starts a reason, put the reason in quotes.")
    return sheet.rules.need(Gear).currency


def read_goods(call: Call, owner: Sheet) -> Goods:
    """Things with their counts in front, up to “for”. Buttons put the count after the name instead."""
    goods, rules = Goods(), owner.rules
    gear = rules.need(Gear)
    while call.words and call.words.peek().lower() not in (_FOR, _SEND):
        if call.flag("and", ",", "+", "&", "nothing", "a", "an", "my", "their"):
            continue
        count, before = leading_count(call), call.words.text
        key = named_balance(call, rules)
        after_balance, call.words.text = call.words.text, before
        slot = named_owned(call, owner, lambda each: each.slot not in goods.items and not each.item.equipped)
        if slot and (key is None or len(call.words.text) <= len(after_balance)):
            if count is None and call.flag(_HOW_MANY):
                count = call.number("How many?", [1, owner.character.items[slot].count], "count")
            _add_copies(goods, owner, slot, 1 if count is None else count)
        elif key:
            call.words.text = after_balance
            prompt = f"How much in {rules.label(key)}?"
            goods.add_balance(key, call.number(prompt, gear.amounts) if count is None else count)
        elif count is not None and call.words.peek().lower() in ("", _FOR, "and"):
            goods.add_balance(gear.currency, count)
        else:
            raise not_owned(call, owner)
    return goods


def _add_copies(goods: Goods, owner: Sheet, slot: str, count: int) -> None:
    """“2 pistols” are in two slots, where “2 medkits” are in one."""
    items = owner.character.items
    kind = items[slot].kind
    others = [each for each in items if items[each].kind == kind and each != slot and each not in goods.items]
    while count > items[slot].count and others:
        spare = others.pop(0)
        taken = min(items[spare].count, count - items[slot].count)
        goods.add_item(owner, spare, taken)
        count -= taken
    goods.add_item(owner, slot, count)


def ask_for_more(call: Call, prompt: list[str], owner: Sheet, chosen: Goods, finish: Option) -> NoReturn:
    options = [finish, *(call.option(each.label, f"and {each.key}") for each in balance_choices(owner.rules))]
    for each in owned_choices(
        owner, lambda thing: not thing.spec.augments and thing.slot not in chosen.items
    ):
        if not each.hidden:
            ending = f" {_HOW_MANY}" if owner.character.items[each.key].count > 1 else ""
            options.append(call.option(each.label, f"and {exact(each.key)}{ending}", each.detail))
    call.ask(prompt, options)
