"""Seeded random play in every shipped game. `tests.table` checks each reply's limits.

To search further, set RANDOM_PLAY_SEED to another number, and RANDOM_PLAY_MOVES to more moves after each story.
"""

import os
import random
from dataclasses import replace
from types import SimpleNamespace

import pytest

from hudserver.commands import terminal
from hudserver.commands.call import Ask, RunAs
from hudserver.commands.registry import every_command
from hudserver.rules.loading import shipped_ids
from hudserver.services import codes
from hudserver.services.event_kinds import every_event_kind
from tests.play.random_play import Play
from tests.play.stories import NOT_PLAYED, NOT_RECORDED, STORIES

pytestmark = pytest.mark.slow

SEED = os.environ.get("RANDOM_PLAY_SEED", "1")
MOVES = int(os.environ.get("RANDOM_PLAY_MOVES", "20"))
TRIES = 4


@pytest.fixture
def carried_out(monkeypatch):
    """The handlers that have run to their end, or as far as a menu of their own, and how often one has ended."""
    found, find_command = SimpleNamespace(handlers=set(), finished=0), terminal.find_command

    def watched(words, game):
        command = find_command(words, game)

        def handler(call):
            try:
                command.handler(call)
            except (Ask, RunAs) as stop:
                # One with no help is a part of the menu, and does nothing but ask.
                if isinstance(stop, RunAs) or not stop.missing_argument or not command.help:
                    found.handlers.add(command.handler)
                raise
            found.handlers.add(command.handler)
            found.finished += 1

        return replace(command, handler=handler)

    monkeypatch.setattr(terminal, "find_command", watched)
    return found


def named(command):
    """With its feature, or `handlers` in the core, since games can have different commands of one name."""
    return command.name, command.handler.__module__.split(".")[2]


def carry_out(play, player, command, carried_out):
    """Stops at the command's end, since a menu that it then shows would lead the story astray."""
    before = carried_out.finished
    answer = play.click_through(player, command, sure=True, done=lambda: carried_out.finished > before)
    return not answer.refused


def take_step(play, step, carried_out):
    who, _, command = step.partition(": ")
    match command.split() or who.split():
        case ["wait", seconds]:
            play.wait(int(seconds))
        case ["desk"]:
            play.work_the_desk()
        case ["touches", name]:
            play.use_an_object(play.named(who), name)
        case ["links"]:
            play.link_at_the_gate(play.named(who))
        case ["claims"]:
            play.touch_a_new_prim(play.named(who))
        case [*words, "?"]:
            play.send(play.named(who), " ".join(words))
        case ["set", setting]:
            play.table.set(**{setting: True})
        case _:
            command = command.replace("#", "".join(play.latest()))
            for player in play.players * TRIES if who == "any" else [play.named(who)] * TRIES:
                if carry_out(play, player, command, carried_out):
                    break


def try_what_is_left(play, carried_out):
    for command in play.commands:
        for _ in range(TRIES):
            if command.handler not in carried_out.handlers:
                carry_out(play, play.gm, command.name, carried_out)


def test_random_play_keeps_every_promise_and_reaches_every_command_and_kind_of_event(
    redis_client, carried_out, monkeypatch
):
    recorded = set()
    for game in shipped_ids():
        for number, story in enumerate([*STORIES[game], ""]):
            seed = f"{SEED} {game} {number}"
            # Ids and receipts decide the order of some menus.
            monkeypatch.setattr(codes, "os", SimpleNamespace(urandom=random.Random(seed).randbytes))
            play = Play(redis_client, game, seed)
            try:
                for step in story.split(";") if story else ():
                    take_step(play, step.strip(), carried_out)
                if not story:
                    try_what_is_left(play, carried_out)
                for _ in range(MOVES):
                    play.check_the_sheets()
                    play.move()
                play.check_the_sheets()
                recorded |= play.check_the_books()
            except Exception as error:
                error.add_note("\n".join([f"In story {number} of {game}, after:", *play.sent[-30:]]))
                raise

    commands, kinds = every_command(), set(every_event_kind())
    assert set(map(named, commands)) >= NOT_PLAYED
    assert kinds >= NOT_RECORDED
    unplayed = {named(each) for each in commands if each.handler not in carried_out.handlers}
    missed = {"commands": sorted(unplayed - NOT_PLAYED), "events": sorted(kinds - recorded - NOT_RECORDED)}
    assert not any(missed.values()), f"Add steps to tests/play/stories.py, or list these there: {missed}"
