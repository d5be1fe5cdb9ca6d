"""Each of a ruleset's actions as a command, a menu entry and a button of the turn prompt."""

from collections.abc import Iterator
from functools import partial

from hudserver.commands.arguments import advantage_options, clicking, has_character
from hudserver.commands.call import Call, Choice, announce
from hudserver.commands.registry import Command, command, declared_command, own_commands
from hudserver.commands.words import number_in
from hudserver.errors import Refusal
from hudserver.features.actions.commands.reading import NO_MORE, Wanted, read_wanted, take_means
from hudserver.features.actions.rules.mechanic import Fights
from hudserver.features.actions.rules.resolving import Deed
from hudserver.features.actions.rules.spec import ActionSpec
from hudserver.features.actions.service import acting, consent, targets
from hudserver.features.combat.commands.gear_reminders import ask_for_means, offers_reload
from hudserver.features.scenes.commands.turn_menu import (
    MEANS_MARK,
    TurnAction,
    may_act,
    own_turn_actions,
    readings,
)
from hudserver.features.scenes.rules.fights import Arena
from hudserver.features.scenes.service.scenes import in_fight
from hudserver.rules.names import fold, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet, names_of
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.text import counted, duration

_ARGUMENTS = '[WHO] [WEAPON] [+N | -N | adv | dis] ["COMMENT"]'
_MENU_ORDER = 5


def _has_attack(rules: Ruleset) -> bool:
    fights = rules.find(Fights)
    return fights is not None and fights.has_fights(rules)


@command(
    f"attack {_ARGUMENTS}",
    "Makes the game's main attack: on your turn in a fight, or at once on someone who has agreed to that.",
    needs=_has_attack,
    confirm=True,
)
def attack(call: Call) -> None:
    rules = call.game.rules
    fights = rules.need(Fights)
    _act(call, take_means(call, fights) or fights.attack_key(rules) or "")


@command(
    f"act ACTION {_ARGUMENTS}",
    "Takes one of the game's actions. Each is also a command by its own name.",
    aliases=["action", "actions"],
    needs=Fights,
    confirm=True,
)
def act(call: Call) -> None:
    rules = call.game.rules
    choices = [
        Choice(key, action.named(key), _summary(rules, action), action.aliases)
        for key, action in rules.need(Fights).catalogue.items()
    ]
    _act(call, call.choose("Do what?", choices, "action"))


@command("edged ACTION", needs=Fights, confirm=True)
def with_advantage(call: Call) -> None:
    """The main attack, after asking for its advantage."""
    if not call.words:
        call.ask("What does the situation give the attack?", advantage_options(call))
    attack(call)


def _act(call: Call, key: str) -> None:
    game = call.game
    sheet = game.own_sheet()
    # A menu from a fight that has since ended must not act outside it.
    if (in_fight(game, sheet) or call.step.guard) and not may_act(call, sheet):
        return
    if reason := acting.why_not(game, sheet, key):
        raise Refusal(reason)
    arena, action = acting.arena_for(game, sheet), sheet.rules.need(Fights).catalogue[key]
    wanted = read_wanted(call, sheet, key, action, arena)
    if arena and offers_reload(call, sheet, wanted.slot):
        return
    chosen = _choose_targets(call, arena, acting.deed_of(sheet, key, wanted.slot), wanted)
    slot = wanted.slot or _choose_weapon(call, sheet, action, chosen[0], in_turn=arena is not None)
    deed = acting.deed_of(sheet, key, slot, wanted.terms)
    if arena is None and (strangers := targets.unasked(game, deed, chosen)):
        for each in strangers:
            targets.require_within_reach(game, deed, each)
            consent.ask(game, sheet, each)
        call.reply.tell(
            f"Nothing is rolled yet. {names_of(strangers)} must first agree to fight, and will now be asked. "
            "For a fight with turns, choose Challenge instead."
        )
    else:
        announce(call, acting.act(game, deed, chosen, wanted.comment))


def _choose_targets(call: Call, arena: Arena | None, deed: Deed, wanted: Wanted) -> list[Sheet]:
    game, most, chosen = call.game, deed.action.targets, wanted.targets
    if chosen and not wanted.everyone and (len(chosen) == most or wanted.complete or not clicking(call)):
        return chosen
    taken = {each.id for each in chosen}
    left = [each for each in targets.candidates(game, arena, deed) if each.id not in taken]
    hostile = deed.action.aim(game.rules) == "enemy"
    agreed = consent.partners(game, deed.actor) if hostile and arena is None else None
    likely = left if agreed is None else [each for each in left if each.id in agreed]
    # With no more to choose from than the action takes, an attack needs no menu.
    obvious = not chosen and 0 < len(likely) <= (most if hostile else 1)
    if (wanted.everyone and (chosen or likely)) or obvious:
        return [*chosen, *(game.sheet(each.id) for each in likely)]
    if chosen and not left:
        return chosen
    if not left:
        raise Refusal(f"There is nobody {'in this fight' if arena else 'near'} to use {deed.label} on.")
    options = [call.option(each.name, roster.reference(each), readings(each) * bool(arena)) for each in left]
    if chosen:
        prompt = f"{deed.label} on {listed(each.name for each in chosen)}. Anyone else?"
        call.ask(prompt, [call.option("Nobody else", NO_MORE), *options])
    return call.ask("Attack whom?" if deed.label == "Attack" else f"{deed.label}: on whom?", options)


