"""A GM's changes to characters' numbers, and to the dice that made them."""

from hudserver.commands.call import Call, Choice
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.rules.mechanics.alterations import Alterations
from hudserver.rules.mechanics.creation import Creation, plan_of
from hudserver.rules.ruleset import Ruleset
from hudserver.services.actor import Role
from hudserver.services.avatars import find_avatar
from hudserver.services.refereeing import alterations
from hudserver.services.sheets import drafts, roster


@command(
    "alter WHO NAME N [REASON]",
    "Sets a number such as luck, power capacity or gravity to N. “near” for WHO is everyone in chat range.",
    role=Role.GM,
    needs=Alterations,
    menu="GM/Sheets/Alter",
    order=74,
)
def alter(call: Call) -> None:
    game, rules = call.game, call.game.rules
    if call.flag("near"):
        sheets = [each for each in roster.nearby(game) if each.character.status == "active"]
    else:
        sheets = [call.who("Change whom?", extra=call.everyone_near())]
    allowed = [rules.values[key] for key in rules.need(Alterations).values]
    key = call.choose("Change what?", [Choice(e.key, e.label, aliases=e.aliases) for e in allowed], "number")
    if call.words.text.startswith(("+", "-")):
        raise Refusal("Give the new number, with no sign.")
    now = f" It is {sheets[0].permanent(key):,}." if len(sheets) == 1 else ""
    number = call.number(f"Set {rules.label(key)} to what?{now}", what="new number")
    call.reply.announce(alterations.alter(game, sheets, key, number, call.words.rest()))


def _rolls_characters(rules: Ruleset) -> bool:
    return rules.find(Creation) is not None and any(step.rolls for step in plan_of(rules).steps.values())


@command(
    "reroll WHO",
    "Allows a player fresh dice for making a character. The characters that they have do not change.",
    role=Role.GM,
    needs=_rolls_characters,
    menu="GM/Manage/Fresh roll",
    order=80,
)
def reroll(call: Call) -> None:
    game, prompt = call.game, "Allow whom a fresh roll?"
    if not call.words and call.step.clicked:
        near = [each for key in game.near if (each := find_avatar(game, key))]
        other = Option("Other…", call.step.text, asks="Type a username.")
        call.ask(prompt, [*(call.option(each.label, each.key) for each in near), other])
    typed = call.text(f"{prompt} Type a username.")
    avatar = find_avatar(game, typed)
    if avatar is None:
        sheet = roster.need_who(game, typed)
        if sheet.avatar is None:
            raise Refusal(f"{sheet.name} has no player.")
        avatar = game.avatar(sheet.avatar)
    call.reply.announce(drafts.allow_fresh_roll(game, avatar))
