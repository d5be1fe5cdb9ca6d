"""Taking an action: on one's turn in a fight, or at once outside one."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from hudserver.errors import Refusal
from hudserver.features.actions.rules import limits
from hudserver.features.actions.rules.limits import Standing, Tally
from hudserver.features.actions.rules.mechanic import LONGEST_CONSENT_SECONDS, Fights
from hudserver.features.actions.rules.resolving import ActionUnderWay, Deed, claims, usual_pool
from hudserver.features.actions.rules.scope import Scope
from hudserver.features.actions.rules.spec import ActionSpec
from hudserver.features.actions.service import consent, targets
from hudserver.features.combat.rules import Arm
from hudserver.features.combat.service import Means, WayOfAttacking, results_of, usual, ways_of_attacking
from hudserver.features.effects import rules as effects
from hudserver.features.scenes.rules.fights import ESCAPED, Arena, Attack
from hudserver.features.scenes.service import turns
from hudserver.features.scenes.service.fights import require_dice
from hudserver.features.scenes.service.scenes import in_fight, scene_of
from hudserver.rules.actions import Action
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.rules.terms import Terms
from hudserver.rules.wording import Phrase
from hudserver.services.event_kinds import Undo, event_kind
from hudserver.services.game import Game
from hudserver.store.documents import Kind
from hudserver.store.events import Event
from hudserver.text import aside, checked

ACTION = event_kind("action", undo=Undo("the results of action", harm=True, effect=results_of))
# Outside a fight, this long without an action counts as the end of one.
REST_SECONDS = 3600

ATTACKS = Phrase("action_attack", "{name} attacks {target}{details}{comment}")
USES = Phrase("action_use", "{name} uses {action}{details}{comment}")
USES_ON = Phrase("action_use_on", "{name} uses {action} on {target}{details}{comment}")
FALLS_FIRST = Phrase("action_cut_short", "{name} falls before using {action}")
EMPTY = Phrase("action_empties", "{weapon} is now empty")

# By character.
TALLY = Kind("action_tally", Tally, ttl_seconds=LONGEST_CONSENT_SECONDS)


def arena_for(game: Game, sheet: Sheet) -> Arena | None:
    """The fight that a character is standing in."""
    return turns.require_fighting(game, sheet)[1] if in_fight(game, sheet) else None


def standing_of(game: Game, sheet: Sheet, arena: Arena | None, others: Sequence[Sheet] = ()) -> Standing:
    """Outside a fight, what is `opened` is the agreements with `others`."""
    if arena:
        state = arena.fight.state
        tally = msgspec.convert(state.get("tallies", {}).get(sheet.id, {}), Tally)
        tally.turn = arena.fight.round
        return Standing(tally, True, bool(state.get("opened")), game.now)
    stored = game.tx.get(TALLY, sheet.id)
    agreed = consent.partners(game, sheet)
    opened = any(agreed[each.id].opened for each in others if each.id in agreed)
    opened |= not any(consent.is_needed(sheet, each) for each in others)
    return Standing(stored if stored and stored.until > game.now else Tally(), False, opened, game.now)


def why_not(game: Game, sheet: Sheet, key: str) -> str | None:
    """What rules an action out now, whoever its target is."""
    action, arena = sheet.rules.need(Fights).catalogue[key], arena_for(game, sheet)
    # In a fight, having a turn is enough: one who falls in a shared turn still takes it.
    down = action.while_down and sheet.rules.need(Fights).is_down(sheet) and not sheet.barred(Action.ROLL)
    if arena is None and not down and (reason := sheet.barred(Action.FIGHT)):
        return reason
    return limits.why_not(sheet, key, action, standing_of(game, sheet, arena))


def deed_of(sheet: Sheet, key: str, slot: str = "", terms: Terms | None = None) -> Deed:
    """Without a `slot`, the weapon is the first that can be used."""
    fights = sheet.rules.need(Fights)
    action = fights.catalogue[key]
    arms = fights.arms_for(sheet, action)
    arm = next((each for each in arms if each.slot == slot or not slot), None)
    if arm is None:
        lack = limits.lacking(sheet, action.named(key), action)
        raise Refusal(lack or f"{sheet.name} has no such weapon equipped for {action.named(key)}.")
    return Deed(sheet, key, action, arm, usual_pool(sheet.rules), terms or Terms())


def act(game: Game, deed: Deed, chosen: Sequence[Sheet], comment: str = "") -> list[Event]:
    """One event for each target, and then whatever follows in the fight. The cost is paid once."""
    sheet, action = deed.actor, deed.action
    game.require_control(sheet)
    comment = checked(comment, "comment", required=False)
    arena = turns.require_turn(game, sheet) if in_fight(game, sheet) else None
    standing = _require_allowed(game, deed, arena, chosen)
    rival = targets.pursuer(arena, deed) if arena and action.escapes else None
    # Everything that can refuse is worked out before the first die.
    for target in chosen:
        ActionUnderWay(deed, target, rival)
    limits.spend(sheet, deed.key, action, standing)
    _keep_tally(game, deed, arena, standing.tally)
    # Outside a fight, each action is a turn for the effects on whoever takes it.
    is_down = sheet.rules.need(Fights).is_down
    was_down = is_down(sheet)
    before = effects.turn_begins(sheet, game.moment) if arena is None else []
    if is_down(sheet) and not was_down:
        return [_cut_short(game, deed, before)]
    events = []
    for target in chosen:
        first, last = target is chosen[0], target is chosen[-1]
        notes = [*before] if first else []
        defender, guarding = targets.struck(game, arena, deed, target)
        made = ActionUnderWay(deed, defender, rival)
        facts = _carry_out(game, arena, made, target)
        notes += [*guarding, _opening(made, comment), *made.notes, *(_used_up(deed) if first else [])]
        notes += effects.turn_ends(sheet) if last and arena is None else []
        events.append(
            game.record(
                "attack" if made.hostile else ACTION,
                ". ".join(filter(None, notes)),
                about=[sheet, defender, target],
                reason=comment,
                test=made.test,
                facts=facts | ({"cost": action.cost} if first and action.cost else {}),
            )
        )
    if arena is None:
        return events
    if action.aim(sheet.rules) == "enemy":
        terms, means = deed.terms, means_key(deed.key, deed.arm)
        modifier = sum(amount for _, amount in terms.modifiers)
        arena.fight.fighters[sheet.id].last_attack = Attack(
            chosen[0].id, means, terms.difficulty or "", modifier
        )
    return [*events, *turns.spend_action(game, sheet)]


def _cut_short(game: Game, deed: Deed, notes: list[str]) -> Event:
    """For one whom an effect has felled as their turn began."""
    sheet, cost = deed.actor, deed.action.cost
    falls = sheet.rules.say(FALLS_FIRST, name=sheet.name, action=deed.label)
    text = ". ".join([*notes, falls, *effects.turn_ends(sheet)])
    return game.record(
        ACTION, text, about=[sheet], facts={"action": deed.key} | ({"cost": cost} if cost else {})
    )


def _require_allowed(game: Game, deed: Deed, arena: Arena | None, chosen: Sequence[Sheet]) -> Standing:
    sheet = deed.actor
    if arena is None:
        consent.require_outside_fights(game, sheet)
        if deed.action.hurts and (scene := scene_of(game, sheet)):
            require_dice(game, scene)
    if reason := why_not(game, sheet, deed.key):
        raise Refusal(reason)
    if deed.arm.rounds_left == 0:
        raise Refusal(f"{deed.arm.label} is empty. Reload it, or attack with something else.")
    _require_fair(deed)
    targets.require_valid(game, arena, deed, chosen)
    standing = standing_of(game, sheet, arena, chosen)
    if reason := limits.why_not(sheet, deed.key, deed.action, standing):
        raise Refusal(reason)
    return standing


def _require_fair(deed: Deed) -> None:
    rules, action, terms = deed.actor.rules, deed.action, deed.terms
    if terms.target is not None:
        raise Refusal(f"The rules say what {deed.label} is rolled against.")
    if claims(terms) and action.roll is None and action.test is None:
        raise Refusal(f"{deed.label} is not rolled, so nothing can be added to it.")
    if sum(amount for _, amount in terms.modifiers) > (most := rules.need(Fights).most_bonus):
        allowed = f"a bonus of at most +{most}" if most else "no bonus"
        raise Refusal(f"In {rules.name}, a player can claim {allowed} on an action.")
    offered = action.advantage or (action.test and rules.spec.tests[action.test].advantage)
    if terms.advantage > 0 and not offered:
        raise Refusal(f"In {rules.name}, a player cannot claim advantage on {deed.label}.")


def _keep_tally(game: Game, deed: Deed, arena: Arena | None, tally: Tally) -> None:
    if not (tally.uses or tally.ready):
        return
    if arena:
        arena.fight.state.setdefault("tallies", {})[deed.actor.id] = msgspec.to_builtins(tally)
    else:
        tally.turn, tally.until = tally.turn + 1, game.now + REST_SECONDS
        game.tx.put(TALLY, deed.actor.id, tally)


def _carry_out(game: Game, arena: Arena | None, made: ActionUnderWay, target: Sheet) -> dict[str, object]:
    """Gives the event's facts."""
    sheet = made.attacker
    if made.hostile:
        fight_id = arena.fight.id if arena else consent.note_attack(game, sheet, target)
        if any(each.most_healed for each in made.rules.need(Fights).catalogue.values()):
            limits.note_fight(made.defender, fight_id)
        if arena:
            arena.fight.state["opened"] = True
    facts = made.carry_out(game.moment)
    if arena and made.result.escape:
        arena.fight.fighters[sheet.id].out = ESCAPED
    return {"action": made.deed.key, **facts} | ({} if arena else {turns.WITHOUT_TURNS: True})


