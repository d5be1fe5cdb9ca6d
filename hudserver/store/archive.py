"""A backup file: gzipped JSON lines, from a header to a count and a checksum."""

import gzip
import hashlib
import zlib
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import msgspec

from hudserver.errors import Refusal
from hudserver.store.documents import NewerFormat
from hudserver.store.records import FORMAT, MAGIC, End, Header, Record

MOST_LINE_BYTES = 64_000_000
_MOST_HEADER_BYTES = 10_000
_GZIP_FRAMING = 16 + zlib.MAX_WBITS
# Higher levels take twice as long for a few per cent, as most of a file is random receipts.
_COMPRESSION_LEVEL = 3

_decoder: msgspec.json.Decoder[Record | End] = msgspec.json.Decoder(Record | End)


class Damaged(Refusal):
    def __init__(self, cause: object) -> None:
        super().__init__(f"This backup is damaged ({cause}). Copy it again, or use another.")


class _Label(msgspec.Struct):
    file: str
    format: int


def packed(header: Header, records: Iterable[Record]) -> Iterator[bytes]:
    """The file, piece by piece."""
    packer = zlib.compressobj(_COMPRESSION_LEVEL, wbits=_GZIP_FRAMING)
    for line in _lines(header, records):
        if piece := packer.compress(line):
            yield piece
    yield packer.flush()


def _lines(header: Header, records: Iterable[Record]) -> Iterator[bytes]:
    line = _line(header)
    checksum, count = hashlib.sha256(line), 0
    yield line
    for record in records:
        line = _line(record)
        checksum.update(line)
        count += 1
        yield line
    yield _line(End(count, checksum.hexdigest()))


def _line(record: Header | Record | End) -> bytes:
    line = msgspec.json.encode(record) + b"\n"
    if len(line) > MOST_LINE_BYTES:
        raise Refusal(f"The store holds a record of {len(line):,} bytes, which is too large for a backup.")
    return line


def unpacked(file: BinaryIO) -> tuple[Header, Iterator[Record]]:
    """From the start of the file. The records are known to be sound only once they have run out."""
    file.seek(0)
    lines = gzip.GzipFile(fileobj=file, mode="rb")
    try:
        first = lines.readline(_MOST_HEADER_BYTES)
        label = msgspec.json.decode(first, type=_Label)
    except (EOFError, zlib.error):
        raise Damaged("its start cannot be read") from None
    except (gzip.BadGzipFile, ValueError, RecursionError):
        label = None
    if label is None or label.file != MAGIC:
        raise Refusal(
            "This is not a hudserver backup. Give the file as it was written: "
            "not unpacked, edited or inside another archive."
        )
    if label.format > FORMAT:
        raise NewerFormat("backup", label.format, FORMAT)
    try:
        return msgspec.json.decode(first, type=Header), _records(lines, first)
    except ValueError as error:
        raise Damaged(error) from None


def _records(lines: gzip.GzipFile, header_line: bytes) -> Iterator[Record]:
    checksum, count = hashlib.sha256(header_line), 0
    try:
        while line := lines.readline(MOST_LINE_BYTES):
            record = _decoder.decode(line)
            if isinstance(record, End):
                if record != End(count, checksum.hexdigest()) or lines.read(1):
                    raise Damaged("its checksum does not match")
                return
            checksum.update(line)
            count += 1
            yield record
    except EOFError:
        pass
    except (gzip.BadGzipFile, zlib.error, ValueError, RecursionError) as error:
        raise Damaged(f"near line {count + 2:,}: {error}") from None
    raise Damaged("it is cut short")
