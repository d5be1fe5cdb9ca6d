"""Plain dice and a character's own tests."""

from collections.abc import Sequence

from hudserver.dice.notation import Lookup, Notation, Roll
from hudserver.rules import wording
from hudserver.rules.actions import Action
from hudserver.rules.checks import Attempt, TestResult
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.names import listed
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.services import hooks
from hudserver.services.access.roles import notify_staff
from hudserver.services.game import Game, NoCharacter
from hudserver.store.events import Event, Visibility
from hudserver.text import aside, checked

HELPED = Phrase("helped", "{name}, helped by {helpers},")


_MOST_HELPERS_NAMED = 4


def with_helpers(leader: Sheet, helpers: Sequence[Sheet]) -> str:
    """Who acts, as the subject of a sentence."""
    names = [helper.name for helper in helpers]
    if len(names) > _MOST_HELPERS_NAMED:
        names[_MOST_HELPERS_NAMED - 1 :] = [f"{len(names) - _MOST_HELPERS_NAMED + 1} others"]
    return leader.rules.say(HELPED, name=leader.name, helpers=listed(names)) if names else leader.name


def lookup_for(sheet: Sheet | None) -> Lookup:
    """Gives a character's own values to dice that name them."""

    def value(name: str) -> int:
        if sheet is None:
            raise NoCharacter
        return sheet.value(sheet.rules.need_value(name))

    return value


def roll_dice(
    game: Game,
    notation: Notation,
    comment: str = "",
    visibility: Visibility = "public",
    *,
    sheet: Sheet | None = None,
) -> Event:
    """`sheet` is who rolls, where that may not be the character being played."""
    comment = checked(comment, "comment", required=False)
    sheet = sheet or game.playing()
    notation.check(lookup_for(sheet))
    roll = notation.roll(game.dice, lookup_for(sheet))
    name = sheet.name if sheet else game.actor_name
    text = game.rules.say(wording.DICE, name=name, dice=notation, comment=aside(comment), result=roll.result)
    event = game.record(
        "roll",
        text,
        about=[sheet] if sheet else [],
        visibility=visibility,
        reason=comment,
        facts=_facts(roll),
    )
    return _shared(game, event)


def _facts(roll: Roll) -> dict[str, object]:
    facts: dict[str, object] = {"total": roll.total}
    if roll.repeats:
        facts["repeats"] = [_facts(each) for each in roll.repeats]
    if roll.success is not None:
        facts["success"] = roll.success
    return facts


def roll_test(
    game: Game,
    sheet: Sheet,
    attempt: Attempt,
    comment: str = "",
    visibility: Visibility = "public",
    *,
    called: bool = False,
    helpers: Sequence[Sheet] = (),
) -> Event:
    """`called` is whether a GM called for it. The bonus for `helpers` is already in the attempt."""
    game.require_control(sheet)
    sheet.require_able(Action.ROLL)
    comment = checked(comment, "comment", required=False)
    result = attempt.roll(game.dice)
    rules = sheet.rules
    name = with_helpers(sheet, helpers)
    text = rules.say(wording.TEST, name=name, test=attempt.title, comment=aside(comment), result=result.text)
    event = game.record(
        "roll",
        ". ".join([text, *consequences(game, sheet, result, called=called)]),
        about=[sheet, *helpers],
        visibility=visibility,
        reason=comment,
        test=result,
        facts={fact: value for fact, value in (("called", called), ("helpers", len(helpers))) if value},
    )
    return _shared(game, event)


def take_test(
    game: Game, sheet: Sheet, attempt: Attempt, comment: str = "", visibility: Visibility = "public"
) -> list[Event]:
    """A test that the player chose, as opposed to one that a GM called for."""

    def roll(attempt: Attempt) -> Event:
        return roll_test(game, sheet, attempt, comment, visibility)

    for hook in hooks.around_test:
        if (events := hook(game, sheet, attempt, roll)) is not None:
            return events
    return [roll(attempt)]


def consequences(game: Game, sheet: Sheet, result: TestResult, *, called: bool = False) -> list[str]:
    """Applies what the game's mechanics make of a test, and gives their sentences."""
    mechanics = sheet.rules.doing(Mechanic.after_test)
    return [note for each in mechanics for note in each.after_test(sheet, result, called, game.moment)]


def tell_absent(game: Game, avatar: str, event: Event) -> None:
    """Sends a public result to someone who waits for it, unless they will hear it said."""
    if avatar != game.actor.avatar:
        game.notify(avatar, event.text, receipt=event.receipt)


def _shared(game: Game, event: Event) -> Event:
    if event.visibility == "staff":
        notify_staff(game, f"For GMs only: {event.text}", receipt=event.receipt)
    return event
