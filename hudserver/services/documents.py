"""The documents that nearly every action reads. Others are declared beside the service that owns them."""

from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from hudserver.loader import Hook
from hudserver.rules.adapting import Opening
from hudserver.rules.character import Character
from hudserver.rules.names import fold
from hudserver.services.settings import Settings
from hudserver.store.documents import IndexEntry, Kind
from hudserver.text import duration, quoted

COMMUNITY_ID = "self"
# A reply that is stored for a HUD or an API call begins with a digest of its request, of this length.
FINGERPRINT_BYTES = 12
# How the sender of a stored reply begins, where it is not an avatar.
API_SENDER, PAGE_SENDER = "api-", "web-"

# Indexes. A member of ROSTER or PENDING is a folded name, a tab and the character's id.
ROSTER = "roster"
PENDING = "pending"
NPCS = "npcs"
EVERY_AVATAR = "avatars"
STAFF = "staff"
SUSPENDED = "suspended"
LINKED = "linked"


class RevisionRef(msgspec.Struct, frozen=True):
    """One revision of a community's rules. The digest is empty for a shipped ruleset as it stands."""

    number: int
    ruleset: str
    digest: str = ""


class Revision(msgspec.Struct, omit_defaults=True):
    """A community's own rules: `data` laid over the shipped ruleset `extends`, or standing alone."""

    number: int
    extends: str | None
    data: dict[str, Any]
    source: str = ""
    # The earlier revision that holds `data` and `source`, where this one did not change them.
    file_from: int = 0
    # What GMs have made of the catalogue, laid over the file. None takes an item out.
    items: dict[str, dict[str, Any] | None] = {}
    # The keys of `items` that are not valid with this file. They come back with a later file that they fit.
    set_aside: list[str] = []
    # Of this revision and all before it, oldest first.
    openings: list[Opening] = []
    digest: str = ""


class RevisionEntry(msgspec.Struct):
    """A revision's line in the history. `receipt` is empty for a shipped ruleset that a community began on."""

    number: int
    ruleset: str
    time: int
    author: str
    avatar: str | None
    summary: str
    note: str = ""
    receipt: str = ""


class OldSecret(msgspec.Struct):
    """Works before `until`. It is kept afterwards so that its HUDs can be told why they are refused."""

    secret: str
    until: int


class RetentionWork(msgspec.Struct):
    """Stored rolls are still to be brought under `roll_days`. Those from before `oldest` have expired."""

    oldest: int
    due: int = 0


class Community(msgspec.Struct, omit_defaults=True):
    id: str
    hud_secret: str
    created: int
    revision: RevisionRef
    settings: Settings = msgspec.field(default_factory=Settings)
    game_hours: int = 0
    # Newest first.
    old_secrets: list[OldSecret] = []
    # Stored under this name since the first release.
    retiming: RetentionWork | None = None
    # Until this time there is news for every HUD, so a sync asks `hooks.news` for it.
    news_until: int = 0
    # With an avatar's salt, it gives that avatar's own key.
    own_key_seed: str = ""


class Suspension(msgspec.Struct, omit_defaults=True):
    """`until` is 0 for one that lasts until it is lifted. `by` is the name of whoever imposed it."""

    reason: str
    since: int
    until: int = 0
    by: str = ""

    def told(self, now: int) -> str:
        length = f"for another {duration(self.until - now)}" if self.until else "until a GM lifts it"
        return f"You are suspended {length}. The reason given: {quoted(self.reason)}."


class Avatar(msgspec.Struct, omit_defaults=True):
    key: str
    name: str = ""
    hud_version: int = 0
    seen: int = 0
    characters: list[str] = []
    active: str | None = None
    role: str | None = None
    pairing_digest: str = ""
    pairing_expires: int = 0
    personal_key: str = ""
    prefers_pool: bool = False
    suspension: Suspension | None = None
    # Empty until a gate has linked a HUD.
    own_key_salt: str = ""

    @property
    def label(self) -> str:
        return self.name.removesuffix(" Resident") or f"Avatar {self.key[:8]}"

    def suspended(self, now: int) -> Suspension | None:
        found = self.suspension
        return found if found and (not found.until or now < found.until) else None


def roster_member(character: Character) -> str:
    return f"{fold(character.name)}\t{character.id}"


def member_id(member: str) -> str:
    return member.rpartition("\t")[2]


# Gives the name of a further index that a character's id belongs in, or None. `Shortlist` adds these.
character_indexes = Hook[Callable[[Character], str | None]]("service")


def _character_indexes(character: Character) -> Iterator[IndexEntry]:
    member = roster_member(character)
    yield ROSTER, member
    if character.status == "pending":
        yield PENDING, member
    if character.avatar is None and character.status == "active":
        yield NPCS, member
    for find in character_indexes:
        if index := find(character):
            yield index, character.id


def _avatar_indexes(avatar: Avatar) -> Iterator[IndexEntry]:
    yield EVERY_AVATAR, avatar.key
    if avatar.role:
        yield STAFF, avatar.key
    if avatar.suspension:
        yield SUSPENDED, avatar.key
    if avatar.own_key_salt:
        yield LINKED, avatar.key


COMMUNITY = Kind("community", Community)
REVISION = Kind("revision", Revision)
REVISION_ENTRY = Kind("revision_entry", RevisionEntry)
# By scene id, for as long as a fight runs there: the rules that it began under.
FIGHT_REVISION = Kind("fight_revision", RevisionRef)
AVATAR = Kind("avatar", Avatar, indexes=_avatar_indexes)
USERNAME = Kind("username", str)
# By an NPC's id: the GM who last played it.
NPC_PLAYER = Kind("npc_player", str)
CHARACTER = Kind("character", Character, indexes=_character_indexes)
