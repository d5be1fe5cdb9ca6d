"""Taking damage, and healing by a GM."""

from collections.abc import Sequence

from hudserver.errors import Refusal
from hudserver.rules import harm, wording
from hudserver.rules.sheet import Sheet, names_of
from hudserver.rules.wording import Phrase
from hudserver.services import groups
from hudserver.services.actor import Role
from hudserver.services.event_kinds import Undo, event_kind
from hudserver.services.game import Game
from hudserver.store.events import Event

LARGEST_AMOUNT = 100_000

GROUP_DAMAGE = Phrase("group_damage", "{names} each take {amount} damage to {pool}")
GROUP_HEAL = Phrase("group_heal", "{names} each regain up to {amount} {pool}")


event_kind("damage", undo=Undo("damage", harm=True))
event_kind("heal", undo=Undo("healing", harm=True, favours="nobody"))


def damage(game: Game, sheet: Sheet, pool: str, amount: int) -> Event:
    return damage_all(game, [sheet], pool, amount)


def damage_all(game: Game, sheets: Sequence[Sheet], pool: str, amount: int) -> Event:
    """Armour does not count. Anyone may hurt their own character, and a GM may hurt any."""
    sheets = groups.recipients(sheets)
    # Damage can roll dice, so everyone is checked before anyone is hurt.
    for sheet in sheets:
        if not game.owns(sheet):
            game.require(Role.GM)
            game.require_neutral(sheet)
        elif not sheet.rules.spec.pools[pool].takes_damage:
            # Emptying such a pool can set off more than the player's own loss.
            raise Refusal(f"{sheet.rules.label(pool)} is not lost to damage. A GM can change it.")
        _check(sheet, pool, amount)
    lines = []
    for sheet in sheets:
        effect = harm.hurt(sheet, pool, amount, game.moment)
        lines.append(
            (sheet, sheet.rules.say(wording.DAMAGE, name=sheet.name, amount=amount, pool=effect.text))
        )
    return groups.record_for_each(game, "damage", lines, _summary(GROUP_DAMAGE, sheets, pool, amount))


def heal(game: Game, sheet: Sheet, pool: str, amount: int) -> Event:
    return heal_all(game, [sheet], pool, amount)


def heal_all(game: Game, sheets: Sequence[Sheet], pool: str, amount: int) -> Event:
    game.require(Role.GM)
    sheets, lines = groups.recipients(sheets), []
    for sheet in sheets:
        game.require_impartial(sheet)
        _check(sheet, pool, amount)
        effect = harm.heal(sheet, pool, amount)
        lines.append(
            (sheet, sheet.rules.say(wording.HEAL, name=sheet.name, amount=effect.amount, pool=effect.text))
        )
    return groups.record_for_each(game, "heal", lines, _summary(GROUP_HEAL, sheets, pool, amount))


def _summary(phrase: Phrase, sheets: Sequence[Sheet], pool: str, amount: int) -> str:
    rules = sheets[0].rules
    return rules.say(phrase, names=names_of(sheets), amount=amount, pool=rules.label(pool))


def _check(sheet: Sheet, pool: str, amount: int) -> None:
    if pool not in sheet.rules.pools:
        raise Refusal(f"{sheet.name} is playing under other rules until a fight ends, and has no such pool.")
    if not 1 <= amount <= LARGEST_AMOUNT:
        raise Refusal(f"The amount must be from 1 to {LARGEST_AMOUNT:,}.", field="amount")
    if sheet.character.status != "active":
        raise Refusal(f"{sheet.name} is {sheet.states()[0]}.")
