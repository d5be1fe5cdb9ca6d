"""Making a character from a preset."""

from hudserver.commands.call import Call, Choice
from hudserver.commands.registry import command
from hudserver.rules.names import label_of
from hudserver.services import characters


@command(
    "create PRESET NAME",
    "Makes a ready-to-play character.",
    confirm=True,
    menu="Create",
    when=lambda game: game.me.active is None,
    order=1,
)
def create(call: Call) -> None:
    presets = call.game.rules.spec.presets
    choices = [Choice(key, preset.label or label_of(key), preset.text) for key, preset in presets.items()]
    preset = call.choose("What kind of character?", choices, "preset")
    name = call.text("What is your character's name?")
    call.reply.announce(characters.create_from_preset(call.game, name, preset))
