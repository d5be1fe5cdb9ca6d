"""What is laid on a character for a while, whether an item, an ability or a GM gave it."""

from collections.abc import Callable
from dataclasses import dataclass

from hudserver.loader import load
from hudserver.rules.character import Condition
from hudserver.rules.conditions import Kept, OnTime, condition_kind
from hudserver.rules.item_spec import Boost
from hudserver.rules.lengths import has_run_out
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.rules.traits import signed

# Gives a name or a sentence, from the bearer and the key of the source.
Words = Callable[[Sheet, str], str]


@dataclass(frozen=True)
class Boosts:
    """The boosts from one sort of source. Each goes by its source's key, after `prefix`."""

    prefix: str
    label: Words
    wears_off: Words

    def start(self, sheet: Sheet, source: str, boost: Boost, now: int) -> None:
        """A second one from the same source starts the time again, and adds nothing."""
        lasting = sheet.character.conditions[self.prefix + source] = boost.length.start(now)
        lasting.modifiers = dict(boost.modifiers)

    def on(self, sheet: Sheet) -> dict[str, Condition]:
        conditions = sheet.character.conditions.items()
        return {
            key.removeprefix(self.prefix): each for key, each in conditions if key.startswith(self.prefix)
        }


@dataclass(frozen=True, slots=True)
class Lasting:
    """One boost on one character."""

    sheet: Sheet
    kind: Boosts
    source: str
    condition: Condition

    @property
    def key(self) -> str:
        return self.kind.prefix + self.source

    @property
    def label(self) -> str:
        return self.kind.label(self.sheet, self.source)

    def end(self) -> str:
        said = self.kind.wears_off(self.sheet, self.source)
        del self.sheet.character.conditions[self.key]
        return said


_kinds: dict[str, Boosts] = {}


def boost_kind(prefix: str, wears_off: Words, label: Words, *, kept: bool = False) -> Boosts:
    """Declares a sort of source. `prefix` ends in a colon. One that is `kept` is ended by its own feature."""
    ends = Kept() if kept else OnTime(wears_off, has_run_out)
    _kinds[prefix] = Boosts(condition_kind(prefix, ends=ends), label, wears_off)
    return _kinds[prefix]


def kind_of_boost(condition_key: str) -> Boosts | None:
    load("rules")
    return _kinds.get(condition_key[: condition_key.find(":") + 1])


def lasting_on(sheet: Sheet) -> list[Lasting]:
    """Those of every sort, oldest first."""
    return [
        Lasting(sheet, kind, key.removeprefix(kind.prefix), condition)
        for key, condition in sheet.character.conditions.items()
        if (kind := kind_of_boost(key))
    ]


def boost_text(rules: Ruleset, boost: Boost) -> str:
    return f"{', '.join(signed(rules, boost.modifiers))} for {boost.length}"
