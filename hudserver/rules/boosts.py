"""Timed boosts to a character's numbers, whether an item or an ability gave them."""

from collections.abc import Callable
from dataclasses import dataclass

from hudserver.rules.character import Condition
from hudserver.rules.conditions import OnTime, condition_kind
from hudserver.rules.item_spec import Boost
from hudserver.rules.sheet import Sheet


@dataclass(frozen=True)
class Boosts:
    """The boosts from one sort of source. Each goes by its source's key, after `prefix`."""

    prefix: str

    def start(self, sheet: Sheet, source: str, boost: Boost, now: int) -> None:
        """A second one from the same source starts the time again, and adds nothing."""
        lasting = Condition(now, now + boost.seconds, dict(boost.modifiers))
        sheet.character.conditions[self.prefix + source] = lasting

    def on(self, sheet: Sheet) -> dict[str, Condition]:
        conditions = sheet.character.conditions.items()
        return {
            key.removeprefix(self.prefix): each for key, each in conditions if key.startswith(self.prefix)
        }


def boost_kind(prefix: str, wears_off: Callable[[Sheet, str], str]) -> Boosts:
    return Boosts(condition_kind(prefix, ends=OnTime(wears_off)))
