"""How much of an event an undo takes back.

A roll stands with what it cost, so that an undo never pays for another try. Only what it did to someone goes.
"""

from collections.abc import Callable

from msgspec.structs import replace

from hudserver.rules.mechanics.abilities import BOOST
from hudserver.rules.mechanics.battles import Battles
from hudserver.rules.mechanics.wounds import RECOVERY
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.strikes import BACKFIRE
from hudserver.store.events import Change, Event


def effect_of(event: Event, rules: Ruleset) -> Event:
    """A copy with only the changes and edits that can be taken back."""
    narrow = ROLLED.get(event.kind)
    return narrow(event, rules) if narrow else event


def _of_attack(event: Event, rules: Ruleset) -> Event:
    if event.facts.get("outcome") != BACKFIRE:
        return _on(event, event.facts.get("defender"))
    return replace(_on(event, event.characters[0]), changes=_blows(event, rules))


def _of_fight(event: Event, rules: Ruleset) -> Event:
    """The blows of a frenzy, which are told together with whatever else the turn brought."""
    return replace(event, changes=_blows(event, rules), edits=[])


def _of_ability(event: Event, rules: Ruleset) -> Event:
    """What was restored comes from the facts, since the cost may have been paid from the same pool."""
    recipient, restored = event.facts.get("recipient", ""), event.facts.get("restored", {})
    return replace(
        event,
        changes=[Change(recipient, pool, amount) for pool, amount in restored.items() if amount],
        edits=[each for each in _on(event, recipient).edits if each.key.startswith(BOOST)],
    )


def _of_recovery(event: Event, rules: Ruleset) -> Event:
    """Calming down from a frenzy is also a recovery, but claims no rest and heals nothing."""
    edits = [each for each in event.edits if not each.key.startswith(RECOVERY)]
    return replace(event, edits=edits) if edits != event.edits else _on(event, None)


def _of_surgery(event: Event, rules: Ruleset) -> Event:
    return _on(event, event.facts.get("patient"))


def _on(event: Event, character: str | None) -> Event:
    return replace(
        event,
        changes=[each for each in event.changes if each.character == character],
        edits=[each for each in event.edits if each.character == character],
    )


def _blows(event: Event, rules: Ruleset) -> list[Change]:
    battles = rules.find(Battles)
    return [each for each in event.changes if battles and each.field == battles.health and each.delta < 0]


ROLLED: dict[str, Callable[[Event, Ruleset], Event]] = {
    "attack": _of_attack,
    "fight": _of_fight,
    "ability": _of_ability,
    "recover": _of_recovery,
    "surgery": _of_surgery,
}
