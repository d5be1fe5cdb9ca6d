"""What is wrong with Redis's files, and what a repair would keep and lose."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from hudserver.runtime.data_files import changes, layout
from hudserver.runtime.data_files.changes import Stretch, content_of, event_in
from hudserver.runtime.data_files.layout import Layout, size_of
from hudserver.runtime.data_files.snapshot import end_of_snapshot, is_snapshot
from hudserver.text import counted


@dataclass
class Damage:
    """`sound` is what a repair leaves Redis to load, and `cut` the file that it shortens, with the new size."""

    sound: Layout
    faults: list[str] = field(default_factory=list)
    cut: tuple[Path, int] | None = None
    kept: Stretch = field(default_factory=Stretch)
    lost_bytes: int = 0
    # Changes that can be read, but rest on something that cannot.
    stranded: Stretch = field(default_factory=Stretch)
    last_written: float = 0
    lost_file: bool = False
    lost_everything: bool = False
    # All that is wrong is a last change that Redis never finished writing.
    unfinished: bool = False

    @property
    def is_serious(self) -> bool:
        """Whether more is lost than an unreadable end, so that a backup may be the better way."""
        return self.lost_everything or self.lost_file or self.stranded.changes > 0

    def outcome(self) -> list[str]:
        if self.lost_everything:
            return ["Kept: nothing. The rest cannot be used without that file, so only a backup can help."]
        return [f"Kept: {self._kept()}", f"Lost: {self._lost()}"]

    def _kept(self) -> str:
        if last := event_in(self.kept.last):
            return f"everything up to {_told(last.time)}. The last event is #{last.receipt} ({last.kind})."
        if self.sound.base:
            return (
                f"everything up to {_told(self.sound.base.stat().st_mtime)}, when the base file was written."
            )
        return f"{counted(self.kept.changes, 'change')}, from before anything was played."

    def _lost(self) -> str:
        if not self.lost_bytes and not self.lost_file:
            return "nothing."
        text = f"{counted(self.lost_bytes, 'byte')}"
        text += ", and all that the missing file held." if self.lost_file else "."
        if self.stranded.changes:
            text += f" They hold {counted(self.stranded.events, 'event')} that can still be read"
            first, last = event_in(self.stranded.first), event_in(self.stranded.last)
            text += f", from {_told(first.time)} to {_told(last.time)}" if first and last else ""
            return f"{text}. Later changes rest on the damaged one, so they cannot be kept."
        if self.unfinished:
            return f"{text} They are part of one change."
        if self.last_written:
            text += f" Nothing whole can be read there. The last write was at {_told(self.last_written)}."
        return text


def examine(folder: Path, *, checking_base: bool = True) -> Damage | None:
    """Reads the files in Redis's working folder, and changes nothing. Checking the base file is the slow part."""
    listed = layout.listed(folder)
    files = listed or layout.by_names(folder)
    damage = Damage(Layout(folder))
    if not listed:
        damage.faults.append("The manifest, which lists the data files, is missing or damaged.")
    if not files:
        damage.lost_everything = True
        return damage
    if files.base and (not checking_base or _is_sound(files.base)):
        damage.sound.base = files.base
    elif files.base:
        damage.faults.append(f"The base file, {files.base.name}, is missing or damaged.")
        damage.lost_everything = not files.has_first_base()
    for path in files.changes:
        if damage.lost_everything:
            break
        if damage.cut or damage.lost_file:
            _strand(damage, path, 0, 0)
        elif not path.exists():
            damage.faults.append(f"The file of changes {path.name} is missing.")
            damage.lost_file = True
        else:
            _read_changes(damage, path)
    damage.unfinished &= len(damage.faults) == 1 and not damage.is_serious
    return damage if damage.faults else None


def _is_sound(base: Path) -> bool:
    with content_of(base) as content:
        start = end_of_snapshot(content) if is_snapshot(content) or base.suffix == ".rdb" else 0
        return base.exists() and start is not None and changes.read(content, start).end == len(content)


def _read_changes(damage: Damage, path: Path) -> None:
    with content_of(path) as content:
        # Redis 6 keeps its snapshot at the start of its one file.
        start = end_of_snapshot(content) if is_snapshot(content) else 0
        if start is None:
            damage.faults.append(f"The snapshot at the start of {path.name} is damaged.")
            damage.lost_everything = True
            return
        reading = changes.read(content, start)
        damage.sound.changes.append(path)
        damage.kept.add(reading.kept)
        if reading.end == len(content):
            return
        zeros = content[-1] == 0 and not reading.cut
    damage.cut = path, reading.end
    _strand(damage, path, reading.end, reading.stop)
    if damage.stranded.changes:
        fault = f"is damaged at byte {reading.stop:,}, and more changes follow"
    elif zeros:
        fault = "ends in zeros, as a file can after a power cut"
    elif reading.cut:
        fault, damage.unfinished = "ends part-way through a change", True
    else:
        fault = "ends in something that Redis cannot read"
    damage.faults.append(f"The file of changes {path.name} {fault}.")


def _strand(damage: Damage, path: Path, lost_from: int, search_from: int) -> None:
    damage.lost_bytes += size_of(path) - lost_from
    if size_of(path):
        damage.last_written = path.stat().st_mtime
    with content_of(path) as content:
        damage.stranded.add(changes.readable_from(content, search_from))


def _told(time: float) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M:%S} UTC"
