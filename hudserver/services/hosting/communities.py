"""Founding communities and changing their settings."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from hudserver.errors import AlreadyExists, Refusal
from hudserver.rules.loading import shipped_data, shipped_ids
from hudserver.services import roll_retention
from hudserver.services.actor import OPERATOR, Actor, Role
from hudserver.services.codes import new_secret
from hudserver.services.documents import COMMUNITY, COMMUNITY_ID, REVISION, Community, Revision, RevisionRef
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.hosting.survey import RecordLost
from hudserver.services.house_rules import revisions
from hudserver.services.house_rules.impact import require_playable
from hudserver.services.rulebooks import file_data, with_rulings
from hudserver.services.server import COMMUNITY_NAME, NoSuchCommunity, Server, has_record
from hudserver.services.settings import Settings, changed
from hudserver.store.scanning import key_batches

event_kind("settings", undo=None)

ID_RULE = "1-40 lower-case letters, digits, hyphens or underscores"


def founding_problems(
    server: Server, community_id: str, ruleset: str, actor: Actor = OPERATOR
) -> dict[str, str]:
    """Everything that is wrong with a new community's id and shipped ruleset, for a form to mark at once."""
    problems = {}
    if not COMMUNITY_NAME.fullmatch(community_id):
        problems["id"] = f"Use {ID_RULE}."
    elif actor.role is Role.OPERATOR and community_id in server.store.community_ids():
        problems["id"] = f"There is already a community called {community_id}."
    if ruleset.strip().lower() not in shipped_ids():
        problems["ruleset"] = "Choose one of the games."
    return problems


def create(
    server: Server,
    community_id: str,
    ruleset: str,
    settings: Mapping[str, Any] | None = None,
    actor: Actor = OPERATOR,
) -> Community:
    """A community on a shipped ruleset."""
    ruleset = ruleset.strip().lower()

    def begin(game: Game) -> None:
        shipped_data(ruleset)
        game.community.revision = RevisionRef(1, ruleset)
        game.tx.add(REVISION, "1", Revision(1, ruleset, {}, f'extends = "{ruleset}"\n'))
        revisions.enter_in_history(game, "founds the community")

    return _found(server, community_id, begin, settings, actor)


def create_from_file(
    server: Server,
    community_id: str,
    source: bytes | str,
    settings: Mapping[str, Any] | None = None,
    actor: Actor = OPERATOR,
) -> Community:
    """A community on a house-rules file or a whole ruleset."""

    def begin(game: Game) -> None:
        first = revisions.from_file(source)
        require_playable(with_rulings(file_data(first), game.settings))
        revisions.enact(game, first, "founds the community on a rules file", "", {})

    return _found(server, community_id, begin, settings, actor)


def _found(
    server: Server,
    community_id: str,
    begin: Callable[[Game], None],
    settings: Mapping[str, Any] | None,
    actor: Actor,
) -> Community:
    """`begin` gives the community its first revision."""
    if not COMMUNITY_NAME.fullmatch(community_id):
        raise Refusal(f"A community's id is {ID_RULE}.", field="id")

    def found(game: Game) -> Community:
        game.require(Role.OPERATOR)
        if has_record(game):
            raise AlreadyExists(f"There is already a community called {community_id}.", field="id")
        if any(key_batches(server.store, game.tx.keys, lambda _: True)):
            raise RecordLost(community_id)
        chosen = changed(Settings(), settings or {})
        community = Community(community_id, new_secret(), game.now, RevisionRef(0, ""), chosen)
        game.tx.put(COMMUNITY, COMMUNITY_ID, community)
        begin(game)
        # The list of ids is in another cluster slot, so it cannot join the commit. A repeat is harmless.
        server.store.claim_community_id(community_id)
        return community

    return server.run(community_id, actor, found, founding=True)


def every(server: Server, actor: Actor = OPERATOR) -> list[Community]:
    found = []
    for community_id in [actor.only_in] if actor.only_in else server.store.community_ids():
        with suppress(NoSuchCommunity):
            found.append(server.run(community_id, actor, show))
    return found


def show(game: Game) -> Community:
    """The community with its HUD secret."""
    game.require(Role.ADMIN)
    return game.community


def settings_of(game: Game) -> Settings:
    game.require(Role.GM)
    return game.settings


def change_settings(game: Game, changes: Mapping[str, Any]) -> Settings:
    game.require(Role.ADMIN)
    settings = changed(game.settings, changes)
    switches_off = game.settings.shared_secret and not settings.shared_secret
    if switches_off and game.actor.avatar and not game.me.own_key_salt:
        raise Refusal(
            "That would lock you out. Link your own HUD at a gate first.", field="settings.shared_secret"
        )
    if settings != game.settings:
        if settings.roll_days != game.settings.roll_days:
            roll_retention.note(game, settings.roll_days)
        game.community.settings = settings
        summary = ", ".join(f"{name} = {_in_words(value)}" for name, value in changes.items())
        game.record("settings", f"{game.actor_name} changes settings: {summary}", visibility="staff")
    return settings


def _in_words(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "default" if value is None else value
