"""The demo's sample avatars, and what each shipped game's `demo.toml` has them do."""

from dataclasses import dataclass
from functools import cache

import msgspec

from hudserver.errors import NotFound
from hudserver.services.access import hud_secrets
from hudserver.services.access.sessions import SESSION_SECONDS, SignIn
from hudserver.services.actor import Actor
from hudserver.services.codes import digest
from hudserver.services.game import Game
from hudserver.shipped import RULESETS_DIR


@dataclass(frozen=True)
class Sample:
    key: str
    character: str
    role: str = ""

    @property
    def first_name(self) -> str:
        return self.character.partition(" ")[0]

    @property
    def avatar_name(self) -> str:
        return f"{self.first_name} Sample"

    @property
    def actor(self) -> Actor:
        """Holds whatever personal key its avatar has, as a paired HUD would."""
        return Actor(self.key, lambda _: True)


SAMPLES = (
    Sample("11111111-1111-4111-8111-111111111111", "Vesper Kade"),
    Sample("22222222-2222-4222-8222-222222222222", "Ione Marsh"),
    Sample("33333333-3333-4333-8333-333333333333", "Brick Tanaka"),
    Sample("44444444-4444-4444-8444-444444444444", "Juno Reyes"),
    Sample("55555555-5555-4555-8555-555555555555", "Odile Frost", "gm"),
)

# A sample's first name, or WHOEVER_CAN, and the command that it sends.
Step = tuple[str, str]
WHOEVER_CAN = "*"


class Hint(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Something to try. A button sends `steps`, and `text` says how to go on."""

    label: str
    text: str
    steps: list[Step]


class Story(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`days` are played one to a day, and `waiting` last, once new characters need approval."""

    community: str
    rolls: list[str]
    days: list[list[Step]]
    waiting: list[Step]
    hints: list[Hint]


@cache
def stories() -> dict[str, Story]:
    """By ruleset id."""
    files = sorted(RULESETS_DIR.glob("*/demo.toml"))
    return {path.parent.name: msgspec.toml.decode(path.read_bytes(), type=Story) for path in files}


def story_of(community: str) -> Story:
    for story in stories().values():
        if story.community == community:
            return story
    raise NotFound("Only the demo's own communities have sample avatars.", field="community")


def named(key_or_first_name: str) -> Sample:
    for sample in SAMPLES:
        if key_or_first_name in (sample.key, sample.first_name):
            return sample
    raise NotFound("There is no such sample avatar.", field="avatar")


def sign_in(game: Game) -> SignIn:
    """What the acting sample would get from its HUD's link."""
    return SignIn(
        game.me.key, digest(game.me.personal_key), hud_secrets.in_use(game), game.now + SESSION_SECONDS
    )
