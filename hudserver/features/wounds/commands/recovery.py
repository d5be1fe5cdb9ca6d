"""Recovering with time, and dying."""

from hudserver.commands.arguments import clicking, has_character, read_pool
from hudserver.commands.call import Call
from hudserver.commands.display import show_status
from hudserver.commands.registry import command
from hudserver.features.wounds.rules import Wounds
from hudserver.features.wounds.service import recovery
from hudserver.rules.ruleset import Ruleset
from hudserver.services.actor import Role
from hudserver.services.documents import NPCS
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.services.sheets.roster import MOST_NPCS


def _has_recovery(rules: Ruleset) -> bool:
    wounds = rules.find(Wounds)
    return wounds is not None and wounds.recovery is not None


def _is_hurt(game: Game) -> bool:
    sheet = game.playing()
    wounds = sheet.rules.find(Wounds) if sheet else None
    return bool(sheet and wounds and wounds.hurt_pools(sheet))


@command(
    "recover [POOL]",
    "Rolls your character's natural healing (recover, recover mental).",
    aliases=["rest"],
    needs=_has_recovery,
    confirm=True,
    menu="Health/Recover",
    when=_is_hurt,
    order=41,
)
def recover(call: Call) -> None:
    game = call.game
    sheet = game.own_sheet()
    wounds = sheet.rules.need(Wounds)
    pools = wounds.hurt_pools(sheet) or list(sheet.rules.pools[:1])
    delays = {pool: wounds.recovery_barred(sheet, pool, game.now) for pool in pools}
    if not call.words and clicking(call) and len(pools) > 1:
        options = [call.option(sheet.rules.label(p), p, delays[p] or sheet.reading(p)) for p in pools]
        call.ask("Recover which?", options)
    pool = read_pool(call, sheet.rules) if call.words else min(pools, key=lambda each: bool(delays[each]))
    call.done()
    call.reply.announce(recovery.recover(game, sheet, pool))


def _is_down(game: Game) -> bool:
    sheet = game.playing()
    wounds = sheet.rules.find(Wounds) if sheet else None
    return bool(sheet and wounds and (wounds.defeated(sheet) or wounds.dying(sheet)))


@command(
    "die [WHO]",
    "Confirms the death of your defeated or dying character. A GM names an NPC.",
    needs=Wounds,
    confirm=True,
    menu="Health/Die",
    when=_is_down,
    order=49,
)
def die(call: Call) -> None:
    game = call.game
    sheet = call.who("Who dies?") if call.words else game.own_sheet()
    call.done()
    recovery.require_mortal(game, sheet)
    call.restate(f"die {roster.reference(sheet)}")
    call.confirm(f"Does {sheet.name} die?", "The character can never be played again.")
    call.reply.announce(recovery.confirm_death(game, sheet))
    if sheet.avatar and not has_character(game):
        call.reply.tell("Touch the HUD to make a new character, or to switch to another.")
        show_status(game, call.reply)


@command(
    "slay NPC",
    "Confirms the death of a defeated NPC.",
    role=Role.GM,
    needs=Wounds,
    menu="GM/Table/NPC dies",
    when=lambda game: game.tx.count(NPCS) > 0,
    order=88,
)
def slay(call: Call) -> None:
    if not call.words:
        wounds = call.game.rules.need(Wounds)
        npcs, _ = roster.search(call.game, index=NPCS, limit=MOST_NPCS)
        call.who("Which NPC dies?", filter(wounds.defeated, npcs))
    die(call)
