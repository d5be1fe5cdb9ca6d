"""What a fighter does with a turn in a battle or spar, and transforming, which needs no fight."""

from collections.abc import Mapping

from hudserver.errors import Refusal
from hudserver.features.abilities.rules.mechanic import Abilities, require_needed, told
from hudserver.features.abilities.rules.moves import Move
from hudserver.features.battles.rules.mechanic import Battles
from hudserver.features.battles.rules.transformation import FORM, Transformation, in_frenzy
from hudserver.features.combat.service import (
    Means,
    WayOfAttacking,
    require_opponent,
    usual,
    ways_of_attacking,
)
from hudserver.features.gear.rules import equipment
from hudserver.features.scenes.rules.fights import ESCAPED, UNWILLING, Arena, Attack
from hudserver.features.scenes.service import turns
from hudserver.features.scenes.service.scenes import in_fight, scene_of
from hudserver.rules.actions import Action
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.services import hooks
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.store.events import Event
from hudserver.text import aside, checked

FLEES = Phrase("battle_flees", "{name} tries to flee{comment}: {die} against {target}, {result}")
GETS_AWAY = Phrase("battle_fled", "and gets away")
STAYS = Phrase("battle_not_fled", "and fails")


event_kind("transform", undo=None)
event_kind("revert", undo=None)


def attack(game: Game, sheet: Sheet, target: Sheet, move: Move, comment: str = "") -> list[Event]:
    arena = _own_turn(game, sheet, "attack")
    require_opponent(game, sheet, target)
    comment = checked(comment, "comment", required=False)
    if reason := arena.rules.need(Abilities).why_not(sheet, move):
        raise Refusal(reason)
    arena.fight.fighters[sheet.id].last_attack = Attack(target.id, move.key)
    # To attack is to agree to the battle.
    if sheet.id in (unwilling := arena.fight.state.get(UNWILLING, [])):
        unwilling.remove(sheet.id)
    last = arena.fight.up[sheet.id] == 1
    strike, said = arena.rules.need(Battles).strike(
        arena, sheet, target, move, aside(comment), ends_turn=last
    )
    facts = {
        "outcome": strike.outcome,
        "move": move.key,
        "defender": strike.defender,
        "attack_die": strike.die,
        "defence_die": strike.evasion_die,
        "damage": strike.damage,
    }
    return _act(game, "attack", said, [sheet, arena.sheets[strike.defender], target], comment, facts)


def invoke(game: Game, sheet: Sheet, target: Sheet, move: Move, comment: str = "") -> list[Event]:
    """An ability that does no damage, on oneself or on anyone who is still in the fight."""
    arena = _own_turn(game, sheet, "invoke")
    comment = checked(comment, "comment", required=False)
    if target.id != sheet.id and not move.on_others:
        raise Refusal(f"{move.label} cannot be used on someone else.")
    if target.id not in arena.fight.standing():
        raise Refusal(f"{target.name} is not standing in this fight.")
    require_needed(move, target)
    abilities = arena.rules.need(Abilities)
    paid = abilities.pay(sheet, move)
    effects, facts = abilities.apply(move, sheet, target, game.moment)
    text = told(move, sheet, target, comment, [*effects, *paid])
    return _act(game, "ability", [text], [sheet, target], comment, {"ability": move.key, **facts})


def flee(game: Game, sheet: Sheet, comment: str = "") -> list[Event]:
    arena = _own_turn(game, sheet, "flee")
    comment = checked(comment, "comment", required=False)
    rules, rule = arena.rules, arena.rules.need(Battles).flee
    target = rule.under.evaluate(sheet.value)
    die = rule.dice.filled(sheet.value).roll(game.dice).total
    if escaped := die < target:
        arena.fight.fighters[sheet.id].out = ESCAPED
    result = rules.say(GETS_AWAY if escaped else STAYS)
    text = rules.say(FLEES, name=sheet.name, comment=aside(comment), die=die, target=target, result=result)
    return _act(game, "escape", [text], [sheet], comment, {"outcome": "escaped" if escaped else "caught"})


def transform(game: Game, sheet: Sheet, comment: str = "") -> list[Event]:
    game.require_control(sheet)
    if in_fight(game, sheet):
        _own_turn(game, sheet, "transform")
    else:
        sheet.require_able(Action.TRANSFORM)
    if FORM in sheet.character.conditions:
        raise Refusal(f"{sheet.name} is already transformed.")
    comment = checked(comment, "comment", required=False)
    outcome, text = sheet.rules.need(Transformation).attempt(sheet, game.moment, aside(comment))
    return _act(game, "transform", [text], [sheet], comment, {"outcome": outcome})


def revert(game: Game, sheet: Sheet) -> Event:
    """Free, and possible out of turn."""
    game.require_control(sheet)
    if in_frenzy(sheet):
        sheet.require_able(Action.REVERT)
    said = list(sheet.rules.need(Transformation).revert(sheet))
    if not said:
        raise Refusal(f"{sheet.name} is not transformed.")
    return game.record("revert", said[0], about=[sheet])


def calm_down(game: Game, sheet: Sheet) -> list[Event]:
    """Rolls the recoveries that have come due for a frenzy outside a fight. Refuse nothing afterwards."""
    forms = sheet.rules.find(Transformation)
    said = forms.recover_alone(sheet, game.moment) if forms else []
    return [game.record("recover", ". ".join(said), about=[sheet], visibility="private")] if said else []


def _act(
    game: Game, kind: str, said: list[str], about: list[Sheet], comment: str, facts: Mapping[str, object]
) -> list[Event]:
    """Records what the first of `about` did, together with what the turn cost, and moves any fight on."""
    sheet = about[0]
    if (scene := scene_of(game, sheet)) and scene.fight and scene.fight.up.get(sheet.id) == 1:
        arena = turns.arena_of(game, scene)
        if isinstance(arena.mechanic, Battles):
            said = [*said, *arena.mechanic.end_turn(arena, sheet)]
    event = game.record(kind, ". ".join(said), about=about, reason=comment, facts=facts)
    return [event, *turns.spend_action(game, sheet)]


def _own_turn(game: Game, sheet: Sheet, move: str) -> Arena:
    arena = turns.require_turn(game, sheet)
    if reason := arena.mechanic.bars_move(arena, sheet, move):
        raise Refusal(reason)
    return arena


# After a lapsed battle has been cleared up.
hooks.on_sync(calm_down, order=60)


def _moves_at_hand(sheet: Sheet) -> list[Means]:
    abilities, empty = sheet.rules.need(Abilities), {each.slot for each in equipment.emptied(sheet)}
    return [
        Means(
            move.key,
            move.label,
            usual(move.damage.filled(sheet.value)) + sheet.value(move.attribute),
            move.slot in empty,
        )
        for move in abilities.moves(sheet)
        if move.damage and (move.slot in empty or not abilities.why_not(sheet, move))
    ]


def _attack_with(game: Game, sheet: Sheet, target: Sheet, key: str) -> list[Event]:
    moves = {move.key: move for move in sheet.rules.need(Abilities).attacks(sheet)}
    return attack(game, sheet, target, moves[key])


@ways_of_attacking
def _by_moves(rules: Ruleset) -> WayOfAttacking | None:
    return WayOfAttacking(_moves_at_hand, _attack_with) if rules.find(Battles) else None
