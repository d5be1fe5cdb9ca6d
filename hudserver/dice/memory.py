"""A ruleset's dice are rolled again and again, so each keeps what has been worked out about it."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Protocol, TypeVar

MOST_KEPT = 64


class Remembering(Protocol):
    @property
    def _memory(self) -> dict[Hashable, Any]: ...


R = TypeVar("R", bound=Remembering)
T = TypeVar("T")


def recall(owner: Remembering, key: Hashable, work_out: Callable[[], T]) -> T:
    found: T | None = owner._memory.get(key)
    if found is None:
        if len(owner._memory) >= MOST_KEPT:
            owner._memory.clear()
        found = owner._memory[key] = work_out()
    return found


def remembered(method: Callable[[R], T]) -> Callable[[R], T]:
    """For a method without arguments, of something that never changes."""

    @wraps(method)
    def recalling(owner: R) -> T:
        found: T | None = owner._memory.get(method)
        return recall(owner, method, lambda: method(owner)) if found is None else found

    return recalling
