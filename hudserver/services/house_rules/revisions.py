"""Changing a community's rules. Each change is a new revision, and no revision is ever edited."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import msgspec

from hudserver.errors import NotFound, Refusal
from hudserver.rules.adapting import openings_between
from hudserver.rules.comparison import Comparison, rule_changes
from hudserver.rules.loading import InvalidRuleset
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.ruleset_file import read_ruleset_file, resolved
from hudserver.services import hooks
from hudserver.services.actor import Role
from hudserver.services.documents import (
    REVISION,
    REVISION_ENTRY,
    ROSTER,
    Revision,
    RevisionEntry,
    RevisionRef,
)
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.house_rules.impact import USUALLY_LISTED, Impact, require_playable, survey
from hudserver.services.rulebooks import data_of, file_data, file_of, with_items, with_rulings
from hudserver.store.events import Event
from hudserver.text import aside, checked

# The ruleset id of a community whose file extends no shipped ruleset.
OWN_RULESET = "custom"
EVENT_KIND = event_kind("ruleset", undo=None)
MOST_CHANGES_LISTED = 200
_MOST_OPENINGS = 20_000

Items = dict[str, dict[str, Any] | None]


@dataclass
class Report:
    """What a change does, or would do. `revision` is the one in force afterwards."""

    revision: int
    name: str
    applied: bool
    # The file and the items are those in force already, so there is nothing to apply.
    unchanged: bool
    changes: list[str]
    impact: Impact
    fights_running: int
    # GMs' items that these rules cannot hold, and those that stand in place of the file's own.
    items_set_aside: list[str] = field(default_factory=list)
    items_overriding: list[str] = field(default_factory=list)
    receipt: str = ""


def apply(
    game: Game,
    source: bytes | str,
    note: str = "",
    *,
    dry_run: bool = False,
    change_game: bool = False,
    listed: int = USUALLY_LISTED,
) -> Report:
    """Replaces the community's file. The GMs' items stay."""
    game.require(Role.ADMIN)
    wanted = from_file(source)
    if not (dry_run or change_game) and moves_characters(game, wanted):
        raise Refusal(
            f"This file extends {wanted.extends}, but the community plays {game.current_rules.name}. "
            "Correct “extends”, or choose “change game” (--change-game) to move every character to the other game.",
            field="extends",
        )
    wanted.items = current(game).items
    return _change(game, wanted, "applies a rules file", note, dry_run, listed)


def moves_characters(game: Game, wanted: Revision) -> bool:
    """Whether a file would take existing characters to another game, which an admin must ask for."""
    return wanted.extends not in (None, game.community.revision.ruleset) and game.tx.count(ROSTER) > 0


def roll_back(
    game: Game,
    number: int,
    note: str = "",
    *,
    keep_items: bool = False,
    dry_run: bool = False,
    listed: int = USUALLY_LISTED,
) -> Report:
    """Goes back to a revision's file and, unless `keep_items`, to the GMs' items as they were then."""
    game.require(Role.ADMIN)
    earlier = need(game, number)
    wanted = _with_file_of(earlier, current(game).items if keep_items else earlier.items)
    return _change(game, wanted, f"rolls the rules back to revision {number}", note, dry_run, listed)


def change_items(game: Game, items: Items, deed: str, kind: str) -> Event:
    """Replaces the GMs' items, of which `kind` is the one that differs. Refuses if it does not fit."""
    game.require(Role.GM)
    now = current(game)
    wanted = _with_file_of(now, items)
    wanted.set_aside = [each for each in now.set_aside if each != kind and each in items]
    rules = with_rulings(data_of(game.tx, wanted), game.settings)
    comparison = Comparison(game.current_rules, rules)
    if comparison.may_divide_by_zero:
        survey(game, comparison, (), 0)
    wanted.openings = now.openings
    return enact(game, wanted, deed, "", {"item": kind})


def from_file(source: bytes | str) -> Revision:
    """A revision that has no number yet."""
    file = read_ruleset_file(source)
    data = file.data if file.extends else resolved(None, file.data)
    return Revision(0, file.extends, data, source if isinstance(source, str) else source.decode())


def reference(game: Game, revision: Revision) -> RevisionRef:
    file = file_of(game.tx, revision)
    content = msgspec.json.encode([file.extends, file.data, revision.items, revision.set_aside])
    digest = hashlib.sha256(content).hexdigest() if file.data or revision.items else ""
    return RevisionRef(revision.number, file.extends or OWN_RULESET, digest)


