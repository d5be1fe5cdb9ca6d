"""Whom a GM's command is for: one character or a group, less those left out.

The core knows `near` and `everyone`. A feature adds its own way of naming a group with `group_kind`.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice

from hudserver.commands.call import Ask, Call
from hudserver.commands.menus import Option
from hudserver.commands.words import Words, number_in
from hudserver.errors import NotFound, Refusal
from hudserver.rules.sheet import Sheet, names_of
from hudserver.services import groups
from hudserver.services.game import Game
from hudserver.services.sheets import roster

# Before a finished list of those left out, and before one whose names are still being toggled.
_EXCEPT, _TOGGLING = "except", "toggle"
_MOST_TOGGLED = 100
_SEPARATORS = ("and", ",", "&")


@dataclass(frozen=True)
class GroupKind:
    """A way to name a group.

    word: what is typed in place of WHO. `read` then takes any further words, and gives the characters' ids.
    button: its label in the menu, where it is shown if `offered` holds.
    named: whether some words name such a group without `word`. A character of that name comes first.
    """

    word: str
    button: str
    offered: Callable[[Game], bool]
    read: Callable[[Call], Iterable[str]]
    named: Callable[[Game, str], bool] = lambda _game, _words: False
    # Whether its NPCs are part of it, for the commands that reach NPCs.
    has_npcs: bool = False


@dataclass(frozen=True, slots=True)
class Group:
    """`leave_out` is the button that opens a group's names. `command` is the command up to the end of WHO."""

    sheets: list[Sheet]
    leave_out: Option | None = None
    command: str = ""

    @property
    def name(self) -> str:
        return names_of(self.sheets)

    @property
    def first(self) -> Sheet:
        """The one whose rules the rest of the command is read by. Refuses if there is nobody."""
        return groups.recipients(self.sheets)[0]

    @contextmanager
    def next_question(self, call: Call) -> Iterator[None]:
        """Adds the button for leaving some out to the menu that follows the choice of a group."""
        comes_next = not call.words
        try:
            yield
        except Ask as ask:
            if comes_next and self.leave_out and ask.menu.options:
                ask.menu.options.append(self.leave_out)
            raise


_NEAR = GroupKind(
    "near",
    "Everyone near",
    lambda game: bool(game.near),
    lambda call: [each.id for each in roster.nearby(call.game)],
)
_EVERYONE = GroupKind("everyone", "Everyone", lambda _: True, lambda call: groups.everyone(call.game))
_added: list[GroupKind] = []


def group_kind(kind: GroupKind) -> None:
    _added.append(kind)
    _added.sort(key=lambda each: each.word, reverse=True)


def read_group(call: Call, prompt: str, *, npcs: bool = False, until: Collection[str] | None = None) -> Group:
    """The actor's own characters, and any that are not in play, are never part of a group.

    Names after “except” run up to a number or a word in `until`. Without `until`, commas or “and” must join them.
    """
    game, kinds = call.game, [_NEAR, *_added, _EVERYONE]
    kind = _read_kind(call, kinds)
    if kind is None:
        before = text_read(call)
        extra = [
            call.option(each.button, each.word) for each in kinds if not call.words and each.offered(game)
        ]
        sheet = call.who(prompt, extra=extra)
        return Group([sheet], command=f"{before} {roster.reference(sheet)}")
    group = _opened(game, kind.read(call), npcs=npcs and kind.has_npcs)
    start = text_read(call)
    mode = call.flag(_EXCEPT, "but", "without", _TOGGLING)
    out = _read_left_out(call, group, until) if mode else []
    if mode == _TOGGLING or (mode and not out and not call.words):
        _ask_who_is_out(call, start, group, out)
    if mode and not out:
        raise Refusal(f"Name those to leave out after “{mode}”, and then give the amount.")
    sheets = [each for each in group if each not in out]
    if group and not sheets:
        raise Refusal("That leaves everyone out.")
    button = (
        Option("Leave out…", _command(start, _TOGGLING, out)) if 1 < len(group) <= _MOST_TOGGLED else None
    )
    return Group(sheets, button, _command(start, _EXCEPT, out) if out else start)


def text_read(call: Call) -> str:
    return call.step.text.removesuffix(call.words.text).rstrip()


def _read_kind(call: Call, kinds: list[GroupKind]) -> GroupKind | None:
    words = call.words
    first = words.peek().lower().rstrip(",:").replace("everybody", _EVERYONE.word)
    if kind := next((each for each in kinds if each.word == first), None):
        # The word may only begin a group's own name, as in “Near East Traders”.
        longer = [phrase for phrase, _ in words.phrases(6) if " " in phrase]
        if named := next((each for name in longer for each in kinds if each.named(call.game, name)), None):
            return named
        words.take()
        return _NEAR if kind is _EVERYONE and call.flag("near", "nearby", "here") else kind
    if not words or words.text[0] == "=":
        return None
    for phrase, _ in words.phrases(6):
        if kind := next((each for each in kinds if each.named(call.game, phrase)), None):
            return None if _names_a_character(call.game, words, len(phrase)) else kind
    return None


def _names_a_character(game: Game, words: Words, least_length: int) -> bool:
    for phrase, _ in words.phrases(6):
        with suppress(NotFound):
            if len(phrase) >= least_length and roster.find_who(game, phrase):
                return True
    return False


def _opened(game: Game, ids: Iterable[str], *, npcs: bool) -> list[Sheet]:
    # The size is checked first, so that a group that is too large is refused without opening any sheet.
    others = list(islice((each for each in ids if each not in game.me.characters), groups.LARGEST_GROUP + 1))
    groups.require_size(len(others))
    sheets = map(game.sheet, others)
    return [each for each in sheets if each.character.status == "active" and (each.avatar or npcs)]


def _read_left_out(call: Call, group: list[Sheet], until: Collection[str] | None) -> list[Sheet]:
    """A name from outside the group is refused, as it may be a slip for one inside."""
    words = call.words
    out: list[Sheet] = []
    joined = True
    while words and number_in(Words(words.text).take()) is None:
        if words.peek().lower() in (until or ()):
            break
        if call.flag(*_SEPARATORS):
            joined = True
            continue
        if until is None and not joined and words.text[0] != "=":
            break
        if Words(words.text).quoted() is None and "," in words.peek().rstrip(","):
            words.text = words.text.replace(",", ", ", 1)
            continue
        unread = words.text
        sheet = call.who("")
        joined = unread.removesuffix(words.text).rstrip().endswith(",")
        if sheet not in group and not call.game.owns(sheet):
            raise Refusal(f"{sheet.name} is not among them, so cannot be left out.")
        out.append(sheet)
    return out


def _ask_who_is_out(call: Call, start: str, group: list[Sheet], clicked: list[Sheet]) -> None:
    """Each button names its character last, which shows the page to stay on. One named twice is back in."""
    out = [each for each in group if clicked.count(each) % 2]
    kept = sum(each not in out for each in group)
    options = [Option(f"Done: {kept}", _command(start, _EXCEPT, out) if out else start)] if kept else []
    for sheet in group:
        mark = "✗" if sheet in out else "✓"
        options.append(Option(f"{mark} {sheet.character.name}", _command(start, _TOGGLING, [*out, sheet])))
    prompt = f"{kept} of {len(group)} are included. Click a name to leave it out or put it back."
    call.ask(prompt, options, at=_command(start, _TOGGLING, [*out, *clicked[-1:]]))


def _command(start: str, mode: str, out: list[Sheet]) -> str:
    return " ".join([start, mode, *map(roster.reference, out)])