def _used_up(deed: Deed) -> list[str]:
    """Fires the weapon's round, and says what is left of that and of whatever the action cost."""
    sheet, arm, cost = deed.actor, deed.arm, deed.action.cost
    notes = [f"{sheet.name}: {', '.join(map(sheet.reading, cost))}"] if cost else []
    if arm.item and arm.weapon.capacity:
        arm.item.shots_fired += 1
        notes += [sheet.rules.say(EMPTY, weapon=arm.label)] if arm.rounds_left == 0 else []
    return notes


def _opening(made: ActionUnderWay, comment: str) -> str:
    deed, target = made.deed, made.defender
    details = [deed.arm.label] if deed.arm.item else []
    details += claims(deed.terms)
    phrase = USES if target.id == deed.actor.id else ATTACKS if deed.label == "Attack" else USES_ON
    text = made.rules.say(
        phrase,
        name=deed.actor.name,
        action=deed.label,
        target=target.name,
        details=f" ({', '.join(details)})" if details else "",
        comment=aside(comment),
    )
    return f"{text}: {made.rolls_text}" if made.rolls_text else text


def means_key(key: str, arm: Arm) -> str:
    """An action with its weapon, as Again and NPCs name them."""
    return f"{key}/{arm.slot}"


def _attacks_at_hand(sheet: Sheet) -> list[Means]:
    fights = sheet.rules.need(Fights)
    return [
        Means(
            means_key(key, arm),
            f"{action.named(key)} ({arm.label})" if arm.item else action.named(key),
            _usual_damage(sheet, action, arm),
            arm.rounds_left == 0,
            arm.slot,
        )
        for key, action in fights.catalogue.items()
        if action.aim(sheet.rules) == "enemy"
        for arm in fights.arms_for(sheet, action)
    ]


