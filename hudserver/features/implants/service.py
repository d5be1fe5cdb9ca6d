"""Augmentations that change numbers: approved sellers, their offers, and removal.

The catalogue price and the price of fitting leave the game, as they do in the shop. A seller gets only the
fee that they add, out of the buyer's pocket, so no sale makes money out of nothing.
"""

from collections import Counter

import msgspec

from hudserver.errors import Forbidden, Refusal
from hudserver.features.gear.rules import equipment, sellers, wording
from hudserver.features.gear.rules.goods import Goods
from hudserver.features.gear.rules.item_text import effects
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.gear.service import starting_goods
from hudserver.features.gear.service.gear import need_owned
from hudserver.features.gear.service.shop import require_free
from hudserver.features.trades.service import require_partners, require_same_rules
from hudserver.rules.actions import Action
from hudserver.rules.character import Item
from hudserver.rules.fields import LARGEST_VALUE
from hudserver.rules.inventory import item_label, owned, put_item, rivals
from hudserver.rules.names import listed
from hudserver.rules.sheet import Sheet
from hudserver.services import offers
from hudserver.services.actor import Role
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.store.events import Event

IMPLANT = "implant"


event_kind("seller", undo=None)


class _Quote(msgspec.Struct):
    """`price` includes the fee. `spare` is the slot of the buyer's own uninstalled copy, if there is one."""

    revision: int
    kind: str
    fee: int
    price: dict[str, int]
    spare: str | None
    replaces: list[str]


def approve_seller(game: Game, sheet: Sheet, kind: str) -> Event:
    game.require(Role.GM)
    game.require_impartial(sheet)
    sheet.require_able(Action.TRADE)
    if kind != sellers.EVERY_IMPLANT:
        _require_augmentation(sheet, kind)
    sellers.approve(sheet, kind)
    what = sellers.named(sheet.rules, kind)
    text = sheet.rules.say(wording.SELLER_APPROVED, giver=game.actor_name, name=sheet.name, item=what)
    return game.record("seller", text, about=[sheet])


def revoke_seller(game: Game, sheet: Sheet, kind: str) -> Event:
    game.require(Role.GM)
    game.require_neutral(sheet)
    sellers.revoke(sheet, kind)
    what = sellers.named(sheet.rules, kind)
    text = sheet.rules.say(wording.SELLER_REVOKED, giver=game.actor_name, name=sheet.name, item=what)
    return game.record("seller", text, about=[sheet], visibility="private")


def propose(game: Game, seller: Sheet, buyer: Sheet, kind: str, fee: int = 0) -> Offer:
    game.require_control(seller)
    require_partners(game, seller, buyer)
    quote, rules = _quote(game, seller, buyer, kind, fee), buyer.rules
    text = (
        f"{seller.name} offers to fit {buyer.name} with {item_label(rules, kind)} "
        f"({effects(rules, rules.spec.items[kind])}) for {rules.amounts(quote.price)}."
    )
    if fee:
        text += f" That includes a fee of {rules.amounts({rules.need(Gear).currency: fee})}."
    if quote.replaces:
        text += f" It replaces {listed(need_owned(buyer, slot).label for slot in quote.replaces)}."
    return offers.propose(game, IMPLANT, text, seller, buyer, msgspec.to_builtins(quote))


def accept(game: Game, offer: Offer) -> Event:
    seller, buyer = offers.parties(game, offer)
    game.require_control(buyer)
    quote, rules = msgspec.convert(offer.terms, _Quote), buyer.rules
    require_same_rules(game, quote.revision)
    require_partners(game, buyer, seller)
    if _quote(game, seller, buyer, quote.kind, quote.fee) != quote:
        raise Refusal(f"The implants of {buyer.name} have changed since that offer. Ask for a new one.")
    if quote.fee:
        starting_goods.require_spare(game, buyer, Goods({rules.need(Gear).currency: quote.fee}))
    buyer.pay(quote.price)
    seller.add(rules.need(Gear).currency, quote.fee)
    thing = need_owned(buyer, quote.spare or put_item(buyer, Item(quote.kind)))
    lines = [
        rules.say(wording.UNINSTALLED, name=buyer.name, item=e.label) for e in equipment.put_on(buyer, thing)
    ]
    price = rules.amounts(quote.price)
    lines.append(
        rules.say(wording.INSTALLED, seller=seller.name, name=buyer.name, item=thing.label, price=price)
    )
    facts = {"item": quote.kind, "count": 1, "fee": quote.fee}
    return game.record("purchase", ". ".join(lines), about=[buyer, seller], visibility="private", facts=facts)


def uninstall(game: Game, sheet: Sheet, slot: str) -> Event:
    """The implant is kept, and a seller can put it back for the price of fitting."""
    game.require_control(sheet)
    require_free(game, sheet, "have an implant taken out")
    thing = need_owned(sheet, slot)
    if not (thing.spec.implant and thing.item.equipped):
        raise Refusal(f"{thing.label} is not an installed implant.")
    thing.item.equipped = False
    text = sheet.rules.say(wording.UNINSTALLED, name=sheet.name, item=thing.label)
    return game.record("equip", text, about=[sheet], visibility="private", facts={"item": thing.item.kind})


def _require_augmentation(sheet: Sheet, kind: str) -> None:
    if kind not in sellers.augmentations(sheet.rules):
        label = item_label(sheet.rules, kind)
        raise Refusal(f"{label} is not an implant that changes numbers, so it needs no seller.")


def _quote(game: Game, seller: Sheet, buyer: Sheet, kind: str, fee: int) -> _Quote:
    _require_augmentation(buyer, kind)
    rules = buyer.rules
    gear, spec, label = rules.need(Gear), rules.spec.items[kind], item_label(rules, kind)
    if kind not in sellers.stock(seller):
        raise Forbidden(f"{seller.name} is not approved to sell {label}. A GM can approve sellers.")
    if not 0 <= fee <= LARGEST_VALUE:
        raise Refusal(f"The fee must be from 0 to {LARGEST_VALUE:,}.", field="fee")
    copies = [each for each in owned(buyer) if each.item.kind == kind]
    if any(each.item.equipped for each in copies):
        raise Refusal(f"{buyer.name} already has {label} installed.")
    if not copies and spec.price is None:
        raise Refusal(f"{label} is not for sale. It can only be fitted to someone who has one.")
    price = (
        Counter({} if copies else spec.price)
        + Counter(gear.fitting_price(spec))
        + Counter({gear.currency: fee})
    )
    replaces = [each.slot for each in rivals(buyer, kind, spec)]
    spare = copies[0].slot if copies else None
    return _Quote(game.community.revision.number, kind, fee, dict(price), spare, replaces)
