"""Delivery: claim the next message in one commit, post it, and record the outcome in another.

The cursor moves only once Discord has taken the message. So a crash can repeat one message, and never loses one.
"""

import logging
from dataclasses import dataclass
from functools import partial

from hudserver.features.discord.rules.address import Address
from hudserver.features.discord.service.messages import Message, next_message
from hudserver.features.discord.service.posting import Answer, Connect, post
from hudserver.features.discord.service.webhook import ADDRESS, CHANGED, FEATURE, ONLY, WEBHOOK, Webhook
from hudserver.services import background
from hudserver.services.access.roles import notify_staff
from hudserver.services.actor import OPERATOR, Role
from hudserver.services.codes import new_code
from hudserver.services.game import Game
from hudserver.services.server import Server

log = logging.getLogger(__name__)

# Longer than any post takes. After it, another server takes over from one that died while posting.
CLAIM_SECONDS = 90
BETWEEN_POSTS_SECONDS = 2
FIRST_RETRY_SECONDS = 5
LONGEST_RETRY_SECONDS = 300
MOST_REJECTIONS = 3

NO_ADDRESS = (
    "The webhook's address is not part of an export or a copy, so it did not come with this community."
)
_ALL_REJECTED = (
    "Discord refuses every message (status 400). For a forum channel, the address must end in ?thread_id= "
    "and a post's number."
)


@dataclass(frozen=True)
class _Claim:
    id: str
    address: Address
    message: Message


class Sender:
    def __init__(self, server: Server, connect: Connect) -> None:
        self._server = server
        self._connect = connect
        self._paused_until = 0.0
        # Outcomes that the store was away for. Keeping them saves posting those messages again.
        self._unrecorded: dict[str, tuple[_Claim, Answer]] = {}

    def turn(self, community: str) -> None:
        """Posts the community's next message, if one is due."""
        run = partial(self._server.run, community, OPERATOR)
        if community not in self._unrecorded:
            claim = run(_claim) if self._server.clock() >= self._paused_until else None
            if claim is None:
                return
            answer = post(self._connect, claim.address, claim.message.content)
            self._unrecorded[community] = claim, answer
            if answer.for_all:
                self._paused_until = self._server.clock() + answer.wait_seconds
            if answer.problem:
                log.warning("%s", answer.problem, extra={"fields": {"community": community}})
        run(partial(_record, *self._unrecorded[community]))
        del self._unrecorded[community]


def _claim(game: Game) -> _Claim | None:
    webhook = game.tx.get(WEBHOOK, ONLY)
    if webhook is None or webhook.stopped or game.now < webhook.not_before:
        return None
    address = game.tx.get(ADDRESS, ONLY)
    if address is None:
        _stop(game, webhook, NO_ADDRESS)
        return None
    message = next_message(game, webhook)
    if not message.content:
        webhook.cursor, webhook.claim = message.cursor, ""
        # What failed may have been unpicked since.
        webhook.problem, webhook.failures, webhook.rejections = "", 0, 0
        return None
    webhook.claim, webhook.not_before = new_code(), game.now + CLAIM_SECONDS
    return _Claim(webhook.claim, address, message)


def _record(claim: _Claim, answer: Answer, game: Game) -> None:
    webhook = game.tx.get(WEBHOOK, ONLY)
    # The address has been changed, a backup restored, or another server has taken over.
    if webhook is None or webhook.claim != claim.id:
        return
    webhook.claim, webhook.problem = "", answer.problem
    # `now` is rounded down, so a wait that Discord states needs a second more.
    wait = max(answer.wait_seconds + 1, BETWEEN_POSTS_SECONDS)
    match answer.outcome:
        case "sent":
            webhook.cursor, webhook.last_sent = claim.message.cursor, game.now
            webhook.failures = webhook.rejections = 0
            if claim.message.is_test:
                webhook.test_asked, webhook.test_sent = 0, game.now
        case "failed":
            wait = max(wait, min(FIRST_RETRY_SECONDS << min(webhook.failures, 10), LONGEST_RETRY_SECONDS))
            webhook.failures += 1
        case "rejected":
            webhook.rejections += 1
            if webhook.rejections >= MOST_REJECTIONS:
                _stop(game, webhook, _ALL_REJECTED)
        case "gone":
            _stop(game, webhook, answer.problem)
    webhook.not_before = game.now + wait


def _stop(game: Game, webhook: Webhook, problem: str) -> None:
    """The cursor stays, so a new address gets everything that was missed."""
    webhook.stopped, webhook.problem, webhook.test_asked = True, problem, 0
    background.set_needed(game, FEATURE, False)
    event = game.record(CHANGED, f"Posting to Discord has stopped. {problem}", visibility="staff")
    advice = "To mend it, choose Web, then Discord."
    notify_staff(game, f"{event.text} {advice}", receipt=event.receipt, least=Role.ADMIN)
