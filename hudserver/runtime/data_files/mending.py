"""Changing damaged files so that Redis loads them. No Redis may have them open."""

import os
import shutil
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from hudserver.runtime import StartError
from hudserver.runtime.data_files.damage import Damage
from hudserver.runtime.data_files.layout import FOLDER, SINGLE_FILE


def data_files(folder: Path) -> list[Path]:
    return [*folder.glob(f"{FOLDER}/*"), *folder.glob(SINGLE_FILE)]


def keep_copy(folder: Path) -> Path:
    """Copies the files to a new folder beside them, and returns once the copy is on the disk."""
    copy = None
    try:
        prefix = f"before-repair-{datetime.now(UTC):%Y-%m-%d-%H%M%S}-"
        copy = Path(tempfile.mkdtemp(prefix=prefix, dir=folder))
        (copy / FOLDER).mkdir()
        for path in data_files(folder):
            _sync(shutil.copy2(path, copy / path.relative_to(folder)))
        for each in (copy / FOLDER, copy, folder):
            _sync(each)
    except OSError as error:
        if copy:
            shutil.rmtree(copy)
        raise StartError(
            f"Cannot keep a copy of the files in {folder}: {error.strerror}. Nothing was changed."
        ) from None
    return copy


def mend(damage: Damage) -> None:
    """If this is interrupted, what it leaves is found damaged again, and can be mended again."""
    sound = damage.sound
    kept = [] if damage.lost_everything else sound.files
    if kept and sound.manifest.parent == kept[0].parent and not damage.unfinished:
        sound.manifest.write_text(sound.manifest_text(), encoding="ascii")
        _sync(sound.manifest)
        kept = [*kept, sound.manifest]
    if not damage.unfinished:
        # The manifest goes last: while it lists a file that is gone, Redis does not start.
        for path in sorted(set(data_files(sound.folder)) - set(kept), key=sound.manifest.__eq__):
            path.unlink()
    if damage.cut and not damage.lost_everything:
        os.truncate(*damage.cut)
        _sync(damage.cut[0])


def _sync(path: Path | str) -> None:
    fd = os.open(path, os.O_RDONLY)
    try:
        os.fsync(fd)
    finally:
        os.close(fd)
