"""A community's webhook as it is stored, and what an admin does with it."""

import msgspec

from hudserver.errors import NotFound, Refusal
from hudserver.features.discord.rules.address import Address, read_address
from hudserver.features.discord.service.kinds import read_choices
from hudserver.rules.names import listed
from hudserver.services import background, personal_data
from hudserver.services.actor import Role
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.store.documents import Kind

FEATURE = "discord"
# A community has one of each document.
ONLY = "webhook"


class Webhook(msgspec.Struct):
    # The sequence of the last event that was posted or passed over.
    cursor: int
    # Each picked kind, with the sequence at which it was picked. Nothing older is posted.
    kinds: dict[str, int] = {}
    # When a test message was asked for, until it has been posted.
    test_asked: int = 0
    test_sent: int = 0
    last_sent: int = 0
    # No post begins before this time. It covers Discord's limits, failures, and a post that is under way.
    not_before: int = 0
    # Names the post that is under way, so that only the server which began it records its outcome.
    claim: str = ""
    failures: int = 0
    # How often in a row Discord has refused a message for what it holds.
    rejections: int = 0
    problem: str = ""
    stopped: bool = False


WEBHOOK = personal_data.impersonal(Kind("discord", Webhook))
ADDRESS = personal_data.impersonal(Kind("discord_address", Address, backup_only=True))
CHANGED = event_kind("discord", undo=None)


def exists(game: Game) -> bool:
    return game.tx.get(WEBHOOK, ONLY) is not None


def need(game: Game) -> Webhook:
    game.require(Role.ADMIN)
    webhook = game.tx.get(WEBHOOK, ONLY)
    if webhook is None:
        raise NotFound("This community has no Discord webhook.")
    return webhook


def save(game: Game, typed_address: str | None, kinds: list[str] | None) -> None:
    """Either is left as it is where it is None. A new address takes over whatever waits to be posted."""
    game.require(Role.ADMIN)
    address = None if typed_address is None else read_address(typed_address)
    webhook, latest, changes = game.tx.get(WEBHOOK, ONLY), game.log.latest(), []
    if webhook is None:
        if address is None:
            raise Refusal("Give the webhook's address.", field="address")
        webhook = game.tx.put(WEBHOOK, ONLY, Webhook(latest))
    if address and (webhook.stopped or address != game.tx.get(ADDRESS, ONLY)):
        game.tx.put(ADDRESS, ONLY, address)
        webhook = game.tx.put(WEBHOOK, ONLY, Webhook(webhook.cursor, webhook.kinds))
        background.set_needed(game, FEATURE, True)
        changes.append("sets the Discord webhook's address")
    if kinds is not None and (picked := read_choices(kinds)) != list(webhook.kinds):
        webhook.kinds = {each: webhook.kinds.get(each, latest) for each in picked}
        changes.append(f"has Discord get {listed(picked, 'and') if picked else 'no events'}")
    if changes:
        game.record(CHANGED, f"{game.actor_name} {', and '.join(changes)}", visibility="staff")


def remove(game: Game) -> None:
    need(game)
    game.tx.delete(WEBHOOK, ONLY)
    game.tx.delete(ADDRESS, ONLY)
    background.set_needed(game, FEATURE, False)
    game.record(CHANGED, f"{game.actor_name} removes the Discord webhook", visibility="staff")


def ask_for_test(game: Game) -> None:
    """The background process posts it. Asking again before then makes no second message."""
    webhook = need(game)
    if webhook.stopped or game.tx.get(ADDRESS, ONLY) is None:
        raise Refusal("Posting to Discord has stopped. Give the webhook's address first.", field="address")
    webhook.test_asked = webhook.test_asked or game.now
