"""A player's own characters."""

from collections.abc import Callable

from hudserver.commands.arguments import has_character
from hudserver.commands.call import Call, Choice
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.rules.character import SENT_BACK
from hudserver.rules.names import fold
from hudserver.rules.sheet import Sheet, is_living, was_sent_back
from hudserver.services.sheets import own_characters, roster


def read_own(
    call: Call, prompt: str, fits: Callable[[Sheet], bool], what: str, *, sole: bool = False
) -> Sheet:
    """One of the actor's characters, by its name or the start of it. With `sole`, an only one is assumed."""
    game = call.game
    own = own_characters.every(game)
    fitting = [sheet for sheet in own if fits(sheet)]
    if not call.words:
        if sole and len(fitting) == 1:
            return game.sheet(fitting[0].id)
        choices = [Choice(roster.reference(each), each.name, _standing(each)) for each in fitting]
        call.choose(prompt, choices, what)
    typed = call.words.rest()
    # Those that do not fit are still understood, so that the service can say why not.
    for among in (fitting, own):
        found = [each for each in among if typed == roster.reference(each) or fold(typed) == fold(each.name)]
        found = found or [each for each in among if fold(typed) and fold(each.name).startswith(fold(typed))]
        if len(found) > 1:
            raise Refusal("More than one of your characters has that name. Leave it out, and choose one.")
        if found:
            return game.sheet(found[0].id)
    raise Refusal(f"You have no character called “{typed[:40]}”.")


def _standing(sheet: Sheet) -> str:
    states = ["sent back"] if was_sent_back(sheet) else sheet.states()
    return ", ".join(filter(None, [sheet.character.profile.get("serial"), *states]))


@command(
    "character list",
    "Lists your characters.",
    aliases=["characters"],
    menu="Character/List",
    when=lambda game: bool(game.me.characters),
    order=60,
    personal=True,
)
def list_own(call: Call) -> None:
    game = call.game
    call.done()
    for sheet in own_characters.every(game):
        notes = ", ".join(
            filter(None, [_standing(sheet), "playing now" if sheet.id == game.me.active else ""])
        )
        call.reply.tell(f"{sheet.name}: {notes or 'ready to play'}")
        if was_sent_back(sheet):
            call.reply.tell(f"The GM's note: {sheet.character.conditions[SENT_BACK].details['note']}")
    call.reply.tell(f"You have {len(own_characters.living(game))} of at most {game.settings.max_characters}.")


@command(
    "character switch NAME",
    "Plays another of your characters.",
    aliases=["switch"],
    confirm=True,
    menu="Character/Switch",
    when=lambda game: any(each != game.me.active for each in game.me.characters),
    order=61,
    personal=True,
)
def switch(call: Call) -> None:
    def fits(sheet: Sheet) -> bool:
        return is_living(sheet) and sheet.id != call.game.me.active

    call.reply.announce(
        own_characters.switch(call.game, read_own(call, "Play whom?", fits, "other character"))
    )


@command(
    "character retire NAME",
    "Retires one of your characters for good, with all that it owns.",
    aliases=["retire"],
    confirm=True,
    menu="Character/Retire",
    when=has_character,
    order=69,
    personal=True,
)
def retire(call: Call) -> None:
    sheet = read_own(call, "Retire whom?", is_living, "character")
    event = own_characters.retire(call.game, sheet)
    if call.step.clicked or call.step.typed:
        call.confirm(f"Retire {sheet.name} for good? All that they own goes with them.")
    call.reply.announce(event)
