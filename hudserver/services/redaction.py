"""Taking one avatar out of events and sentences, and leaving everyone else's part as it was."""

import re
from collections.abc import Iterable
from typing import Any

import msgspec

from hudserver.rules.character import Character
from hudserver.services.codes import NULL_KEY
from hudserver.services.event_kinds import kind_of
from hudserver.store.events import Event
from hudserver.text import aside, quoted

ERASED = "[erased]"
_SHORTEST_TELLING_NAME = 3


class Traces(msgspec.Struct):
    """What to look for. It is stored while an erasure runs, which deletes the records that it was made from."""

    avatar: str
    characters: list[str] = []
    # The avatar's, and those that its characters and their own abilities have had.
    names: list[str] = []
    # Other people's names and abilities, and the rules' words, where they equal or contain one of `names`.
    spared: list[str] = []
    scenes: list[str] = []
    # By scene id: the names that the avatar gave it and its sides, in quotation marks.
    scene_names: dict[str, list[str]] = {}

    def joined(self, later: "Traces") -> "Traces":
        return Traces(
            self.avatar,
            later.characters,
            sorted({*self.names, *later.names}),
            sorted({*self.spared, *later.spared}),
            sorted({*self.scenes, *later.scenes}),
            {
                scene: sorted({*self.scene_names.get(scene, ()), *later.scene_names.get(scene, ())})
                for scene in self.scene_names | later.scene_names
            },
        )


def is_erased(character: Character) -> bool:
    return character.name == ERASED and character.avatar is None and character.status == "retired"


def _is_telling(name: str) -> bool:
    """Whether a name is distinctive enough to search for. One without a letter could be any die or amount."""
    return len(name) >= _SHORTEST_TELLING_NAME and any(map(str.isalpha, name))


def whole_words(names: Iterable[str]) -> re.Pattern[str]:
    """Tries the longest first. With no names it matches nothing."""
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![\w#])(?!(?<=\[)erased\])(?:{choices})(?!\w)")


class Redactor:
    """Removes an avatar's names. In events that it took no part in, only names that nobody else has are removed."""

    def __init__(self, traces: Traces) -> None:
        self.traces = traces
        self._key = traces.avatar
        self._own = set(traces.characters)
        self._names = set(traces.names)
        self._telling = set(filter(_is_telling, self._names - set(traces.spared)))
        self._words = whole_words([*traces.names, *traces.spared])
        self._scene_names = [name for names in traces.scene_names.values() for name in names]
        self._bare_scene_names = whole_words(name[1:-1] for name in self._scene_names)
        self.clues = [self._key, *traces.characters, *traces.names, *traces.scenes]

    def text(self, text: str, *, involved: bool = True, scene: str = "") -> str:
        for name in self.traces.scene_names.get(scene, ()):
            text = text.replace(name, quoted(ERASED))
        names = self._names if involved else self._telling
        text = self._words.sub(lambda found: ERASED if found[0] in names else found[0], text)
        return text.replace(self._key, NULL_KEY)

    def name_in(self, scene: str, name: str) -> str:
        """The name of a scene, or of one of its sides."""
        given = quoted(name) in self.traces.scene_names.get(scene, ())
        return ERASED if given else self.text(name, involved=scene in self.traces.scenes)

    def mentions(self, text: str) -> bool:
        # A name that follows an escape such as \n in JSON is still a word of its own.
        text = re.sub(r"\\[nt]", " ", text)
        return self.text(text) != text or any(each in text for each in [*self._own, *self._scene_names])

    def shows(self, text: str) -> bool:
        """As `mentions`, but a menu or reply gives the name of a scene without its quotation marks."""
        return self.mentions(text) or bool(self._bare_scene_names.search(text))

    def event(self, event: Event) -> Event:
        acted, theirs = event.actor == self._key, self._own.intersection(event.characters)
        facts, scene = msgspec.json.encode(event.facts).decode(), str(event.facts.get("scene", ""))
        involved = bool(acted or theirs) or scene in self.traces.scenes
        involved |= any(each in facts for each in [self._key, *self._own])
        event.actor = None if acted else event.actor
        # Numbers and items stay, so that every sheet still adds up and every exchange can be undone.
        event.edits = [
            each for each in event.edits if each.character not in self._own or each.part == "items"
        ]
        if self._concerns_nobody_else(event, acted):
            event.text, event.reason, event.facts = ERASED, "", {}
            return event
        if event.kind == "roll" and not involved:
            # Only its comment can name them. The rest is another player's result.
            comment = aside(event.reason)
            event.text = event.text.replace(comment, self.text(comment, involved=False))
            event.reason = self.text(event.reason, involved=False)
            return event
        if event.reason and self._wrote_the_reason(event, acted):
            event.text, event.reason = event.text.replace(aside(event.reason), ""), ""
        if (winner := event.facts.get("winner")) and self.name_in(scene, str(winner)) == ERASED:
            event.text, event.facts["winner"] = whole_words([winner]).sub(ERASED, event.text), ERASED
        event.text = self.text(event.text, involved=involved, scene=scene)
        event.reason = self.text(event.reason, involved=involved)
        event.facts = self._facts(event.facts) if involved else event.facts
        return event

    def _concerns_nobody_else(self, event: Event, acted: bool) -> bool:
        if event.characters:
            return self._own.issuperset(event.characters)
        return event.facts.get("avatar") == self._key or (acted and event.kind == "roll")

    def _wrote_the_reason(self, event: Event, acted: bool) -> bool:
        author = kind_of(event).reason_by
        return author(event) in {self._key, *self._own} if author else acted

    def _facts(self, fact: Any) -> Any:
        if isinstance(fact, dict):
            return {key: self._facts(value) for key, value in fact.items()}
        if isinstance(fact, list):
            return [self._facts(each) for each in fact]
        return self.text(fact) if isinstance(fact, str) else fact
