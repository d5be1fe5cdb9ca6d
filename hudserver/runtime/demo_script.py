"""How `hudserver hud` gets the script of a running demo, whose store no other process can open.

The demo leaves it in a temporary file that it keeps locked, so a file left by a dead demo is ignored.
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from hudserver.runtime import StartError
from hudserver.runtime.lock import FileLock


@contextmanager
def offering_script(port: int, script: str) -> Iterator[None]:
    path, demo_pid = _path(port), os.getpid()
    try:
        path.unlink(missing_ok=True)
        path.touch(0o600, exist_ok=False)
    except OSError as error:
        raise StartError(f"Cannot write {path}: {error.strerror}.") from None
    with closing(FileLock(path)) as lock:
        lock.try_to_take()
        lock.write_note(script)
        try:
            yield
        finally:
            # A forked worker leaves through here too.
            if os.getpid() == demo_pid:
                path.unlink(missing_ok=True)


def offered_script(port: int) -> str | None:
    path = _path(port)
    if not path.is_file() or path.lstat().st_uid != os.geteuid():
        return None
    with closing(FileLock(path)) as lock:
        return None if lock.try_to_take() else lock.read_note()


def _path(port: int) -> Path:
    return Path(tempfile.gettempdir(), f"hudserver-demo-{os.geteuid()}-{port}.lsl")
