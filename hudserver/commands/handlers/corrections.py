"""Putting things right: undoing, and reading, adjusting and renaming another's sheet."""

import re

from hudserver.commands.call import OTHER, Call, Choice
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.commands.words import number_in
from hudserver.errors import Refusal
from hudserver.rules.names import label_of
from hudserver.rules.sheet import Sheet
from hudserver.rules.summary import sheet_lines
from hudserver.services import history
from hudserver.services.actor import Role
from hudserver.services.refereeing import adjustments, undo
from hudserver.services.sheets import roster
from hudserver.text import ago, shortened

_MOST_OFFERED = 9
_MOST_NAME_WORDS = 6
_DETAIL_BYTES = 110
_STEPS = ("+1", "+5", "+10", "-1", "-5", "-10")
_REASONS = ("Correction", "Story", "Ruling")
_CHANGE = re.compile(r"(= ?[-−–]?|[+\-−–]) ?(\S+)(?: |$)")
_HOW = "+5 adds, -5 takes away and =5 sets it"
# Starts a menu's word for a group of numbers, which may share its name with one of them.
_GROUP = "group:"


@command(
    "undo RECEIPT [REASON]",
    "Reverses an award, gift, mission claim, purchase, transfer, grant, confiscation, adjustment, "
    "item use, revival, shift, damage or healing, or what an attack, ability, rest or operation did.",
    role=Role.GM,
    menu="GM/Undo",
    order=70,
)
def undo_event(call: Call) -> None:
    game = call.game
    if not call.words:
        options = [
            call.option(
                f"{number}. {label_of(event.kind)}",
                event.receipt,
                f"{ago(game.now - event.time)}, {shortened(event.text, _DETAIL_BYTES)}",
            )
            for number, event in enumerate(undo.recent(game, _MOST_OFFERED), 1)
        ]
        if options:
            other = Option(OTHER, call.step.text, asks="Type the receipt, then any reason.", raw=True)
            call.ask("Undo what?", [*options, other])
        call.ask_for_words("Nothing recent can be undone. Type a receipt, then any reason.")
    call.flag("#")
    event = history.find(game, call.words.take().rstrip(",:"))
    done = undo.undo(game, event.receipt, call.words.rest())
    # Try the undo first, so that only one that would succeed is asked about. Asking discards it.
    if call.step.clicked or call.step.typed:
        call.confirm("Undo this?", event.text)
    call.reply.announce(done)


@command("view WHO", "Shows you anyone's sheet.", role=Role.GM, menu="GM/Sheets/View sheet", order=72)
def view(call: Call) -> None:
    sheet = roster.read_sheet(call.game, call.who("Whose sheet?").id)
    call.done()
    for line in sheet_lines(sheet, call.game.now):
        call.reply.tell(line)


@command(
    "adjust WHO VALUE (+N | -N | =N) REASON",
    "Changes any number on a sheet, by an amount or to one: adjust Ann hacking +5 Training montage.",
    role=Role.GM,
    menu="GM/Sheets/Adjust",
    order=73,
)
def adjust(call: Call) -> None:
    sheet = call.who("Adjust whom?")
    key = _read_key(call, sheet)
    label = sheet.rules.label(key)
    if not call.words:
        other = Option(OTHER, call.step.text, asks=f"Type the change to {label}: {_HOW}.", raw=True)
        steps = [call.option(each, each) for each in _STEPS]
        call.ask(f"{sheet.name} has {sheet.reading(key)}. Change it how?", [*steps, other])
    change = _CHANGE.match(call.words.text)
    number = number_in(change[1].lstrip("= ") + change[2]) if change else None
    if change is None or number is None:
        raise Refusal(f"“{call.words.peek()[:40]}” does not say how to change {label}: {_HOW}.")
    call.words.text = call.words.text[change.end() :]
    reason = call.text(f"{label} {change[0].strip()[:20]} for {sheet.name}: why?", _REASONS)
    apply = adjustments.set_to if change[1].startswith("=") else adjustments.adjust
    call.reply.announce(apply(call.game, sheet, key, number, reason))


@command(
    "rename WHO NAME REASON",
    'Renames a character: rename Ann "Mojo Jones" Married.',
    role=Role.GM,
    menu="GM/Sheets/Rename",
    order=88,
)
def rename(call: Call) -> None:
    sheet = call.who("Rename whom?")
    name = call.phrase(f"Type the new name for {sheet.name}.")
    reason = call.text(f"Why is {sheet.name} renamed?", ("Player asked", "Typo", "Story"))
    call.reply.announce(adjustments.rename(call.game, sheet, name, reason))


def _read_key(call: Call, sheet: Sheet) -> str:
    """The menu goes by group first, as a sheet can have a hundred numbers."""
    rules = sheet.rules
    if not call.words:
        groups = dict.fromkeys(rule.group for rule in rules.values.values())
        options = [call.option(label_of(each or "pools and more"), _GROUP + each) for each in groups]
        call.ask(f"Adjust what for {sheet.name}?", options)
    if call.words.peek().startswith(_GROUP):
        group = call.words.take().removeprefix(_GROUP)
        members = [rule for rule in rules.values.values() if rule.group == group]
        choices = [Choice(rule.key, rule.label, f"{sheet.value(rule.key):,}") for rule in members]
        return call.choose(f"Adjust what for {sheet.name}?", choices, "number")
    for phrase, left in call.words.phrases(_MOST_NAME_WORDS):
        # Names are matched without their dashes, which would swallow the sign of “Medical - 5”.
        if not phrase.endswith(("-", "−", "–")) and (key := rules.value_key(phrase)):
            call.words.text = left
            return key
    return rules.need_value(call.words.take())