def _usual_damage(sheet: Sheet, action: ActionSpec, arm: Arm) -> float:
    """Enough to rank an NPC's attacks by."""
    scope = Scope(sheet, sheet, arm, ignores_armour=True)
    # A hit's margin is guessed from the scores, as if against one's own like.
    margin = max(1, scope.number(action.score) - scope.number(action.defence))
    scope = replace(scope, margin=margin, total=margin)
    damage = next((each.damage for each in action.results() if each.damage), None)
    return max(usual(damage.filled(scope)), action.least_damage or 0) if damage else 0


def _is_ready(game: Game, sheet: Sheet, means: str) -> bool:
    return why_not(game, sheet, means.partition("/")[0]) is None


def _attack(game: Game, sheet: Sheet, target: Sheet, means: str) -> list[Event]:
    """An attack on several takes in the next opponents too."""
    key, _, slot = means.partition("/")
    deed = deed_of(sheet, key, slot)
    others = [each for each in turns.require_turn(game, sheet).opponents(sheet) if each.id != target.id]
    return act(game, deed, [target, *others][: deed.action.targets])


@ways_of_attacking
def _by_action(rules: Ruleset) -> WayOfAttacking | None:
    fights = rules.find(Fights)
    return (
        WayOfAttacking(_attacks_at_hand, _attack, _is_ready) if fights and fights.has_fights(rules) else None
    )
