"""Attacking and escaping, where they are contests."""

from collections.abc import Sequence

from hudserver.errors import Refusal
from hudserver.features.combat.service import (
    Means,
    WayOfAttacking,
    require_opponent,
    usual,
    ways_of_attacking,
)
from hudserver.features.contested_combat.rules import attacks
from hudserver.features.contested_combat.rules.mechanic import ContestedCombat
from hudserver.features.effects.rules.attacks import taker
from hudserver.features.effects.rules.bearing import require_unbarred
from hudserver.features.effects.rules.effect import FLEE
from hudserver.features.scenes.rules.fights import Attack
from hudserver.features.scenes.service import turns
from hudserver.rules.actions import Action
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.store.events import Event
from hudserver.text import aside, checked

event_kind("escape", undo=None)


def attack(
    game: Game,
    sheet: Sheet,
    target: Sheet,
    slot: str,
    difficulty: str | None = None,
    modifiers: Sequence[tuple[str, int]] = (),
    comment: str = "",
) -> list[Event]:
    require_opponent(game, sheet, target)
    arena = turns.require_turn(game, sheet)
    fighter = arena.fight.fighters[sheet.id]
    comment = checked(comment, "comment", required=False)
    if sum(amount for _, amount in modifiers) > (most := sheet.rules.need(ContestedCombat).most_bonus):
        raise Refusal(f"An attacker can claim a bonus of at most +{most}.")
    arm = next((each for each in attacks.arms(sheet) if each.slot == slot), None)
    if arm is None:
        raise Refusal(f"{sheet.name} does not have that weapon equipped. Equipping it takes this turn.")
    defender, guarding = taker(arena, sheet, target)
    outcome = attacks.attack(sheet, defender, arm, game.moment, difficulty, modifiers, aside(comment))
    fighter.last_attack = Attack(target.id, slot, difficulty or "", sum(amount for _, amount in modifiers))
    text, about = ". ".join([*guarding, outcome.text]), [sheet, defender, target]
    event = game.record("attack", text, about=about, reason=comment, test=outcome.test, facts=outcome.facts)
    return [event, *turns.spend_action(game, sheet)]


def escape(game: Game, sheet: Sheet) -> list[Event]:
    arena = turns.require_turn(game, sheet)
    # One who has fallen in a shared turn may still strike back, but cannot run.
    sheet.require_able(Action.FIGHT)
    require_unbarred(sheet, FLEE)
    if not arena.opponents(sheet):
        raise Refusal("Nobody is left to escape from. Choose Turn to end the fight.")
    outcome = attacks.escape(arena, sheet)
    about = [sheet, arena.sheets[str(outcome.facts["pursuer"])]]
    event = game.record("escape", outcome.text, about=about, test=outcome.test, facts=outcome.facts)
    return [event, *turns.spend_action(game, sheet)]


def _weapons_at_hand(sheet: Sheet) -> list[Means]:
    return [
        Means(e.slot, e.label, usual(e.weapon.damage.filled(sheet.value)), e.rounds_left == 0)
        for e in attacks.arms(sheet)
    ]


@ways_of_attacking
def _by_contest(rules: Ruleset) -> WayOfAttacking | None:
    return WayOfAttacking(_weapons_at_hand, attack) if rules.find(ContestedCombat) else None
