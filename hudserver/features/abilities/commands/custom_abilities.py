"""Designing one's own ability, and a GM's answer."""

from hudserver.commands.call import Call, Choice
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.dice.notation import split_dice
from hudserver.errors import Refusal
from hudserver.features.abilities.rules.custom_ability import NO_DAMAGE
from hudserver.features.abilities.rules.mechanic import Abilities
from hudserver.features.abilities.service import custom_abilities
from hudserver.features.creation.commands.approvals import Queue, other_queues
from hudserver.rules.dice_keys import OneAmount
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.sheets import roster


def _has_designs(rules: Ruleset) -> bool:
    abilities = rules.find(Abilities)
    return abilities is not None and abilities.custom is not None


@other_queues
def _designs(game: Game) -> Queue | None:
    waits = _has_designs(game.rules) and custom_abilities.AWAITING_A_GM.has_any(game)
    return Queue("an ability", "ability review", custom_abilities.waiting) if waits else None


def _may_design(game: Game) -> bool:
    sheet = game.playing()
    return sheet is not None and _has_designs(sheet.rules) and not custom_abilities.why_not_design(sheet)


@command(
    "ability design NAME TYPE DICE ATTRIBUTE EFFECT",
    'Designs your own ability, for a GM to approve (ability design "Sun Lance" energy 1d8 int a spear of light).',
    needs=_has_designs,
    confirm=True,
    menu="Character/Design",
    when=_may_design,
    order=62,
)
def design(call: Call) -> None:
    sheet = call.game.own_sheet()
    rules, abilities = sheet.rules, sheet.rules.need(Abilities)
    if (reason := custom_abilities.why_not_design(sheet)) or abilities.custom is None:
        raise Refusal(reason or "")
    name = call.phrase("What is your ability called?")
    kind = call.choose("Of which type?", {key: abilities.kind_label(key) for key in abilities.kinds}, "type")
    dice = [Choice(text, text, aliases=[text.removeprefix("1")]) for text in map(str, abilities.custom.dice)]
    damage = call.choose("How much damage?", [*dice, Choice(NO_DAMAGE, "None")], "damage roll")
    adds = [Choice(k, rules.label(k), aliases=rules.values[k].aliases) for k in abilities.custom.attributes]
    attribute = call.choose("What does it rest on?", adds, "attribute")
    text = call.text("What does it look like in play?")
    call.reply.announce(custom_abilities.submit(call.game, sheet, name, kind, damage, attribute, text))


@command(
    "ability review [WHO]",
    "Shows the abilities that players have designed and that wait for approval.",
    role=Role.GM,
    needs=_has_designs,
    menu="GM/Rewards/Designs",
    order=81,
)
def review(call: Call) -> None:
    sheet, summary = _read_design(call)
    call.done()
    approval = f"ability approve {roster.reference(sheet)}"
    amend = "Type what changes: other dice, “cost 2”, “tag chaos”, or several of these."
    options = [
        Option("Approve", approval),
        Option("Amend…", approval, asks=amend, raw=True),
        Option("Reject", f"ability reject {roster.reference(sheet)}"),
    ]
    call.ask(summary, options)


@command(
    "ability approve WHO [DICE] [cost N] [tag TAG]",
    "Approves a player's own ability, as it is or with other dice, another cost or a tag.",
    role=Role.GM,
    needs=_has_designs,
)
def approve(call: Call) -> None:
    sheet, _ = _read_design(call)
    damage = cost = tag = None
    while call.words:
        if call.flag("cost"):
            cost = call.number("What does it cost?", what="cost")
        elif call.flag("tag"):
            tag = call.phrase("Which tag?")
        elif call.flag(NO_DAMAGE):
            damage = NO_DAMAGE
        elif dice := split_dice(call.words.text, call.game.rules.value_key):
            OneAmount(own_values=True).check(dice[0], call.game.rules.values)
            damage, call.words.text = str(dice[0]), dice[1]
        else:
            call.done()
    event = custom_abilities.approve(call.game, sheet, damage, cost, tag)
    if call.step.typed:
        call.confirm("Do this?", event.text)
    call.reply.announce(event)


@command(
    "ability reject WHO NOTE",
    "Sends a player's own ability back to be redesigned, even one that was approved.",
    role=Role.GM,
    needs=_has_designs,
)
def reject(call: Call) -> None:
    sheet, _ = _read_design(call)
    call.reply.announce(custom_abilities.reject(call.game, sheet, call.text(f"Tell {sheet.name} why.")))


def _read_design(call: Call) -> tuple[Sheet, str]:
    asking = [] if call.words else custom_abilities.waiting(call.game)
    if not asking and not call.words:
        raise Refusal("No ability is waiting for approval.")
    sheet = call.who("Whose ability?", asking)
    summary = f"{sheet.name}: {custom_abilities.summary(sheet, custom_abilities.need_design(sheet))}"
    call.unchanged(summary, f"{sheet.name}'s design has changed since. Look again.")
    return sheet, summary
