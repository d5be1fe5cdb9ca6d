"""Abilities outside a fight: using them, learning them, and GMs giving or taking them."""

from msgspec.structs import replace

from hudserver.errors import Refusal
from hudserver.features.abilities.rules.learning import Learning
from hudserver.features.abilities.rules.mechanic import FORCE, Abilities, require_needed, told
from hudserver.features.abilities.rules.moves import ABILITY, Move
from hudserver.features.effects.rules.effect import effects_in
from hudserver.features.scenes.service.scenes import in_fight
from hudserver.rules.actions import Action
from hudserver.rules.boosts import kind_of_boost
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.services.event_kinds import Undo, effect_on, event_kind
from hudserver.services.game import Game
from hudserver.services.permissions import require_gm_over
from hudserver.services.sheets import roster
from hudserver.store.events import Change, Event
from hudserver.text import checked

event_kind("learn", undo=None)


def use(game: Game, sheet: Sheet, move: Move, target: Sheet, comment: str = "") -> Event:
    """An attack is paid for and rolled for the story. Only a fight lets it hurt anyone."""
    game.require_control(sheet)
    sheet.require_able(Action.USE)
    rules, comment = sheet.rules, checked(comment, "comment", required=False)
    if in_fight(game, sheet):
        raise Refusal(f"{sheet.name} is in a fight. Use abilities from the Turn menu.")
    if target.id != sheet.id:
        _require_within_reach(game, sheet, move, target)
    require_needed(move, target)
    abilities = rules.need(Abilities)
    paid = abilities.pay(sheet, move)
    facts: dict[str, object] = {"ability": move.key}
    if move.damage:
        rolled, added = move.damage.filled(sheet.value).roll(game.dice).total, sheet.value(move.attribute)
        facts["total"] = rolled + added
        effects = [rules.say(FORCE, dice=rolled, added=added, total=rolled + added)]
    else:
        effects, done = abilities.apply(move, sheet, target, game.moment)
        facts |= done
    text = told(move, sheet, target, comment, [*effects, *paid])
    return game.record("ability", text, about=[sheet, target], reason=comment, facts=facts)


def learn(game: Game, sheet: Sheet, key: str) -> Event:
    game.require_control(sheet)
    sheet.require_able(Action.ADVANCE)
    if in_fight(game, sheet):
        raise Refusal(f"{sheet.name} cannot start learning during a fight.")
    learning = sheet.rules.need(Learning)
    if reason := learning.why_not(sheet, key):
        raise Refusal(reason)
    text = learning.begin(sheet, key, game.now)
    return game.record("learn", text, about=[sheet], visibility="private", facts={"ability": key})


def stop_learning(game: Game, sheet: Sheet) -> Event:
    game.require_control(sheet)
    learning = sheet.rules.need(Learning)
    if not learning.subject(sheet):
        raise Refusal(f"{sheet.name} is not learning anything.")
    return game.record("learn", learning.stop(sheet), about=[sheet], visibility="private")


def grant(game: Game, sheet: Sheet, key: str) -> Event:
    """Needs neither time nor the ability's requirements."""
    require_gm_over(game, sheet)
    abilities, learning = sheet.rules.need(Abilities), sheet.rules.find(Learning)
    if key in abilities.known(sheet):
        raise Refusal(f"{sheet.name} already knows {abilities.label(key)}.")
    if learning and learning.subject(sheet) == key:
        learning.stop(sheet)
    abilities.teach(sheet, key)
    text = f"{game.actor_name} teaches {sheet.name} {abilities.label(key)}"
    return game.record("learn", text, about=[sheet], visibility="private", facts={"ability": key})


def remove(game: Game, sheet: Sheet, key: str) -> Event:
    require_gm_over(game, sheet)
    abilities = sheet.rules.need(Abilities)
    if key in abilities.innate:
        raise Refusal(f"Everyone knows {abilities.label(key)}.")
    if sheet.character.traits.pop(f"{ABILITY}:{key}", None) is None:
        raise Refusal(f"{sheet.name} does not know {abilities.label(key)}.")
    text = f"{game.actor_name} takes {abilities.label(key)} from {sheet.name}'s abilities"
    return game.record("learn", text, about=[sheet], visibility="private", facts={"ability": key})


def _require_within_reach(game: Game, sheet: Sheet, move: Move, target: Sheet) -> None:
    if not move.on_others:
        raise Refusal(f"{move.label} cannot be used on someone else outside a fight.")
    boost, effect = move.boost, effects_in(target.rules).get(move.effect or "")
    if (boost and any(amount < 0 for amount in boost.modifiers.values())) or (
        effect and effect.has_drawbacks
    ):
        raise Refusal(f"{move.label} has drawbacks, so it can be used on others only in a fight.")
    target.require_able(Action.FIGHT)
    roster.require_helpable(game, sheet, target)
    if in_fight(game, target):
        raise Refusal(f"{target.name} is in a fight.")


def _what_it_gave(event: Event, rules: Ruleset) -> Event:
    """What was restored comes from the facts, since the cost may have been paid from the same pool."""
    recipient, restored = event.facts.get("recipient", ""), event.facts.get("restored", {})
    return replace(
        event,
        changes=[Change(recipient, pool, amount) for pool, amount in restored.items() if amount],
        edits=[each for each in effect_on(event, recipient).edits if kind_of_boost(each.key)],
    )


event_kind("ability", undo=Undo("the effect of ability", harm=True, effect=_what_it_gave))
