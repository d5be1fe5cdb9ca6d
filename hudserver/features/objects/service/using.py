"""A player uses an object: its conditions, then one event with all that came of it."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

from hudserver.errors import Forbidden, Refusal
from hudserver.features.objects.rules.goods import Bundle, Ware
from hudserver.features.objects.rules.settings import WALK, Behaviour, Result, behaviour_of
from hudserver.features.objects.service import documents, limits, membership, profit, results
from hudserver.features.objects.service.documents import WorldObject
from hudserver.features.scenes.service import turns
from hudserver.features.scenes.service.scenes import in_fight
from hudserver.features.wounds.rules import IN_FACILITY
from hudserver.rules.actions import Action
from hudserver.rules.character import Condition
from hudserver.rules.checks import Attempt, prepare
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet, default_sheet, require_active
from hudserver.services import hooks, rolls
from hudserver.services.event_kinds import Undo, event_kind
from hudserver.services.game import Game, NoCharacter
from hudserver.store.events import Event
from hudserver.text import duration, quoted

USE = event_kind("object", undo=Undo("the outcome of using an object", harm=True))
# After a failure that rolled nothing and cost nothing, such as for want of a key.
_SHORT_WAIT_SECONDS = 10


@dataclass(frozen=True)
class Use:
    event: Event
    behaviour: Behaviour
    passed: bool
    # What the fight did next, where this took an action.
    sequel: Sequence[Event] = ()

    @property
    def opens(self) -> bool:
        return self.passed and bool(self.behaviour.opens)


def behaviour(game: Game, thing: WorldObject) -> Behaviour:
    """Under the rules that the user plays by, which in a fight may be older than the community's."""
    sheet = game.sheet_of(game.actor.avatar or "")
    try:
        found = behaviour_of(sheet.rules if sheet else game.rules, thing.settings)
        faction, rank = membership.settled(game, found.faction, found.rank)
        if profit.pays_out(found):
            profit.require_no_endless_gain(game, thing, found)
    except Refusal as refusal:
        raise Refusal(f"{quoted(thing.name)} is out of order. Tell a GM. {refusal}") from None
    return replace(found, faction=faction, rank=rank)


def attempt_at(thing: WorldObject, rule: Behaviour, sheet: Sheet) -> Attempt:
    modifiers = [("", rule.modifier)] if rule.modifier else []
    attempt = partial(prepare, sheet, rule.test, rule.difficulty, modifiers, obstacle=thing.name)
    found = attempt(rule.target)
    return found if found.has_target else attempt(_even_target(sheet.rules, rule.test))


