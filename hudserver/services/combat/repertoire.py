"""What a fighter can attack with, in whichever way the game settles attacks."""

from dataclasses import dataclass

from hudserver.dice.notation import Notation
from hudserver.rules import equipment
from hudserver.rules.attacks import arms
from hudserver.rules.mechanics.abilities import Abilities
from hudserver.rules.mechanics.battles import Battles
from hudserver.rules.mechanics.contested_combat import ContestedCombat
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.services.combat import attacks, battle_actions
from hudserver.services.game import Game
from hudserver.store.events import Event


@dataclass(frozen=True, slots=True)
class Means:
    """A weapon or a move. One that is `empty` is a gun in the slot `key`, and must first be reloaded."""

    key: str
    label: str
    usual_damage: float
    empty: bool


def has_attacks(rules: Ruleset) -> bool:
    return bool(rules.find(ContestedCombat) or rules.find(Battles))


def at_hand(sheet: Sheet) -> list[Means]:
    """All that can be used now, or after reloading."""
    empty = {each.slot for each in equipment.emptied(sheet)}
    if sheet.rules.find(ContestedCombat):
        return [Means(e.slot, e.label, _middle(e.weapon.damage), e.slot in empty) for e in arms(sheet)]
    abilities = sheet.rules.find(Abilities) if sheet.rules.find(Battles) else None
    if abilities is None:
        return []
    return [
        Means(move.key, move.label, _middle(move.damage) + sheet.value(move.attribute), move.slot in empty)
        for move in abilities.moves(sheet)
        if move.damage and (move.slot in empty or not abilities.why_not(sheet, move))
    ]


def attack(game: Game, sheet: Sheet, target: Sheet, means: Means) -> list[Event]:
    if sheet.rules.find(ContestedCombat):
        return attacks.attack(game, sheet, target, means.key)
    moves = {move.key: move for move in sheet.rules.need(Abilities).attacks(sheet)}
    return battle_actions.attack(game, sheet, target, moves[means.key])


def _middle(damage: Notation) -> float:
    return (damage.minimum + damage.maximum) / 2
