"""The log's filter as staff type it. The page and its CSV both read it here, so that they agree."""

from collections.abc import Mapping
from dataclasses import dataclass

from flask import request

from hudserver.errors import NotFound, Refusal
from hudserver.rules.names import key_of, listed
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.avatars import find_avatar, key_in, need_avatar
from hudserver.services.calendar_days import start_of
from hudserver.services.documents import Avatar
from hudserver.services.game import Game
from hudserver.services.refereeing import oversight
from hudserver.store.log import EventFilter
from hudserver.text import NAME_LENGTH, quoted

FILTERS = ("character", "kind", "actor", "since")


class SeveralMatch(Refusal):
    """`choices` has a label for each value of the field that would mean only one."""

    def __init__(self, text: str, field: str, choices: Mapping[str, str]) -> None:
        super().__init__(
            f"{quoted(text[:NAME_LENGTH])} could be {listed(choices.values(), 'or')}.", field=field
        )
        self.choices = choices


@dataclass(frozen=True)
class Search:
    """`shown` is the filter in names, for its form. `exact` is the same in ids, for links."""

    wanted: EventFilter
    heading: str
    shown: dict[str, str]
    exact: dict[str, str]


def asked(names: tuple[str, ...] = FILTERS) -> dict[str, str]:
    return {name: text for name in names if (text := request.args.get(name, "").strip())}


def read(game: Game, typed: Mapping[str, str]) -> Search:
    game.require(Role.GM)
    shown, exact, heading = dict(typed), dict(typed), []
    if who := typed.get("character"):
        sheet = _character(game, who)
        shown["character"], exact["character"] = sheet.character.name, sheet.id
        heading.append(f"about {sheet.name}")
    if who := typed.get("actor"):
        avatar = _avatar(game, who)
        shown["actor"], exact["actor"] = avatar.label if avatar.name else avatar.key, avatar.key
        heading.append(f"by {avatar.label}")
    if kind := typed.get("kind"):
        shown["kind"] = exact["kind"] = key_of(kind) or kind
    # Looking up an unknown key starts a record for it, which reading the log must not keep.
    game.discard()
    since = start_of(game, typed["since"]) if "since" in typed else 0
    wanted = EventFilter(exact.get("character"), exact.get("kind"), exact.get("actor"), since)
    return Search(wanted, ", ".join(heading), shown, exact)


def _character(game: Game, who: str) -> Sheet:
    found = oversight.characters_meant(game, who)
    if not found:
        raise NotFound(
            f"No player or character here is called {quoted(who[:NAME_LENGTH])}.", field="character"
        )
    if len(found) > 1:
        players = oversight.avatar_names(game, (each.avatar for each in found))
        choices = {
            each.id: f"{each.name} ({', '.join([players.get(each.avatar or '', 'NPC'), *each.states()])})"
            for each in found
        }
        raise SeveralMatch(who, "character", choices)
    return found[0]


def _avatar(game: Game, who: str) -> Avatar:
    if not key_in(who) and not find_avatar(game, who):
        found = [avatar for avatar, _ in oversight.players_meant(game, who)]
        if len(found) > 1:
            raise SeveralMatch(who, "actor", {each.key: each.label for each in found})
        if not found:
            raise NotFound(
                f"No player or character here is called {quoted(who[:NAME_LENGTH])}.", field="actor"
            )
        return found[0]
    return need_avatar(game, who)
