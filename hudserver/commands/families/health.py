"""Damage, healing, recovery and death."""

from hudserver.commands.arguments import clicking, has_character, read_pool
from hudserver.commands.call import Call
from hudserver.commands.display import show_status
from hudserver.commands.registry import command
from hudserver.rules.mechanics.wounds import Wounds
from hudserver.rules.ruleset import Ruleset
from hudserver.services.actor import Role
from hudserver.services.combat.scenes import in_fight
from hudserver.services.documents import NPCS
from hudserver.services.game import Game
from hudserver.services.medicine import health
from hudserver.services.refereeing.npcs import MOST_NPCS
from hudserver.services.sheets import roster

AMOUNTS = (1, 2, 3, 5, 8, 10, 15, 20, 30)


def has_pools(rules: Ruleset) -> bool:
    return bool(rules.pools)


@command(
    "damage N [POOL]",
    "Your character takes damage, with no armour (damage 5, damage 5 mental).",
    needs=has_pools,
    menu="Health/Take damage",
    when=has_character,
    order=40,
)
def damage(call: Call) -> None:
    sheet = call.game.own_sheet()
    amount = call.number(f"How much damage does {sheet.name} take?", AMOUNTS)
    pool = read_pool(call, sheet.rules)
    call.done()
    fighting = in_fight(call.game, sheet)
    call.reply.announce(health.damage(call.game, sheet, pool, amount))
    # Asking discards the damage.
    if (call.step.typed or call.step.clicked) and sheet.character.status == "dead":
        call.confirm(f"Does {sheet.name} take {amount:,} damage, and die?")
    # Damage can be undone, but a fight that it loses cannot.
    if call.step.typed and fighting:
        call.confirm(f"Does {sheet.name} take {amount:,} damage in this fight?")


@command("heal WHO N [POOL]", "Heals a character.", role=Role.GM, needs=has_pools, menu="GM/Heal", order=71)
def heal(call: Call) -> None:
    sheet = call.who("Heal whom?")
    amount = call.number(f"Heal {sheet.name} by how much?", AMOUNTS)
    pool = read_pool(call, sheet.rules)
    call.done()
    call.reply.announce(health.heal(call.game, sheet, pool, amount))


@command(
    "hurt WHO N [POOL]",
    "Deals damage, with no armour.",
    role=Role.GM,
    needs=has_pools,
    menu="GM/Hurt",
    order=72,
)
def hurt(call: Call) -> None:
    sheet = call.who("Who takes damage?")
    amount = call.number(f"How much damage does {sheet.name} take?", AMOUNTS)
    pool = read_pool(call, sheet.rules)
    call.done()
    call.reply.announce(health.damage(call.game, sheet, pool, amount))


def _has_recovery(rules: Ruleset) -> bool:
    wounds = rules.find(Wounds)
    return wounds is not None and wounds.recovery is not None


def _is_hurt(game: Game) -> bool:
    sheet = game.playing()
    wounds = sheet.rules.find(Wounds) if sheet else None
    return bool(sheet and wounds and wounds.hurt_pools(sheet))


@command(
    "recover [POOL]",
    "Rolls the healing that time has earned your character (recover, recover mental).",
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
    call.reply.announce(health.recover(game, sheet, pool))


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
    health.require_mortal(game, sheet)
    call.restate(f"die {roster.reference(sheet)}")
    call.confirm(f"Does {sheet.name} die?", "The character can never be played again.")
    call.reply.announce(health.confirm_death(game, sheet))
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
