"""Messages that wait in an avatar's inbox until its HUD next syncs."""

import msgspec


class Notice(msgspec.Struct, omit_defaults=True):
    """`command` is run for the avatar on delivery, so the prompt that it opens is never out of date."""

    id: str
    time: int
    text: str = ""
    receipt: str = ""
    command: str = ""
    least_role: int = 0


def encode_notice(notice: Notice) -> bytes:
    return msgspec.json.encode(notice)


def decode_notice(stored: bytes) -> Notice:
    return msgspec.json.decode(stored, type=Notice)
