"""The prompt that a fighter gets on their turn, and what every command in a fight starts and ends with."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from hudserver.commands.call import Call, Choice, announce
from hudserver.commands.menus import Menu, Option
from hudserver.commands.registry import offered
from hudserver.features.scenes.service import turn_time, turns
from hudserver.features.scenes.service.scenes import need_scene, scene_of
from hudserver.loader import Hook
from hudserver.rules.actions import Action
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.text import counted, duration

# Starts a weapon's slot or a move's key on a button, so that it is never read as a name.
MEANS_MARK = "with:"
_MOST_READINGS = 4


@dataclass(frozen=True, slots=True)
class TurnAction:
    label: str
    command: str
    order: int
    when: Callable[[Game, Sheet], bool] | None
    detail: Callable[[Game, Sheet], str] | None = None
    takes: Action | None = None

    def is_open(self, game: Game, sheet: Sheet) -> bool:
        return not (self.takes and sheet.barred(self.takes)) and (self.when is None or self.when(game, sheet))


_declared: list[TurnAction] = []

# Gives the buttons that a ruleset names itself.
own_turn_actions = Hook[Callable[[Ruleset], Iterable[TurnAction]]]("commands")

# Gives a sentence for a character who is about to fight, or nothing.
before_a_fight = Hook[Callable[[Sheet], str]]("commands")


def turn_action(
    label: str,
    command: str,
    *,
    order: int = 50,
    when: Callable[[Game, Sheet], bool] | None = None,
    detail: Callable[[Game, Sheet], str] | None = None,
    takes: Action | None = None,
) -> None:
    """Puts a command on the turn prompt, in the games that have it. Its menus then expire with the turn.

    It is left off for a fighter who is barred from what it `takes`.
    """
    _declared.append(TurnAction(label, command, order, when, detail, takes))


def allows(move: str) -> Callable[[Game, Sheet], bool]:
    """A `when` for a move that a fight's rules can bar."""

    def when(game: Game, sheet: Sheet) -> bool:
        _, arena = turns.require_fighting(game, sheet)
        return arena.mechanic.bars_move(arena, sheet, move) is None

    return when


def is_turn_action(command: str, rules: Ruleset | None = None) -> bool:
    return any(each.command == command for each in (_turn_actions(rules) if rules else _declared))


def _turn_actions(rules: Ruleset) -> list[TurnAction]:
    """A ruleset's own button for a command replaces the usual one."""
    own = {each.command: each for find in own_turn_actions for each in find(rules)}
    return [*(each for each in _declared if each.command not in own), *own.values()]


def show_prompt(call: Call, sheet: Sheet) -> None:
    game = call.game
    arena = turns.require_turn(game, sheet)
    known = {each.name for each in offered(game)}
    options = {
        each.command: Option(
            each.label, f"onturn {each.command}", each.detail(game, sheet) if each.detail else ""
        )
        for each in sorted(_turn_actions(game.rules), key=lambda each: each.order)
        if each.command in known and each.is_open(game, sheet)
    }
    actions = arena.fight.up[sheet.id]
    left = f", with {counted(actions, 'action')} left" if arena.mechanic.actions(arena, sheet) > 1 else ""
    lines = [f"Round {arena.fight.round}: {sheet.name} is up{left}."]
    if seconds := turn_time.seconds_left(game, need_scene(game, sheet)):
        lines[0] += f" Time left: {duration(seconds)}."
    # A long list would push the buttons onto a second page.
    if len(shown := [sheet, *arena.opponents(sheet)]) > _MOST_READINGS:
        shown = [sheet]
    lines += [f"{each.name}: {readings(each)}" for each in shown if each.rules.pools]
    call.guard = turns.turn_state(game, sheet)
    call.shown = Menu(lines, list(options.values()), origin="turn", allowed_seconds=seconds)
    call.shown.prompted_by = turns.prompt_command(game, sheet)


def readings(sheet: Sheet) -> str:
    return ", ".join(sheet.reading(pool) for pool in sheet.rules.pools)


def may_act(call: Call, sheet: Sheet) -> bool:
    """Refuses a stale menu or a fighter who is not up. False where the fight had to catch up instead."""
    call.unchanged(turns.turn_state(call.game, sheet), "That menu was for an earlier turn.")
    if events := turns.settle(call.game, scene_of(call.game, sheet)):
        announce(call, events)
        return False
    turns.require_turn(call.game, sheet)
    return True


def skip_filler(call: Call, weapons: Iterable[Choice]) -> bool:
    """Takes the small words of “shoot at the guard with my pistol”, where they are no part of a name."""
    unread = call.words.text
    if call.flag("with", "using"):
        unread = call.words.text
        if call.match(weapons):
            call.words.text = unread
        else:
            call.flag("my", "the", "a", "an", "his", "her", "their")
        return True
    word, _, rest = unread.partition(" ")
    if word.lower() not in ("at", "the") or not rest:
        return False
    if roster.find_who(call.game, f"{word} {rest.partition(' ')[0]}"):
        return False
    call.words.text = rest
    return True


def advice_for(sheet: Sheet) -> str:
    """For one who is about to fight. Empty where nothing is amiss."""
    return " ".join(filter(None, (advise(sheet) for advise in before_a_fight)))


def remind(call: Call, sheet: Sheet) -> None:
    if text := advice_for(sheet):
        call.reply.tell(text)