def enact(game: Game, revision: Revision, deed: str, note: str, facts: Mapping[str, Any]) -> Event:
    """Stores a checked revision as the next, and puts it in force."""
    revision.number = game.community.revision.number + 1
    in_force = reference(game, revision)
    revision.digest = in_force.digest
    game.tx.add(REVISION, str(revision.number), revision)
    game.community.revision = in_force
    game.play_under(None)
    text = f"{game.actor_name} {deed}{aside(note)}: revision {revision.number}"
    facts = {"revision": revision.number, **facts}
    event = game.record(EVENT_KIND, text, visibility="staff", reason=note, facts=facts)
    enter_in_history(game, deed, note, event.receipt)
    return event


def enter_in_history(game: Game, deed: str, note: str = "", receipt: str = "") -> None:
    now = game.community.revision
    entry = RevisionEntry(
        now.number, now.ruleset, game.now, game.actor_name, game.actor.avatar, deed, note, receipt
    )
    game.tx.add(REVISION_ENTRY, str(now.number), entry)


def current(game: Game) -> Revision:
    return need(game, game.community.revision.number)


def need(game: Game, number: int) -> Revision:
    latest = game.community.revision.number
    if not 1 <= number <= latest:
        raise NotFound(f"There is no such revision. The latest is {latest}.", field="revision")
    return game.tx.need(REVISION, str(number))


def entry(game: Game, number: int) -> RevisionEntry:
    game.require(Role.GM)
    return game.tx.need(REVISION_ENTRY, str(need(game, number).number))


def history(game: Game, before: int | None = None, limit: int = 50) -> tuple[list[RevisionEntry], int | None]:
    """A page, newest first, and the `before` of the next."""
    game.require(Role.GM)
    latest = game.community.revision.number
    numbers = range(latest if before is None else min(latest, before - 1), 0, -1)[:limit]
    entries = game.tx.browse(REVISION_ENTRY, [str(number) for number in numbers])
    return entries, numbers[-1] if numbers and numbers[-1] > 1 else None


def _with_file_of(revision: Revision, items: Items) -> Revision:
    return Revision(0, revision.extends, {}, file_from=revision.file_from or revision.number, items=items)


def _change(game: Game, wanted: Revision, deed: str, note: str, dry_run: bool, listed: int) -> Report:
    note, now = checked(note, "note", required=False), current(game)
    old, file = game.current_rules, file_of(game.tx, wanted)
    data = file_data(file)
    rules, wanted.set_aside = _fitted(game, data, wanted.items)
    require_playable(rules)
    opened = list(openings_between(old, rules, now.number + 1))
    wanted.openings = [*now.openings, *opened][-_MOST_OPENINGS:]
    own = data.get("items", {})
    report = Report(
        now.number,
        rules.name,
        applied=False,
        unchanged=(file.source, wanted.items) == (file_of(game.tx, now).source, now.items),
        changes=list(islice(rule_changes(old.data, rules.data), MOST_CHANGES_LISTED)),
        impact=survey(game, Comparison(old, rules), opened, listed),
        fights_running=sum(1 for _ in hooks.revisions_in_use(game)),
        items_set_aside=wanted.set_aside,
        items_overriding=[
            kind
            for kind, item in wanted.items.items()
            if kind in own and own[kind] != item and kind not in wanted.set_aside
        ],
    )
    if not dry_run and not report.unchanged:
        report.receipt = enact(game, wanted, deed, note, {"affected": report.impact.affected}).receipt
        report.revision, report.applied = wanted.number, True
    return report


def _fitted(game: Game, data: dict[str, Any], items: Items) -> tuple[Ruleset, list[str]]:
    """The rules with as many of the GMs' items as fit them, and the keys of the rest."""
    rules = with_rulings(data, game.settings)
    fitting = dict(items)
    while fitting:
        try:
            rules = with_rulings(with_items(data, fitting), game.settings)
            break
        except InvalidRuleset as invalid:
            at_fault = {each.key.split(".")[1] for each in invalid.mistakes if each.key.startswith("items.")}
            # A mistake elsewhere comes from a part of the file that needs an item as the file has it.
            unfit = at_fault & fitting.keys() or fitting.keys() & data.get("items", {}).keys()
            if not unfit:
                raise Refusal(f"The GMs' items do not fit these rules. {invalid}", field="ruleset") from None
            fitting = {kind: item for kind, item in fitting.items() if kind not in unfit}
    return rules, [kind for kind in items if kind not in fitting]
