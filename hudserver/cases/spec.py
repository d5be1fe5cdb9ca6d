"""What a `cases.toml` may say. docs/owners/rulesets.md describes each key."""

from typing import Annotated, Any

from hudserver.rules.fields import Spec
from hudserver.rules.loading import InvalidRuleset
from hudserver.rules.schema import Bounds, Reader

Texts = str | list[str]


class CaseStep(Spec):
    do: str = ""
    by: str = ""
    dice: str = ""
    wait_seconds: Annotated[int, Bounds(0, 10**9)] = 0
    says: Texts = ""
    never_says: Texts = ""
    refused: str = ""
    event: dict[str, int | bool | str] = {}
    values: dict[str, dict[str, int]] = {}


class Case(Spec, kw_only=True):
    name: str
    settings: dict[str, Any] = {}
    rules: dict[str, Any] = {}
    characters: Annotated[dict[str, dict[str, int | str]], Bounds(maximum=12)] = {}
    items: dict[str, list[str]] = {}
    steps: Annotated[list[CaseStep], Bounds(1, 80)]


class CaseFile(Spec):
    case: Annotated[list[Case], Bounds(maximum=300)] = []


def read_cases(data: dict[str, Any]) -> list[Case]:
    reader = Reader({})
    found = reader.read(CaseFile, data, "")
    if reader.mistakes:
        raise InvalidRuleset(reader.mistakes)
    return list(found.case)
