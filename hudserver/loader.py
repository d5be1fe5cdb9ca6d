"""Finding what the core and the features declare, so that nothing has to keep a list of them."""

import importlib
import pkgutil
from collections.abc import Callable, Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, Generic, Literal, TypeVar

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

# A feature has a module or package of each of these names that it needs.
Part = Literal["rules", "service", "commands", "api", "pages", "cli"]

_FEATURES = "hudserver.features"
_IN_THE_CORE: dict[Part, str] = {
    "rules": "hudserver.rules",
    "service": "hudserver.services",
    "commands": "hudserver.commands",
    "api": "hudserver.web.api.routes",
    "pages": "hudserver.web.pages.routes",
    "cli": "hudserver.cli",
}


@cache
def load(part: Part) -> list[ModuleType]:
    """Imports that part of the core and of every feature, and gives its modules."""
    features = pkgutil.iter_modules(importlib.import_module(_FEATURES).__path__, f"{_FEATURES}.")
    names = [_IN_THE_CORE[part], *(f"{feature.name}.{part}" for feature in features)]
    return [module for name in names if find_spec(name) for module in _with_contents(name)]


def folders(name: str) -> list[Path]:
    """Each feature's folder of that name."""
    return sorted(Path(__file__).parent.glob(f"features/*/{name}"))


def features_with(module: str) -> list[str]:
    """The names of the features that have that module. Nothing is imported."""
    return [path.parent.name for path in folders(f"{module}.py")]


def load_one(feature: str, module: str) -> ModuleType:
    return importlib.import_module(f"{_FEATURES}.{feature}.{module}")


def by_key(base: type[T]) -> dict[str, type[T]]:
    """Every subclass that has a `key` of its own, which is how a ruleset names it."""
    members = (member for module in load("rules") for member in vars(module).values())
    return {
        vars(each)["key"]: each
        for each in members
        if isinstance(each, type) and issubclass(each, base) and "key" in vars(each)
    }


def _with_contents(name: str) -> Iterator[ModuleType]:
    module = importlib.import_module(name)
    yield module
    for inner in pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}."):
        yield from _with_contents(inner.name)


class Hook(Generic[F]):
    """A point at which features add something. Decorate a function to add it, and loop over the hook to get them.

    They come by `order`, and then by the name of their module, whichever was imported first.
    """

    def __init__(self, part: Part) -> None:
        self._part = part
        self._orders: dict[F, int] = {}

    def __call__(self, function: F, order: int = 50) -> F:
        added = [*self._orders.items(), (function, order)]
        self._orders = dict(sorted(added, key=lambda each: (each[1], each[0].__module__)))
        return function

    def __iter__(self) -> Iterator[F]:
        load(self._part)
        return iter(self._orders)
