"""Founding communities and changing their settings."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from hudserver.errors import AlreadyExists, Refusal
from hudserver.rules.loading import shipped_data
from hudserver.services.actor import OPERATOR, Actor, Role
from hudserver.services.codes import new_secret
from hudserver.services.documents import COMMUNITY, COMMUNITY_ID, Community, RevisionRef
from hudserver.services.game import Game
from hudserver.services.server import COMMUNITY_NAME, NoSuchCommunity, Server
from hudserver.services.settings import Settings, changed


def create(
    server: Server,
    community_id: str,
    ruleset: str,
    settings: Mapping[str, Any] | None = None,
    actor: Actor = OPERATOR,
) -> Community:
    if not COMMUNITY_NAME.fullmatch(community_id):
        raise Refusal(
            "A community's id is 1-40 lower-case letters, digits, hyphens or underscores.", field="id"
        )
    ruleset = ruleset.strip().lower()

    def found(game: Game) -> Community:
        game.require(Role.OPERATOR)
        shipped_data(ruleset)
        if game.tx.get(COMMUNITY, COMMUNITY_ID):
            raise AlreadyExists(f"There is already a community called {community_id}.", field="id")
        chosen = changed(Settings(), settings or {})
        # The list of ids is in another cluster slot, so it cannot join the commit. A repeat is harmless.
        server.store.claim_community_id(community_id)
        community = Community(community_id, new_secret(), game.now, RevisionRef(1, ruleset), chosen)
        return game.tx.put(COMMUNITY, COMMUNITY_ID, community)

    return server.run(community_id, actor, found, founding=True)


def every(server: Server, actor: Actor = OPERATOR) -> list[Community]:
    found = []
    for community_id in server.store.community_ids():
        with suppress(NoSuchCommunity):
            found.append(server.run(community_id, actor, show))
    return found


def show(game: Game) -> Community:
    """The community with its HUD secret."""
    game.require(Role.ADMIN)
    return game.community


def change_settings(game: Game, changes: Mapping[str, Any]) -> Settings:
    game.require(Role.ADMIN)
    settings = changed(game.settings, changes)
    if settings != game.settings:
        game.community.settings = settings
        summary = ", ".join(
            f"{name} = {'default' if value is None else value}" for name, value in changes.items()
        )
        game.record("settings", f"{game.actor_name} changes settings: {summary}", visibility="staff")
    return settings
