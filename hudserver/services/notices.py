"""Messages that wait in an avatar's inbox until its HUD next syncs."""

import msgspec

from hudserver.services.earshot import Place, Said

# People move, so where a HUD is now shows only for this long whether its wearer heard a line.
_STILL_THERE_SECONDS = 15


class Notice(msgspec.Struct, omit_defaults=True):
    """`command` is run for the avatar on delivery, so the prompt that it opens is never out of date."""

    id: str
    time: int
    text: str = ""
    receipt: str = ""
    command: str = ""
    least_role: int = 0
    # Set if the text was also said in local chat.
    said: Said | None = None
    # A HUD is about to say the text aloud. If it has not by this time, the notice is delivered after all.
    held_until: int = 0
    # The player whose action it tells of. Empty if it is from staff or the server, or is the avatar's own doing.
    # store/commit.lua looks for this field's name, to choose what a full inbox loses.
    sender: str = ""
    # Play depends on it, as on a turn's prompt. So it gets past a block, though without the sender's own words.
    essential: bool = False

    def was_heard(self, place: Place | None, now: int) -> bool:
        return bool(
            self.said and place and now - self.time <= _STILL_THERE_SECONDS and self.said.reaches(place)
        )


def encode_notice(notice: Notice) -> bytes:
    return msgspec.json.encode(notice)


def decode_notice(stored: bytes) -> Notice:
    return msgspec.json.decode(stored, type=Notice)