def _even_target(rules: Ruleset, test: str) -> int:
    """For a test with no target of its own: the middle total of a character with default values."""
    usual = prepare(default_sheet(rules), test)
    ways = usual.dice.outcomes()
    totals = sorted(ways)
    so_far = list(accumulate(ways[total] for total in totals))
    return totals[bisect_left(so_far, (so_far[-1] + 1) // 2)] + (usual.bonus or 0)


def needs_consent(game: Game, thing: WorldObject, rule: Behaviour) -> bool:
    """Whether the use would spend something. It refuses what could not be done even then."""
    sheet = _user(game, thing, rule)
    return bool(sheet and (rule.price or rule.sells) and not _lacking(game, sheet, rule))


def require_affordable(sheet: Sheet, *prices: Bundle) -> None:
    total = Bundle()
    for price in prices:
        for mine, theirs in ((total.balances, price.balances), (total.items, price.items)):
            mine.update({key: mine.get(key, 0) + amount for key, amount in theirs.items()})
    if results.missing(sheet, total):
        raise Refusal(f"That costs {total.text(sheet.rules)}, which {sheet.name} does not have.")


def use(game: Game, thing: WorldObject, rule: Behaviour, ware: Ware | None = None) -> Use:
    """The caller has the player's consent, if `needs_consent` asks for it."""
    sheet, name = _user(game, thing, rule), quoted(thing.name)
    who = sheet.name if sheet else game.me.label if game.me.name else "A visitor"
    test, paid = None, False
    if sheet and (lacks := _lacking(game, sheet, rule)):
        passed, said = False, [f"{who} tries {name}, which takes {lacks}"]
        _require_room(sheet, rule.failing, None)
    else:
        # One that has only results for failing, and no way to pass, catches everyone.
        passed = _has_conditions(rule) or not _catches_everyone(rule)
        said = [f"{who} {'uses' if passed else 'runs into'} {name}"]
        if sheet:
            attempt = _prepare(thing, rule, sheet, ware)
            paid = bool(rule.price or ware)
            if attempt:
                test = attempt.roll(game.dice)
                passed, said = test.success, [f"{who} rolls {attempt.title}: {test.text}"]
            elif rule.test:
                passed, said = False, [f"{who} is in no state to avoid {name}"]
            if rule.price:
                said.append(f"{who} pays {rule.price.text(sheet.rules)}")
    if sheet:
        said += _outcome(game, thing, sheet, rule, passed, ware)
        said += rolls.consequences(game, sheet, test) if test else []
    if rule.opens:
        said.append("It opens" if passed else "It stays shut")
    wait = rule.cooldown if passed else rule.fail_cooldown
    if not (passed or test or paid or _touches_sheet(rule.failing)):
        wait = min(wait, _SHORT_WAIT_SECONDS)
    result = rule.passing if passed else rule.failing
    counted = limits.count_use(game, thing, rule, game.me.key, counts=passed or bool(result.gives), wait=wait)
    thing.last_used = game.now
    seen = test or rule.opens or result.damage or result.heals or result.effect
    event = game.record(
        USE,
        ". ".join(said),
        about=[sheet] if sheet else [],
        visibility="public" if seen else "private",
        test=test,
        facts={"object": thing.id, "passed": passed, **counted},
    )
    acted = sheet and _takes_an_action(rule) and (test or result.effect)
    return Use(event, rule, passed, turns.spend_action(game, sheet) if sheet and acted else ())


def _user(game: Game, thing: WorldObject, rule: Behaviour) -> Sheet | None:
    """The character, once it is known that it may try. A plain door or sign serves a visitor too."""
    avatar = game.actor.avatar or ""
    sheet = game.sheet_of(avatar)
    plain = not (_has_conditions(rule) or rule.facility or any(map(_touches_sheet, _both(rule))))
    if not plain:
        if sheet is None:
            raise NoCharacter
        require_active(sheet)
    if thing.kind == "vendor" and not (rule.sells or rule.passing.gives):
        raise Refusal(f"{quoted(thing.name)} has nothing for sale yet.")
    if thing.kind == "teleporter" and not rule.destination:
        raise Refusal(f"{quoted(thing.name)} has no destination yet.")
    limits.require_ready(game, thing, rule, avatar)
    if sheet is None or plain:
        return sheet
    trades, heals = any(each.gives for each in _both(rule)), any(each.heals for each in _both(rule))
    if (trades or heals or rule.sells) and _is_authors_own(game, thing):
        raise Forbidden(f"You chose settings of {quoted(thing.name)}, so your own characters cannot use it.")
    if limits.is_own_restock(game, thing, rule) and not game.settings.staff_favour_self:
        raise Forbidden(
            f"You restocked {quoted(thing.name)}, so your own characters cannot take from that stock."
        )
    if trades or rule.sells:
        sheet.require_able(Action.TRADE)
    if heals:
        sheet.require_able(Action.BE_AIDED)
    if (trades or heals or rule.sells) and in_fight(game, sheet):
        raise Refusal(f"{sheet.name} cannot use {quoted(thing.name)} during a fight.")
    if _takes_an_action(rule) and in_fight(game, sheet):
        turns.require_turn(game, sheet)
    return sheet


def _takes_an_action(rule: Behaviour) -> bool:
    """In a fight. A hazard does not, since nobody chooses it and it must catch them on any turn."""
    chosen = rule.trigger != WALK or rule.opens or rule.destination
    return bool(chosen and (rule.test or rule.passing.effect))


def _lacking(game: Game, sheet: Sheet, rule: Behaviour) -> str:
    if rule.faction and (lacks := membership.lacking(game, sheet, rule.faction, rule.rank)):
        return lacks
    short = results.missing(sheet, rule.needs)
    return short.text(sheet.rules) if short else ""


def _prepare(thing: WorldObject, rule: Behaviour, sheet: Sheet, ware: Ware | None) -> Attempt | None:
    """Takes the price, and gives the test. There is none for someone who is carried into a hazard."""
    require_affordable(sheet, rule.price, *([ware.price] if ware else []))
    results.pay(sheet, rule.price)
    _require_room(sheet, rule.passing, ware)
    _require_room(sheet, rule.failing, None)
    if not rule.test or (rule.trigger == WALK and sheet.barred(Action.ROLL)):
        return None
    sheet.require_able(Action.ROLL)
    return attempt_at(thing, rule, sheet)


def _require_room(sheet: Sheet, result: Result, ware: Ware | None) -> None:
    bought = [ware.goods] if ware else []
    for goods in [lot.goods for lot in result.gives] or [Bundle()] * len(bought):
        results.require_room(sheet, goods, *bought)


def _outcome(
    game: Game, thing: WorldObject, sheet: Sheet, rule: Behaviour, passed: bool, ware: Ware | None
) -> list[str]:
    said, rules = [], sheet.rules
    if passed and ware:
        results.pay(sheet, ware.price)
        results.hand_over(game, sheet, ware.goods)
        said.append(f"{sheet.name} buys {ware.goods.text(rules)} for {ware.price.text(rules)}")
    if passed and rule.facility:
        sheet.character.conditions[IN_FACILITY] = Condition(game.now, game.now + rule.facility)
        said.append(f"{sheet.name} can be operated on for {duration(rule.facility)}")
    result = rule.passing if passed else rule.failing
    if result.effect and _is_authors_own(game, thing):
        result = replace(result, effect="")
        said.append(f"{sheet.name} gets no effect from an object that their own player set")
    return said + results.apply(game, sheet, result)


def _is_authors_own(game: Game, thing: WorldObject) -> bool:
    return game.actor.avatar in thing.authors.values() and not game.settings.staff_favour_self


def _both(rule: Behaviour) -> tuple[Result, Result]:
    return rule.passing, rule.failing


def _has_conditions(rule: Behaviour) -> bool:
    return bool(rule.test or rule.needs or rule.faction or rule.price or rule.sells)


def _touches_sheet(result: Result) -> bool:
    return bool(result.gives or result.damage or result.heals or result.effect)


def _catches_everyone(rule: Behaviour) -> bool:
    offers = rule.opens or rule.destination or rule.facility or rule.missions or rule.passing != Result()
    return _touches_sheet(rule.failing) and not offers


@hooks.on_undo
def _give_back(game: Game, event: Event) -> None:
    if event.kind == USE and event.actor and (thing := documents.get(game, event.facts["object"])):
        limits.give_back(game, thing, event.actor, event.facts)
