"""A notecard as people fill it in, read into a sheet. Every line is placed, or is reported."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

from hudserver.errors import Refusal
from hudserver.features.gear.rules import equipment
from hudserver.features.notecards.rules import belongings
from hudserver.features.notecards.rules.layout import (
    BRACKETS,
    NAME,
    NOTHING,
    Layout,
    Part,
    layout_of,
    squash,
    unquoted,
)
from hudserver.features.notecards.rules.pairs import Pairs, scan
from hudserver.features.notecards.rules.profile import understood
from hudserver.rules.inventory import equipped
from hudserver.rules.ruleset import Ruleset, maximum_of
from hudserver.rules.sheet import Sheet, default_sheet
from hudserver.text import NAME_LENGTH, one_line, quoted

MOST_CHARACTERS = 65_536
MOST_LINES = 1_000
LONGEST_LINE = 4_100
# Marks a line of a story that could be taken for something else.
VERBATIM = "> "
_LONGEST_LIST_LINE = 1_200
_FRAMED = re.compile(r"[\u2500-\u25ff][\u2500-\u25ff ]*+(.*[^\u2500-\u25ff ])")
_RULED = re.compile(r"[-–—=_*~#.,;|+\u2500-\u25ff ]+")
_BULLET = re.compile(r"(?:[*•·–—]+|\d{1,2}[.)](?= )) ?")
_SIGN = re.compile(r"\(([+-])\) ?|([+-]) ?")
_HEADED = re.compile(r"\W*(\w[\w ]{0,63})(?:\([^()]*\))?\**(?:[:：=]| [-–—] )[\s*]*(.*)")
_ASIDE = re.compile(r"(?<=\w) ?\(([^()]*)\)")
# A label, a colon or a row of dots, and a number: nobody tells a story so.
_SCORE = re.compile(r"\W*[^\W\d][\w ]{0,40}(?:[:：=…]|\.\.)[\W_]*\d")
# Some words and then a number or a colon, however they are decorated.
_ENTRY = re.compile(r"[\W\d_]*+([^\W\d_]++(?: [^\W\d_]++){0,3})([\W\d_]*+)(.*)")
# Where the card is once a story has ended with no new heading.
_AFTER_STORY = Part("numbers", "", "")
_TITLE = re.compile(r"\b(?:sheet|notecard)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    why: str = ""

    def __str__(self) -> str:
        return f"Line {self.number}, {quoted(self.text)}: {self.why}"


@dataclass
class Card:
    """`totals` are the numbers as written. `skipped` are the lines taken for a title or the template's own."""

    sheet: Sheet
    totals: dict[str, int] = field(default_factory=dict)
    unplaced: list[Line] = field(default_factory=list)
    skipped: list[Line] = field(default_factory=list)


def read(rules: Ruleset, text: str) -> Card:
    """Refuses only a card that is too large, or has no name or no number."""
    lines = text.splitlines()
    for size, most, what in (
        (len(text) - text.count("\r\n"), MOST_CHARACTERS, "characters"),
        (sum(1 for line in lines if line.strip()), MOST_LINES, "lines of text"),
        (max(map(len, lines), default=0), LONGEST_LINE, "characters on one line"),
    ):
        if size > most:
            raise Refusal(f"A notecard can have at most {most:,} {what}; this has {size:,}.", field="text")
    reading = _Reading(layout_of(rules))
    filled = [Line(number, words) for number, line in enumerate(lines, 1) if (words := one_line(line))]
    gaps = {line.number: line.number - above.number for above, line in pairwise(filled)}
    # Pasting can put an empty line after every line, so only a wider gap than usual parts paragraphs.
    usual = min(gaps.values(), default=1)
    for line in filled:
        reading.after_gap = gaps.get(line.number, usual) > usual
        reading.take(line)
    return reading.finish()


def heading_of(layout: Layout, line: str) -> Part | None:
    return layout.headings.get(squash(_ASIDE.sub("", line)))


