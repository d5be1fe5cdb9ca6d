"""Work that takes real time, such as learning. A character has one at a time, and may only spar meanwhile."""

from hudserver.rules.actions import Action
from hudserver.rules.sheet import Sheet

FIGHTING = "fighting"

_ALWAYS = (Action.FIGHT, Action.CHALLENGE, Action.REVERT)
# Barred even during a fight. Any other action is allowed while a busy character is fighting.
_NEVER = (Action.START_BATTLE, Action.ADVANCE, Action.TRADE)


def busy(sheet: Sheet, action: Action, doing: str) -> str | None:
    """Why a character who is `doing` something cannot take the action, if it cannot."""
    if action in _ALWAYS or (action not in _NEVER and FIGHTING in sheet.character.conditions):
        return None
    return f"{sheet.name} is {doing}, and until that is done can only spar or defend."
