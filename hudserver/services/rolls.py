"""Plain dice and a character's own tests."""

from hudserver.dice.notation import Notation
from hudserver.rules import wording
from hudserver.rules.sheet import Sheet
from hudserver.rules.tests import Attempt
from hudserver.services.game import Game
from hudserver.services.roles import notify_staff
from hudserver.store.events import Event, Visibility
from hudserver.text import aside, checked


def roll_dice(game: Game, notation: Notation, comment: str = "", visibility: Visibility = "public") -> Event:
    comment = checked(comment, "comment", required=False)
    sheet = game.sheet_of(game.me.key)
    roll = notation.roll(game.dice)
    result = (
        str(roll.total)
        if roll.working in (str(roll.total), f"[{roll.total}]")
        else f"{roll.working} = {roll.total}"
    )
    name = sheet.name if sheet else game.actor_name
    text = game.rules.say(wording.DICE, name=name, dice=notation, comment=aside(comment), result=result)
    event = game.record(
        "roll",
        text,
        about=[sheet] if sheet else [],
        visibility=visibility,
        reason=comment,
        facts={"total": roll.total},
    )
    return _shared(game, event)


def roll_test(
    game: Game,
    sheet: Sheet,
    attempt: Attempt,
    comment: str = "",
    visibility: Visibility = "public",
    *,
    called: bool = False,
) -> Event:
    game.require_control(sheet)
    sheet.require_able("roll")
    comment = checked(comment, "comment", required=False)
    result = attempt.roll(game.dice)
    rules = sheet.rules
    text = rules.say(
        wording.TEST, name=sheet.name, test=attempt.title, comment=aside(comment), result=result.text
    )
    notes = [note for each in rules.mechanics for note in each.after_test(sheet, result, called, game.moment)]
    event = game.record(
        "roll", ". ".join([text, *notes]), about=[sheet], visibility=visibility, reason=comment, test=result
    )
    return _shared(game, event)


def _shared(game: Game, event: Event) -> Event:
    if event.visibility == "staff":
        notify_staff(game, f"For GMs only: {event.text}", receipt=event.receipt)
    return event
