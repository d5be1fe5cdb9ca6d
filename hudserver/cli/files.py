"""The files that commands are given: writing a private one, and saying why one cannot be used."""

import os
import pwd
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from hudserver.errors import Refusal


def cause_of(error: OSError) -> str:
    """`sudo hudserver` runs as the service's user, who cannot reach the folder that it is typed in."""
    if not isinstance(error, PermissionError):
        return f"{error.strerror}."
    user = next((each.pw_name for each in pwd.getpwall() if each.pw_uid == os.geteuid()), os.geteuid())
    return (
        f"{error.strerror}. This command runs as the user {user}, "
        "so the file must be open to that user, in a folder such as /tmp."
    )


def writable(name: str) -> Path:
    path = Path(os.path.realpath(name))
    # A folder that is out of reach is reported by the write.
    with suppress(OSError):
        if name == "-" or name.endswith("/") or (path.exists() and not path.is_file()):
            raise Refusal(f"Name an ordinary file to write, not {name}")
    return path


def save(name: str, pieces: Iterable[bytes]) -> int:
    """The file appears whole or not at all, and only its owner can read it. Gives its size."""
    path = writable(name)
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        _replace(path, pieces)
        return path.stat().st_size
    except OSError as error:
        raise Refusal(f"Cannot write {name}: {cause_of(error)}") from None


def _replace(path: Path, pieces: Iterable[bytes]) -> None:
    handle, unfinished = tempfile.mkstemp(prefix=".hudserver-", suffix=".part", dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(handle)
        Path(unfinished).replace(path)
    finally:
        Path(unfinished).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)
