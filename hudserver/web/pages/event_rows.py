"""Events as the staff's log shows them: who acted, what changed, and whether it can be or has been undone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from hudserver.rules.inventory import item_label
from hudserver.rules.names import label_of
from hudserver.rules.ruleset import Ruleset
from hudserver.services import history
from hudserver.services.event_kinds import kind_of
from hudserver.services.game import Game
from hudserver.services.refereeing import oversight, undo
from hudserver.services.sheets import roster
from hudserver.store.events import Edit, Event
from hudserver.text import shortened

_TEXT_BYTES = 80


@dataclass(frozen=True)
class Row:
    event: Event
    actor: str
    # Each character's id and name, with what happened to it.
    changes: list[tuple[str, str, list[str]]]
    undone_by: str | None
    undoable: bool


def rows(game: Game, events: Sequence[Event]) -> list[Row]:
    actors = oversight.avatar_names(game, (event.actor for event in events))
    ids = sorted({each for event in events if event.changes or event.edits for each in event.characters})
    names = {sheet.id: sheet.character.name for sheet in roster.browse(game, ids)}
    return [
        Row(
            event,
            actors.get(event.actor or "", ""),
            [(each, names.get(each, each), said) for each, said in _changes(game.rules, event).items()],
            history.undone_by(game, event.receipt) if kind_of(event).undo else None,
            undo.why_not(game, event) is None,
        )
        for event in events
    ]


def _changes(rules: Ruleset, event: Event) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for change in event.changes:
        found.setdefault(change.character, []).append(f"{rules.label(change.field)} {change.delta:+,}")
    for edit in event.edits:
        found.setdefault(edit.character, []).extend(_edited(rules, edit))
    return found


def _edited(rules: Ruleset, edit: Edit) -> Iterator[str]:
    entry = edit.before if edit.after is None else edit.after
    if not isinstance(entry, dict):
        before, after = (shortened(str(each or "none"), _TEXT_BYTES) for each in (edit.before, edit.after))
        yield f"{label_of(edit.key)}: {after if edit.before is None else f'{before} → {after}'}"
        return
    name = (
        item_label(rules, entry["kind"]) if edit.part == "items" else entry.get("name") or label_of(edit.key)
    )
    if edit.part == "items" and (more := _count(edit.after) - _count(edit.before)):
        yield f"{name} {more:+,}"
    else:
        yield f"{name} {'added' if edit.before is None else 'removed' if edit.after is None else 'changed'}"


def _count(item: dict[str, int] | None) -> int:
    return item.get("count", 1) if item else 0
