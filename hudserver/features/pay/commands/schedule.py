"""Listing, scheduling and cancelling events."""

from hudserver.commands.call import Call, Choice
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.features.pay.service import schedule
from hudserver.features.pay.service.plan import is_on, paid_in, require_on
from hudserver.features.pay.service.times import EXAMPLES, read_time, time_text
from hudserver.services.actor import Role
from hudserver.services.game import Game

_MOST_LISTED = 10
_MOST_TIME_WORDS = 4


def _any_coming(game: Game) -> bool:
    return is_on(game) and bool(schedule.coming(game))


@command(
    "events",
    "Lists the scheduled events, with their times and places.",
    aliases=["calendar"],
    menu="More/Events",
    when=_any_coming,
    order=90,
    personal=True,
)
def events(call: Call) -> None:
    call.done()
    require_on(call.game)
    coming = schedule.coming(call.game)
    for each in coming[:_MOST_LISTED]:
        call.reply.tell(
            f"{'On now: ' if each.starts <= call.game.now else ''}{schedule.summary(call.game, each)}."
        )
    if len(coming) > _MOST_LISTED:
        call.reply.tell(
            f"The Pay page lists {len(coming) - _MOST_LISTED} more. The command “web” opens the pages."
        )
    if not coming:
        call.reply.tell("No events are scheduled.")


@command(
    "event add WHEN MINUTES AWARD once|weekly here|region TITLE",
    "Schedules an event where you stand, or in the whole region: event add friday 8pm 120 10 once here Market.",
    role=Role.GM,
    menu="GM/Rewards/New event",
    when=is_on,
)
def add(call: Call) -> None:
    game, sent = call.game, call.reply.to
    require_on(game)
    starts = _read_start(call)
    if not sent.region_name:
        raise Refusal("The grid did not say which region you are in. Schedule it on the Pay page instead.")
    minutes = call.number(
        "How many minutes does it last?", [30, 60, 90, 120, 180, 240], "length", in_a_row=True
    )
    key = paid_in(game.rules, "")
    prompt = (
        f"How much {game.rules.label(key)} for attending?" if key else "This game has no awards. Choose 0."
    )
    award = call.number(prompt, [0, 5, 10, 25, 50] if key else [0], "award")
    weekly = call.choose("How often?", {"once": "Once", "weekly": "Weekly"}, "choice") == "weekly"
    here = call.choose("Where?", {"here": "Around here", "region": "Whole region"}, "place") == "here"
    if here and sent.place is None:
        raise Refusal("The grid did not say where you stand. Choose the whole region instead.")
    terms = {
        "title": call.text("What is it called?"),
        "starts": starts,
        "minutes": minutes,
        "award": award,
        "weekly": weekly,
        "region": sent.region_name,
        "position": [round(each) for each in sent.place.position] if here and sent.place else [],
    }
    call.reply.announce(schedule.add(game, terms))


@command(
    "event cancel TITLE",
    "Cancels a scheduled event, and all its later weeks.",
    role=Role.GM,
    menu="GM/Rewards/Cancel event",
    when=_any_coming,
)
def cancel(call: Call) -> None:
    game = call.game
    coming = schedule.coming(game)
    choices = [
        Choice(each.gathering.id, each.gathering.title, time_text(game, each.starts)) for each in coming
    ]
    chosen = call.choose("Cancel which event?", choices, "scheduled event")
    call.done()
    call.confirm(f"Cancel {schedule.summary(game, schedule.find(game, chosen))}?")
    call.reply.announce(schedule.cancel(game, chosen))


def _read_start(call: Call) -> str:
    """The longest run of words that is a time."""
    if not call.words:
        call.ask_for_words(
            f"When does it start, in {call.game.settings.time_zone} time? Write it like {EXAMPLES}."
        )
    refusals = []
    for phrase, left in call.words.phrases(_MOST_TIME_WORDS):
        try:
            starts = read_time(call.game, phrase)
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            call.words.text = left
            return starts
    raise refusals[-2:][0]
