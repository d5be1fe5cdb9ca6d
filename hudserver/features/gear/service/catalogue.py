"""GMs' changes to the catalogue. They override the community's rules file, so they outlast any upload."""

import re
from collections.abc import Mapping
from typing import Any

from hudserver.errors import AlreadyExists, NotFound, Refusal
from hudserver.features.gear.rules.item_text import effects
from hudserver.features.gear.service import shop
from hudserver.rules.inventory import item_label
from hudserver.rules.loading import InvalidRuleset, build
from hudserver.rules.names import fold, key_of, label_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Mistake
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.house_rules import revisions
from hudserver.services.rulebooks import file_data, file_of, with_items
from hudserver.store.events import Event
from hudserver.text import NAME_LENGTH, NOTE_LENGTH, checked, quoted

MOST_ITEMS = 300
LABEL_LENGTH = 40
_KEY_LENGTH = 32
_TEXTS = {"text": NOTE_LENGTH, "category": NAME_LENGTH}


def add(game: Game, fields: Mapping[str, Any]) -> tuple[str, Event]:
    """`fields` are those of an item in a ruleset file, with a `label`. Gives the item's key."""
    game.require(Role.GM)
    item = patched({"house": True}, fields)
    item["label"] = free_label(game.current_rules, item.get("label"))
    kind = _key_for(game.current_rules, item["label"])
    return kind, _save(game, kind, item, "adds")


def edit(game: Game, name: str, changes: Mapping[str, Any]) -> tuple[str, Event]:
    """Tables are merged, and None takes a field away. The key stays, so owners keep a renamed item."""
    game.require(Role.GM)
    rules = game.current_rules
    kind = shop.need_kind(rules, name)
    before = rules.data["items"][kind]
    item = patched(before, changes)
    if item == before:
        raise Refusal(f"That changes nothing about {quoted(item_label(rules, kind))}.", field="item")
    if item.get("label") != before.get("label"):
        item["label"] = free_label(rules, item.get("label"), kind)
    return kind, _save(game, kind, item, "changes")


def remove(game: Game, name: str) -> Event:
    """Those who own one keep it. It does nothing until the catalogue has it again."""
    game.require(Role.GM)
    rules, items = game.current_rules, dict(revisions.current(game).items)
    kind = shop.need_kind(rules, name)
    if kind in _file_items(game):
        items[kind] = None
    else:
        del items[kind]
    return _store(game, items, f"removes {quoted(item_label(rules, kind))} from the catalogue", kind)


def reset(game: Game, name: str) -> Event:
    """Forgets what GMs have done to an item, so that the rules file alone decides."""
    game.require(Role.GM)
    known = changed(game)
    kind = next((key for key, label in known.items() if fold(name) in (fold(key), fold(label))), None)
    if kind is None:
        raise NotFound(f"GMs have not changed an item called {quoted(name[:LABEL_LENGTH])}.", field="item")
    items = {key: item for key, item in revisions.current(game).items.items() if key != kind}
    return _store(game, items, f"takes back the GMs' changes to {quoted(known[kind])}", kind)


def changed(game: Game) -> dict[str, str]:
    """The labels, by key, of the items that GMs have added, changed or removed."""
    game.require(Role.GM)
    own = _file_items(game)
    return {
        kind: (item or own.get(kind, {})).get("label") or label_of(kind)
        for kind, item in revisions.current(game).items.items()
    }


def free_label(rules: Ruleset, label: object, of_kind: str = "") -> str:
    """The name, if commands could tell it from every other item and from every number on a sheet."""
    if not isinstance(label, str):
        raise Refusal("An item needs a label: its name, as text.", field="label")
    name = checked(label, "label", LABEL_LENGTH)
    if not any(each.isalpha() for each in name):
        raise Refusal("An item's name needs a letter in it.", field="label")
    if shop.item_names(rules).get(fold(name), of_kind) != of_kind:
        raise AlreadyExists(f"There is already an item called {quoted(name)}.", field="label")
    if rules.value_key(name):
        raise AlreadyExists(f"{quoted(name)} is a number on the sheet. Choose another name.", field="label")
    return name


def patched(table: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    result = dict(table)
    for name, value in changes.items():
        key = key_of(name)
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict):
            result[key] = patched(result[key] if isinstance(result.get(key), dict) else {}, value)
        else:
            result[key] = value
    return result


def preview(rules: Ruleset, kind: str, item: dict[str, Any]) -> str:
    """An item's price and effects in words. Refuses one that does not fit the rules."""
    try:
        spec = build(with_items(rules.data, {kind: item})).spec.items[kind]
    except InvalidRuleset as invalid:
        place = f"items.{kind}."
        raise InvalidRuleset(
            [Mistake(each.key.removeprefix(place), each.problem) for each in invalid.mistakes]
        ) from None
    return f"{'not for sale' if spec.price is None else rules.amounts(spec.price)}; {effects(rules, spec)}"


def _save(game: Game, kind: str, item: dict[str, Any], verb: str) -> Event:
    for name, limit in _TEXTS.items():
        if isinstance(item.get(name), str):
            item[name] = checked(item[name], name, limit, required=name == "category")
    if isinstance(category := item.get("category"), str):
        alike = [
            key
            for key, spec in game.current_rules.spec.items.items()
            if fold(spec.category) == fold(category)
        ]
        # The only item on a shelf may respell it.
        if set(alike) - {kind}:
            item["category"] = shop.shelves(game.current_rules)[fold(category)]
    summary = preview(game.current_rules, kind, item)
    deed = f"{verb} the item {quoted(item.get('label') or label_of(kind))} ({summary})"
    return _store(game, revisions.current(game).items | {kind: item}, deed, kind)


def _store(game: Game, items: revisions.Items, deed: str, kind: str) -> Event:
    if len(items) > MOST_ITEMS:
        raise Refusal(f"GMs can change at most {MOST_ITEMS} items. More belong in the rules file.")
    return revisions.change_items(game, items, deed, kind)


def _file_items(game: Game) -> dict[str, Any]:
    return dict(file_data(file_of(game.tx, revisions.current(game))).get("items", {}))


def _key_for(rules: Ruleset, label: str) -> str:
    """The same name gives the same key, so adding a removed item again brings back those that are owned."""
    stem = re.sub(r"[\W_]+", "_", key_of(label)).strip("_")[:_KEY_LENGTH].rstrip("_")
    stem = stem if stem[:1].isalpha() else f"item_{stem}"
    keys = (f"{stem}_{number}" if number > 1 else stem for number in range(1, len(rules.spec.items) + 2))
    return next(key for key in keys if key not in rules.spec.items)
