"""An object as it is stored."""

import math
import re
from collections.abc import Iterator

import msgspec

from hudserver.features.objects.service.kinds import every_kind
from hudserver.rules.names import fold
from hudserver.services import personal_data
from hudserver.services.documents import member_id
from hudserver.services.earshot import Place
from hudserver.services.game import Game
from hudserver.services.redaction import Redactor
from hudserver.store.documents import IndexEntry, Kind

MOST = 500
# Indexes. A member of the first is a folded name, a tab and the object's id. The second leaves out gates.
BY_NAME = "objects"
_READY_MADE = "ready_made_objects"

_ID = re.compile("[0-9a-z]{10}")
_CORNER = re.compile(r" \(\d+, ?\d+\)$")


class Prim(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the grid says about the thing that sent a request. A key is empty where it said nothing."""

    key: str = ""
    owner: str = ""
    name: str = ""
    owner_name: str = ""
    place: Place | None = None


class WorldObject(msgspec.Struct, omit_defaults=True):
    """`key` signs its requests. One that was claimed in-world answers only to that `prim` and `owner`."""

    id: str
    name: str
    kind: str
    key: str
    created: int
    # By the keys of rules.settings.SETTINGS, each as text in its standard form.
    settings: dict[str, str] = {}
    # By the same keys: the avatar that last set or cleared each. The API and mere words have no author.
    authors: dict[str, str] = {}
    prim: str = ""
    owner: str = ""
    place: Place | None = None
    last_used: int = 0
    # How much of its stock has gone, and when the first of that went.
    taken: int = 0
    taken_since: int = 0
    # The GM who last filled it up by hand, and when.
    restocked_by: str | None = None
    restocked_at: int = 0
    # Where `key` was issued. It signs nothing in a copy of the community that has another id.
    issued_in: str = ""


def _indexes(thing: WorldObject) -> Iterator[IndexEntry]:
    yield BY_NAME, f"{fold(thing.name)}\t{thing.id}"
    if (kind := every_kind().get(thing.kind)) and kind.defaults:
        yield _READY_MADE, thing.id


def _forget_avatar(game: Game, object_id: str, redactor: Redactor) -> None:
    if thing := game.tx.get(OBJECT, object_id):
        thing.authors = {key: each for key, each in thing.authors.items() if each != redactor.traces.avatar}
        if thing.restocked_by == redactor.traces.avatar:
            thing.restocked_by = None
        if thing.owner == redactor.traces.avatar:
            thing.owner = ""


OBJECT = personal_data.shared(Kind("object", WorldObject, indexes=_indexes), _forget_avatar)


def get(game: Game, object_id: str) -> WorldObject | None:
    return game.tx.get(OBJECT, object_id) if _ID.fullmatch(object_id) else None


def any_exist(game: Game) -> bool:
    """A gate does not count: it has a page of its own, and nothing for a GM to set."""
    return game.tx.count(_READY_MADE) > 0


def stored(game: Game) -> list[WorldObject]:
    """Every object in name order, for reading only. It checks no permission."""
    return game.tx.browse(OBJECT, [member_id(each) for each in game.tx.members(BY_NAME, limit=2 * MOST)])


def metres_between(one: Place | None, other: Place | None) -> float:
    """Infinite unless both are known to be in one region."""
    return (
        math.dist(one.position, other.position) if one and other and one.region == other.region else math.inf
    )


def region_name(place: Place) -> str:
    """Without the corner that the grid puts after it."""
    return _CORNER.sub("", place.region)


def where(place: Place | None) -> str:
    """For example “Plaza (128, 64, 22)”."""
    if place is None:
        return "not placed yet"
    return f"{region_name(place)} ({', '.join(str(round(each)) for each in place.position)})"
