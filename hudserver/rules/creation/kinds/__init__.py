"""One file per kind of step, or small family. Each is found by its `key`; nothing else needs to list it."""

import importlib
import pkgutil
from functools import cache

from hudserver.rules.creation.step import Step


@cache
def registry() -> dict[str, type[Step]]:
    found = {}
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        for member in vars(importlib.import_module(module.name)).values():
            if isinstance(member, type) and issubclass(member, Step) and "key" in vars(member):
                found[member.key] = member
    return found
