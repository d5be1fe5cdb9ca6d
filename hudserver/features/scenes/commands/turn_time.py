"""The time that a fighter has for a turn."""

import re

from hudserver.commands.call import Call
from hudserver.commands.registry import command
from hudserver.commands.words import Words
from hudserver.features.scenes.commands.scenes import read_scene
from hudserver.features.scenes.commands.turn_menu import may_act, show_prompt, turn_action
from hudserver.features.scenes.rules.fights import FightRules
from hudserver.features.scenes.service import scene_keeping, turn_time
from hudserver.text import duration

_MINUTES = (2, 5, 10, 15, 20, 30, 60)
_LENGTH = re.compile(r"(-?\d{1,9}) ?(?:m|mins?|minutes?)?", re.IGNORECASE)


@command("extend", "Gives you more time to write your turn.", aliases=["more time"], needs=FightRules)
def extend(call: Call) -> None:
    sheet = call.game.own_sheet()
    call.done()
    if may_act(call, sheet):
        call.reply.announce(turn_time.extend(call.game, sheet))
        show_prompt(call, sheet)


@command(
    "scene time MINUTES [WHO]",
    "Sets how long a turn lasts before it can be skipped, in the scene that you host. A GM can name anyone's.",
    needs=FightRules,
)
def set_limit(call: Call) -> None:
    game = call.game
    # In either order, because menus add what was left out to the end.
    minutes = _read_minutes(call)
    scene = read_scene(call)
    scene_keeping.require_host(game, scene)
    if minutes is None and (minutes := _read_minutes(call)) is None:
        now = duration(turn_time.limit_seconds(game, scene))
        minutes = call.number(f"How many minutes before a turn can be skipped? Now: {now}.", _MINUTES, "time")
    call.done()
    call.reply.announce(turn_time.set_limit(game, scene, minutes))


def _read_minutes(call: Call) -> int | None:
    given = _LENGTH.fullmatch(Words(call.words.text).take())
    if given is None:
        return None
    call.words.take()
    call.flag("min", "mins", "minute", "minutes")
    return int(given[1])


turn_action("More time", "extend", order=75, when=turn_time.can_extend)
