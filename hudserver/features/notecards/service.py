"""Characters that come in on notecards. Each waits for a GM, who can accept it as it is written."""

from contextlib import suppress
from dataclasses import dataclass, replace

from hudserver.errors import NotFound, Refusal
from hudserver.features.creation.rules.findings import IMPORTED, Findings, findings_of
from hudserver.features.creation.service import admission, drafts
from hudserver.features.notecards.rules import audit, reader
from hudserver.rules.sheet import Sheet, was_sent_back
from hudserver.services import personal_data
from hudserver.services.actor import Role
from hudserver.services.codes import digest, need_avatar_key, new_id
from hudserver.services.game import Game
from hudserver.services.sheets import own_characters, roster
from hudserver.store.documents import Kind
from hudserver.store.events import Event

# By character: the card as it was last pasted. It is kept after approval, so that no line of it is lost.
PASTED = personal_data.owned(Kind("pasted_card", str), "character", exported_as="pasted_card")


@dataclass(frozen=True)
class Import:
    """`findings` is None once the character is approved, or is made again by the creation steps."""

    sheet: Sheet
    findings: Findings | None
    text: str
    skipped: tuple[reader.Line, ...] = ()

    @property
    def version(self) -> str:
        revisions = self.findings.revisions if self.findings else 0
        return digest(f"{revisions} {self.text}" if revisions else self.text)


def preview(game: Game, text: str) -> Import:
    """What a card would give. Nothing is kept."""
    if game.actor.avatar is None:
        game.require(Role.GM)
    card = reader.read(game.rules, text)
    findings = Findings(audit.disagreements(card), [str(line) for line in card.unplaced])
    return Import(card.sheet, findings, text, tuple(card.skipped))


def sent_back(game: Game) -> list[Sheet]:
    """The actor's characters that a corrected card can replace."""
    return [sheet for sheet in own_characters.every(game) if was_sent_back(sheet)]


def submit(game: Game, text: str, replaces: str = "") -> Import:
    """The actor's own card, as a new character or in place of one that was sent back."""
    old = roster.read_sheet(game, replaces) if replaces else None
    made = _marked(game, text, old.id if old else new_id())
    if old:
        admission.resubmit(game, old, made)
    else:
        admission.submit(game, made, needs_approval=True)
    return review(game, made.id)


def submit_for(game: Game, avatar: str, text: str) -> Import:
    game.require(Role.GM)
    made = _marked(game, text, new_id())
    admission.submit_for(game, need_avatar_key(avatar), made)
    return review(game, made.id)


def review(game: Game, character_id: str) -> Import:
    sheet = roster.read_sheet(game, character_id)
    if (text := game.tx.get(PASTED, sheet.id)) is None:
        raise NotFound(f"{sheet.name} did not come from a notecard.", field="character")
    return Import(sheet, findings_of(sheet), text)


def accept(game: Game, character_id: str, version: str | None = None) -> Event:
    """`version` is that of the card which the GM read."""
    game.require(Role.GM)
    imported = review(game, character_id)
    if version is not None and version != imported.version:
        raise Refusal(f"{imported.sheet.name}'s card has been replaced since you read it. Review it again.")
    return admission.accept_as_written(game, imported.sheet)


@drafts.on_import_revised
def _audit_again(game: Game, sheet: Sheet) -> None:
    """The GM reviews the character as it now stands. A number that nobody has given is still pointed out."""
    found, card = findings_of(sheet) or Findings([], []), reader.Card(sheet, sheet.values())
    # The rules may have changed so much that the card no longer reads.
    with suppress(Refusal):
        read = reader.read(game.rules, game.tx.get(PASTED, sheet.id) or "")
        for key in card.totals.keys() - read.totals.keys():
            if sheet.stored(key) == read.sheet.stored(key):
                del card.totals[key]
    found = replace(found, disagreements=audit.disagreements(card), revisions=found.revisions + 1)
    sheet.character.conditions[IMPORTED] = found.as_condition(game.now)


def _marked(game: Game, text: str, character_id: str) -> Sheet:
    read = preview(game, text)
    found, character = read.findings or Findings([], []), read.sheet.character
    page = f"{game.public_url}/c/{game.community.id}/imports/{character_id}"
    character.id = character_id
    character.conditions[IMPORTED] = Findings(found.disagreements, found.unplaced, page).as_condition(
        game.now
    )
    game.tx.put(PASTED, character_id, text.encode(errors="replace").decode())
    return read.sheet
