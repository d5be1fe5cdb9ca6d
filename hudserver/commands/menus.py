"""Menus, and laying them out within a dialog's limits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import msgspec

from hudserver.commands.chat import defused
from hudserver.commands.reply import line
from hudserver.services.codes import new_id
from hudserver.services.game import Game
from hudserver.store.documents import Kind
from hudserver.text import one_line, shortened, wrapped

BACK = "◂ Back"
NEXT = "Next ▸"
MOST_BUTTONS = 12
LABEL_BYTES = 24
PROMPT_BYTES = 511
_DETAIL_BYTES = 300
_TITLE_BYTES = 120
_PAGE_NUMBER_BYTES = 20
# Viewers give these labels a meaning of their own.
_RESERVED = (BACK, NEXT, "!!llTextBox!!", "Client_Side_Mute", "Client_Side_Ignore")


class Option(msgspec.Struct, omit_defaults=True):
    """A button that runs `command`. With `asks`, it first opens a text box and appends the answer.

    One that is `pinned` leads every page.
    """

    label: str
    command: str
    detail: str = ""
    asks: str = ""
    raw: bool = False
    confirms: bool = False
    pinned: bool = False


class Menu(msgspec.Struct, omit_defaults=True):
    """A dialog, or a text box if `answer_to` is set."""

    prompt: list[str]
    options: list[Option] = []
    answer_to: str = ""
    # Whether typed answers are read as more of the command, rather than as one piece of text.
    raw: bool = False
    # The command that shows this menu again, and those of the menus that led here.
    origin: str = ""
    trail: list[str] = []
    # The state of play that the menu was made for; see `Call.unchanged`.
    guard: str = ""
    typed: bool = False
    character: str | None = None
    # Who “near” meant when the command first said it. People come and go while a menu is open.
    near: list[str] | None = None
    page: int = 0
    # The command that an empty answer runs, where that is not to go back.
    if_blank: str = ""
    opened: int = 0
    # For a prompt, which others wait for: the command that shows it while it still needs an answer.
    prompted_by: str = ""
    # The time that the player has been given to answer, which the menu must outlast.
    allowed_seconds: int = 0


MENU = Kind("menu", Menu, ttl_seconds=900, extra_seconds=lambda menu: menu.allowed_seconds)


@dataclass
class Page:
    lines: list[str]
    options: dict[str, Option] = field(default_factory=dict)

    def fits(self, text: str) -> bool:
        used = sum(len(each.encode()) + 1 for each in self.lines)
        return not text or used + len(text.encode()) <= PROMPT_BYTES - _PAGE_NUMBER_BYTES


def pages(menu: Menu) -> list[Page]:
    """The whole prompt and every option, in as many dialogs as they need."""
    prompt = [
        piece for text in menu.prompt if (safe := defused(text)) for piece in wrapped(safe, _DETAIL_BYTES)
    ]
    title = shortened(prompt[0], _TITLE_BYTES) if prompt else "Choose"
    laid = [Page(prompt[:1] or [title])]
    for text in prompt[1:]:
        if not laid[-1].fits(text):
            laid.append(Page([title]))
        laid[-1].lines.append(text)
    labelled = list(_labelled(menu.options))
    whole = (
        len(laid) == 1
        and len(labelled) + _has_back(menu) <= MOST_BUTTONS
        and laid[0].fits("\n".join(d for _, d, _ in labelled if d))
    )
    pinned = {label: option for label, _, option in labelled if option.pinned}
    for label, detail, option in labelled:
        if not whole and (len(laid[-1].options) == MOST_BUTTONS - 2 or not laid[-1].fits(detail)):
            laid.append(Page([title], dict(pinned)))
        laid[-1].options[label] = option
        laid[-1].lines += [detail] if detail else []
    return laid


def turned_to(menu: Menu, command: str) -> Menu:
    """The menu at the page that has this command's button, so that a player keeps their place in a list."""
    for number, page in enumerate(pages(menu) if command else ()):
        if any(option.command == command for option in page.options.values()):
            return msgspec.structs.replace(menu, page=number)
    return menu


def opened(game: Game, menu: Menu) -> str:
    """Stores the menu and gives the reply lines that show it."""
    token, menu.opened = new_id(), game.now
    game.tx.add(MENU, menu_id(game, token), menu)
    return lines_of(menu, token)


def menu_id(game: Game, token: str) -> str:
    return f"{game.me.key}:{token}"


def lines_of(menu: Menu, token: str) -> str:
    if menu.answer_to:
        prompt = shortened("\n".join(filter(None, map(defused, menu.prompt))), PROMPT_BYTES).split("\n")
        return f"{line('prompt', *prompt)}\n{line('textbox', token)}"
    laid = pages(menu)
    page = laid[menu.page]
    labels = list(page.options)
    if menu.page or _has_back(menu):
        labels.append(BACK)
    if menu.page < len(laid) - 1:
        labels.append(NEXT)
    numbering = [f"Page {menu.page + 1} of {len(laid)}"] if len(laid) > 1 else []
    return f"{line('prompt', *page.lines, *numbering)}\n{line('dialog', token, *labels)}"


def _has_back(menu: Menu) -> bool:
    """Whether the first page has anywhere to go back to."""
    return menu.origin != "menu"


def _labelled(options: Sequence[Option]) -> Iterator[tuple[str, str, Option]]:
    """Each option with a distinct label that fits a button, and the prompt line that explains it."""
    taken = set(_RESERVED)
    for option in options:
        full = one_line(option.label) or "?"
        label, copy = shortened(full, LABEL_BYTES), 1
        while label in taken:
            copy += 1
            # The number leads, because a viewer shows only a label's first few characters.
            label = shortened(f"{copy}) {full}", LABEL_BYTES)
        taken.add(label)
        name = f"{copy}) {full}" if copy > 1 else full
        detail = f"{name}: {option.detail}" if option.detail else name if label != full else ""
        yield label, shortened(defused(detail), _DETAIL_BYTES), option
