"""Which files hold the data: a base file, the files of changes made since, and the manifest that lists them."""

import re
from dataclasses import dataclass, field
from pathlib import Path

FOLDER = "appendonlydir"
# Redis 6 has this one file. Later versions adopt it as their base file.
SINGLE_FILE = "appendonly.aof"

_MANIFEST = "appendonly.aof.manifest"
_NAME = re.compile(r"appendonly\.aof(?:\.(\d+)\.(base\.rdb|base\.aof|incr\.aof))?")
_LINE = re.compile(r"file (\S+) seq \d+ type ([bhi])(?: \w+ \w+)*")
_MOST_EMPTY_BASE_BYTES = 200


@dataclass
class Layout:
    """`folder` is Redis's working folder."""

    folder: Path
    base: Path | None = None
    changes: list[Path] = field(default_factory=list)

    @property
    def manifest(self) -> Path:
        return self.folder / FOLDER / _MANIFEST

    @property
    def files(self) -> list[Path]:
        return [self.base, *self.changes] if self.base else self.changes

    def has_first_base(self) -> bool:
        """Whether the base file is the one that Redis wrote at its first start, which holds nothing."""
        return (
            self.base is not None
            and self.base.name == f"{SINGLE_FILE}.1.base.rdb"
            and size_of(self.base) <= _MOST_EMPTY_BASE_BYTES
        )

    def manifest_text(self) -> str:
        return "".join(
            f"file {each.name} seq {_number(each)} type {'b' if each == self.base else 'i'}\n"
            for each in self.files
        )


def size_of(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def listed(folder: Path) -> Layout | None:
    """What Redis would load, or None if the manifest is damaged.

    That includes one that is missing or cut short, with which Redis would start without the data.
    """
    layout, present = Layout(folder), _present(folder)
    if not layout.manifest.exists():
        if (folder / SINGLE_FILE).exists():
            return Layout(folder, changes=[folder / SINGLE_FILE])
        # A first start that was interrupted leaves files, but no data in them.
        empty = all(not size_of(each) or Layout(folder, each).has_first_base() for each in present)
        return layout if empty else None
    *lines, rest = layout.manifest.read_text(encoding="ascii", errors="replace").split("\n")
    for line in lines:
        if line.startswith("#"):
            continue
        if not (found := _LINE.fullmatch(line)) or not _NAME.fullmatch(found[1]):
            return None
        if found[2] == "b":
            layout.base = folder / FOLDER / found[1]
        elif found[2] == "i":
            layout.changes.append(folder / FOLDER / found[1])
    newest = max(map(_number, layout.changes), default=0)
    left_out = any(_is_changes(each) and _number(each) > newest and size_of(each) for each in present)
    return None if rest or left_out or not layout.files else layout


def by_names(folder: Path) -> Layout | None:
    """What a lost manifest listed, or None if the files are not plainly one set."""
    present = _present(folder)
    bases = [each for each in present if not _is_changes(each)]
    changes = [each for each in present if _is_changes(each)]
    numbers = [_number(each) for each in changes]
    if len(bases) > 1 or not numbers or numbers[-1] - numbers[0] >= len(numbers):
        return None
    if not bases and numbers[0] > 1:
        return None
    return Layout(folder, bases[0] if bases else None, changes)


def _present(folder: Path) -> list[Path]:
    return sorted((each for each in folder.glob(f"{FOLDER}/*") if _NAME.fullmatch(each.name)), key=_number)


def _is_changes(path: Path) -> bool:
    return path.name.endswith(".incr.aof")


def _number(path: Path) -> int:
    return int(path.name.removeprefix(SINGLE_FILE).partition(".")[2].partition(".")[0] or 1)
