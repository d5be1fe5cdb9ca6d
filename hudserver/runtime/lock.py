"""Locks on files. The kernel lets go of one when the last process that has it open ends."""

import fcntl
import os
from pathlib import Path


class FileLock:
    """An exclusive lock whose holder can leave a note in the file for those who find it taken."""

    def __init__(self, path: Path) -> None:
        self.fd = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)

    def try_to_take(self) -> bool:
        try:
            fcntl.flock(self.fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def write_note(self, note: str) -> None:
        # Writing over the old note takes no new space, so it works on a full disk.
        os.ftruncate(self.fd, os.pwrite(self.fd, note.encode(), 0))

    def read_note(self) -> str:
        return os.pread(self.fd, os.fstat(self.fd).st_size, 0).decode()

    def close(self) -> None:
        os.close(self.fd)
