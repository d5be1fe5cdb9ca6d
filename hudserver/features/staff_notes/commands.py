"""Reading and writing staff notes from a HUD."""

from hudserver.commands.call import Call
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.features.staff_notes import service
from hudserver.services.actor import Role
from hudserver.services.documents import Avatar
from hudserver.services.sheets import roster
from hudserver.text import ago, quoted, shortened

_MOST_TOLD = 10
_PREVIEW_BYTES = 40


@command(
    "staff notes WHO",
    "Shows the staff's private notes on a player.",
    role=Role.GM,
    menu="GM/Manage/Staff notes",
    when=service.any_kept,
    order=89,
)
def show(call: Call) -> None:
    game, player = call.game, _read_player(call, "Notes on whom?")
    call.done()
    notes = service.read(game, player)
    for note in notes[-_MOST_TOLD:]:
        call.reply.tell(
            f"On {player.label}, by {note.author_name}, {ago(game.now - note.time)}: {quoted(note.text)}"
        )
    options = [Option("Add note", f"staff note {player.key}")]
    if any(service.may_delete(game, each) for each in notes):
        options.append(Option("Delete note", f"staff unnote {player.key}"))
    rest = f" The last {_MOST_TOLD} are in chat, and all are on the web." if len(notes) > _MOST_TOLD else ""
    call.show(f"Staff notes on {player.label}: {len(notes) or 'none'}.{rest}", options, call.step.text)


@command(
    "staff note WHO TEXT",
    "Adds a private note on a player. Leave TEXT out to type it in a box, where it is not overheard.",
    role=Role.GM,
)
def add(call: Call) -> None:
    player = _read_player(call, "A note on whom?")
    call.reply.announce(service.add(call.game, player, call.text(f"Your note on {player.label}:")))


@command("staff unnote WHO", "Deletes a note of yours on a player. An admin can delete any.", role=Role.GM)
def delete(call: Call) -> None:
    game, player = call.game, _read_player(call, "Delete a note on whom?")
    if not call.words:
        own = [each for each in reversed(service.read(game, player)) if service.may_delete(game, each)]
        if not own:
            raise Refusal(f"There is no note on {player.label} that you can delete.")
        options = [
            call.option(ago(game.now - each.time), each.id, shortened(each.text, _PREVIEW_BYTES))
            for each in own
        ]
        call.ask("Delete which note?", options)
    call.reply.announce(service.delete(game, player, call.words.rest()))


def _read_player(call: Call, prompt: str) -> Avatar:
    """A character's player, or an avatar that has no character."""
    game = call.game
    for phrase, left in call.words.phrases(2) if call.words else ():
        if (avatar := roster.find_player(game, phrase)) and not avatar.active:
            call.words.text = left
            return avatar
    sheet = call.who(prompt, None if call.words else roster.nearby(game))
    if sheet.avatar is None:
        raise Refusal(f"{sheet.name} is an NPC, and notes are kept on players.")
    return game.avatar(sheet.avatar)
