"""Recovering with time, and a player's choice that a defeated character dies."""

from msgspec.structs import replace

from hudserver.errors import Refusal
from hudserver.features.scenes.service import scenes
from hudserver.features.wounds.rules import DEATH, RECOVER, RECOVERY, Wounds
from hudserver.rules import harm
from hudserver.rules.actions import Action
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.services.event_kinds import Undo, effect_on, event_kind
from hudserver.services.game import Game
from hudserver.store.events import Event


def recover(game: Game, sheet: Sheet, pool: str) -> Event:
    game.require_control(sheet)
    sheet.require_able(Action.RECOVER)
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
    if not game.owns(sheet):
        game.require_neutral(sheet)
    sheet.require_able(Action.DIE)
    wounds = sheet.rules.need(Wounds)
    if not (wounds.defeated(sheet) or wounds.dying(sheet)):
        raise Refusal(f"{sheet.name} is neither defeated nor dying.")


def confirm_death(game: Game, sheet: Sheet) -> Event:
    require_mortal(game, sheet)
    sheet.character.status = "dead"
    if sheet.avatar and game.me.active == sheet.id:
        game.me.active = None
    return game.record("death", sheet.rules.say(DEATH, name=sheet.name), about=[sheet])


def _healing_only(event: Event, rules: Ruleset) -> Event:
    """The rest that was used up stands. A recovery that used none, such as calming down, cannot be undone."""
    edits = [each for each in event.edits if not each.key.startswith(RECOVERY)]
    return replace(event, edits=edits) if edits != event.edits else effect_on(event, None)


event_kind("recover", undo=Undo("the healing of recovery", harm=True, effect=_healing_only, favours="nobody"))
event_kind("death", undo=None)
