"""Running a GM's command from a page. The page shows its answer and any menu, and `relay` has it said."""

from collections.abc import Sequence

import msgspec

from hudserver.commands import menus, relay
from hudserver.commands.call import Stale, Step
from hudserver.commands.menus import MENU, Menu, Option
from hudserver.commands.message import Message
from hudserver.commands.terminal import COMMAND_LENGTH, Exchange
from hudserver.errors import Forbidden, Refusal
from hudserver.services.actor import Role
from hudserver.services.codes import new_id
from hudserver.services.game import Game
from hudserver.store.documents import Kind
from hudserver.text import one_line

NEEDS_AN_AVATAR = "The desk acts and speaks as a GM. To use it, choose Web on a paired GM's HUD."
_SHOWN = ("say", "whisper", "shout", "speak", "tell", "refused")


class Answer(msgspec.Struct):
    """What the last command said, and the token of the menu that it opened."""

    lines: list[str] = []
    token: str = ""


# By avatar and place.
ANSWER = Kind("desk_answer", Answer, ttl_seconds=900)


class Desk(Exchange):
    """`place` keeps one page's answers apart from another's. `near` stands for who is in chat range."""

    def __init__(self, game: Game, place: str, near: Sequence[str]) -> None:
        game.require(Role.GM)
        if game.actor.avatar is None:
            raise Forbidden(NEEDS_AN_AVATAR)
        super().__init__(game, Message("", near=near, hud_version=game.me.hud_version or 1))
        self.place = place
        self.token = ""

    def run(self, command: str, guard: str = "") -> None:
        _require_short(command)
        self._run(Step(command, guard=guard))
        self._finish()

    def choose(self, token: str, answer: str) -> None:
        """`answer` is the text for a text box, or else the key that `buttons` gives."""
        _require_short(answer)
        last, menu = last_answer(self.game, self.place)
        if menu is None or token != last.token:
            raise Stale("That menu has been used or is too old. Nothing was done.")
        if menu.answer_to:
            if not (answer := one_line(answer)) and not menu.if_blank:
                raise Refusal("Type an answer, or close the question.", field="answer")
        elif answer in buttons(menu):
            page, _, answer = answer.partition(" ")
            menu.page = int(page)
        else:
            raise Refusal("That is not one of this menu's buttons.")
        self._pick(token, answer)
        self.game.tx.delete(MENU, menus.menu_id(self.game, token))
        self._finish()

    def close(self) -> None:
        self.game.tx.delete(ANSWER, _answer_id(self.game, self.place))

    def _show(self, menu: Menu) -> None:
        self.token = new_id()
        self.game.tx.add(MENU, menus.menu_id(self.game, self.token), menu)

    def _finish(self) -> None:
        game = self.game
        game.npc = None
        relay.leave(game, self.reply)
        split = (part.split("\t") for part in self.reply.parts)
        lines = [": ".join(words) for verb, *words in split if verb in _SHOWN]
        game.tx.put(ANSWER, _answer_id(game, self.place), Answer(lines, self.token))


def last_answer(game: Game, place: str) -> tuple[Answer, Menu | None]:
    answer = game.tx.get(ANSWER, _answer_id(game, place)) or Answer()
    return answer, game.tx.get(MENU, menus.menu_id(game, answer.token)) if answer.token else None


def buttons(menu: Menu) -> dict[str, Option]:
    """Every page's, by page number and label. A pinned one comes once."""
    return {
        f"{number} {label}": option
        for number, page in enumerate(menus.pages(menu))
        for label, option in page.options.items()
        if not (option.pinned and number)
    }


def _answer_id(game: Game, place: str) -> str:
    return f"{game.me.key}:{place}"


def _require_short(text: str) -> None:
    if len(text) > COMMAND_LENGTH:
        raise Refusal(f"That is too long. It can be at most {COMMAND_LENGTH:,} characters in all.")
