"""Choosing one's own buttons.

A button acts without asking, so every typed change takes a click: a disguised link could otherwise put a command
on one, or pass one button off as another.
"""

from hudserver.commands.arguments import (
    ask_terms,
    clicking,
    has_character,
    has_tests,
    named_value,
    read_terms,
    read_value,
)
from hudserver.commands.call import OTHER, Call
from hudserver.commands.display import read_colour, show_buttons
from hudserver.commands.menus import Option
from hudserver.commands.registry import command, take_command
from hudserver.commands.words import Words, as_shown, literal
from hudserver.dice.notation import leading_dice
from hudserver.errors import Refusal
from hudserver.rules.colours import colour_name
from hudserver.rules.names import did_you_mean
from hudserver.services.sheets import appearance, buttons
from hudserver.text import quoted

_USUAL_DICE = ("d100", "d20", "d12", "d10", "d8", "d6", "d4", "2d6", "3d6")
_EDITS = ("Label", "Colour", "Move", "Remove", "Clear")


@command(
    "buttons",
    "Lists your HUD's buttons, and offers to change them.",
    menu="More/Buttons",
    when=has_character,
    order=91,
    personal=True,
)
def list_buttons(call: Call) -> None:
    appearance.worn_sheet(call.game)
    if call.words:
        raise Refusal(
            "To change a button, say “button” and add, label, colour, move, remove, clear or reset."
        )
    row = buttons.row(call.game)
    listing = ", ".join(f"{place}. {each.label}" for place, each in enumerate(row, 1))
    actions = [*(["Add"] if len(row) < buttons.MOST_BUTTONS else []), *(_EDITS if row else ()), "Reset"]
    full = [] if "Add" in actions else ["The row is full: remove a button to add another."]
    call.ask(
        [f"Your buttons: {listing or 'none'}", *full],
        [Option(each, f"button {each.lower()}") for each in actions],
    )


@command(
    'button add ["LABEL"] [COMMAND]',
    'Puts any command on a new button: button add "Hack" roll hacking difficult.',
    confirm=True,
    personal=True,
)
def add(call: Call) -> None:
    _require_room(call)
    if not call.words:
        test = [Option("Test", "button test")] if has_tests(call.game.rules) else []
        typing = Option("Command", call.step.text, asks="Type the command, such as: sheet", raw=True)
        call.ask("What should the button do?", [*test, Option("Dice", "button dice"), typing])
    label = call.words.quoted()
    if not call.words:
        call.ask_for_words("Type the button's command, such as: sheet")
    _add(call, call.words.text, label)


@command(
    "button test [NAME] [DIFFICULTY]",
    "Puts a test on a new button.",
    needs=has_tests,
    confirm=True,
    personal=True,
)
def add_test(call: Call) -> None:
    _require_room(call)
    sheet = appearance.worn_sheet(call.game)
    key = read_value(call, "A button for which test?", sheet)
    if clicking(call):
        ask_terms(call, sheet, key, [call.option("Ask me", "ask", "choose at each click")])
    if call.flag("ask"):
        call.done()
        return _add(call, f"test {key}", made_up=f"{sheet.rules.label(key)}…")
    terms = "" if call.words.text == "+0" else call.words.text
    words = as_shown(terms).replace('"', "").replace("_", " ")
    return _add(call, f"roll {key} {terms}".rstrip(), made_up=f"{sheet.rules.label(key)} {words}".rstrip())


@command("button dice [DICE]", "Puts plain dice on a new button.", confirm=True, personal=True)
def add_dice(call: Call) -> None:
    _require_room(call)
    if not call.words:
        other = Option(OTHER, call.step.text, asks="Type dice, such as 2d10+5.", raw=True)
        call.ask("A button for which dice?", [*(call.option(each, each) for each in _USUAL_DICE), other])
    if not leading_dice(call.words.text):
        raise Refusal(f"“{call.words.text[:40]}” is not dice, such as 2d10+5.")
    _add(call, f"roll {call.words.text}")


@command(
    "button label [BUTTON] [LABEL]",
    "Renames a button.",
    aliases=["button rename"],
    confirm=True,
    personal=True,
)
def relabel(call: Call) -> None:
    position = _read_button(call, "Rename which button?")
    button = buttons.relabel(call.game, position, call.text("Type its label. About ten letters show."))
    _changed(call, f"The button for {quoted(button.command)} is now {quoted(button.label)}.")


