"""Telling a full disk from the other reasons for which the store can be away."""

import errno
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from hudserver.errors import StoreAway

# Enough for some hundreds of actions, so that Redis is not started only to stop again at once.
LEAST_ROOM_BYTES = 1_000_000

_FULL = (errno.ENOSPC, errno.EDQUOT)
# As Redis passes them on from the C library. Systems differ in how they start the second.
_FULL_IN_WORDS = ("no space left on device", "quota exceeded")


class DiskFull(StoreAway):
    def __init__(self, disk: str = "The store's disk") -> None:
        super().__init__(f"{disk} is full, so nobody can play. Free some space, and play goes on by itself.")


def names_full_disk(error: Exception) -> bool:
    return any(words in str(error).lower() for words in _FULL_IN_WORDS)


def looks_full(folder: Path) -> bool:
    """Cheap enough to ask during a request, but blind to a quota."""
    with suppress(OSError):
        return shutil.disk_usage(folder).free < LEAST_ROOM_BYTES
    return False


def require_room(folder: Path) -> None:
    """Finds out by writing. The bytes are random because some disks compress."""
    try:
        with tempfile.TemporaryFile(dir=folder) as trial:
            trial.write(os.urandom(LEAST_ROOM_BYTES))
            trial.flush()
            os.fsync(trial.fileno())
    except OSError as error:
        if error.errno in _FULL:
            raise DiskFull(f"The disk of {folder}") from None
