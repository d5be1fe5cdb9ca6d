"""Reading a profile, and adding to it."""

from datetime import datetime
from zoneinfo import ZoneInfo

from hudserver.commands.arguments import has_character
from hudserver.commands.call import Call
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.features.journal import service as journal
from hudserver.features.journal.rules import Journal
from hudserver.rules.summary import profile_rows
from hudserver.services.sheets import roster

_NOTES_ON_A_PAGE = 10


@command(
    "profile [WHO] [page N]",
    "Shows your profile and the notes added to it. A GM can name anyone.",
    needs=Journal,
    menu="Character/Profile",
    when=has_character,
    order=63,
)
def profile(call: Call) -> None:
    game = call.game
    named = call.words and call.words.peek().lower() != "page"
    sheet = roster.read_sheet(game, call.who("Whose profile?").id) if named else game.own_sheet()
    page = max(1, call.number("Which page?", what="page")) if call.flag("page") else 1
    call.done()
    notes, zone = sheet.rules.need(Journal).notes(sheet), ZoneInfo(game.settings.time_zone)
    call.reply.tell(f"{sheet.name}'s profile, page {page}")
    for heading, text in profile_rows(sheet) if page == 1 else ():
        call.reply.tell(f"{heading}: {text}")
    for note in notes[(page - 1) * _NOTES_ON_A_PAGE : page * _NOTES_ON_A_PAGE]:
        day = datetime.fromtimestamp(int(note.details["time"]), zone).date()
        call.reply.tell(f"{note.name}, {day}: {note.text}")
    if len(notes) > page * _NOTES_ON_A_PAGE:
        again = f"profile {roster.reference(sheet)} page"
        call.show("There are more notes.", [Option("Read on", f"{again} {page + 1}")], f"{again} {page}")


@command(
    "profile add TEXT",
    "Notes how your character has changed. Nothing in a profile is ever erased.",
    needs=Journal,
    confirm=True,
    menu="Character/Add note",
    when=has_character,
    order=63,
)
def add(call: Call) -> None:
    sheet = call.game.own_sheet()
    call.unchanged(sheet.id, "You have switched character since that menu opened.")
    text = call.text(f"How has {sheet.name} changed? A note cannot be erased.")
    call.reply.announce(journal.add_note(call.game, sheet, text))
