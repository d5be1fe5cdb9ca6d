"""Having a form or an API call act once, however often it is sent."""

from collections.abc import Callable
from typing import TypeVar

from hudserver.errors import Refusal
from hudserver.services.game import Game
from hudserver.store.transaction import Resent, StoredReply

T = TypeVar("T")


def once(
    use_case: Callable[[Game], T], sender: str, request_id: str, kept: Callable[[T], bytes]
) -> Callable[[Game], T]:
    """Stores what `kept` makes of the result, in the same commit. A repeat raises `Resent` with that."""

    def stop_if_answered(game: Game) -> None:
        if earlier := game.tx.earlier_reply(sender, request_id):
            raise Resent(earlier)

    def guarded(game: Game) -> T:
        stop_if_answered(game)
        try:
            result = use_case(game)
        except Refusal:
            # What stands in its way may be the first copy, committed a moment ago.
            stop_if_answered(game)
            raise
        game.tx.reply = StoredReply(sender, request_id, kept(result), rate_limit=0)
        return result

    return guarded
