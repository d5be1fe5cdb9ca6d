"""Prompts that wait their turn. A viewer shows one dialog for each object, so a second would replace the first."""

from collections.abc import Callable, Collection, Sequence

import msgspec

from hudserver.commands.menus import MENU, Menu, menu_id
from hudserver.commands.message import Message
from hudserver.services.game import Game
from hudserver.store.documents import Kind

# The command that has the server bring up the next prompt.
NEWS = "news"
# A script is not told when its dialog is ignored, so an ordinary one is taken as closed after this long.
READING_SECONDS = 120
_MOST_WAITING = 200


class Prompt(msgspec.Struct):
    """`told` once the wearer has had a chat line about it. One from staff, or for a turn, is `urgent`."""

    command: str
    told: bool = False
    urgent: bool = False


# By avatar: the urgent ones and then the rest, each oldest first.
PROMPTS = Kind("prompts", list[Prompt], ttl_seconds=3600)


def waiting(game: Game) -> list[Prompt]:
    return game.tx.get(PROMPTS, game.me.key) or []


def keep(game: Game, prompts: Sequence[Prompt]) -> None:
    if prompts:
        urgent, rest = (
            [each for each in prompts if each.urgent],
            [each for each in prompts if not each.urgent],
        )
        game.tx.put(PROMPTS, game.me.key, urgent[-_MOST_WAITING:] + rest[-_MOST_WAITING:])
    else:
        game.tx.delete(PROMPTS, game.me.key)


def add(game: Game, commands: Sequence[str], urgent: Collection[str] = ()) -> None:
    others = [each for each in waiting(game) if each.command not in commands]
    keep(game, [*others, *(Prompt(each, urgent=each in urgent) for each in dict.fromkeys(commands))])


def is_busy(game: Game, message: Message, still_asks: Callable[[str], bool]) -> bool:
    """Whether the wearer has something open that a new prompt must not replace."""
    menu = _open_menu(game, message)
    if menu is None:
        return False
    if menu.answer_to:
        return True
    if menu.prompted_by:
        return still_asks(menu.prompted_by)
    return not message.moved_on and game.now - menu.opened < READING_SECONDS


def on_screen(game: Game, message: Message) -> str:
    """The command of the prompt that the HUD has open, if it has one."""
    menu = _open_menu(game, message)
    return menu.prompted_by if menu else ""


def _open_menu(game: Game, message: Message) -> Menu | None:
    return game.tx.get(MENU, menu_id(game, message.open_menu)) if message.open_menu else None
