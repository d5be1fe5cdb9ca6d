"""Attacking and escaping, where they are contests."""

from collections.abc import Sequence

from msgspec.structs import replace

from hudserver.errors import Refusal
from hudserver.rules import attacks
from hudserver.rules.fights import Attack
from hudserver.rules.mechanics.contested_combat import ContestedCombat
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.rules.strikes import BACKFIRE
from hudserver.services.combat import turns
from hudserver.services.event_kinds import Undo, effect_on, event_kind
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
    fighter = turns.require_turn(game, sheet).fight.fighters[sheet.id]
    comment = checked(comment, "comment", required=False)
    if sum(amount for _, amount in modifiers) > (most := sheet.rules.need(ContestedCombat).most_bonus):
        raise Refusal(f"An attacker can claim a bonus of at most +{most}.")
    arm = next((each for each in attacks.arms(sheet) if each.slot == slot), None)
    if arm is None:
        raise Refusal(f"{sheet.name} does not have that weapon equipped. Equipping it takes this turn.")
    outcome = attacks.attack(sheet, target, arm, game.moment, difficulty, modifiers, aside(comment))
    fighter.last_attack = Attack(target.id, slot, difficulty or "", sum(amount for _, amount in modifiers))
    event = game.record(
        "attack", outcome.text, about=[sheet, target], reason=comment, test=outcome.test, facts=outcome.facts
    )
    return [event, *turns.spend_action(game, sheet)]


def require_opponent(game: Game, sheet: Sheet, target: Sheet) -> None:
    fighters = turns.require_turn(game, sheet).fight.fighters
    if target.id not in fighters:
        raise Refusal(f"{target.name} has not joined this fight.")
    if fighters[target.id].out:
        raise Refusal(f"{target.name} is out of the fight.")
    if fighters[target.id].side == fighters[sheet.id].side:
        raise Refusal(f"{target.name} is on your own side.")


def escape(game: Game, sheet: Sheet) -> list[Event]:
    arena = turns.require_turn(game, sheet)
    # One who has fallen in a shared turn may still strike back, but cannot run.
    sheet.require_able("fight")
    if not arena.opponents(sheet):
        raise Refusal("Nobody is left to escape from. Choose Turn to end the fight.")
    outcome = attacks.escape(arena, sheet)
    about = [sheet, arena.sheets[str(outcome.facts["pursuer"])]]
    event = game.record("escape", outcome.text, about=about, test=outcome.test, facts=outcome.facts)
    return [event, *turns.spend_action(game, sheet)]


def _damage_done(event: Event, rules: Ruleset) -> Event:
    if event.facts.get("outcome") != BACKFIRE:
        return effect_on(event, event.facts.get("defender"))
    return replace(effect_on(event, event.characters[0]), changes=turns.blows_in(event, rules))


event_kind("attack", undo=Undo("the damage of attack", harm=True, effect=_damage_done))