def labelled_pairs(layout: Layout, line: str) -> Pairs | None:
    """What a line holds, if it is surely the sheet's and no part of a story."""
    pairs = scan(layout, line[:_LONGEST_LIST_LINE])
    if pairs.marked and (not pairs.left or (pairs.numbers and _SCORE.match(line))):
        return pairs
    return None


def resembles_score(layout: Layout, line: str) -> bool:
    """Whether a line of a story may have been meant for the sheet, such as “★ Hacking ★ 60” or “Hackng: 60”."""
    if not (entry := _ENTRY.fullmatch(line)):
        return False
    label, figures, rest = entry.groups()
    signs = [squash(label) in layout.numbers, ":" in figures, not rest and any(map(str.isdigit, figures))]
    return sum(signs) >= 2


class _Reading:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.rules = layout, layout.rules
        self.card = Card(default_sheet(layout.rules))
        self.texts: dict[str, str] = {}
        self.lines: dict[str, Line] = {}
        self.part: Part | None = None
        self.seen: set[str] = set()
        self.tag, self.signed, self.inline = "", False, False
        self.on_top: list[Line] = []
        self.after_gap = False

    def take(self, line: Line) -> None:
        text, part = line.text, self.part
        in_story = part is not None and part.kind == "story"
        if part and in_story and text.startswith(VERBATIM):
            self._tell(part, text.removeprefix(VERBATIM))
        elif (heading := heading_of(self.layout, text)) and '"' not in text:
            # A story may well have a line such as “Skills”. It only ends at a heading that is new.
            if part and in_story and heading.label in self.seen:
                self._tell(part, text)
            else:
                self._open(heading)
                self._beside_heading(line, text)
        elif _RULED.fullmatch(text):
            return
        elif part and in_story and not self._ends_story(text):
            self._tell(part, self._own_words(line, text))
            if resembles_score(self.layout, text):
                self._report(line, f"It was kept as part of the {part.label}, and sets no number.")
        else:
            if in_story:
                self._open(_AFTER_STORY)
            self._place(line)

    def finish(self) -> Card:
        card, character = self.card, self.card.sheet.character
        if NAME not in self.texts and self.on_top:
            line = self.on_top.pop()
            self._try(line, partial(self._fact, line, NAME, line.text.strip("-=*~#_ ")))
        card.unplaced += [
            Line(each.number, each.text, "Nothing here is on the sheet.") for each in self.on_top
        ]
        if not card.totals:
            example = next((f", such as “{rule.label}: 5”" for rule in self.rules.values.values()), "")
            raise Refusal(f"No number of {self.rules.name} was found on this card{example}.", field="text")
        if NAME not in self.texts:
            message = f"This card has no name. Add a line “Name: …” of up to {NAME_LENGTH} characters."
            raise Refusal(message, field="text")
        character.name = self.texts.pop(NAME)
        character.profile = {key: text for key, text in self.texts.items() if text}
        self._settle()
        card.unplaced.sort(key=lambda line: line.number)
        return card

    def _place(self, line: Line) -> None:
        text, layout = line.text, self.layout
        if len(text) > _LONGEST_LIST_LINE and not self._story_headed(text):
            return self._report(line, "Only a story can have a line this long.")
        framed = _FRAMED.match(text)
        if framed and not self.part and (framed[1].startswith('"') or not scan(layout, framed[1]).marked):
            if framed[1].lower() == NAME or (_TITLE.search(framed[1]) and not framed[1].startswith('"')):
                return self.card.skipped.append(line)
            return self._try(line, partial(self._fact, line, NAME, unquoted(framed[1])))
        text = framed[1] if framed else text
        headed = _HEADED.fullmatch(text) if not text.startswith('"') else None
        heading = layout.headings.get(squash(headed[1])) if headed else None
        if headed and heading and squash(headed[1]) not in layout.numbers:
            self._open(heading, inline=True)
            self._beside_heading(line, text[: headed.start(2)])
            if heading.kind == "story":
                return self._tell(heading, self._own_words(line, headed[2]))
            text = headed[2]
        pairs, part = scan(layout, text), self.part
        labelled = pairs.marked and (not pairs.left or (self.inline and not heading))
        if part and part.kind in ("traits", "items") and (text.startswith('"') or not labelled):
            return self._list(line, part, text)
        return self._labelled(line, text, pairs)

    def _labelled(self, line: Line, text: str, pairs: Pairs) -> None:
        if not (pairs.marked or pairs.texts):
            on_top = not (self.part or self.card.totals or self.texts.keys() - {NAME})
            if self.layout.is_hint(text) or (on_top and _TITLE.search(text)):
                return self.card.skipped.append(line)
            if on_top and pairs.left and ":" not in text:
                return self.on_top.append(line)
            if not squash(text):
                return self.card.skipped.append(line)
            if not pairs.left:
                return self._report(line, "This has no number or answer to put on the sheet.")
        for key, now, most in pairs.numbers:
            if key in self.rules.pools:
                self._try(line, partial(self._pool, line, key, now, most))
            else:
                self._try(line, partial(self._number, line, key, now))
        for key, fact in pairs.texts:
            self._try(line, partial(self._fact, line, key, fact))
        if pairs.left and (pairs.numbers or pairs.texts):
            self._report(line, f"It was read, except for {quoted(', '.join(pairs.left))}.")
        elif pairs.left:
            self._report(line, "This is not a label of these rules with a whole number or an answer.")
        return None

    def _list(self, line: Line, part: Part, text: str) -> None:
        layout, sheet = self.layout, self.card.sheet
        if '"' not in text:
            text = self._own_words(line, text)
            if part.kind == "items" and layout.is_hint(text):
                return self.card.skipped.append(line)
        text = text[bullet.end() :] if (bullet := _BULLET.match(text)) else text
        label, rest, *_ = *re.split("[:：=]| [-–—] ", text, maxsplit=1), ""
        label = label.strip("-=*() ")
        if part.kind == "traits" and label.isalpha() and (tag := belongings.tag_of(layout, part.key, label)):
            self.tag, text = tag, rest
        for entry in belongings.entries(text):
            tag = self.tag
            if sign := _SIGN.match(entry):
                # A dash is only a bullet, unless the list also uses plus signs.
                self.signed |= sign[0].strip() != "-"
                entry = entry[sign.end() :]
                if self.signed and part.kind == "traits":
                    tag = belongings.tag_of(layout, part.key, sign[1] or sign[2])
            if squash(entry) in NOTHING and not entry.startswith('"'):
                continue
            try:
                if part.kind == "items":
                    unused = belongings.add_item(layout, sheet, entry)
                else:
                    unused = belongings.add_trait(layout, sheet, part.key, entry, tag)
            except Refusal as refusal:
                self._report(line, str(refusal))
            else:
                if unused:
                    self._report(line, f"It was read, except for {quoted(', '.join(unused))}.")
        return None

    def _own_words(self, line: Line, text: str) -> str:
        """Takes out a hint that the player has typed before or after, and lists it as skipped."""
        hints = [
            note[0]
            for note in BRACKETS.finditer(text)
            if (note.start() == 0 or note.end() == len(text)) and self.layout.is_hint(note[1])
        ]
        for hint in hints:
            text = text.removeprefix(hint).removesuffix(hint).strip()
        if hints:
            self.card.skipped.append(Line(line.number, " ".join(hints)))
        return text

    def _beside_heading(self, line: Line, heading: str) -> None:
        if notes := [
            note for note in _ASIDE.findall(heading) if squash(note) and not self.layout.is_hint(note)
        ]:
            self._report(line, f"It was read as a heading, without {quoted(', '.join(notes))}.")

    def _open(self, part: Part, *, inline: bool = False) -> None:
        self.part, self.tag, self.signed, self.inline = part, "", False, inline
        self.seen.add(part.label)

    def _story_headed(self, text: str) -> bool:
        part = self.layout.headings.get(squash(text.partition(":")[0]))
        return part is not None and part.kind == "story"

    def _ends_story(self, text: str) -> bool:
        """A story ends at a heading that is new, at a labelled number, or at a fact that the card has not given.

        One that began on its heading's line ends at any label.
        """
        part = self.layout.headings.get(squash(text.partition(":")[0]))
        if part and part.label not in self.seen:
            return True
        if (pairs := labelled_pairs(self.layout, text)) is None:
            return False
        return self.inline or bool(pairs.numbers) or any(key not in self.texts for key, _ in pairs.texts)

    def _tell(self, part: Part, text: str) -> None:
        """An empty line starts a new paragraph. Other line breaks are only where the card was wrapped."""
        if text:
            gap = "\n\n" if self.after_gap else " "
            self.texts[part.key] = f"{self.texts.get(part.key, '')}{gap}{text}".strip()

    def _pool(self, line: Line, pool: str, now: int, most: int | None) -> None:
        """A single number is both what is left and the maximum, unless the maximum has its own line."""
        least, label = self.rules.values[pool].min, self.rules.label(pool)
        if now < least or (most is not None and now > most):
            raise Refusal(f"{label} must be from {least} to its maximum.")
        self._number(line, pool, now)
        if most is not None:
            self._number(line, maximum_of(pool), most)

    def _number(self, line: Line, key: str, number: int) -> None:
        first = self.lines.setdefault(f"number {key}", line)
        if (kept := self.card.totals.setdefault(key, number)) != number:
            raise Refusal(
                f"{self.rules.label(key)} is already {kept:,} on line {first.number}, which counts."
            )

    def _fact(self, line: Line, key: str, text: str) -> None:
        for name, fact in understood(self.layout, key, text).items():
            first = self.lines.setdefault(name, line)
            if self.texts.setdefault(name, fact).casefold() != fact.casefold():
                raise Refusal(f"{self.layout.label(name)} is already on line {first.number}, which counts.")

    def _try(self, line: Line, step: Callable[[], None]) -> None:
        try:
            step()
        except Refusal as refusal:
            self._report(line, str(refusal))

    def _report(self, line: Line, why: str) -> None:
        unplaced = self.card.unplaced
        if unplaced and unplaced[-1].number == line.number:
            why = f"{unplaced.pop().why} {why}"[:_LONGEST_LIST_LINE]
        unplaced.append(Line(line.number, line.text, why))

    def _settle(self) -> None:
        """Stores whatever makes each number come to the card's, with race, gear and traits counted in it."""
        sheet, totals, rules = self.card.sheet, self.card.totals, self.rules
        for pool in rules.pools:
            if totals.get(pool, 0) > 0:
                totals.setdefault(maximum_of(pool), totals[pool])
        fixed = {key: total for key, total in totals.items() if key not in rules.pools}
        while True:
            # A value is right once those that it builds on are, so each pass settles one more layer.
            if wrong := [key for key, total in fixed.items() if sheet.value(key) != total]:
                for key in wrong:
                    sheet.character.values[key] = sheet.stored(key) + fixed[key] - sheet.value(key)
            elif heavy := [e for e in equipped(sheet) if not e.spec.implant and equipment.unmet(sheet, e)]:
                heavy[0].item.equipped = False
            else:
                break
        sheet.fill_pools()
        for pool in (pool for pool in rules.pools if pool in totals):
            if totals[pool] > sheet.maximum(pool):
                del totals[pool]
                self._report(self.lines[f"number {pool}"], f"{rules.label(pool)} is above its maximum.")
            else:
                sheet.character.values[pool] = totals[pool]
