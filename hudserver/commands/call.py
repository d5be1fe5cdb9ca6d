"""What a handler is given. It reads its arguments in order; one that is missing becomes a menu.

So a handler is written once for typing and for clicking: each button runs the same command with one
more argument. Nothing that a handler did is kept when it stops to ask.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NoReturn

import msgspec
from msgspec.structs import replace

from hudserver.commands.menus import Menu, Option, turned_to
from hudserver.commands.reply import Reply
from hudserver.commands.words import Words, as_shown, literal, number_in
from hudserver.errors import HudError, Refusal
from hudserver.rules.names import did_you_mean, fold, listed
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.services.sheets import loose_names, roster
from hudserver.store.events import Event

OTHER = "Other…"
_MOST_NAME_WORDS = 6
_APOSTROPHE = re.compile("['’‘`ʼ]")
_LONE_MINUS = (" -", " −", " –", " －")
_MOST_LISTED = 8


@dataclass(frozen=True)
class Choice:
    """Something that can be clicked by its label, or typed as its key, label or an alias."""

    key: str
    label: str
    detail: str = ""
    aliases: Sequence[str] = ()
    # Left off the menu but still understood when typed, so that the service can say why it is not possible.
    hidden: bool = False


class Step(msgspec.Struct, frozen=True):
    """A command to run, and how the player came to it."""

    text: str
    typed: bool = False
    clicked: bool = False
    confirmed: bool = False
    guard: str = ""
    trail: list[str] = []


class Ask(HudError):
    def __init__(self, menu: Menu, *, missing_argument: bool = False) -> None:
        self.menu = menu
        self.missing_argument = missing_argument


class RunAs(HudError):
    """Stops, and runs another command as an NPC."""

    def __init__(self, npc: str, text: str) -> None:
        self.npc = npc
        self.text = text


class Stale(Refusal):
    pass


class Call:
    def __init__(self, game: Game, reply: Reply, step: Step, words: Words) -> None:
        self.game = game
        self.reply = reply
        self.step = step
        self.words = words
        self.guard = ""
        self.shown: Menu | None = None

    def flag(self, *names: str) -> str | None:
        """Takes the next word if it is one of these."""
        word = self.words.peek().lower()
        if word not in names:
            return None
        self.words.take()
        return word

    def match(self, choices: Iterable[Choice]) -> str | None:
        """Takes the choice that is named next, if one is."""
        choices = list(choices)
        names = {fold(name): each.key for each in reversed(choices) for name in (each.label, *each.aliases)}
        key = self.lookup((names | {fold(each.key): each.key for each in choices}).get)
        return self._match_loosely(names) if key is None else key

    def _match_loosely(self, names: Mapping[str, str]) -> str | None:
        """Takes a name that is typed without its ornaments or apostrophes."""
        ornate = [(name, key) for name, key in names.items() if not name.replace(" ", "").isalnum()]
        for phrase, left in self.words.phrases(_MOST_NAME_WORDS) if self.words and ornate else ():
            if (key := loose_names.meant(phrase, ornate)) is not None:
                self.words.text = left
                return key
        return None

    def lookup(self, find: Callable[[str], str | None]) -> str | None:
        """Takes the longest run of words for which `find`, given them folded, has a key."""
        for phrase, left in self.words.phrases(_MOST_NAME_WORDS) if self.words else ():
            key = find(fold(phrase))
            if key is None and not phrase.isalnum() and _APOSTROPHE.search(phrase):
                spellings = (find(fold(_APOSTROPHE.sub(mark, phrase))) for mark in "'’")
                key = next((each for each in spellings if each is not None), None)
            # Folding drops a dash, which in “agis - 5” is the sign of what follows.
            if key is not None and not (left[:1].isdigit() and phrase.endswith(_LONE_MINUS)):
                self.words.text = left
                return key
        return None

    def choose(
        self, prompt: str | Sequence[str], choices: Iterable[Choice] | Mapping[str, str], what: str
    ) -> str:
        """The key of one of the choices, which may be {key: label}. `what` names them in a refusal."""
        if isinstance(choices, Mapping):
            choices = [Choice(key, label) for key, label in choices.items()]
        choices = list(choices)
        shown = [each for each in choices if not each.hidden]
        if not self.words:
            if not shown:
                raise Refusal(f"There is no {what} to choose.")
            self._missing(prompt, [self.option(each.label, each.key, each.detail) for each in shown])
        key = self.match(choices)
        if key is None:
            typed, labels = self.words.take()[:40], [each.label for each in shown]
            few = f" Choose {listed(labels, 'or')}." if 0 < len(labels) <= _MOST_LISTED else ""
            raise Refusal(f"There is no {what} called “{typed}”.{did_you_mean(typed, labels) or few}")
        return key

    def number(
        self,
        prompt: str | Sequence[str],
        suggestions: Iterable[int] = (),
        what: str = "amount",
        *,
        in_a_row: bool = False,
    ) -> int:
        """A whole number, which the service checks against its limits. `in_a_row` is for one of several."""
        if not self.words:
            options = [self.option(f"{each:,}", str(each)) for each in dict.fromkeys(suggestions)]
            self._missing(prompt, options, typing=f"Type the {what}.")
        word = self.words.take()
        number = number_in(word)
        if number is None and (number := number_in(word.removeprefix("(").removesuffix(")"))) is None:
            raise Refusal(f"The {what} must be a whole number, and “{word[:40]}” is not one.")
        if not in_a_row:
            self.words.refuse_split_number(word)
        return number

    def text(self, prompt: str | Sequence[str], suggestions: Iterable[str] = ()) -> str:
        """The rest of the line."""
        self._need_text(prompt, suggestions)
        return self.words.rest()

    def phrase(self, prompt: str | Sequence[str], suggestions: Iterable[str] = ()) -> str:
        """Text that other arguments follow: one word, or several in quotes."""
        self._need_text(prompt, suggestions)
        return self.words.take()

    def who(
        self,
        prompt: str | Sequence[str],
        candidates: Iterable[Sheet] | None = None,
        extra: Sequence[Option] = (),
        *,
        preferring: Callable[[Sheet], bool] | None = None,
    ) -> Sheet:
        """Any character. The menu offers `candidates`, or else the players nearby and then NPCs.

        A typed name goes first to a character that passes `preferring`, even a dead one.
        """
        if not self.words:
            sheets = roster.within_reach(self.game) if candidates is None else list(candidates)
            names = [sheet.name for sheet in sheets]
            options = [
                self.option(sheet.character.name, roster.reference(sheet), self._player(sheet, names))
                for sheet in sheets
            ]
            self._missing(prompt, [*options, *extra], typing="Type a username or a character's name.")
        *longer, (shortest, after) = self.words.phrases(1 if self.words.text[0] == "=" else _MOST_NAME_WORDS)
        for phrase, left in longer:
            # A number is an amount, unless another amount or nothing at all comes after it.
            numbered = any(number_in(word) is not None for word in phrase.split()[1:])
            if numbered and left and number_in(left.partition(" ")[0]) is None:
                continue
            if sheet := roster.find_who(self.game, phrase, preferring):
                if numbered and left:
                    raise Refusal(f"Is “{phrase}” a name, or a name and an amount? Put the name in quotes.")
                self.words.text = left
                return sheet
        self.words.text = after
        return roster.need_who(self.game, shortest, preferring)

    def everyone_near(self) -> list[Option]:
        """The extra button for `who`. The HUD is not asked who is near if a name has been given."""
        return [self.option("Everyone near", "near")] if not self.words and self.game.near else []

    def done(self) -> None:
        """Refuses words that are left over. Call it before acting: they may change what was meant."""
        if self.words:
            raise Refusal(f"I did not expect “{as_shown(self.words.text)[:40]}” there.")

    def confirm(self, *question: str) -> None:
        """Goes on only once the player has clicked Yes."""
        if not self.step.confirmed:
            self.ask(question, [Option("Yes", self.step.text, confirms=True), Option("No", "cancel")])

    def unchanged(self, state: str, message: str) -> None:
        """Ties this command's menus to a state of play, such as a turn, and refuses clicks from another."""
        if self.step.guard and self.step.guard != state:
            raise Stale(message)
        self.guard = state

    def restate(self, command: str) -> None:
        """Replaces the words read so far, so that later menus mean the same thing whatever changes meanwhile."""
        self.step = replace(self.step, text=f"{command} {self.words.text}".rstrip())

    def option(self, label: str, argument: str, detail: str = "") -> Option:
        """A button that runs this command again with one more argument."""
        return Option(label, f"{self.step.text} {argument}", detail)

    def ask(self, prompt: str | Sequence[str], options: Sequence[Option], *, at: str = "") -> NoReturn:
        """Stops, keeps nothing, and shows a menu. It opens at the page whose button runs `at`."""
        raise Ask(turned_to(Menu(_lines(prompt), list(options)), at))

    def ask_for_words(self, prompt: str | Sequence[str]) -> NoReturn:
        """Stops and opens a text box whose answer is read as the rest of this command."""
        raise Ask(Menu(_lines(prompt), answer_to=self.step.text, raw=True), missing_argument=True)

    def show(self, prompt: str | Sequence[str], options: Sequence[Option], origin: str) -> None:
        """Shows a menu and keeps what was done. `origin` is a command that only shows it again."""
        self.shown = Menu(_lines(prompt), list(options), origin=origin)

    def _need_text(self, prompt: str | Sequence[str], suggestions: Iterable[str]) -> None:
        if not self.words:
            options = [self.option(each, literal(each)) for each in suggestions]
            self._missing(prompt, options, typing="Type it in your own words." if options else " ")

    def _missing(self, prompt: str | Sequence[str], options: list[Option], typing: str = "") -> NoReturn:
        lines = _lines(prompt)
        if not options:
            raise Ask(Menu([*lines, typing], answer_to=self.step.text), missing_argument=True)
        if typing:
            options.append(Option(OTHER, self.step.text, asks=f"{lines[0]} {typing}"))
        raise Ask(Menu(lines, options), missing_argument=True)

    def _player(self, sheet: Sheet, names: list[str]) -> str:
        if sheet.avatar is None:
            return "NPC"
        return self.game.avatar(sheet.avatar).label if names.count(sheet.name) > 1 else ""


def _lines(prompt: str | Sequence[str]) -> list[str]:
    return [prompt] if isinstance(prompt, str) else list(prompt)


def announce(call: Call, events: Iterable[Event]) -> None:
    for event in events:
        call.reply.announce(event)
