"""One file per mechanic. Each is found by its `key`; nothing else needs to list it."""

import importlib
import pkgutil
from functools import cache

from hudserver.rules.mechanic import Mechanic


@cache
def registry() -> dict[str, type[Mechanic]]:
    found = {}
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        for member in vars(importlib.import_module(module.name)).values():
            if isinstance(member, type) and issubclass(member, Mechanic) and "key" in vars(member):
                found[member.key] = member
    return found
