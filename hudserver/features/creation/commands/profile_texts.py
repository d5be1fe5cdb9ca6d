"""Rewriting the texts on one's own sheet."""

from hudserver.commands.arguments import has_character
from hudserver.commands.call import Call
from hudserver.commands.registry import command
from hudserver.features.creation.commands.wizard import CLEAR
from hudserver.features.creation.rules.mechanic import Creation, plan_of
from hudserver.features.creation.service.profile_texts import write_profile
from hudserver.rules.ruleset import Ruleset
from hudserver.text import shortened

DOSSIER = "dossier"


def _editable(rules: Ruleset) -> dict[str, str]:
    fields = plan_of(rules).editable() if rules.find(Creation) else {}
    return {key: field.label for key, field in fields.items()}


@command(
    "character edit ENTRY [add] TEXT",
    f"Rewrites or adds to a text on your sheet. “{CLEAR}” empties it.",
    needs=lambda rules: bool(_editable(rules)),
    confirm=True,
    menu="Character/Edit",
    when=has_character,
    order=63,
    personal=True,
)
def edit(call: Call) -> None:
    _write(call, call.choose("Change which?", _editable(call.game.own_sheet().rules), "entry"))


@command(
    "dossier [add] TEXT",
    "Rewrites your character's story, or adds to it.",
    needs=lambda rules: DOSSIER in _editable(rules),
    confirm=True,
    order=63,
)
def dossier(call: Call) -> None:
    _write(call, DOSSIER)


def _write(call: Call, key: str) -> None:
    sheet = call.game.own_sheet()
    call.unchanged(sheet.id, "You have switched character since that menu opened.")
    if not call.words and (now := sheet.character.profile.get(key)):
        options = [call.option("Add to it", "add"), call.option("Rewrite", "replace")]
        call.ask(f"Now: {shortened(now, 280)}", options)
    append = call.flag("add", "replace") == "add"
    text = call.text("What should it say?")
    event = write_profile(call.game, sheet, key, "" if text == CLEAR else text, append=append)
    call.reply.announce(event)
