"""The demo's sample avatars at their HUDs: sending one command, and playing out a community's past."""

import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

from hudserver.commands.message import Message
from hudserver.commands.terminal import respond
from hudserver.errors import NotFound
from hudserver.loader import Hook
from hudserver.services.access import roles
from hudserver.services.actor import OPERATOR, Actor
from hudserver.services.codes import new_id
from hudserver.services.game import DAY_SECONDS, Game
from hudserver.services.hosting import communities, samples
from hudserver.services.hosting.hud_script import shipped_version
from hudserver.services.hosting.samples import SAMPLES, WHOEVER_CAN, Sample, Step, Story
from hudserver.services.server import Server
from hudserver.store.transaction import StoredReply

_ROLLS_A_DAY = (3, 12)
_SECONDS_BETWEEN_STEPS = 40


@dataclass(frozen=True)
class Prop:
    """Something that the sample avatars can touch. `use` gives the lines that its script would get."""

    id: str
    name: str
    verb: str
    use: Callable[[Game], bytes]


props = Hook[Callable[[Game], Iterable[Prop]]]("commands")


def props_in(game: Game) -> list[Prop]:
    return [each for find in props for each in find(game)]


def touch(server: Server, community: str, sample: Sample, prop_id: str) -> bytes:
    def exchange(game: Game) -> bytes:
        prop = next((each for each in props_in(game) if each.id == prop_id), None)
        if prop is None:
            raise NotFound("That object is gone. Reload this page.")
        body = prop.use(game)
        game.tx.reply = StoredReply(sample.key, new_id(), body, server.rate_limit)
        return body

    return server.run(community, Actor(sample.key), exchange)


def send(server: Server, community: str, sample: Sample, command: str, *, typed: bool = False) -> bytes:
    """The reply that the sample's HUD would get, with every other sample in chat range."""
    near = [each.key for each in SAMPLES if each is not sample]

    def exchange(game: Game) -> bytes:
        version = max(game.settings.least_hud_version, shipped_version())
        body = respond(game, Message(command, typed, near, sample.avatar_name, version))
        game.tx.reply = StoredReply(sample.key, new_id(), body, server.rate_limit)
        return body

    return server.run(community, sample.actor, exchange)


def populate(server: Server) -> list[str]:
    """Founds a community for each story and plays it. Gives the steps that were refused, with why."""
    return [
        refusal
        for ruleset, story in samples.stories().items()
        for refusal in _Past(server, story).play(ruleset)
    ]


class _Past:
    """The clock and dice of a story. The dice are seeded, so that its fights always go as written."""

    def __init__(self, server: Server, story: Story) -> None:
        self.story = story
        self.start = self.now = server.clock() - len(story.days) * DAY_SECONDS
        self.chance = random.Random(story.community)
        self.server = replace(server, dice=self, clock=lambda: self.now, rate_limit=0)
        self.refusals: list[str] = []

    def roll(self, sides: int) -> int:
        return self.chance.randint(1, sides)

    def play(self, ruleset: str) -> list[str]:
        story = self.story
        communities.create(self.server, story.community, ruleset)
        run = partial(self.server.run, story.community, OPERATOR)
        for sample in SAMPLES:
            self._step((sample.key, "sync"))
            if sample.role:
                grant = run(partial(roles.grant, who=sample.key, role=sample.role))
                self._step((sample.key, f"pair {grant.pairing_code}"))
        players = [each.key for each in SAMPLES if each.first_name not in dict(story.waiting)]
        for day, steps in enumerate(story.days):
            self.now = self.start + day * DAY_SECONDS
            for step in steps:
                self._step(step)
            for _ in range(self.chance.randint(*_ROLLS_A_DAY)):
                self._step((self.chance.choice(players), self.chance.choice(story.rolls)))
        self.now = self.start + len(story.days) * DAY_SECONDS - 60 * _SECONDS_BETWEEN_STEPS
        run(partial(communities.change_settings, changes={"approval": True}))
        # The messages are read, so that the practice HUD opens on a quiet chat.
        for step in [*story.waiting, *((each.key, "sync") for each in SAMPLES)]:
            self._step(step)
        return self.refusals

    def _step(self, step: Step) -> None:
        who, command = step
        self.now += _SECONDS_BETWEEN_STEPS
        for sample in SAMPLES if who == WHOEVER_CAN else [samples.named(who)]:
            if not (refusal := self._refusal(sample, command)):
                return
        self.refusals.append(f"{self.story.community}, {who}, {command}: {refusal}")

    def _refusal(self, sample: Sample, command: str) -> str:
        for line in send(self.server, self.story.community, sample, command).decode().split("\n"):
            verb, _, rest = line.partition("\t")
            if verb == "refused":
                return rest
            if verb == "more":
                self._refusal(sample, rest)
        return ""
