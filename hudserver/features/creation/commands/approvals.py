"""GMs' say over characters: approval, background modifiers and certifications."""

from collections.abc import Callable
from dataclasses import dataclass

from hudserver.commands.call import Call, Choice
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.commands.words import literal
from hudserver.errors import Refusal
from hudserver.features.creation.rules.findings import findings_of, review_rows
from hudserver.features.creation.rules.kinds.traits import Traits
from hudserver.features.creation.rules.mechanic import BACKGROUND, CERTIFICATION, Creation, plan_of
from hudserver.features.creation.service import admission, backgrounds
from hudserver.features.qualities.rules import Qualities, has_effects
from hudserver.loader import Hook
from hudserver.rules.sheet import Sheet
from hudserver.rules.summary import other_rows, sheet_lines
from hudserver.rules.traits import traits_of
from hudserver.services.actor import Role
from hudserver.services.codes import digest
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.text import counted

_MODIFIERS = (5, 10, 20, -5, -10, -20, 0)


@dataclass(frozen=True)
class Queue:
    """Something else that players ask GMs for. `command` reviews one character's, and `what` names it."""

    what: str
    command: str
    waiting: Callable[[Game], list[Sheet]]


# Gives a queue to list under Approvals, or None while nothing waits in it. It runs for every GM's menu.
other_queues = Hook[Callable[[Game], Queue | None]]("commands")


def _queues(game: Game) -> list[Queue]:
    return [queue for find in other_queues if (queue := find(game))]


def anything_waits(game: Game) -> bool:
    return admission.AWAITING_A_GM.has_any(game) or bool(_queues(game))


def _offer_every_queue(call: Call) -> None:
    """Returns where nothing but characters can be waiting."""
    if not (queues := _queues(call.game)):
        return
    characters = Queue("a new character", "character review", lambda game: admission.waiting(game)[0])
    options = [
        Option(sheet.name, f"{queue.command} {roster.reference(sheet)}", queue.what)
        for queue in (characters, *queues)
        for sheet in queue.waiting(call.game)
    ]
    if not options:
        raise Refusal("Nothing is awaiting approval.")
    call.ask("Awaiting approval:", options)


def _has_traits(game: Game) -> bool:
    """Whether characters are made with any. If not, these commands can still be typed."""
    return any(isinstance(step, Traits) for step in plan_of(game.rules).steps.values())


def _fixed(sheet: Sheet) -> list[str]:
    return [key for key in sheet.rules.values if key not in sheet.rules.pools]


def _read_waiting(call: Call, prompt: str) -> Sheet:
    call.game.require(Role.GM)
    waiting = [] if call.words else admission.waiting(call.game)[0]
    if not call.words and not waiting:
        raise Refusal("No character is awaiting approval.")
    sheet = call.who(prompt, waiting)
    # A username means the character being played, which need not be the one that waits.
    if sheet.avatar and sheet.character.status != "pending":
        theirs = roster.browse(call.game, call.game.avatar(sheet.avatar).characters)
        if pending := [each.name for each in theirs if each.character.status == "pending"]:
            raise Refusal(f"{sheet.name} is not awaiting approval. Did you mean {pending[0]}?")
    # A click must not approve a sheet that was rewritten after the GM read it. GMs' modifiers do not count.
    character = sheet.character
    seen = repr(
        [character.name, character.profile, list(character.traits), *map(sheet.permanent, _fixed(sheet))]
    )
    seen += repr([character.items, findings_of(sheet)])
    call.unchanged(digest(seen), f"{sheet.name} has changed since that menu opened. Review the sheet again.")
    return sheet


