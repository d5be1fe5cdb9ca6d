"""The checks behind `hudserver doctor`."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """A `note` is something that could not be checked, or is worth knowing. Only a problem fails the run."""

    verdict: Literal["ok", "note", "problem"]
    text: str
    fix: str = ""


def megabytes(size_bytes: int) -> str:
    return f"{size_bytes / 1_000_000:,.0f} MB"
