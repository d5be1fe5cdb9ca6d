"""Taking damage, healing by a GM, recovery with time, and death."""

from hudserver.errors import Refusal
from hudserver.rules import harm, wording
from hudserver.rules.mechanics.wounds import DEATH, RECOVER, Wounds
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.combat import scenes
from hudserver.services.combat.fair_play import require_neutral
from hudserver.services.game import Game
from hudserver.store.events import Event

LARGEST_AMOUNT = 100_000


def damage(game: Game, sheet: Sheet, pool: str, amount: int) -> Event:
    """Armour does not count. Anyone may hurt their own character, and a GM may hurt any."""
    if not game.owns(sheet):
        game.require(Role.GM)
        require_neutral(game, sheet)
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
    require_neutral(game, sheet)
    _check(sheet, amount)
    effect = harm.heal(sheet, pool, amount)
    text = sheet.rules.say(wording.HEAL, name=sheet.name, amount=effect.amount, pool=effect.text)
    return game.record("heal", text, about=[sheet])


def recover(game: Game, sheet: Sheet, pool: str) -> Event:
    game.require_control(sheet)
    sheet.require_able("recover")
    wounds = sheet.rules.need(Wounds)
    if scenes.in_fight(game, sheet):
        raise Refusal(f"{sheet.name} cannot recover during a fight.")
    dice = wounds.claim_recovery(sheet, pool, game.now)
    rolled = max(0, dice.roll(game.dice).total)
    effect = harm.heal(sheet, pool, rolled)
    text = sheet.rules.say(
        RECOVER, name=sheet.name, dice=dice, rolled=rolled, amount=effect.amount, pool=effect.text
    )
    return game.record("recover", text, about=[sheet], facts={"total": rolled})


def require_mortal(game: Game, sheet: Sheet) -> None:
    """Only its owner can end a character, and a GM one that has no owner."""
    game.require_control(sheet)
    sheet.require_able("die")
    wounds = sheet.rules.need(Wounds)
    if not (wounds.defeated(sheet) or wounds.dying(sheet)):
        raise Refusal(f"{sheet.name} is neither defeated nor dying.")


def confirm_death(game: Game, sheet: Sheet) -> Event:
    require_mortal(game, sheet)
    sheet.character.status = "dead"
    if sheet.avatar and game.me.active == sheet.id:
        game.me.active = None
    return game.record("death", sheet.rules.say(DEATH, name=sheet.name), about=[sheet])


def _check(sheet: Sheet, amount: int) -> None:
    if not 1 <= amount <= LARGEST_AMOUNT:
        raise Refusal(f"The amount must be from 1 to {LARGEST_AMOUNT:,}.", field="amount")
    if sheet.character.status != "active":
        raise Refusal(f"{sheet.name} is {sheet.states()[0]}.")