def _choose_weapon(call: Call, sheet: Sheet, action: ActionSpec, target: Sheet, *, in_turn: bool) -> str:
    """Asks only where several weapons are in hand, or where the only ones are empty."""
    arms = sheet.rules.need(Fights).arms_for(sheet, action)
    held = [each for each in arms if each.item]
    loaded = [each for each in arms if each.rounds_left != 0]
    if not held or (len(held) == 1 and (held[0].rounds_left != 0 or not in_turn)):
        return arms[0].slot
    options = [call.option(e.label, MEANS_MARK + e.slot, f"{e.weapon.damage} damage") for e in loaded]
    if in_turn:
        ask_for_means(call, sheet, target, options, spares=False)
    return call.ask("With what?", options) if options else arms[0].slot


def _summary(rules: Ruleset, action: ActionSpec) -> str:
    """An action's own text, and its limits."""
    parts = [action.text.rstrip(".")] if action.text else []
    parts += [f"costs {rules.amounts(action.cost)}"] if action.cost else []
    parts += [f"up to {action.targets} targets"] if action.targets > 1 else []
    parts += [f"{counted(action.uses, 'use')} a fight"] if action.uses else []
    parts += [f"rests {counted(action.cooldown_turns, 'turn')}"] if action.cooldown_turns else []
    parts += [f"rests {duration(action.cooldown_seconds)}"] if action.cooldown_seconds else []
    return "; ".join(parts)


@own_commands
def _commands(rules: Ruleset) -> Iterator[Command]:
    """A player's command keeps its name, and `act` then reaches the action. A GM's command shares its name."""
    fights = rules.find(Fights)
    for key, action in fights.catalogue.items() if fights else ():
        rivals = {
            fold(n): declared_command(fold(n), rules) for n in (key, action.named(key), *action.aliases)
        }
        names = [name for name, rival in rivals.items() if rival is None or rival.role > Role.PLAYER]
        arguments = '["COMMENT"]' if action.aim(rules) == "self" else '[WHO] ["COMMENT"]'
        summary = _summary(rules, action)
        yield Command(
            name=f"act {key}",
            usage=f"{names[0].replace(' ', '_') if names else f'act {key}'} {arguments}",
            help=f"{action.named(key)}{f': {summary}' if summary else ' is one of this game’s actions'}.",
            handler=partial(_by_name, key, {name: each for name in names if (each := rivals[name])}),
            aliases=names,
            role=Role.PLAYER,
            needs=Fights,
            confirm=True,
            menu=f"Actions/{action.named(key).replace('/', ' ')}",
            when=has_character,
            order=_MENU_ORDER,
        )


def _by_name(key: str, shared: dict[str, Command], call: Call) -> None:
    """Where a GM's command has the name too, as `heal` may, an amount or the GM's menu means that one."""
    typed = call.step.text.removesuffix(call.words.text).strip()
    if rival := shared.get(fold(typed.rstrip(",:"))):
        game, unquoted = call.game, call.words.text.partition('"')[0].partition("“")[0]
        has_amount = any(word[0].isdigit() and number_in(word) is not None for word in unquoted.split())
        if has_amount or clicking(call) or (game.role >= rival.role and not has_character(game)):
            game.require(rival.role)
            return rival.handler(call)
        call.restate(f"act {key}")
    return _act(call, key)


@own_turn_actions
def _turn_actions(rules: Ruleset) -> Iterator[TurnAction]:
    fights = rules.find(Fights)
    main = fights and fights.attack_key(rules)
    for key, action in fights.catalogue.items() if fights else ():
        ready, detail = partial(_is_ready, key), partial(_detail, action)
        if key != main:
            yield TurnAction(action.named(key), f"act {key}", 20, ready, detail)
            continue
        yield TurnAction(action.named(key), "attack", 10, ready, detail)
        if action.advantage or (action.test and rules.spec.tests[action.test].advantage):
            yield TurnAction(f"{action.named(key)} ±", "edged", 11, ready)


def _is_ready(key: str, game: Game, sheet: Sheet) -> bool:
    return acting.why_not(game, sheet, key) is None


def _detail(action: ActionSpec, game: Game, sheet: Sheet) -> str:
    return _summary(sheet.rules, action)
