"""Keeps the dotted names of earlier releases importable. `old_names.toml` says where each one is now."""

import importlib
import sys
import tomllib
from collections.abc import Sequence
from functools import partial
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

_PACKAGE = "hudserver."
_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
MODULES: dict[str, str] = _TABLE["modules"]
NAMES: dict[str, str] = _TABLE["names"]
_LOST_A_NAME = {old.partition(":")[0] for old in NAMES}


def _moved(module: str, name: str) -> Any:
    """A module's `__getattr__`, which Python calls for a name that the module does not have."""
    if f"{module}:{name}" in NAMES:
        home, _, name = NAMES[f"{module}:{name}"].partition(":")
    elif not (home := MODULES.get(module, "")) or (name.startswith("__") and name != "__all__"):
        raise AttributeError(f"module '{_PACKAGE}{module}' has no attribute '{name}'")
    found = importlib.import_module(_PACKAGE + home)
    if name == "__all__":
        renamed = [old.partition(":")[2] for old in NAMES if old.startswith(f"{module}:")]
        return [*(each for each in vars(found) if not each.startswith("_")), *renamed]
    return getattr(found, name)


class _WithMovedNames(Loader):
    """Runs a module's own code, if it still has any, and then has it pass missing names on."""

    def __init__(self, own: Loader | None = None) -> None:
        self._own = own

    def exec_module(self, module: ModuleType) -> None:
        if self._own:
            self._own.exec_module(module)
        vars(module)["__getattr__"] = partial(_moved, module.__name__.removeprefix(_PACKAGE))


class _Finder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        module = fullname.removeprefix(_PACKAGE) if fullname.startswith(_PACKAGE) else ""
        if module in MODULES:
            return ModuleSpec(fullname, _WithMovedNames(), is_package=True)
        spec = PathFinder.find_spec(fullname, path) if module in _LOST_A_NAME else None
        if spec:
            spec.loader = _WithMovedNames(spec.loader)
        return spec


def install() -> None:
    # It goes first, because an upgrade can leave an old package's folder behind with only its cache in it.
    sys.meta_path.insert(0, _Finder())
