"""Attacking and escaping, where they are contests."""

from collections import Counter

from hudserver.commands.arguments import Terms, read_terms
from hudserver.commands.call import OTHER, Call, Choice, announce
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.features.action_turns.rules import ActionTurns
from hudserver.features.combat.commands.gear_reminders import ask_for_means, offers_reload, readying_options
from hudserver.features.combat.rules import UNARMED, Arm
from hudserver.features.combat.service import require_opponent
from hudserver.features.contested_combat import service as attacks
from hudserver.features.contested_combat.rules.attacks import arms
from hudserver.features.contested_combat.rules.mechanic import ContestedCombat
from hudserver.features.effects.rules.bearing import bar
from hudserver.features.effects.rules.effect import ATTACK, FLEE
from hudserver.features.scenes.commands.turn_menu import (
    MEANS_MARK,
    may_act,
    readings,
    skip_filler,
    turn_action,
)
from hudserver.features.scenes.service import turns
from hudserver.rules.actions import Action
from hudserver.rules.inventory import owned
from hudserver.rules.names import fold, key_of
from hudserver.rules.sheet import Sheet
from hudserver.services.sheets import roster
from hudserver.text import counted

MODIFIERS = ("-30", "-20", "-10", "+10", "+20", "+30")


@command(
    'attack [WHO] [WEAPON] [DIFFICULTY | +N | -N] ["COMMENT"]',
    "Attacks on your turn. The defence is rolled for the defender.",
    aliases=["shoot"],
    confirm=True,
    needs=ContestedCombat,
)
def attack(call: Call) -> None:
    game = call.game
    sheet = game.own_sheet()
    if not may_act(call, sheet):
        return
    opponents = turns.require_turn(game, sheet).opponents(sheet)
    target, slot, terms, comment = _read_attack(call, sheet, opponents)
    if offers_reload(call, sheet, slot):
        return
    if target is None and len(opponents) > 1:
        options = [call.option(each.name, roster.reference(each), readings(each)) for each in opponents]
        call.ask("Attack whom?", options)
    target = target or opponents[0]
    require_opponent(game, sheet, target)
    slot = slot or _choose_weapon(call, sheet, target)
    announce(call, attacks.attack(game, sheet, target, slot, terms.difficulty, terms.modifiers, comment))


@command("modified ATTACK", needs=ContestedCombat, confirm=True)
def modified(call: Call) -> None:
    if not call.words:
        other = Option(OTHER, call.step.text, asks="Type a modifier, such as +5 or -15.", raw=True)
        call.ask(
            "What does the situation add to the attack?", [*(call.option(n, n) for n in MODIFIERS), other]
        )
    attack(call)


@command(
    "escape",
    "Uses your turn to try to get away from the fight.",
    aliases=["flee"],
    confirm=True,
    needs=ContestedCombat,
)
def escape(call: Call) -> None:
    sheet = call.game.own_sheet()
    call.done()
    if may_act(call, sheet):
        announce(call, attacks.escape(call.game, sheet))


def _read_attack(call: Call, sheet: Sheet, opponents: list[Sheet]) -> tuple[Sheet | None, str, Terms, str]:
    """In any order, because menus add what was left out to the end."""
    words, terms = call.words, Terms()
    target, slot, comment = None, "", ""
    named = Counter(fold(each.name) for each in opponents)
    by_name = {fold(each.name): each.id for each in opponents if named[fold(each.name)] == 1}
    steps = {name for test in sheet.rules.spec.tests.values() for name in (*test.difficulties, *test.aliases)}
    while words:
        if target is None and (found := call.lookup(by_name.get)):
            target = call.game.sheet(found)
        elif not slot and (found := call.match(_weapons(sheet))):
            slot = found.removeprefix(MEANS_MARK)
        elif skip_filler(call, _weapons(sheet)):
            continue
        elif words.text[0] in "+-−–" or words.peek().isdigit() or key_of(words.peek()) in steps:
            before, more = words.text, read_terms(call, sheet.rules)
            if words.text == before or more.advantage or (terms.difficulty and more.difficulty):
                raise Refusal("Give one difficulty, and modifiers such as +10 or -15.")
            terms = Terms(terms.difficulty or more.difficulty, terms.modifiers + more.modifiers)
        elif target is None and (words.text[0] not in '"“' or _names_someone(call)):
            target = call.who("Attack whom?")
        elif not comment and (text := words.quoted()) is not None:
            comment = text
        else:
            raise Refusal(f"{sheet.name} has no weapon “{words.peek()[:40]}”. A comment goes in quotes.")
    return target, slot, terms, comment


def _names_someone(call: Call) -> bool:
    phrase, _ = next(call.words.phrases(1))
    return roster.find_who(call.game, phrase) is not None


def _weapons(sheet: Sheet) -> list[Choice]:
    """Those that are not equipped too, so that naming one is refused for the right reason."""
    *held, hands = arms(sheet)
    # A copy that is in hand answers to the plain name before one that is put away.
    choices = [
        Choice(_key(each.slot), each.label, aliases=[each.slot.partition(".")[0], each.slot]) for each in held
    ]
    choices += [
        Choice(_key(each.slot), each.label, aliases=[each.slot])
        for each in owned(sheet)
        if each.spec.weapon and not each.item.equipped
    ]
    return [*choices, Choice(_key(UNARMED), hands.label, aliases=["unarmed", "fists"])]


def _choose_weapon(call: Call, sheet: Sheet, target: Sheet) -> str:
    *held, hands = arms(sheet)
    loaded = [each for each in held if each.rounds_left != 0]
    if not held and not readying_options(sheet):
        return hands.slot
    if len(held) != 1 or not loaded or call.step.clicked:
        options = [call.option(each.label, _key(each.slot), _detail(each)) for each in (*loaded, hands)]
        ask_for_means(call, sheet, target, options, spares=not loaded)
    return loaded[0].slot


def _key(slot: str) -> str:
    return MEANS_MARK + slot


def _detail(arm: Arm) -> str:
    rounds = "" if arm.rounds_left is None else f", {counted(arm.rounds_left, 'round')} left"
    return f"{arm.weapon.damage} damage{rounds}"


turn_action(
    "Attack",
    "attack",
    order=10,
    when=lambda _, sheet: not (sheet.rules.find(ActionTurns) or bar(sheet, ATTACK)),
)
turn_action("Attack ±", "modified", order=11, when=lambda _, sheet: not bar(sheet, ATTACK))
turn_action("Escape", "escape", order=70, when=lambda _, sheet: not bar(sheet, FLEE), takes=Action.FIGHT)
