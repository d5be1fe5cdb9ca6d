"""Whom an action can be used on."""

from collections.abc import Sequence

from hudserver.errors import Refusal
from hudserver.features.actions.rules import limits
from hudserver.features.actions.rules.mechanic import Fights
from hudserver.features.actions.rules.resolving import ActionUnderWay, Deed
from hudserver.features.actions.service import consent
from hudserver.features.combat.service import require_opponent
from hudserver.features.effects import rules as effects
from hudserver.features.effects.rules.attacks import STEPS_IN, taker
from hudserver.features.scenes.rules.fights import DEFEATED, Arena
from hudserver.rules.actions import Action
from hudserver.rules.sheet import Sheet, require_active
from hudserver.services import hooks
from hudserver.services.game import Game
from hudserver.services.permissions import require_apart
from hudserver.services.sheets import roster
from hudserver.text import counted


def candidates(game: Game, arena: Arena | None, deed: Deed) -> list[Sheet]:
    """For a menu. Outside a fight this asks who is near."""
    sheet, aim = deed.actor, deed.action.aim(deed.actor.rules)
    if aim == "self":
        return [sheet]
    if arena and aim == "enemy":
        return arena.opponents(sheet)
    if arena:
        others = [
            each for each in arena.sheets.values() if each is not sheet and _is_ally(arena, sheet, each)
        ]
    else:
        others = [each for each in roster.within_reach(game) if each.character.status == "active"]
    if aim == "enemy":
        return [each for each in others if not each.barred(Action.FIGHT)]
    return [sheet, *others] if aim == "ally" else others


def unasked(game: Game, deed: Deed, chosen: Sequence[Sheet]) -> list[Sheet]:
    """Outside a fight: those who have yet to agree to something that could harm them."""
    at_risk = [each for each in chosen if consent.is_needed(deed.actor, each) and _could_harm(deed, each)]
    agreed = consent.partners(game, deed.actor) if at_risk else {}
    return [each for each in at_risk if each.id not in agreed]


def _could_harm(deed: Deed, target: Sheet) -> bool:
    """The defeated cannot agree to anything, so they can be given help that harms only when it goes wrong."""
    action, rules = deed.action, deed.actor.rules
    if action.aim(rules) == "enemy":
        return True
    is_down = rules.need(Fights).is_down(target)
    results = [each for each in action.results() if not (is_down and action.is_mishap(each))]
    return any(each.harms(rules) for each in results)


def require_valid(game: Game, arena: Arena | None, deed: Deed, chosen: Sequence[Sheet]) -> None:
    sheet, action, aim = deed.actor, deed.action, deed.action.aim(deed.actor.rules)
    if not 1 <= len(chosen) <= action.targets:
        raise Refusal(f"{deed.label} takes at most {counted(action.targets, 'target')}.")
    if len({each.id for each in chosen}) < len(chosen):
        raise Refusal("Name each target once.")
    for target in chosen:
        if target.id == sheet.id:
            if aim in ("enemy", "other_ally"):
                raise Refusal(f"{deed.label} is for someone else.")
        elif aim == "self":
            raise Refusal(f"{deed.label} has no target.")
        elif arena and aim == "enemy":
            require_opponent(game, sheet, target)
        elif arena and not _is_ally(arena, sheet, target):
            raise Refusal(f"{target.name} is not on your side in this fight.")
        elif not arena:
            require_within_reach(game, deed, target)
        require_active(target)
        _require_hurt(deed, target)
    if not arena and (strangers := unasked(game, deed, chosen)):
        raise Refusal(f"{strangers[0].name} has not agreed to fight. “consent” asks them.")


def require_within_reach(game: Game, deed: Deed, target: Sheet) -> None:
    """Outside a fight: in the same scene, or else played by someone in chat range."""
    sheet, player = deed.actor, game.player_of(target)
    consent.require_outside_fights(game, target)
    require_apart(game, [sheet, target])
    if target.avatar and game.avatar(target.avatar).active != target.id:
        raise Refusal(f"{target.name}'s player is now playing someone else.")
    if deed.action.aim(sheet.rules) == "enemy":
        target.require_able(Action.FIGHT)
    same_player = player == game.actor.avatar or not (sheet.avatar or target.avatar)
    if not same_player and target.id not in hooks.company_of(game, sheet) and player not in game.near:
        raise Refusal(f"{target.name} is not in chat range.")


def _require_hurt(deed: Deed, target: Sheet) -> None:
    """An action that only heals is not wasted on one whom it cannot help."""
    action, results = deed.action, deed.action.results()
    pools = {each.pool or action.pool or deed.pool or "" for each in results if each.heal is not None}
    if not pools or action.hurts or any(each.effect or each.ends or each.own_effect for each in results):
        return
    if all(target.value(pool) >= target.maximum(pool) for pool in pools):
        raise Refusal(f"{target.name} needs no healing: {', '.join(map(target.reading, sorted(pools)))}.")
    if limits.healing_left(target, deed.key, action) == 0:
        raise Refusal(
            f"{deed.label} restores at most {action.most_healed} for each fight, and {target.name} has had that."
        )


def _is_ally(arena: Arena, sheet: Sheet, other: Sheet) -> bool:
    """One who has fallen can still be helped, unlike one who has left."""
    fighters = arena.fight.fighters
    fighter = fighters.get(other.id)
    return fighter is not None and fighter.side == fighters[sheet.id].side and fighter.out in ("", DEFEATED)


def struck(game: Game, arena: Arena | None, deed: Deed, target: Sheet) -> tuple[Sheet, list[str]]:
    """Who takes an action: for an attack, the target's guard if one is there and able. Also gives any words."""
    sheet = deed.actor
    if deed.action.aim(sheet.rules) != "enemy":
        return target, []
    if arena:
        return taker(arena, sheet, target)
    # Outside a fight, a guard too must have agreed to fight this attacker.
    guard_id = effects.guardian_id(target)
    guard = game.sheet(guard_id) if guard_id and guard_id in consent.partners(game, sheet) else None
    if (
        guard is None
        or guard.barred(Action.FIGHT)
        or effects.bar(guard)
        or consent.is_in_a_fight(game, guard)
    ):
        return target, []
    return guard, [
        sheet.rules.say(STEPS_IN, guard=guard.name, name=target.name),
        *effects.after_attacked(target),
    ]


def pursuer(arena: Arena, deed: Deed) -> Sheet | None:
    """The opponent who is hardest to get away from. An attack that also escapes is against its own target."""
    if deed.action.aim(arena.rules) != "self":
        return None

    def strength(opponent: Sheet) -> int:
        made = ActionUnderWay(deed, deed.actor, opponent)
        if parry := made.parry:
            return parry.target if parry.bonus is None else sum(parry.dice.bounds()) + 2 * parry.bonus
        return 2 * made.attempt.target if made.attempt else 0

    return max(arena.opponents(deed.actor), key=strength, default=None)
