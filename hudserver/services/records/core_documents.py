"""How the documents that nearly every action reads are treated when an avatar is erased."""

from hudserver.services import personal_data
from hudserver.services.documents import (
    AVATAR,
    CHARACTER,
    COMMUNITY,
    FIGHT_REVISION,
    NPC_PLAYER,
    REVISION,
    REVISION_ENTRY,
    USERNAME,
)
from hudserver.services.game import Game
from hudserver.services.redaction import ERASED, Redactor


def _unsign_revision(game: Game, number: str, redactor: Redactor) -> None:
    entry = game.tx.need(REVISION_ENTRY, number)
    if entry.avatar == redactor.traces.avatar:
        entry.author, entry.avatar, entry.note = ERASED, None, ""


def _unsign_suspension(game: Game, avatar: str, redactor: Redactor) -> None:
    other = game.tx.get(AVATAR, avatar)
    if other and other.suspension and other.suspension.by in redactor.traces.names:
        other.suspension.by, other.suspension.reason = ERASED, ERASED


def _forget_player(game: Game, npc: str, redactor: Redactor) -> None:
    if game.tx.get(NPC_PLAYER, npc) == redactor.traces.avatar:
        game.tx.delete(NPC_PLAYER, npc)


personal_data.shared(REVISION_ENTRY, _unsign_revision)
personal_data.shared(AVATAR, _unsign_suspension)
personal_data.shared(NPC_PLAYER, _forget_player)
personal_data.impersonal(COMMUNITY)
personal_data.impersonal(REVISION)
personal_data.impersonal(FIGHT_REVISION)
# The export and the erasure deal with these two, and with the avatar's own record, by name.
personal_data.impersonal(CHARACTER)
personal_data.impersonal(USERNAME)