@command(
    "character review [WHO]",
    "Shows a character that awaits approval, or lists what is waiting.",
    role=Role.GM,
    menu="GM/Approvals",
    when=anything_waits,
    order=72,
)
def review(call: Call) -> None:
    if not call.words:
        _offer_every_queue(call)
    sheet = _read_waiting(call, "Awaiting approval:")
    call.done()
    for line in sheet_lines(sheet, call.game.now):
        call.reply.tell(line)
    on_the_sheet = other_rows(sheet, call.game.now)
    for heading, text in (row for row in review_rows(sheet) if row not in on_the_sheet):
        call.reply.tell(f"{heading}: {text}")
    who = roster.reference(sheet)
    options = [Option("Approve", f"character approve {who}"), Option("Send back", f"character reject {who}")]
    if (found := findings_of(sheet)) and found.disagreements:
        options[0] = Option("As written", f"character accept {who}")
    if traits_of(sheet, BACKGROUND):
        options.append(Option("Background", f"background {who}"))
    rule = sheet.rules.find(Qualities)
    for trait in rule.listed_on(sheet) if rule else ():
        if not has_effects(trait):
            give = f"trait give {who} {trait.kind} {literal(trait.name)}"
            options.append(Option(trait.name, give, f"gives this {trait.kind} its effects"))
    call.show(f"{sheet.name}'s sheet is in your chat.", options, "character review")


@command("character approve WHO", "Lets a waiting character into play.", role=Role.GM, order=72)
def approve(call: Call) -> None:
    sheet = _read_waiting(call, "Approve whom?")
    call.done()
    call.reply.announce(admission.approve(call.game, sheet))


@command(
    "character accept WHO",
    "Lets an imported character into play as its notecard is written, whatever the creation rules say.",
    role=Role.GM,
    order=72,
)
def accept(call: Call) -> None:
    sheet = _read_waiting(call, "Accept whom as written?")
    call.done()
    if found := findings_of(sheet):
        waived = counted(len(found.disagreements), "disagreement")
        call.confirm(f"Accept {sheet.name} as written, with {waived} with the rules?")
    call.reply.announce(admission.accept_as_written(call.game, sheet))


@command("character reject WHO NOTE", "Sends a waiting character back for changes.", role=Role.GM, order=72)
def reject(call: Call) -> None:
    sheet = _read_waiting(call, "Send whom back?")
    call.reply.announce(admission.reject(call.game, sheet, call.text(f"What must change in {sheet.name}?")))


def _read_trait(call: Call, sheet: Sheet, kind: str) -> str:
    names = [trait.name for trait in traits_of(sheet, kind).values()]
    if not names:
        raise Refusal(f"{sheet.name} has no {kind}.")
    if not call.words:
        call.phrase(f"Which {kind}?", names)
    return call.choose(f"Which {kind}?", {name: name for name in names}, kind)


@command(
    "background WHO NAME VALUE N",
    "Sets what a character's background adds to a value. 0 takes it away.",
    role=Role.GM,
    needs=Creation,
    menu="GM/Sheets/Background",
    when=_has_traits,
    order=84,
)
def background(call: Call) -> None:
    sheet = call.who("Whose background?")
    name = _read_trait(call, sheet, BACKGROUND)
    rules = [sheet.rules.values[key] for key in backgrounds.modifiable(sheet)]
    key = call.choose(
        "What does it change?", [Choice(r.key, r.label, aliases=r.aliases) for r in rules], "value"
    )
    amount = call.number(f"{sheet.rules.label(key)}: by how much?", _MODIFIERS, "modifier")
    call.done()
    call.reply.announce(backgrounds.set_modifier(call.game, sheet, name, key, amount))


@command(
    "certify WHO NAME",
    "Grants a certification earned in play.",
    role=Role.GM,
    needs=Creation,
    menu="GM/Sheets/Certify",
    when=_has_traits,
    order=84,
)
def certify(call: Call) -> None:
    sheet = call.who("Certify whom?")
    call.reply.announce(backgrounds.certify(call.game, sheet, call.text("Which certification?")))


@command(
    "decertify WHO NAME",
    "Takes a certification away.",
    role=Role.GM,
    needs=Creation,
    menu="GM/Sheets/Decertify",
    when=_has_traits,
    order=85,
)
def decertify(call: Call) -> None:
    sheet = call.who("Whose certification?")
    name = _read_trait(call, sheet, CERTIFICATION)
    call.done()
    call.reply.announce(backgrounds.decertify(call.game, sheet, name))
