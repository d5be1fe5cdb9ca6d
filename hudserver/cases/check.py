"""Checking a ruleset from end to end: its mistakes, then its cases."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hudserver.cases.runner import failure
from hudserver.cases.spec import Case, read_cases
from hudserver.commands.ruleset_check import inspect_data, inspect_file
from hudserver.errors import Refusal
from hudserver.rules.loading import Examined, InvalidRuleset, shipped_data, shipped_ids
from hudserver.rules.names import did_you_mean, key_of, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.toml_file import MAX_FILE_BYTES, read_toml
from hudserver.rules.trial import risks
from hudserver.shipped import RULESETS_DIR
from hudserver.text import counted, one_line

CASES_SECONDS = 120
MOST_CASE_FILES = 20
_CHANGED_CASES_NAMED = 5


@dataclass
class Report:
    """`failures` are cases that went wrong. `notes` are worth knowing, and fail nothing."""

    name: str = ""
    mistakes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    passed: int = 0


def check_ruleset(
    target: str, *, compare: bool = True, clock: Callable[[], float] = time.monotonic
) -> Report:
    """`target` is a file, a folder or a shipped ruleset. `compare` plays the shipped cases under house rules."""
    report, path = Report(), Path(target)
    try:
        found, folder, extends, inline = _opened(target)
    except Refusal as refusal:
        report.mistakes = _lines(refusal)
        return report
    report.name = one_line(found.rules.name)
    report.mistakes = [str(mistake) for mistake in found.mistakes]
    cases = _read("", lambda: {"case": inline}, report)
    if not extends or path.is_dir():
        cases += _cases_in(folder, report)
    if report.mistakes:
        waiting = "the cases" if found.intact else "presets, buttons, mechanics and cases"
        report.notes.append(f"Check again once these are put right: {waiting} are tried last.")
    else:
        cautions = [caution for each in found.rules.mechanics for caution in each.cautions(found.rules)]
        report.notes += map(str, [*risks(found.rules), *cautions])
        _play_own(cases, found, report, clock)
        if extends and compare:
            _compare(_cases_in(RULESETS_DIR / extends, report), found, report, clock)
    return report


def playable_rules(target: str) -> Ruleset:
    """`target` is as for `check_ruleset`. Its mistakes are refused, and its cases are not played."""
    found = _opened(target)[0]
    if found.mistakes:
        raise InvalidRuleset(found.mistakes)
    return found.rules


def _opened(target: str) -> tuple[Examined, Path, str | None, Any]:
    """The rules, their folder, the game that they extend and the cases in their own file."""
    path = Path(target)
    if key_of(target) in shipped_ids() and not (path.is_file() or (path / "ruleset.toml").is_file()):
        return inspect_data(shipped_data(key_of(target))), RULESETS_DIR / key_of(target), None, []
    file = _ruleset_path(path)
    inspection = inspect_file(_contents(file))
    return inspection.found, file.parent, inspection.file.extends, inspection.file.cases


def _ruleset_path(path: Path) -> Path:
    file = path / "ruleset.toml" if path.is_dir() else path
    if file.is_file():
        return file
    if (as_text := file.with_name(f"{file.name}.txt")).is_file():
        raise Refusal(f"There is no {file}, but there is {as_text}. Notepad adds .txt: give the whole name.")
    hint = did_you_mean(path.name, shipped_ids()) or f" The shipped rulesets are {listed(shipped_ids())}."
    raise Refusal(f"There is no file {file}.{'' if path.is_dir() else hint}")


def _contents(path: Path) -> bytes:
    """No more than it takes to see that a file is too large."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {error.strerror}.") from None


def _lines(refusal: Refusal) -> list[str]:
    return list(map(str, refusal.mistakes)) if isinstance(refusal, InvalidRuleset) else [str(refusal)]


def _cases_in(folder: Path, report: Report) -> list[Case]:
    paths = sorted(path for path in folder.glob("cases*.toml") if path.is_file())
    if len(paths) > MOST_CASE_FILES:
        report.mistakes.append(f"There are {len(paths):,} cases files. The most is {MOST_CASE_FILES}.")
        return []
    cases = []
    for path in paths:
        cases += _read(f"{path.name}: ", lambda path=path: read_toml(_contents(path)), report)
    return cases


def _read(origin: str, data: Callable[..., dict[str, Any]], report: Report) -> list[Case]:
    try:
        return read_cases(data())
    except Refusal as refusal:
        report.mistakes += [origin + line for line in _lines(refusal)]
        return []


def _outcomes(cases: Sequence[Case], found: Examined, clock: Callable[[], float]) -> Iterator[str | None]:
    """Each case's failure, for as many as there is time for."""
    deadline = clock() + CASES_SECONDS
    for case in cases:
        if clock() > deadline:
            return
        yield failure(case, found.rules.data)


def _play_own(cases: Sequence[Case], found: Examined, report: Report, clock: Callable[[], float]) -> None:
    outcomes = list(_outcomes(cases, found, clock))
    report.passed = outcomes.count(None)
    report.failures = [f"“{case.name}”: {why}" for case, why in zip(cases, outcomes, strict=False) if why]
    if left := len(cases) - len(outcomes):
        report.mistakes.append(f"case: Cases can take {CASES_SECONDS} seconds, which left {left:,} unplayed.")


def _compare(cases: Sequence[Case], found: Examined, report: Report, clock: Callable[[], float]) -> None:
    outcomes = list(_outcomes(cases, found, clock))
    if changed := [f"“{case.name}”" for case, why in zip(cases, outcomes, strict=False) if why]:
        if more := changed[_CHANGED_CASES_NAMED:]:
            changed[_CHANGED_CASES_NAMED:] = [f"{len(more)} more"]
        report.notes.append(
            f"Of {counted(len(outcomes), 'shipped case')}, these come out differently under your rules, "
            f"which may be just what you want: {listed(changed)}."
        )
