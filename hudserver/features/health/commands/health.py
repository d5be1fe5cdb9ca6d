"""Damage and healing."""

from hudserver.commands.arguments import has_character, read_pool
from hudserver.commands.call import Call
from hudserver.commands.groups import Group, read_group
from hudserver.commands.registry import command
from hudserver.features.health.service import health
from hudserver.features.scenes.service.scenes import in_fight
from hudserver.rules.ruleset import Ruleset
from hudserver.services.actor import Role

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
    # The damage is applied first, to see whether it kills. Asking for confirmation discards it.
    if (call.step.typed or call.step.clicked) and sheet.character.status == "dead":
        call.confirm(f"Does {sheet.name} take {amount:,} damage, and die?")
    # Damage can be undone, but a fight that it loses cannot.
    if call.step.typed and fighting:
        call.confirm(f"Does {sheet.name} take {amount:,} damage in this fight?")


@command(
    "heal WHO N [POOL]",
    "Heals a character, or a group as for “award”.",
    role=Role.GM,
    needs=has_pools,
    menu="GM/Heal",
    order=71,
)
def heal(call: Call) -> None:
    group = read_group(call, "Heal whom?", npcs=True, until=())
    amount, pool = _read_amount(call, group, f"Heal {group.name} by how much?")
    call.reply.announce(health.heal_all(call.game, group.sheets, pool, amount))


@command(
    "hurt WHO N [POOL]",
    "Deals damage, with no armour, to a character, or a group as for “award”.",
    role=Role.GM,
    needs=has_pools,
    menu="GM/Hurt",
    order=72,
)
def hurt(call: Call) -> None:
    group = read_group(call, "Who takes damage?", npcs=True, until=())
    who = f"does {group.name}" if len(group.sheets) == 1 else f"do {group.name} each"
    amount, pool = _read_amount(call, group, f"How much damage {who} take?")
    call.reply.announce(health.damage_all(call.game, group.sheets, pool, amount))


def _read_amount(call: Call, group: Group, prompt: str) -> tuple[int, str]:
    rules = group.first.rules
    with group.next_question(call):
        amount = call.number(prompt, AMOUNTS)
    pool = read_pool(call, rules)
    call.done()
    return amount, pool
