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
    """The state that a community is in. Each value is worded to follow the community's id in a sentence."""

    SOUND = "is sound."
    UNLISTED = "is missing from the server's list of communities, though it can be played."
    EMPTY = (
        "is listed but holds nothing. Redis has lost all of it, or its creation or a restore was cut short."
    )
    CLOSED = "is being restored. If its restore or import was cut short, run that again."
    LOST = "has lost its own record, which holds its secret and settings. The rest of its data is still here."

    @property
    def playable(self) -> bool:
        return self in (Standing.SOUND, Standing.UNLISTED)

    @property
    def missing(self) -> bool:
        """Whether an older backup may be its only copy."""
        return self in (Standing.LOST, Standing.EMPTY)

    def told(self, community: str) -> str:
        return f"The community {community} {self.value}"

    def advice(self, community: str) -> str:
        """For one that is `missing`."""
        again = " If it was never played, create it again instead." if self is Standing.EMPTY else ""
        return (
            "Bring it back from the last good backup with "
            f"`hudserver community import FILE --community {community} --replace`.{again}"
        )


class RecordLost(Refusal):
    def __init__(self, community: str) -> None:
        super().__init__(f"{Standing.LOST.told(community)} {Standing.LOST.advice(community)}")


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
