"""Selling, approving sellers of, and removing augmentations."""

from hudserver.commands.call import Call, Choice
from hudserver.commands.handlers.offers import on_accept
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.features.gear.commands.item_arguments import catalogue_choice, has_item, named_kind, read_owned
from hudserver.features.gear.rules import sellers
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.implants import service as implants
from hudserver.rules.inventory import Owned, item_label
from hudserver.rules.ruleset import Ruleset
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.offers import Offer


def _has_augmentations(rules: Ruleset) -> bool:
    return rules.find(Gear) is not None and any(spec.augments for spec in rules.spec.items.values())


def _is_seller(game: Game) -> bool:
    sheet = game.playing()
    return sheet is not None and bool(sellers.stock(sheet))


def _installed(thing: Owned) -> bool:
    return thing.spec.augments and thing.item.equipped


@command(
    "install WHO IMPLANT [FEE]",
    "As an approved seller, offers to fit an implant. The fee is yours, on top of the catalogue's price.",
    aliases=["augment"],
    needs=_has_augmentations,
    confirm=True,
    menu="Gear/Install",
    when=_is_seller,
    order=38,
)
def install(call: Call) -> None:
    game = call.game
    seller = game.own_sheet()
    rules, gear = seller.rules, seller.rules.need(Gear)
    if not sellers.stock(seller):
        raise Refusal(f"{seller.name} is not approved to sell implants. A GM can approve sellers.")
    buyer = call.who("Fit an implant to whom?")
    if not call.words:
        call.choose(
            "Which implant?", [catalogue_choice(rules, kind) for kind in sellers.stock(seller)], "implant"
        )
    kind, fee = named_kind(call, rules), 0
    if call.words or (call.step.clicked and not call.step.confirmed):
        fee = call.number(f"Your own fee, in {rules.label(gear.currency)}?", [0, *gear.amounts], "fee")
        call.lookup(lambda name: name if rules.value_key(name) == gear.currency else None)
    call.done()
    call.reply.tell(f"Waiting for an answer: {implants.propose(game, seller, buyer, kind, fee).text}")


@on_accept(implants.IMPLANT)
def accept_implant(call: Call, offer: Offer) -> None:
    call.done()
    call.reply.announce(implants.accept(call.game, offer))


@command(
    "uninstall IMPLANT",
    "Has an implant taken out. You keep it, but only a seller can put it back.",
    needs=_has_augmentations,
    confirm=True,
    menu="Gear/Uninstall",
    when=has_item(_installed),
    order=38,
)
def uninstall(call: Call) -> None:
    sheet = call.game.own_sheet()
    thing = read_owned(call, sheet, "Take out which implant?", _installed, "installed")
    call.done()
    call.reply.announce(implants.uninstall(call.game, sheet, thing.slot))
    if call.step.clicked:
        fitting = sheet.rules.amounts(sheet.rules.need(Gear).fitting_price(thing.spec))
        call.confirm(f"Take out {thing.label}? Putting it back takes a seller and {fitting}.")


@command(
    "seller approve WHO IMPLANT",
    "Lets a character sell an implant, or with “all” every one.",
    role=Role.GM,
    needs=_has_augmentations,
)
def approve(call: Call) -> None:
    sheet = call.who("Approve whom as a seller?")
    kind = _read_scope(call, sheet.rules, f"What may {sheet.name} sell?", sellers.augmentations(sheet.rules))
    call.reply.announce(implants.approve_seller(call.game, sheet, kind))


@command(
    "seller revoke WHO IMPLANT",
    "Ends an approval to sell an implant, or with “all” every one.",
    role=Role.GM,
    needs=_has_augmentations,
)
def revoke(call: Call) -> None:
    sheet = call.who("End whose approval?")
    kind = _read_scope(call, sheet.rules, f"What may {sheet.name} no longer sell?", sellers.stock(sheet))
    call.reply.announce(implants.revoke_seller(call.game, sheet, kind))


def _read_scope(call: Call, rules: Ruleset, prompt: str, kinds: list[str]) -> str:
    if not call.words:
        call.choose(
            prompt, [Choice("all", "All"), *(Choice(k, item_label(rules, k)) for k in kinds)], "implant"
        )
    kind = sellers.EVERY_IMPLANT if call.flag("all") else named_kind(call, rules)
    call.done()
    return kind
