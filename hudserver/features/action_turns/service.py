"""Tests that count as actions."""

from collections.abc import Callable
from dataclasses import replace

from hudserver.features.action_turns.rules import OUT_OF_TURN, ActionTurns
from hudserver.features.scenes.service import turns
from hudserver.features.scenes.service.scenes import in_fight, need_scene
from hudserver.rules.checks import Attempt
from hudserver.rules.sheet import Sheet
from hudserver.services import hooks
from hudserver.services.game import Game
from hudserver.store.events import Event


@hooks.around_test
def roll_as_action(
    game: Game, sheet: Sheet, attempt: Attempt, roll: Callable[[Attempt], Event]
) -> list[Event] | None:
    """In a fight, a test uses up an action, or is marked as out of turn."""
    if not (sheet.rules.find(ActionTurns) and in_fight(game, sheet)):
        return None
    if sheet.id in turns.arena_of(game, need_scene(game, sheet)).fight.up:
        return [roll(attempt), *turns.spend_action(game, sheet)]
    return [roll(replace(attempt, title=sheet.rules.say(OUT_OF_TURN, test=attempt.title)))]
