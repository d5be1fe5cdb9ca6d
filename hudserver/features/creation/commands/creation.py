"""Starting a character: from a preset at once, or by way of a draft."""

from hudserver.commands.call import Call, Choice
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.features.creation.commands import guide
from hudserver.features.creation.rules.mechanic import Creation
from hudserver.features.creation.service import admission, drafts
from hudserver.features.creation.service.presets import create_from_preset
from hudserver.rules.names import label_of
from hudserver.rules.sheet import is_living
from hudserver.services.game import Game


def preset_choices(game: Game) -> list[Choice]:
    presets = game.rules.spec.presets
    return [Choice(key, preset.label or label_of(key), preset.text) for key, preset in presets.items()]


def _plays_nobody(game: Game) -> bool:
    sheet = game.sheet_of(game.me.key)
    return sheet is None or not is_living(sheet)


@command(
    "create PRESET NAME",
    "Makes a ready-to-play character.",
    confirm=True,
    menu="Create",
    when=_plays_nobody,
    order=1,
    personal=True,
)
def create(call: Call) -> None:
    game, prompt = call.game, "What kind of character?"
    admission.require_room(game)
    choices = preset_choices(game)
    if not call.words and game.rules.find(Creation):
        start = "draft" if drafts.begun(game) else guide.resumption(drafts.outcome(game))
        own = [
            Option("Web builder", "web build", "Make your own on one page. It is the quickest way."),
            Option("Step by step", start, "Make your own in these dialogs."),
        ]
        call.ask(prompt, [*own, *(call.option(each.label, each.key, each.detail) for each in choices)])
    preset = call.choose(prompt, choices, "preset")
    name = call.text("What is your character's name?")
    call.reply.announce(create_from_preset(game, name, preset))


@command(
    "character new [PRESET NAME]",
    "Makes another character.",
    confirm=True,
    menu="Character/New",
    when=lambda game: not _plays_nobody(game),
    order=62,
    personal=True,
)
def another(call: Call) -> None:
    create(call)
