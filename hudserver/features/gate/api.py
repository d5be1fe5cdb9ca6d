"""Own keys."""

from hudserver.services.access import own_keys
from hudserver.web.api.access import run
from hudserver.web.api.resource import IN_COMMUNITY, Resource

blueprint = Resource("own-keys", f"{IN_COMMUNITY}/own-keys", "The keys that a gate gives to players' HUDs.")


@blueprint.delete("")
@blueprint.response(204)
def void_own_keys(community: str) -> None:
    """Void every own key

    Everyone who has linked a HUD must link it again. The HUD secret still does not sign for them.
    """
    run(community, own_keys.void_all)


@blueprint.delete("/<avatar>")
@blueprint.response(204)
def remove_own_key(community: str, avatar: str) -> None:
    """Remove an avatar's own key

    The HUD secret signs for that avatar again, unless the setting `shared_secret` is off.
    """
    run(community, lambda game: own_keys.remove(game, avatar))
