"""Which communities a store holds, going by its keys as well as its list, since Redis can lose either."""

from enum import Enum

import msgspec

from hudserver.errors import Refusal
from hudserver.services.documents import COMMUNITY, COMMUNITY_ID
from hudserver.services.server import COMMUNITY_NAME
from hudserver.store.keys import Keys
from hudserver.store.scanning import ids_with_keys
from hudserver.store.store import Store


class Standing(Enum):
    """Each value follows the community's id in a sentence."""

    SOUND = "is sound."
    UNLISTED = "is missing from the server's list of communities, though it can be played."
    EMPTY = (
        "is listed but holds nothing. Its creation or deletion was cut short, which does no harm, "
        "or Redis has lost all of it."
    )
    CLOSED = "is being restored. If its restore or import was cut short, run that again."
    LOST = "has lost its own record, which holds its secret and settings. The rest of its data is still here."

    @property
    def playable(self) -> bool:
        return self in (Standing.SOUND, Standing.UNLISTED)

    def told(self, community: str) -> str:
        return f"The community {community} {self.value}"


class RecordLost(Refusal):
    def __init__(self, community: str) -> None:
        super().__init__(f"{Standing.LOST.told(community)} {way_back(community)}")


def way_back(community: str) -> str:
    return (
        "Bring it back from the last good backup with "
        f"`hudserver community import FILE --community {community} --replace`."
    )


def survey(store: Store) -> dict[str, Standing]:
    """By id, in order. It goes through every key, so it is not for a request that comes often."""
    # In this order, as a new community is listed before it has any key.
    with_keys = set(filter(COMMUNITY_NAME.fullmatch, ids_with_keys(store)))
    listed = set(store.community_ids())

    def standing(community: str) -> Standing:
        keys = Keys(community)
        # Read together, or an import that ended between the two would look like a loss.
        closed, record = store.call("MGET", keys.watch(), keys.document(COMMUNITY.name, COMMUNITY_ID))
        if closed:
            return Standing.CLOSED
        if record and _is_readable(record):
            return Standing.SOUND if community in listed else Standing.UNLISTED
        return Standing.LOST if community in with_keys else Standing.EMPTY

    return {each: standing(each) for each in sorted(listed | with_keys)}


def _is_readable(record: bytes) -> bool:
    try:
        COMMUNITY.decode(record)
    except (msgspec.MsgspecError, ValueError):
        return False
    except Refusal:
        # A newer version wrote it, and whatever reads it says so.
        pass
    return True
