"""A community that exists only in memory, where one fight after another is played by the real rules."""

import random
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from hudserver.errors import Refusal
from hudserver.features.creation.service.presets import create_from_preset
from hudserver.features.npcs.rules import templates_of
from hudserver.features.npcs.service import npcs
from hudserver.features.scenes.rules.fights import fight_rules
from hudserver.features.scenes.service import fights, turns
from hudserver.rules.character import Character
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import OPERATOR, Actor
from hudserver.services.codes import digest
from hudserver.services.documents import (
    CHARACTER,
    COMMUNITY,
    COMMUNITY_ID,
    REVISION,
    Community,
    Revision,
    RevisionRef,
)
from hudserver.services.game import Game
from hudserver.services.settings import Settings
from hudserver.store.events import Event
from hudserver.store.store import Argument, Store
from hudserver.store.transaction import Transaction

MOST_ROUNDS = 100
# How far the clock moves with each round, for cooldowns and effects that go by time.
ROUND_SECONDS = 60
_START = 1_800_043_200
_NAME = "simulation"
_PLAYER = Actor("00000001-0000-4000-8000-000000000000", lambda _: False)


@dataclass(frozen=True, slots=True)
class Ending:
    """`winner` is 0 for the challenger and 1 for the other. A fight that was cut off is not `finished`."""

    winner: int | None
    rounds: int
    finished: bool = True


class _EmptyStore(Store):
    """Nothing is ever committed to it, so it has no document and every index is empty."""

    def __init__(self) -> None:
        pass

    def read(self, key: str) -> bytes:
        return b""

    def call(self, *command: Argument) -> Any:
        return []


class PracticeGround:
    def __init__(self, rules: Ruleset, seed: int) -> None:
        self._rules = rules
        self._chance = random.Random(seed)
        self._revision = RevisionRef(1, _NAME, digest(repr(rules.data)))
        self._settings = Settings()

    def roll(self, sides: int) -> int:
        return self._chance.randrange(sides) + 1

    def from_preset(self, key: str, name: str) -> Character:
        """As a player would get it from Create, with its gear and any dice that it rolls."""
        game = Game(self._fresh(), _PLAYER, _START, self, "")
        character = game.sheet(create_from_preset(game, name, key).characters[0]).character
        character.avatar, character.status = None, "active"
        return character

    def from_template(self, key: str, name: str) -> Character:
        game = Game(self._fresh(), OPERATOR, _START, self, "")
        return game.enrol(npcs.built(game.rules, templates_of(game.rules)[key], name).character).character

    def fight(self, challenger: Character, rival: Character) -> Ending:
        """Copies of the two fight as NPCs that fight by themselves do."""
        tx = self._fresh()
        for each in (challenger, rival):
            tx.add(CHARACTER, each.id, deepcopy(each))
            tx.put(turns.NPC_AUTOMATIC, each.id, True)
        game = Game(tx, OPERATOR, _START, self, "")
        sheets = [game.sheet(challenger.id), game.sheet(rival.id)]
        scene = fights.bring_together(game, *sheets)
        sides = {each.id: each.id for each in sheets}
        events = turns.begin(game, scene, sides, fight_rules(self._rules).outbreak_kind())
        while scene.fight:
            if scene.fight.round > MOST_ROUNDS:
                return Ending(None, MOST_ROUNDS, finished=False)
            if (now := _START + (scene.fight.round - 1) * ROUND_SECONDS) > game.now:
                game = Game(tx, OPERATOR, now, self, "")
            # Nothing happens where both have lost their turns for good.
            if not (events := turns.catch_up(game, scene)):
                return Ending(None, scene.fight.round, finished=False)
            _require_automatic(game, sheets, events)
        facts = next(each.facts for each in reversed(events) if "winner" in each.facts)
        return Ending(list(sides).index(facts["winner"]) if facts["winner"] else None, facts["round"])

    def _fresh(self) -> Transaction:
        tx = Transaction(_EmptyStore(), _NAME)
        tx.put(REVISION, "1", Revision(1, None, self._rules.data))
        tx.put(COMMUNITY, COMMUNITY_ID, Community(_NAME, "", _START, self._revision, self._settings))
        return tx


def _require_automatic(game: Game, sheets: list[Sheet], events: list[Event]) -> None:
    """An NPC whose turn is refused waits for a GM, and there is none here."""
    if not all(turns.is_automatic(game, each) for each in sheets):
        raise Refusal(f"A fight could not be played. {events[-1].text}")
