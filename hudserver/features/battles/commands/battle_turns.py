"""The actions of a battle or spar, and transforming."""

from hudserver.commands.call import Call, Choice, announce
from hudserver.commands.dice_arguments import NO_MODIFIERS, read_comment
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.features.abilities.rules.mechanic import Abilities
from hudserver.features.abilities.rules.moves import Move
from hudserver.features.battles.rules.mechanic import Battles
from hudserver.features.battles.rules.transformation import FORM, Transformation
from hudserver.features.battles.service import battle_actions
from hudserver.features.combat.commands.gear_reminders import ask_for_means, offers_reload, readying_options
from hudserver.features.combat.service import require_opponent
from hudserver.features.effects.rules.bearing import bar
from hudserver.features.gear.commands.item_arguments import named_owned
from hudserver.features.gear.rules import equipment
from hudserver.features.scenes.commands.turn_menu import (
    MEANS_MARK,
    allows,
    may_act,
    readings,
    skip_filler,
    turn_action,
)
from hudserver.features.scenes.service import turns
from hudserver.features.scenes.service.scenes import in_fight
from hudserver.rules.actions import Action
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.services.sheets import roster


def _aids(sheet: Sheet) -> list[Move]:
    """The abilities that do no damage."""
    return [move for move in sheet.rules.need(Abilities).moves(sheet) if not move.damage]


def _can_aid(game: Game, sheet: Sheet) -> bool:
    if bar(sheet):
        return False
    abilities = sheet.rules.need(Abilities)
    return any((move.restores or move.boost) and not abilities.why_not(sheet, move) for move in _aids(sheet))


def _transformed(game: Game) -> bool:
    sheet = game.playing()
    return sheet is not None and FORM in sheet.character.conditions


@command(
    'attack [WHO] [ABILITY | WEAPON] ["COMMENT"]',
    "Attacks on your turn. The evasion is rolled for the defender.",
    needs=Battles,
    confirm=True,
)
def attack(call: Call) -> None:
    game = call.game
    sheet = game.own_sheet()
    if not may_act(call, sheet):
        return
    abilities, opponents = sheet.rules.need(Abilities), turns.require_turn(game, sheet).opponents(sheet)
    moves = {MEANS_MARK + move.key: move for move in abilities.attacks(sheet)}
    choices = [Choice(key, move.label, aliases=[move.key]) for key, move in moves.items()]
    target, chosen, comment = _read_attack(call, sheet, choices)
    if chosen and offers_reload(call, sheet, moves[chosen].slot):
        return
    if target is None and len(opponents) > 1:
        options = [call.option(each.name, roster.reference(each), readings(each)) for each in opponents]
        call.ask("Attack whom?", options)
    target = target or opponents[0]
    require_opponent(game, sheet, target)
    if chosen is None:
        ready = [
            call.option(move.label, key, _detail(sheet, target, move))
            for key, move in moves.items()
            if not abilities.why_not(sheet, move)
        ]
        if not ready and not readying_options(sheet):
            raise Refusal(f"{sheet.name} has nothing to attack with.")
        ask_for_means(call, sheet, target, ready, spares=True)
    announce(call, battle_actions.attack(game, sheet, target, moves[chosen], comment))


@command(
    "invoke ABILITY [WHO] [COMMENT]",
    "Uses your turn for an ability that does no damage, such as a heal.",
    needs=Battles,
    confirm=True,
)
def invoke(call: Call) -> None:
    game = call.game
    sheet = target = game.own_sheet()
    if not may_act(call, sheet):
        return
    abilities, moves = sheet.rules.need(Abilities), {move.key: move for move in _aids(sheet)}
    choices = [
        Choice(key, move.label, move.text(sheet.rules), hidden=bool(abilities.why_not(sheet, move)))
        for key, move in moves.items()
    ]
    move = moves[call.choose("Use which?", choices, "harmless ability")]
    if move.on_others and (call.words or call.step.clicked) and not call.flag("me", "self"):
        target = call.who(f"Use {move.label} on whom?", turns.require_turn(game, sheet).standing())
    announce(call, battle_actions.invoke(game, sheet, target, move, read_comment(call, NO_MODIFIERS)))


@command(
    "flee [COMMENT]",
    "Uses your turn to try to get away, which is a loss.",
    aliases=["escape"],
    needs=Battles,
    confirm=True,
)
def flee(call: Call) -> None:
    sheet = call.game.own_sheet()
    if may_act(call, sheet):
        announce(call, battle_actions.flee(call.game, sheet, read_comment(call, NO_MODIFIERS)))


@command(
    "transform [COMMENT]",
    "Tries to take your stronger form, at a risk to your self-control. In a fight it takes your turn.",
    needs=Transformation,
    confirm=True,
    menu="Character/Transform",
    when=lambda game: game.playing_id is not None and not _transformed(game),
    order=60,
)
def transform(call: Call) -> None:
    sheet = call.game.own_sheet()
    if not in_fight(call.game, sheet) or may_act(call, sheet):
        announce(call, battle_actions.transform(call.game, sheet, read_comment(call, NO_MODIFIERS)))


@command(
    "revert",
    "Gives up your stronger form. It takes no turn.",
    needs=Transformation,
    confirm=True,
    menu="Character/Revert",
    when=_transformed,
    order=60,
)
def revert(call: Call) -> None:
    call.done()
    call.reply.announce(battle_actions.revert(call.game, call.game.own_sheet()))


def _read_attack(call: Call, sheet: Sheet, moves: list[Choice]) -> tuple[Sheet | None, str | None, str]:
    """In any order, because menus add what was left out to the end."""
    words = call.words
    target, chosen, comment = None, None, ""
    while words:
        if chosen is None and (chosen := call.match(moves)):
            continue
        if skip_filler(call, moves):
            continue
        _refuse_spare_weapon(call, sheet)
        if target is None and (words.text[0] not in '"“' or roster.find_who(call.game, _next(call))):
            target = call.who("Attack whom?")
        elif not comment and (text := words.quoted()) is not None:
            comment = text
        else:
            typed = words.peek().removeprefix(MEANS_MARK)[:40]
            raise Refusal(f"{sheet.name} has no attack “{typed}”. A comment goes in quotes.")
    return target, chosen, comment


def _refuse_spare_weapon(call: Call, sheet: Sheet) -> None:
    unread, spare = call.words.text, {each.slot: each.label for each in equipment.spare_weapons(sheet)}
    slot = named_owned(call, sheet)
    call.words.text = unread
    if slot in spare and not roster.find_who(call.game, _next(call)):
        raise Refusal(f"{spare[slot]} is not equipped. Equipping it takes this turn.")


def _next(call: Call) -> str:
    return next(call.words.phrases(1))[0]


def _detail(sheet: Sheet, target: Sheet, move: Move) -> str:
    chance = sheet.rules.need(Battles).attack.chance(sheet, target, move)
    return f"{move.damage} {sheet.value(move.attribute):+}, {float(chance * 100):.4g}% to hit"


turn_action("Ability", "invoke", order=15, when=_can_aid)
turn_action(
    "Transform",
    "transform",
    order=20,
    takes=Action.TRANSFORM,
    when=lambda _, sheet: FORM not in sheet.character.conditions,
)
turn_action("Flee", "flee", order=70, when=allows("flee"))
