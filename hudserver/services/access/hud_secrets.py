"""Replacing the secret that a community's HUDs sign with."""

from hudserver.errors import Refusal
from hudserver.services.access import own_keys
from hudserver.services.actor import Role
from hudserver.services.codes import digest, new_secret
from hudserver.services.documents import Community, OldSecret
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import DAY_SECONDS, Game
from hudserver.text import counted, one_line

GRACE_DAYS = 7
MOST_GRACE_DAYS = 90
MOST_OLD_SECRETS = 5


event_kind("secret", undo=None)


def rotate(game: Game, grace_days: int = GRACE_DAYS) -> Community:
    """Makes a new secret. Older ones stop working when the grace period ends, or sooner if they were due to."""
    game.require(Role.ADMIN)
    if not 0 <= grace_days <= MOST_GRACE_DAYS:
        raise Refusal(f"The grace period is from 0 to {MOST_GRACE_DAYS} days.", field="grace_days")
    community, until = game.community, game.now + grace_days * DAY_SECONDS
    old = [OldSecret(community.hud_secret, until), *_ending_by(community, until)]
    if any(each.until > game.now for each in old[MOST_OLD_SECRETS:]):
        raise Refusal(f"{MOST_OLD_SECRETS} old secrets still work. End their grace period first.")
    community.hud_secret, community.old_secrets = new_secret(), old[:MOST_OLD_SECRETS]
    text = f"{game.actor_name} replaces the HUD secret, with {counted(grace_days, 'day')} of grace"
    game.record("secret", text, visibility="staff", facts={"grace_ends": until})
    return community


def grace_ends(game: Game) -> int | None:
    """When the last old secret stops working, if any still does."""
    game.require(Role.ADMIN)
    return max((each.until for each in game.community.old_secrets if each.until > game.now), default=None)


def end_grace(game: Game) -> bool:
    """Whether there was a grace period to end."""
    if grace_ends(game) is None:
        return False
    # Not the present time, which a server with a slower clock would take for the future.
    game.community.old_secrets = _ending_by(game.community, 0)
    game.record("secret", f"{game.actor_name} ends the old HUDs' grace period", visibility="staff")
    return True


def in_use(game: Game) -> str:
    """A digest of the secret or own key that this request was signed with, for `still_works`."""
    shared = game.old_secret.secret if game.old_secret else game.community.hud_secret
    return digest(own_keys.of(game, game.actor.avatar) or shared)


def still_works(game: Game, secret_digest: str, avatar: str | None = None) -> bool:
    if own_key := own_keys.of(game, avatar):
        return digest(own_key) == secret_digest
    if not game.settings.shared_secret:
        return False
    old = (each.secret for each in game.community.old_secrets if each.until > game.now)
    return any(digest(secret) == secret_digest for secret in (game.community.hud_secret, *old))


def refusal(game: Game) -> str:
    source = one_line(game.settings.hud_source)
    advice = f"Get the new one: {source}" if source else "Ask the sim's staff for the new one."
    return f"This HUD has been replaced and no longer works. Your characters are safe. {advice}"


def _ending_by(community: Community, until: int) -> list[OldSecret]:
    return [OldSecret(each.secret, min(each.until, until)) for each in community.old_secrets]
