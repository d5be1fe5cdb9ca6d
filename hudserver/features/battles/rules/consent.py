"""Which of a battle's terms bind a fighter who was never asked about them."""

from collections.abc import Iterator

from hudserver.features.scenes.rules.fights import UNWILLING, Arena, Fight
from hudserver.rules.sheet import Sheet, names_of
from hudserver.rules.wording import Phrase

SPARED = Phrase("battle_unwilling", "{names} can yield, and cannot be knocked out unless they attack")


def is_unwilling(fight: Fight, sheet: Sheet) -> bool:
    """Whether a frenzy put this fighter into the battle, and they have not attacked since."""
    return sheet.id in fight.state.get(UNWILLING, ())


def who_is_spared(arena: Arena) -> Iterator[str]:
    if ids := arena.fight.state.get(UNWILLING):
        yield arena.rules.say(SPARED, names=names_of([arena.sheets[each] for each in ids]))


def is_cornered(fight: Fight, sheet: Sheet) -> bool:
    """A challenge's ban on fleeing binds the two who agreed to it. Their allies were not asked."""
    leaders = fight.state.get("stakes", {})
    return bool(fight.state.get("no_fleeing") and (fight.state.get("refereed") or sheet.id in leaders))
