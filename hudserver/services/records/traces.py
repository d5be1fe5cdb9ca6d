"""Finding the names under which an avatar appears in the record."""

import re
from collections.abc import Iterator
from typing import TypeVar

from hudserver.rules.inventory import item_label
from hudserver.rules.wording import every_phrase
from hudserver.services.avatars import username_of
from hudserver.services.differences import IDENTITY
from hudserver.services.documents import AVATAR, CHARACTER, EVERY_AVATAR, ROSTER, Avatar, member_id
from hudserver.services.event_kinds import every_event_kind, kind_of
from hudserver.services.game import Game
from hudserver.services.redaction import ERASED, Traces, whole_words
from hudserver.store.documents import Kind
from hudserver.store.events import LEDGER
from hudserver.store.log import EventFilter
from hudserver.text import quoted

T = TypeVar("T")

_QUOTED = re.compile("“[^“”]*”")
_WORD = re.compile(r"\w+")


def traces_of(game: Game, avatar: Avatar) -> Traces:
    names = {avatar.name, avatar.label, username_of(avatar.name)}
    scenes: set[str] = set()
    for character_id in avatar.characters:
        names.add(game.tx.need(CHARACTER, character_id).name)
        for event in game.log.every(EventFilter(character=character_id, logs=(LEDGER,))):
            scenes.add(event.facts.get("scene", ""))
            for edit in event.edits:
                if edit.character == character_id and edit.after:
                    if (edit.part, edit.key) == (IDENTITY, "name"):
                        names.add(edit.after)
                    elif edit.part == "traits" and kind_of(event).names_trait:
                        names.add(edit.after["name"])
    scene_names = _scene_names(game, avatar.key)
    # Inside quotation marks, a name's own are changed.
    names = (names | {quoted(name)[1:-1] for name in names}) - {"", ERASED}
    pattern = whole_words(names)
    spared = {each for each in _other_names(game, avatar) if pattern.search(each)}
    scenes = {*scenes, *scene_names} - {""}
    return Traces(
        avatar.key, list(avatar.characters), sorted(names), sorted(spared), sorted(scenes), scene_names
    )


def _scene_names(game: Game, avatar: str) -> dict[str, list[str]]:
    """A scene or side was named by whoever acted in the oldest event to quote the name."""
    acted_in = game.log.every(EventFilter(actor=avatar, logs=(LEDGER,)))
    scenes = {event.facts.get("scene") for event in acted_in} - {None}
    givers = {
        (event.facts["scene"], name): event.actor
        for kind in sorted(name for name, each in every_event_kind().items() if scenes and each.names_things)
        for event in game.log.every(EventFilter(kind=kind, logs=(LEDGER,)))
        if event.facts.get("scene") in scenes
        for name in _QUOTED.findall(event.text)
    }
    found: dict[str, list[str]] = {}
    for (scene, name), giver in givers.items():
        if giver == avatar:
            found.setdefault(scene, []).append(name)
    return found


def _other_names(game: Game, avatar: Avatar) -> Iterator[str]:
    for character in _every(game, CHARACTER, ROSTER):
        if character.id not in avatar.characters:
            yield character.name
            yield from (trait.name for trait in character.traits.values())
    yield from (each.label for each in _every(game, AVATAR, EVERY_AVATAR) if each.key != avatar.key)
    rules = game.current_rules
    yield from (word for key in rules.values for word in (key, rules.label(key)))
    yield from (word for key in rules.spec.items for word in (key, item_label(rules, key)))
    for key, phrase in every_phrase().items():
        yield from _WORD.findall(f"{phrase.template} {rules.spec.wording.get(key, '')}")


def _every(game: Game, kind: Kind[T], index: str) -> Iterator[T]:
    for members in game.tx.member_pages(index):
        yield from game.tx.browse(kind, [member_id(member) for member in members])
