"""Rulesets as TOML, to read, edit and apply again."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import tomli_w

from hudserver.errors import Refusal
from hudserver.rules.loading import shipped_data, shipped_ids
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.house_rules import revisions
from hudserver.services.rulebooks import data_of, file_of


@dataclass(frozen=True, slots=True)
class Shipped:
    id: str
    name: str


def shipped() -> list[Shipped]:
    return [Shipped(each, shipped_data(each)["name"]) for each in shipped_ids()]


def shipped_text(ruleset: str) -> str:
    return as_toml(shipped_data(ruleset.strip().lower()))


def text(game: Game, number: int | None = None, *, full: bool = False) -> str:
    """A revision's file as it was uploaded or, with `full`, its whole ruleset with the GMs' items."""
    game.require(Role.GM)
    revision = revisions.current(game) if number is None else revisions.need(game, number)
    return as_toml(data_of(game.tx, revision)) if full else file_of(game.tx, revision).source


def as_toml(data: Mapping[str, Any]) -> str:
    try:
        return tomli_w.dumps(data)
    except TypeError:
        raise Refusal("A ruleset cannot hold null. Leave that key out.", field="data") from None
