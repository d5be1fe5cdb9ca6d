"""Taking damage, and healing by a GM."""

from hudserver.errors import Refusal
from hudserver.rules import harm, wording
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.event_kinds import Undo, event_kind
from hudserver.services.game import Game
from hudserver.store.events import Event

LARGEST_AMOUNT = 100_000


event_kind("damage", undo=Undo("damage", harm=True))
event_kind("heal", undo=Undo("healing", harm=True, favours="nobody"))


def damage(game: Game, sheet: Sheet, pool: str, amount: int) -> Event:
    """Armour does not count. Anyone may hurt their own character, and a GM may hurt any."""
    if not game.owns(sheet):
        game.require(Role.GM)
        game.require_neutral(sheet)
    elif not sheet.rules.spec.pools[pool].takes_damage:
        # Emptying such a pool can set off more than the player's own loss.
        raise Refusal(f"{sheet.rules.label(pool)} is not lost to damage. A GM can change it.")
    _check(sheet, amount)
    effect = harm.hurt(sheet, pool, amount, game.moment)
    text = sheet.rules.say(wording.DAMAGE, name=sheet.name, amount=amount, pool=effect.text)
    return game.record("damage", text, about=[sheet])


def heal(game: Game, sheet: Sheet, pool: str, amount: int) -> Event:
    game.require(Role.GM)
    game.require_impartial(sheet)
    _check(sheet, amount)
    effect = harm.heal(sheet, pool, amount)
    text = sheet.rules.say(wording.HEAL, name=sheet.name, amount=effect.amount, pool=effect.text)
    return game.record("heal", text, about=[sheet])


def _check(sheet: Sheet, amount: int) -> None:
    if not 1 <= amount <= LARGEST_AMOUNT:
        raise Refusal(f"The amount must be from 1 to {LARGEST_AMOUNT:,}.", field="amount")
    if sheet.character.status != "active":
        raise Refusal(f"{sheet.name} is {sheet.states()[0]}.")
