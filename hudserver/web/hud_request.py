"""Reading a HUD's request, and what any other script's shares with it.

This is the hot path, so it is checked by hand rather than by a schema.
"""

import re
from collections.abc import Sequence
from urllib.parse import parse_qsl
from wsgiref.types import WSGIEnvironment

import msgspec
from werkzeug.wsgi import get_content_length

from hudserver.commands.message import SPEAKING_VERSION, Message
from hudserver.errors import HudError
from hudserver.services.codes import NULL_KEY, avatar_key
from hudserver.services.earshot import MOST_NEAR, Place, region_name

BODY_BYTES = 16_384
# A linked object has at most this many.
_MOST_BOXES = 256
_MOST_FIELDS = 32
_ID = re.compile("[A-Za-z0-9-]{8,64}")
_WHOLE = re.compile("[0-9]{1,12}")
_METRES = r"\s*(-?[0-9]{1,6}(?:\.[0-9]{1,20})?)\s*"
_POSITION = re.compile(rf"\({_METRES},{_METRES},{_METRES}\)")
# An attachment that reports its offset from the wearer, not its place in the region, is within this of zero.
_OFFSET_METRES = 4


class Rejected(HudError):
    """The request does not reach the game. `lines` follow the reason in the reply."""

    def __init__(self, status: int, reason: str, *lines: str) -> None:
        super().__init__(reason)
        self.lines = lines
        self.status = status


class WrongKey(Rejected):
    """What signed the request does not sign for its avatar, so a HUD from a gate should link again."""

    def __init__(self, reason: str, sent: Message) -> None:
        # Older clients expect the reason alone.
        super().__init__(401, reason, *(["unlinked"] if sent.hud_version >= SPEAKING_VERSION else []))


class CutShort(HudError):
    """The body did not arrive whole, so the HUD should send it again."""


class HudRequest(msgspec.Struct, frozen=True):
    body: bytes
    signature: str
    staff_signature: str
    avatar: str
    id: str
    time: int
    message: Message


def read_form(body: bytes, *, numbers: Sequence[str] = ()) -> dict[str, str]:
    """The fields of any script's request, with `avatar`, `id`, `time` and the optional `numbers` checked."""
    fields = _fields(body)
    avatar = avatar_key(fields["avatar"])
    if avatar is None:
        raise Rejected(400, "The field “avatar” is not an avatar key.")
    fields["avatar"] = avatar
    if not _ID.fullmatch(fields["id"]):
        raise Rejected(400, "The field “id” must be 8 to 64 letters, digits or hyphens.")
    for name in ("time", *numbers):
        if not _WHOLE.fullmatch(fields.get(name, "0")):
            raise Rejected(400, f"The field “{name}” must be a whole number.")
    return fields


def read_signed(environ: WSGIEnvironment) -> tuple[bytes, str]:
    """A request's body, and the signature that it came with."""
    if environ["REQUEST_METHOD"] != "POST":
        raise Rejected(400, "This is the address that HUDs post to. There is nothing to see here.")
    body = _body(environ)
    if not (signed := environ.get("HTTP_X_HUD_SIGNATURE")):
        raise Rejected(401, "The request is not signed.")
    return body, signed


def read_request(environ: WSGIEnvironment) -> HudRequest:
    body, signed = read_signed(environ)
    fields = read_form(body, numbers=("hud", "free", "boxes", "posts"))
    avatar = fields["avatar"]
    if environ.get("HTTP_X_SECONDLIFE_OWNER_KEY", "").strip().lower() != avatar:
        raise Rejected(403, "The field “avatar” is not the owner of the object that sent this.")
    version = int(fields.get("hud", 0))
    message = Message(
        fields["cmd"],
        typed=fields.get("via", "").strip().lower() == "chat",
        near=_near(fields.get("near", "")) if "near" in fields or version < SPEAKING_VERSION else None,
        avatar_name=grid_header(environ, "OWNER_NAME"),
        hud_version=version,
        hud_name=grid_header(environ, "OBJECT_NAME"),
        place=_place(environ),
        free_bytes=int(fields["free"]) if "free" in fields else None,
        boxes=min(int(fields["boxes"]), _MOST_BOXES) if "boxes" in fields else None,
        row=fields.get("row", ""),
        open_menu=fields["open"][:20] if "open" in fields else None,
        moved_on=fields.get("since") == "1",
        posts=int(fields["posts"]) if "posts" in fields else None,
        hud_key=environ.get("HTTP_X_SECONDLIFE_OBJECT_KEY", "")[:36],
        region_name=region_name(grid_header(environ, "REGION")),
        address=environ.get("REMOTE_ADDR", ""),
    )
    staff_signed = environ.get("HTTP_X_HUD_STAFF_SIGNATURE", "")
    return HudRequest(body, signed, staff_signed, avatar, fields["id"], int(fields["time"]), message)


def grid_header(environ: WSGIEnvironment, name: str) -> str:
    value: str = environ.get(f"HTTP_X_SECONDLIFE_{name}", "")
    return value.encode("latin-1").decode(errors="replace")


def place_of(environ: WSGIEnvironment) -> Place | None:
    """Where the grid says that the sender is."""
    found = _POSITION.fullmatch(grid_header(environ, "LOCAL_POSITION"))
    region = grid_header(environ, "REGION")[:100]
    if not found or not region:
        return None
    x, y, z = map(float, found.groups())
    return Place(region, (x, y, z))


def _place(environ: WSGIEnvironment) -> Place | None:
    place = place_of(environ)
    return place if place and max(map(abs, place.position)) > _OFFSET_METRES else None


def _body(environ: WSGIEnvironment) -> bytes:
    declared = get_content_length(environ)
    body = b""
    if (declared or 0) <= BODY_BYTES:
        # A chunked body declares no length. One byte past the limit shows that it is too long.
        undeclared = BODY_BYTES + 1 if environ.get("wsgi.input_terminated") else 0
        try:
            body = environ["wsgi.input"].read(undeclared if declared is None else declared)
        except OSError:
            raise CutShort from None
    if (declared or len(body)) > BODY_BYTES:
        raise Rejected(413, f"A request can be at most {BODY_BYTES:,} bytes.")
    if len(body) < (declared or 0):
        raise CutShort
    return body


def _fields(body: bytes) -> dict[str, str]:
    try:
        pairs = parse_qsl(body.decode(), keep_blank_values=True, errors="strict", max_num_fields=_MOST_FIELDS)
    except ValueError:
        raise Rejected(400, f"The body must be a UTF-8 form of at most {_MOST_FIELDS} fields.") from None
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise Rejected(400, "A field is given twice.")
    for name in ("avatar", "id", "time", "cmd"):
        if name not in fields:
            raise Rejected(400, f"The field “{name}” is missing.")
    return fields


def _near(field: str) -> list[str]:
    given = [each for each in field.split(",") if each.strip() not in ("", NULL_KEY)]
    if len(given) > MOST_NEAR:
        raise Rejected(400, f"The field “near” can hold at most {MOST_NEAR} keys.")
    keys = [key for each in given if (key := avatar_key(each))]
    if len(keys) < len(given):
        raise Rejected(400, "The field “near” must be avatar keys separated by commas.")
    return list(dict.fromkeys(keys))
