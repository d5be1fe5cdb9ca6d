"""The whole table of permissions: the core's rows, and those of every tests/features/NAME/permissions.py.

Such a file has any of these:

    COMMANDS = {RULESET: [(who, "command | command")]}   # RULESET is a shipped id, or the text of house rules
    ROUTES = [(who, "METHOD /path", body)]               # tried under Insilico
    def prepare(world): ...                              # adds what the rows need to each World that tries them
"""

from importlib import import_module
from pathlib import Path

from hudserver.rules.loading import build, shipped_data, shipped_ids
from hudserver.rules.ruleset_file import read_ruleset_file, resolved
from tests import permissions

ROUTES_RULESET = "insilico"
_MODULES = {"core": permissions} | {
    path.parent.name: import_module(f"tests.features.{path.parent.name}.permissions")
    for path in sorted(Path(__file__).parent.glob("features/*/permissions.py"))
}

ROUTES = []
# Each of these goes by a ruleset's name: its id if it is shipped, or else the feature that brought it.
COMMANDS, HOUSE_RULES, PREPARATIONS = {}, {}, {}


def _name(feature, ruleset):
    if ruleset in shipped_ids():
        return ruleset
    assert "=" in ruleset, f"{feature}: “{ruleset}” is neither a shipped ruleset nor house rules."
    earlier = [name for name in HOUSE_RULES if name.startswith(f"{feature}-")]
    name = f"{feature}-{len(earlier) + 1}"
    HOUSE_RULES[name] = ruleset
    return name


def _collect(feature, module):
    routes = getattr(module, "ROUTES", [])
    ROUTES.extend(routes)
    names = {ROUTES_RULESET} if routes else set()
    for ruleset, rows in getattr(module, "COMMANDS", {}).items():
        name = _name(feature, ruleset)
        names.add(name)
        COMMANDS.setdefault(name, []).extend(
            (who, text) for who, texts in rows for text in texts.split(" | ")
        )
    if hasattr(module, "prepare"):
        for name in names:
            PREPARATIONS.setdefault(name, []).append(module.prepare)


for _feature, _module in _MODULES.items():
    _collect(_feature, _module)


def shipped_base(name):
    """The shipped ruleset that this one is or extends. None for house rules that stand alone."""
    return read_ruleset_file(HOUSE_RULES[name]).extends if name in HOUSE_RULES else name


def rules_of(name):
    if name not in HOUSE_RULES:
        return build(shipped_data(name))
    file = read_ruleset_file(HOUSE_RULES[name])
    return build(resolved(file.extends, file.data))
