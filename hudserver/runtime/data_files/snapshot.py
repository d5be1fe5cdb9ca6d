"""Checking a snapshot, which a base file holds, by the checksum at its end."""

from mmap import mmap

_OPENINGS = (b"REDIS", b"VALKEY")
# The CRC-64 that Redis uses, with its bits reversed.
_POLYNOMIAL = 0x95AC9329AC4BC9B5
_END_MARK = 0xFF
_CHECKSUM_BYTES = 8


def _table_entry(value: int) -> int:
    for _ in range(8):
        value = (value >> 1) ^ (_POLYNOMIAL if value & 1 else 0)
    return value


def is_snapshot(content: bytes | mmap) -> bool:
    return content[:6].startswith(_OPENINGS)


def end_of_snapshot(content: bytes | mmap) -> int | None:
    """Where the snapshot that `content` starts with ends, or None if it is damaged."""
    table, checksum = [_table_entry(byte) for byte in range(256)], 0
    if not is_snapshot(content):
        return None
    with memoryview(content) as view:
        for end, byte in enumerate(view, 1):
            checksum = table[(checksum ^ byte) & 0xFF] ^ (checksum >> 8)
            # Run on over its own stored value, a CRC comes to zero.
            if not checksum and view[end - _CHECKSUM_BYTES - 1] == _END_MARK:
                return end
    return None
