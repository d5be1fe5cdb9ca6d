"""The commands `block`, `unblock` and `blocks`."""

from hudserver.commands.avatar_arguments import read_avatar
from hudserver.commands.call import Call, announce
from hudserver.commands.handlers.offers import after_declining, offer_buttons
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.features.blocking import service
from hudserver.rules.names import listed
from hudserver.services import blocks
from hudserver.services.actor import GRANTABLE, Role
from hudserver.services.game import Game
from hudserver.services.offers import Offer

_NOBODY = "You have blocked nobody."


@offer_buttons
def _block_button(game: Game, offer: Offer) -> list[Option]:
    # The buttons of an offer to an NPC act as that NPC, which cannot block.
    if offer.by_staff or game.npc or offer.sender == game.me.key:
        return []
    return [Option("Block", f"block {offer.sender}")]


@command(
    "block WHO",
    "Stops an avatar's offers, prompts and words from reaching you, whichever character they play.",
    menu="More/Safety/Block",
    order=94,
    personal=True,
)
def block(call: Call) -> None:
    game = call.game
    avatar = read_avatar(call, "Block whom?")
    call.done()
    closed, events = service.block(game, avatar)
    text = f"You have blocked {avatar.label}. “unblock” undoes that, and “report” tells the staff about them."
    if GRANTABLE.get(avatar.role or "", Role.PLAYER) > Role.PLAYER:
        text += " What they do as staff still reaches you."
    call.reply.tell(text)
    announce(call, events)
    for offer in closed:
        if offer.recipient == game.me.key:
            after_declining(call, offer)


@command(
    "unblock WHO",
    "Lets an avatar that you blocked reach you again.",
    menu="More/Safety/Unblock",
    when=lambda game: bool(blocks.blocked_by(game, game.me.key)),
    order=94,
    personal=True,
)
def unblock(call: Call) -> None:
    blocked = [] if call.words else service.listed(call.game)
    if not call.words and not blocked:
        raise Refusal(_NOBODY)
    avatar = read_avatar(call, "You have blocked these avatars. Unblock whom?", blocked)
    call.done()
    service.unblock(call.game, avatar)
    call.reply.tell(f"{avatar.label} is no longer blocked.")


@command("blocks", "Lists the avatars that you have blocked.", aliases=["blocked"], personal=True)
def list_blocks(call: Call) -> None:
    call.done()
    names = [each.label for each in service.listed(call.game)]
    call.reply.tell(f"You have blocked {listed(names)}." if names else _NOBODY)
