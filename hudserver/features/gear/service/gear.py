"""What a character does with its own things. In a fight, each of these that is allowed costs the action."""

from collections.abc import Iterator

from hudserver.errors import NotFound, Refusal
from hudserver.features.effects.rules import bearing
from hudserver.features.effects.rules.effect import effect_label, effects_in
from hudserver.features.gear.rules import equipment, wording
from hudserver.features.gear.rules.goods import require_amount
from hudserver.features.gear.rules.item_text import holding
from hudserver.features.gear.rules.mechanic import Gear, restore_blockers
from hudserver.features.gear.service.shop import require_free
from hudserver.features.scenes.service.scenes import in_fight
from hudserver.features.scenes.service.turns import require_turn, spend_action
from hudserver.rules import harm
from hudserver.rules.actions import Action
from hudserver.rules.boosts import boost_text
from hudserver.rules.checks import prepare
from hudserver.rules.inventory import Owned, owned, take_item
from hudserver.rules.item_spec import ItemSpec
from hudserver.rules.names import listed
from hudserver.rules.sheet import Sheet
from hudserver.services.event_kinds import Undo, event_kind
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.store.events import Event, Visibility

event_kind("discard", undo=None)
event_kind("equip", undo=None)
event_kind("reload", undo=None)
event_kind("repair", undo=None)
event_kind("use", undo=Undo("item use", harm=True))


def need_owned(sheet: Sheet, slot: str) -> Owned:
    found = next((each for each in owned(sheet) if each.slot == slot), None)
    if found is None:
        raise NotFound(f"{sheet.name} has no such item.")
    return found


def equip(game: Game, sheet: Sheet, slot: str) -> list[Event]:
    thing = _begin(game, sheet, slot)
    if thing.item.equipped:
        raise Refusal(f"{thing.label} is already equipped.")
    if thing.spec.augments:
        raise Refusal(f"{thing.label} changes your numbers, so only an approved seller can fit it.")
    if not thing.spec.equippable:
        raise Refusal(f"{thing.label} is not something that is equipped.")
    say = sheet.rules.say
    lines = [say(wording.UNEQUIPPED, name=sheet.name, item=e.label) for e in equipment.put_on(sheet, thing)]
    lines.append(say(wording.EQUIPPED, name=sheet.name, item=thing.label))
    return _finish(game, sheet, "equip", ". ".join(lines), thing, _seen(game, sheet))


def unequip(game: Game, sheet: Sheet, slot: str) -> list[Event]:
    thing = _begin(game, sheet, slot)
    if not thing.item.equipped:
        raise Refusal(f"{thing.label} is not equipped.")
    if thing.spec.augments:
        raise Refusal(f"{thing.label} is an implant. “uninstall” takes it out.")
    thing.item.equipped = False
    text = sheet.rules.say(wording.UNEQUIPPED, name=sheet.name, item=thing.label)
    return _finish(game, sheet, "equip", text, thing, _seen(game, sheet))


def reload(game: Game, sheet: Sheet, slot: str) -> list[Event]:
    thing = _begin(game, sheet, slot)
    weapon, rules = thing.spec.weapon, sheet.rules
    if not weapon or not weapon.capacity:
        raise Refusal(f"{thing.label} does not need reloading.")
    if not thing.item.shots_fired:
        raise Refusal(f"{thing.label} is already fully loaded.")
    sheet.pay(weapon.ammo_price)
    thing.item.shots_fired = 0
    text = rules.say(
        wording.RELOADED, name=sheet.name, item=thing.label, price=rules.amounts(weapon.ammo_price)
    )
    return _finish(game, sheet, "reload", text, thing, _seen(game, sheet))


def use(game: Game, sheet: Sheet, slot: str, target: Sheet) -> list[Event]:
    thing = _begin(game, sheet, slot)
    if not thing.spec.usable:
        hint = " Equip it instead." if thing.spec.equippable else ""
        raise Refusal(f"{thing.label} is not something that is used up.{hint}")
    if any(sheet.value(pool) <= 0 for pool in restore_blockers(sheet.rules)):
        raise Refusal(f"{sheet.name} is in no state to use anything. Someone else must help.")
    if reason := equipment.unmet(sheet, thing):
        raise Refusal(reason)
    if target.id != sheet.id:
        _require_within_reach(game, sheet, target, thing)
    pools = _restorable(target, thing.spec)
    take_item(sheet, slot)
    effects = ". ".join(_apply(game, sheet, target, thing, pools))
    phrase = wording.USED if target.id == sheet.id else wording.USED_ON
    text = sheet.rules.say(phrase, name=sheet.name, item=thing.label, target=target.name, effects=effects)
    event = game.record("use", text, about=[sheet, target], facts={"item": thing.item.kind})
    return [event, *spend_action(game, sheet)]