@command(
    "button colour [BUTTON] [NAME | HEX]",
    "Colours a button.",
    aliases=["button color"],
    confirm=True,
    personal=True,
)
def recolour(call: Call) -> None:
    position = _read_button(call, "Colour which button?")
    button = buttons.recolour(call.game, position, read_colour(call, "Which colour?"))
    _changed(call, f"{quoted(button.label)} is now {colour_name(button.colour)}.")


@command(
    "button move [BUTTON] [PLACE]", "Moves a button. Place 1 is on the left.", confirm=True, personal=True
)
def move(call: Call) -> None:
    position = _read_button(call, "Move which button?")
    call.flag("to")
    place = call.number("To which place, from the left?", range(1, len(buttons.row(call.game)) + 1), "place")
    call.done()
    _changed(call, f"{quoted(buttons.move(call.game, position, place).label)} is now in place {place}.")


@command(
    "button remove [BUTTON]", "Removes a button.", aliases=["button delete"], confirm=True, personal=True
)
def remove(call: Call) -> None:
    position = _read_button(call, "Remove which button?")
    call.done()
    _changed(call, f"{quoted(buttons.remove(call.game, position).label)} is removed.")


@command("button clear", "Removes all your buttons, to start from nothing.", confirm=True, personal=True)
def clear(call: Call) -> None:
    call.done()
    buttons.clear(call.game)
    if call.step.clicked:
        call.confirm("Remove all your buttons?")
    _changed(call, "You have no buttons. A touch still opens the menu.")


@command(
    "button reset",
    "Brings back the game's own buttons.",
    aliases=["buttons reset"],
    confirm=True,
    personal=True,
)
def reset(call: Call) -> None:
    call.done()
    buttons.reset(call.game)
    if call.step.clicked:
        call.confirm("Replace your buttons with the game's own?")
    _changed(call, "You have the game's own buttons again.")


def _require_room(call: Call) -> None:
    appearance.worn_sheet(call.game)
    buttons.require_room(call.game)


def _add(call: Call, text: str, label: str | None = None, made_up: str = "") -> None:
    """Refuses now what a click would be refused for, as far as that can be told without acting."""
    rules = call.game.rules
    text = as_shown(text).removeprefix(f"/{call.game.settings.channel}").lstrip("/ ")
    words = call.words = Words(text)
    found = take_command(words, rules)
    if not found.help or found.name == "pair":
        raise Refusal(f"“{found.name}” cannot go on a button.")
    call.game.require(found.role)
    if found.name == "roll" and words:
        made_up = made_up or words.text
        if not leading_dice(words.text):
            key = named_value(call, rules)
            read_terms(call, rules).attempt(appearance.worn_sheet(call.game), key)
    made_up = made_up or text
    if not leading_dice(made_up):
        made_up = made_up[:1].upper() + made_up[1:]
    button = buttons.add(call.game, text, label or made_up, made_up=not label)
    _changed(call, f"Your first button is now {quoted(button.label)}, which sends {quoted(text)}.")


def _read_button(call: Call, prompt: str) -> int:
    """A button's position, from its label or else its place. Menus use the label, which a move does not change."""
    appearance.worn_sheet(call.game)
    row = buttons.row(call.game)
    if not row:
        raise Refusal("You have no buttons. Add one first.")
    if not call.words:
        call.ask(prompt, [call.option(each.label, literal(each.label), each.command) for each in row])
    by_place = {str(place): str(place) for place in range(1, len(row) + 1)}
    places = by_place | {buttons.label_key(each.label): str(place) for place, each in enumerate(row, 1)}
    place = call.lookup(lambda typed: places.get(buttons.label_key(typed)))
    if place is None:
        typed = call.words.take()[:40]
        hint = did_you_mean(typed, [each.label for each in row]) or " “buttons” lists them."
        raise Refusal(f"You have no button called “{typed}”.{hint}")
    return int(place) - 1


def _changed(call: Call, text: str) -> None:
    call.reply.tell(text)
    show_buttons(call.game, call.reply)
