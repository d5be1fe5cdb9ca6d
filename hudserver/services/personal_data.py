"""What each kind of stored document holds about players, and so how it is exported and erased.

A kind with a `ttl_seconds` needs no declaration: it is never exported, and any copy that mentions an erased avatar
is dropped. Every other kind is declared with one of the three functions here.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from hudserver.loader import load
from hudserver.store.documents import Kind

if TYPE_CHECKING:
    from hudserver.services.game import Game
    from hudserver.services.redaction import Redactor

T = TypeVar("T")

Owner = Literal["avatar", "character"]
# Given the id of a document that mentions the avatar who is being erased.
Scrub = Callable[["Game", str, "Redactor"], None]


@dataclass(frozen=True)
class Handling:
    kind: Kind[Any]
    owners: tuple[Owner, ...] = ()
    exported_as: str | None = None
    scrub: Scrub | None = None
    scrub_first: bool = False
    staff_only: bool = False


_declared: dict[str, Handling] = {}


def owned(
    kind: Kind[T], *by: Owner, exported_as: str | None, scrub: Scrub | None = None, staff_only: bool = False
) -> Kind[T]:
    """Stored under the id of an avatar or its character, and deleted with it. None keeps it out of the export.

    `scrub` takes an erased avatar out of other people's. `staff_only` keeps it out of an avatar's own export.
    """
    _declared[kind.name] = Handling(kind, by, exported_as, scrub, staff_only=staff_only)
    return kind


def shared(kind: Kind[T], scrub: Scrub, *, first: bool = False) -> Kind[T]:
    """It belongs to the community, and `scrub` takes an erased avatar out of it.

    With `first`, that is done while the avatar's characters are still whole.
    """
    _declared[kind.name] = Handling(kind, scrub=scrub, scrub_first=first)
    return kind


def impersonal(kind: Kind[T]) -> Kind[T]:
    """For a kind that holds no player's data, or that the export and the erasure have code of their own for."""
    _declared[kind.name] = Handling(kind)
    return kind


def every_handling() -> Mapping[str, Handling]:
    load("service")
    return _declared


def owned_by(owner: Owner) -> list[Handling]:
    return sorted(
        (each for each in every_handling().values() if owner in each.owners), key=lambda e: e.kind.name
    )
