"""Modifying a weapon oneself, or hiring a crafter. A hired job and its fee happen together or not at all."""

import msgspec
from msgspec.structs import replace

from hudserver.errors import Refusal
from hudserver.features.gear.rules import goods
from hudserver.features.gear.rules.goods import Goods
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.gear.service.gear import need_owned
from hudserver.features.gear.service.shop import require_free
from hudserver.features.modifications.rules import BEGUN, HIRED, Modifications
from hudserver.features.qualities.rules import has_skill
from hudserver.features.trades import service as trades
from hudserver.rules.character import Item
from hudserver.rules.names import label_of
from hudserver.rules.sheet import Sheet
from hudserver.services import offers
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.store.events import Event
from hudserver.text import duration

JOB = "modification"


event_kind("modify", undo=None)


class _Job(msgspec.Struct):
    revision: int
    slot: str
    item: Item
    recipe: str
    fee: Goods


def is_skilled(sheet: Sheet, recipe: str) -> bool:
    return has_skill(sheet, sheet.rules.need(Modifications).recipes[recipe].skill)


def modify(game: Game, sheet: Sheet, slot: str, recipe: str) -> Event:
    game.require_control(sheet)
    require_free(game, sheet, "modify a weapon")
    _require_skill(sheet, recipe)
    text = sheet.rules.say(BEGUN, **_begin(game, sheet, sheet, slot, recipe))
    return game.record("modify", text, about=[sheet], visibility="private", facts={"modification": recipe})


def hire(game: Game, sheet: Sheet, slot: str, recipe: str, crafter: Sheet, amount: int) -> Offer:
    rules, thing, fee = sheet.rules, need_owned(sheet, slot), Goods()
    workshop = rules.need(Modifications)
    if amount:
        fee.add_balance(rules.need(Gear).currency, amount)
    trades.check(game, sheet, crafter, fee, Goods())
    _require_skill(crafter, recipe)
    workshop.require_ready(sheet, thing, recipe)
    text = (
        f"{sheet.name} offers {crafter.name} {fee.text(rules)} to fit {workshop.label(recipe)} to {thing.label}, "
        f"and brings the parts. For {duration(workshop.recipes[recipe].seconds)}, the crafter can only spar."
    )
    job = _Job(game.community.revision.number, slot, replace(thing.item, equipped=False), recipe, fee)
    return offers.propose(game, JOB, text, sheet, crafter, msgspec.to_builtins(job))


def accept(game: Game, offer: Offer) -> Event:
    owner, crafter = offers.parties(game, offer)
    game.require_control(crafter)
    job, rules = msgspec.convert(offer.terms, _Job), owner.rules
    trades.require_same_rules(game, job.revision)
    trades.require_partners(game, crafter, owner)
    _require_skill(crafter, job.recipe)
    goods.require_movable(owner, Goods(items={job.slot: job.item}))
    if not goods.affords(owner, job.fee):
        raise Refusal(f"{owner.name} can no longer pay {job.fee.text(rules)}.")
    trades.hand_over(game, [(owner, job.fee, crafter)])
    blanks = _begin(game, owner, crafter, job.slot, job.recipe)
    text = rules.say(HIRED, crafter=crafter.name, fee=job.fee.text(rules), **blanks)
    facts = {"modification": job.recipe}
    return game.record("modify", text, about=[owner, crafter], visibility="private", facts=facts)


def _require_skill(sheet: Sheet, recipe: str) -> None:
    if not is_skilled(sheet, recipe):
        workshop = sheet.rules.need(Modifications)
        skill = label_of(workshop.recipes[recipe].skill)
        raise Refusal(f"{workshop.label(recipe)} takes the {skill} skill, which {sheet.name} does not have.")


def _begin(game: Game, owner: Sheet, crafter: Sheet, slot: str, recipe: str) -> dict[str, str]:
    """Starts the work, and gives the blanks of the sentence that says so."""
    workshop, thing = owner.rules.need(Modifications), need_owned(owner, slot)
    workshop.begin(owner, crafter, thing, recipe, game.now)
    time = duration(workshop.recipes[recipe].seconds)
    return {"name": owner.name, "item": thing.label, "modification": workshop.label(recipe), "time": time}
