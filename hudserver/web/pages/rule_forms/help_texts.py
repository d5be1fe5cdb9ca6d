"""The words on generated forms. They are in `form_help.toml`, beside this file and in each feature's folder.

A table there is named after a spec's class. Each key is a field, with its help or with [label, help].
`_about` introduces the form, `_first` lists the fields that most people need, and `_section` puts a mechanic
among the page's main sections. A field with no entry is labelled by its name.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from hudserver.loader import folders
from hudserver.rules.names import label_of

_FILE = "form_help.toml"


@cache
def every_table() -> dict[tuple[str, str], dict[str, Any]]:
    """By feature, which is "" for the core, and class name."""
    files = {"": Path(__file__).with_name(_FILE)} | {path.parent.name: path for path in folders(_FILE)}
    return {
        (feature, name): table
        for feature, path in files.items()
        for name, table in tomllib.loads(path.read_text(encoding="utf-8")).items()
    }


def home_of(spec: type) -> tuple[str, str]:
    return spec.__module__.partition(".features.")[2].partition(".")[0], spec.__name__


@cache
def help_of(spec: type) -> dict[str, Any]:
    """With what it inherits."""
    tables = (every_table().get(home_of(each), {}) for each in reversed(spec.__mro__))
    return {key: entry for table in tables for key, entry in table.items()}


def label_and_hint(spec: type, name: str) -> tuple[str, str]:
    entry = help_of(spec).get(name, "")
    return (label_of(name).capitalize(), entry) if isinstance(entry, str) else (entry[0], entry[1])
