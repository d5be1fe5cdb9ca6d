"""Recognising an uploaded picture by its content. Nothing here decodes its pixels."""

import struct
import zlib
from typing import NamedTuple

from hudserver.errors import Refusal

MOST_KILOBYTES = 400
MOST_PIXELS = 2048

_PNG = b"\x89PNG\r\n\x1a\n"
# The JPEG segments that give the size. The three left out are tables.
_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


class Picture(NamedTuple):
    media_type: str
    width: int
    height: int


def checked_picture(data: bytes, field: str) -> Picture:
    """SVG is not taken, because it can hold scripts."""
    if len(data) > MOST_KILOBYTES * 1024:
        raise Refusal(f"The picture can be at most {MOST_KILOBYTES} KB. Save it smaller.", field=field)
    try:
        found = _recognised(data)
    except (struct.error, ValueError):
        raise Refusal("That picture is damaged or cut short. Save it again.", field=field) from None
    if found is None:
        raise Refusal("That file is not a PNG, JPEG, GIF or WebP picture.", field=field)
    if not (0 < found.width <= MOST_PIXELS and 0 < found.height <= MOST_PIXELS):
        raise Refusal(
            f"The picture can be at most {MOST_PIXELS} pixels each way; this one is {found.width} by {found.height}.",
            field=field,
        )
    return found


def _recognised(data: bytes) -> Picture | None:
    if data.startswith(_PNG):
        return Picture("image/png", *_png_size(data))
    if data.startswith(b"\xff\xd8\xff"):
        return Picture("image/jpeg", *_jpeg_size(data))
    if data.startswith((b"GIF87a", b"GIF89a")):
        _require(data.rstrip(b"\0").endswith(b"\0;"))
        return Picture("image/gif", *struct.unpack_from("<HH", data, 6))
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return Picture("image/webp", *_webp_size(data))
    return None


def _png_size(data: bytes) -> tuple[int, int]:
    at, kinds = len(_PNG), list[bytes]()
    while kinds[-1:] != [b"IEND"]:
        length, kind = struct.unpack_from(">I4s", data, at)
        end = at + 8 + length
        _require(struct.unpack_from(">I", data, end)[0] == zlib.crc32(data[at + 4 : end]))
        kinds.append(kind)
        at = end + 4
    _require(kinds[0] == b"IHDR" and b"IDAT" in kinds)
    return struct.unpack_from(">II", data, 16)


def _jpeg_size(data: bytes) -> tuple[int, int]:
    at = 2
    while True:
        lead, marker, length = struct.unpack_from(">BBH", data, at)
        _require(lead == 0xFF)
        if marker in _JPEG_FRAMES:
            _require(b"\xff\xd9" in data[at:])
            height, width = struct.unpack_from(">HH", data, at + 5)
            return width, height
        at += 1 if marker == 0xFF else 2 + length


def _webp_size(data: bytes) -> tuple[int, int]:
    _require(len(data) >= max(26, struct.unpack_from("<I", data, 4)[0] + 8))
    if data[12:16] == b"VP8X":
        return int.from_bytes(data[24:27], "little") + 1, int.from_bytes(data[27:30], "little") + 1
    if data[12:16] == b"VP8L":
        bits = int.from_bytes(data[21:25], "little")
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    _require(data[12:16] == b"VP8 ")
    width, height = struct.unpack_from("<HH", data, 26)
    return width & 0x3FFF, height & 0x3FFF


def _require(sound: bool) -> None:
    if not sound:
        raise ValueError
