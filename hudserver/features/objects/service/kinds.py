"""The kinds of object. A ready-made one is only a set of settings to start from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from hudserver.errors import Refusal
from hudserver.loader import load
from hudserver.rules.names import did_you_mean, fold, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.services.actor import Role
from hudserver.text import quoted


@dataclass(frozen=True)
class ObjectKind:
    """`role` is who may make, claim, change or revoke one.

    A kind with `defaults` runs lsl/object.lsl and has settings, of which `first` are offered first. One without
    has a script of its own, and only a name. A kind is offered only where the setting `rests_on` is.
    """

    key: str
    label: str
    summary: str
    role: Role = Role.GM
    defaults: Callable[[Ruleset], Mapping[str, str]] | None = None
    first: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    rests_on: str = ""


_declared: dict[str, ObjectKind] = {}


def object_kind(kind: ObjectKind) -> ObjectKind:
    """Declares a kind, from a feature's `service`."""
    return _declared.setdefault(kind.key, kind)


def every_kind() -> Mapping[str, ObjectKind]:
    load("service")
    return _declared


def need_kind(typed: str) -> ObjectKind:
    kinds = every_kind()
    for kind in kinds.values():
        if fold(typed) in map(fold, (kind.key, kind.label, *kind.aliases)):
            return kind
    hint = did_you_mean(typed, kinds) or f" Choose {listed(kinds, 'or')}."
    raise Refusal(f"There is no kind of object called {quoted(typed[:40])}.{hint}", field="kind")
