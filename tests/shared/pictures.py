"""Pictures to upload."""

import struct
import zlib


def png(width=8, height=8, padding=0):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    return b"".join(
        [
            b"\x89PNG\r\n\x1a\n",
            chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)),
            chunk(b"tEXt", b"Comment\0" + b"x" * padding),
            chunk(b"IDAT", zlib.compress((b"\0" + b"\xf0\xa0\x30" * width) * height)),
            chunk(b"IEND", b""),
        ]
    )
