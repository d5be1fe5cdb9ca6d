"""Reviving the dead and the unconscious, and shifting a pool for the story."""

from hudserver.commands.call import Call
from hudserver.commands.registry import command
from hudserver.features.health.rules.shifts import Shifts
from hudserver.features.health.service import pools
from hudserver.rules.sheet import Sheet
from hudserver.services import hooks
from hudserver.services.actor import Role
from hudserver.services.documents import AVATAR
from hudserver.services.game import Game
from hudserver.services.sheets import roster


@command(
    "revive WHO [REASON]",
    "Brings back a character who is dead or unconscious, with every pool full.",
    role=Role.GM,
    menu="GM/Table/Revive",
    order=72,
)
def revive(call: Call) -> None:
    offered = () if call.words else _fallen(call.game)
    sheet = call.who("Revive whom?", offered, preferring=pools.can_be_revived)
    call.reply.announce(pools.revive(call.game, sheet, call.words.rest()))


def _fallen(game: Game) -> list[Sheet]:
    """Looks at every character of the players who are near, since a player stops playing one that has died.

    Dead NPCs are no longer listed as in play, so they are found through the scenes that they lie in.
    """
    ids = [each for avatar in game.tx.browse(AVATAR, game.near) for each in avatar.characters]
    for sheet in filter(None, [game.playing(), *roster.within_reach(game)]):
        ids += [sheet.id, *hooks.company_of(game, sheet)]
    return list(filter(pools.can_be_revived, roster.browse(game, list(dict.fromkeys(ids)))))


@command(
    "shift WHO N REASON",
    "Moves a character's control up or down for what happens in the story (shift Cloud -20 betrayed).",
    role=Role.GM,
    needs=Shifts,
    menu="GM/Sheets/Shift",
    order=73,
)
def shift(call: Call) -> None:
    sheet = call.who("Whose?")
    rule = sheet.rules.need(Shifts)
    amount = call.number(f"{sheet.name} has {sheet.reading(rule.pool)}. Shift it by how much?", rule.amounts)
    call.reply.announce(pools.shift(call.game, sheet, amount, call.text("What happened?")))