def repair(game: Game, sheet: Sheet, slot: str) -> Event:
    """The price is spent even if the test fails, so a failure cannot be rolled again for free."""
    game.require_control(sheet)
    require_free(game, sheet, "make repairs")
    thing, rules = need_owned(sheet, slot), sheet.rules
    method = rules.need(Gear).repair
    if method is None:
        raise Refusal(f"{rules.name} has no rules for repairs.")
    if not thing.item.wear:
        raise Refusal(f"{thing.label} is not damaged.")
    sheet.require_able(Action.ROLL)
    sheet.pay(method.price)
    fields = {"name": sheet.name, "item": thing.label, "price": rules.amounts(method.price)}
    result = prepare(sheet, method.test).roll(game.dice) if method.test else None
    if result:
        lines = [rules.say(wording.REPAIR_TEST, test=result.attempt.title, result=result.text, **fields)]
    else:
        lines = [rules.say(wording.REPAIR_PAID, **fields)]
    if result is None or result.success:
        thing.item.wear = 0
    lines.append(rules.say(wording.NOT_REPAIRED if thing.item.wear else wording.REPAIRED))
    if result:
        lines += [
            note for each in rules.mechanics for note in each.after_test(sheet, result, False, game.moment)
        ]
    return game.record(
        "repair", ". ".join(lines), about=[sheet], test=result, facts={"item": thing.item.kind}
    )


def discard(game: Game, sheet: Sheet, slot: str, count: int = 1) -> Event:
    game.require_control(sheet)
    require_free(game, sheet, "discard things")
    require_amount(count)
    thing = need_owned(sheet, slot)
    if thing.spec.augments and thing.item.equipped:
        raise Refusal(f"{thing.label} is installed. Uninstall it first.")
    what = holding(sheet.rules, take_item(sheet, slot, count), thing.label)
    text = sheet.rules.say(wording.DISCARDED, name=sheet.name, item=what)
    return game.record("discard", text, about=[sheet], visibility="private", facts={"item": thing.item.kind})


def _begin(game: Game, sheet: Sheet, slot: str) -> Owned:
    game.require_control(sheet)
    sheet.require_able(Action.USE)
    if in_fight(game, sheet):
        require_turn(game, sheet)
    return need_owned(sheet, slot)


def _finish(game: Game, sheet: Sheet, kind: str, text: str, thing: Owned, seen: Visibility) -> list[Event]:
    event = game.record(kind, text, about=[sheet], visibility=seen, facts={"item": thing.item.kind})
    return [event, *spend_action(game, sheet)]


def _seen(game: Game, sheet: Sheet) -> Visibility:
    return "public" if in_fight(game, sheet) else "private"


def _require_within_reach(game: Game, sheet: Sheet, target: Sheet, thing: Owned) -> None:
    target.require_able(Action.BE_AIDED)
    roster.require_helpable(game, sheet, target)
    fights = {each.character.scene if in_fight(game, each) else None for each in (sheet, target)}
    if len(fights) > 1:
        raise Refusal(f"{sheet.name} and {target.name} are not in the same fight.")
    boost, effect = thing.spec.boost, effects_in(sheet.rules).get(thing.spec.effect or "")
    if (boost and any(amount < 0 for amount in boost.modifiers.values())) or (
        effect and effect.has_drawbacks
    ):
        raise Refusal(f"{thing.label} has drawbacks, so {target.name} must choose it. Trade it to them.")


def _restorable(target: Sheet, spec: ItemSpec) -> list[str]:
    """The pools that the item would do something for. It is not wasted where there are none."""
    blockers = restore_blockers(target.rules)
    pools, reason = [], ""
    for pool in spec.restores:
        if pool in blockers and target.value(blockers[pool]):
            reason = f"{target.name} has {target.rules.label(blockers[pool])}, which no item can treat."
        elif target.value(pool) >= target.maximum(pool):
            reason = f"{target.name} is already at {target.reading(pool)}."
        else:
            pools.append(pool)
    if not (pools or spec.boost or spec.effect or any(bearing.has(target, key) for key in spec.cures)):
        cured = listed((effect_label(target.rules, key) for key in spec.cures), "or")
        raise Refusal(reason or f"{target.name} is not {cured}.")
    return pools


def _apply(game: Game, user: Sheet, target: Sheet, thing: Owned, pools: list[str]) -> Iterator[str]:
    for pool in pools:
        rolled = thing.spec.restores[pool].filled(user.value).roll(game.dice).total
        effect = harm.heal(target, pool, max(0, rolled))
        yield target.rules.say(wording.RESTORED, amount=effect.amount, pool=effect.text)
    if boost := thing.spec.boost:
        equipment.start_boost(target, thing.item.kind, boost, game.now)
        yield boost_text(target.rules, boost)
    yield from filter(None, (bearing.end(target, key) for key in thing.spec.cures))
    if thing.spec.effect:
        yield bearing.give(target, thing.spec.effect, game.moment, giver=user)
