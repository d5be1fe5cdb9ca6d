"""Battles and spars in a fixed order, with rewards, wagers and fighters who can lose control."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Annotated, ClassVar

import msgspec

from hudserver.dice.formula import Formula
from hudserver.dice.notation import Notation
from hudserver.dice.source import any_of
from hudserver.errors import Refusal
from hudserver.features.abilities.rules.mechanic import Abilities, pools_left
from hudserver.features.abilities.rules.moves import Move
from hudserver.features.battles.rules import consent, stakes
from hudserver.features.battles.rules.strikes import Strike, StrikeRule, StrikeUnderWay
from hudserver.features.battles.rules.transformation import Transformation, in_frenzy
from hudserver.features.effects.rules.attacks import aftermath, taker
from hudserver.features.effects.rules.bearing import bar
from hudserver.features.effects.rules.effect import ATTACK, FLEE
from hudserver.features.gear.rules.goods import Goods
from hudserver.features.health.rules.knockout import Knockout
from hudserver.features.scenes.rules.fights import BURST, DEFEATED, UNWILLING, Arena, Fight, FightRules, Order
from hudserver.rules import wording
from hudserver.rules.actions import Action
from hudserver.rules.busy import FIGHTING
from hudserver.rules.character import Condition
from hudserver.rules.conditions import Kept, WithMechanic, condition_kind
from hudserver.rules.fields import Amount, FixedDice, Label, OwnDice, PoolKey, Spec, ValueKey
from hudserver.rules.mechanic import Moment
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Mistake
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.text import aside

BATTLE, SPAR = "battle", "spar"
# A condition that counts the day's spars.
SPARRED = condition_kind("sparred", ends=Kept())
condition_kind(FIGHTING, ends=WithMechanic("battles"))
_MOST_TOTALS = 100
_LOW_PERCENT = 25

TERMS = Phrase("battle_terms", "It is a {kind}{reason}")
NO_FLEEING = Phrase("battle_no_fleeing", "Nobody can flee")
ORDER = Phrase("battle_order", "Order of turns: {order}")
TIE = Phrase("battle_tie", "Tie for initiative: {rolls}")
SPENT = Phrase("spar_lost", "{name} can spar no more")
ESCALATES = Phrase("spar_escalates", "The spar is now a battle")
FLAILS = Phrase("frenzy_flails", "{name} has nothing to attack with")
DRAINED = Phrase("battle_drain", "{name} has {pool}")
STRUCK = Phrase("battle_struck", "{pool}", spare=("name", "amount"))
WITHDRAWS = Phrase("battle_withdraws", "The fight goes on without {name}")
WALKOVER = Phrase("battle_walkover", "A win by skips pays nothing, unless a GM made them")
EARNS = Phrase("battle_reward", "{name} earns {amount}")


class Turns(Spec):
    value: ValueKey
    tie_dice: FixedDice


class Fleeing(Spec):
    dice: OwnDice
    under: Formula


class Drain(Spec):
    pool: PoolKey
    amount: Amount = 1


class Contest(Spec):
    """What the winners and the losers each earn, and whether one can leave by giving up."""

    winner: Amount = 0
    loser: Amount = 0
    may_yield: bool = True


class Spar(Contest):
    ends_at_percent: Annotated[int, Bounds(0, 99)] = 10
    per_day: Annotated[int, Bounds(1, 1000)] = 1


class Battles(FightRules, kw_only=True):
    """A fight's state holds `scene`, `reason`, `order`, `drained_turn`, `was_spar`, two leaders' `stakes`, and
    `no_fleeing`, which is `refereed` once a GM has ruled on it.
    """

    key: ClassVar[str] = "battles"
    common_start: ClassVar[bool] = False
    how_to_start: ClassVar[str] = "Scene > Spar or Battle starts one, once the other player accepts."
    has_outbreaks: ClassVar[bool] = True

    health: PoolKey
    reward: ValueKey
    initiative: Turns
    attack: StrikeRule
    flee: Fleeing
    battle: Contest
    spar: Spar
    paid_per_day: Annotated[int, Bounds(1, 1000)] = 5
    drain: Drain | None = None
    reasons: Annotated[list[Label], Bounds(maximum=10)] = []

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        if rules.find(Abilities) is None:
            yield Mistake("attack", f"Attacks are abilities, so this needs [mechanics.{Abilities.key}] too.")
        if self.attack.backfire_up_to >= self.attack.critical_from:
            yield Mistake("attack.backfire_up_to", "This must be lower than critical_from.")
        if self.attack.dice.maximum - self.attack.dice.minimum >= _MOST_TOTALS:
            yield Mistake("attack.dice", f"These dice can have at most {_MOST_TOTALS} different totals.")
        else:
            try:
                self.attack.dice.outcomes()
            except Refusal as refusal:
                yield Mistake("attack.dice", f"Players are shown their chance to hit, but {refusal}")
        if self.initiative.tie_dice.minimum == self.initiative.tie_dice.maximum:
            yield Mistake("initiative.tie_dice", "Dice that always show the same cannot break a tie.")
        elif _nearly_always_ties(self.initiative.tie_dice):
            yield Mistake("initiative.tie_dice", "These dice tie too often to break a tie. Use plainer ones.")

    def terms(self, fight: Fight) -> Contest:
        return self.spar if fight.kind == SPAR else self.battle

    def spars_today(self, sheet: Sheet, now: int) -> int:
        mark = sheet.character.conditions.get(SPARRED)
        count = mark.details.get("count") if mark and mark.until > now else 0
        return count if isinstance(count, int) else 0

    def too_hurt_to_spar(self, sheet: Sheet, damage: int = 0) -> bool:
        left = sheet.value(self.health) - damage
        return left * 100 <= sheet.maximum(self.health) * self.spar.ends_at_percent

    def is_sparring(self, fight: Fight, sheet: Sheet) -> bool:
        """Whether a fighter risks no more than a spar does. In a battle, that is one who never agreed to it."""
        return fight.kind == SPAR or (consent.is_unwilling(fight, sheet) and not in_frenzy(sheet))

    def strike(
        self,
        arena: Arena,
        sheet: Sheet,
        target: Sheet,
        move: Move,
        comment: str = "",
        *,
        ends_turn: bool = False,
    ) -> tuple[Strike, list[str]]:
        """One that `ends_turn` takes the turn's drain as well."""
        rules, abilities = arena.rules, arena.rules.need(Abilities)
        costs = list(abilities.price(sheet, move))
        paid = abilities.pay(sheet, move)

        def spare(victim: Sheet, damage: int) -> bool:
            return self.is_sparring(arena.fight, victim) and self.too_hurt_to_spar(victim, damage)

        target, guarding = taker(arena, sheet, target)
        attack = StrikeUnderWay(self.attack, sheet, target, move, self.health, spare)
        blow, landed = attack.resolve(arena.moment)
        strike = attack.told(blow, comment)
        said = [*guarding, strike.text, *attack.protection_notes]
        if landed:
            victim = landed.victim
            phrase = STRUCK if victim is target and landed.taken == blow.damage else wording.DAMAGE
            said.append(rules.say(phrase, name=victim.name, amount=landed.taken, pool=landed.state))
            if attack.spent:
                arena.fight.fighters[victim.id].out = DEFEATED
                said.append(rules.say(SPENT, name=victim.name))
        hit = landed is not None and landed.victim is target
        said += aftermath(sheet, target, move.effect if hit else None, arena.moment)
        return strike, [*said, *(self._drain(arena, sheet, costs, brief=True) if ends_turn else paid)]

    def start(self, arena: Arena) -> Iterable[str]:
        fight, moment = arena.fight, arena.moment
        yield arena.rules.say(TERMS, kind=fight.kind, reason=aside(fight.state.get("reason", "")))
        if fight.state.get("no_fleeing"):
            yield arena.rules.say(NO_FLEEING)
        yield from consent.who_is_spared(arena)
        for sheet in arena.standing() if fight.kind == SPAR else ():
            count = self.spars_today(sheet, moment.now) + 1
            tomorrow = moment.calendar.next_day(moment.now)
            sheet.character.conditions[SPARRED] = Condition(moment.now, tomorrow, details={"count": count})
        for each, goods in msgspec.convert(fight.state.get("stakes", {}), dict[str, Goods]).items():
            if goods:
                yield stakes.place(arena.sheets[each], goods, fight.id, fight.state["scene"])

    def order(self, arena: Arena) -> Order:
        state, standing = arena.fight.state, arena.fight.standing()
        said: list[str] = []
        if "order" not in state:
            scores = {each: arena.sheets[each].value(self.initiative.value) for each in standing}
            state["order"] = list(self._ranked(arena, scores, said))
            said.append(arena.rules.say(ORDER, order=", ".join(arena.sheets[e].name for e in state["order"])))
        state["order"] += [each for each in standing if each not in state["order"]]
        return Order([[each] for each in state["order"] if each in standing], ". ".join(said))

    def is_disturbed(self, arena: Arena) -> bool:
        fight = arena.fight
        wild = [sheet for sheet in arena.standing() if in_frenzy(sheet)]
        return any(fight.kind == SPAR or fight.up.get(sheet.id) for sheet in wild)

    def react(self, arena: Arena) -> Iterable[str]:
        fight = arena.fight
        for each, fighter in fight.fighters.items():
            sheet = arena.sheets[each]
            if fighter.out and fight_of(sheet) == fight.id and not self._is_decided(arena):
                yield arena.rules.say(WITHDRAWS, name=sheet.name)
                yield from self.release(sheet, fight.id)
            elif not fighter.out and each not in fight.state.get("order", ()) and fight_of(sheet) != fight.id:
                mark = Condition(arena.moment.now, details={"fight": fight.id})
                sheet.character.conditions[FIGHTING] = mark
        yield from self._escalate(arena)
        for sheet in self._able(arena):
            if in_frenzy(sheet) and fight.up.get(sheet.id) and not self._is_decided(arena):
                fight.up[sheet.id] = 0
                yield from self._rampage(arena, sheet)

    def start_turn(self, arena: Arena, sheet: Sheet) -> Iterable[str]:
        # An effect such as poison has just done its damage, and must knock nobody out where a blow could not.
        if self.is_sparring(arena.fight, sheet) and sheet.value(self.health) < 1:
            sheet.add_clamped(self.health, 1 - sheet.value(self.health))
            yield f"{arena.rules.say(SPENT, name=sheet.name)}: {sheet.reading(self.health)}"

    def end_turn(self, arena: Arena, sheet: Sheet) -> Iterable[str]:
        """Acts once a turn, so an action can call it early and be told in one line with its drain."""
        return self._drain(arena, sheet, ())

    def is_out(self, fight: Fight, sheet: Sheet) -> bool:
        beaten = (
            self.too_hurt_to_spar(sheet) if self.is_sparring(fight, sheet) else sheet.value(self.health) <= 0
        )
        return beaten or sheet.barred(Action.FIGHT) is not None

    def runs_amok(self, sheet: Sheet) -> bool:
        return in_frenzy(sheet)

    def can_be_set_upon(self, sheet: Sheet) -> bool:
        return super().can_be_set_upon(sheet) and not (sheet.avatar and self.too_hurt_to_spar(sheet))

    def outbreak_kind(self) -> str:
        return BATTLE

    def scene_terms(self, rules: Ruleset) -> str:
        forms = rules.find(Transformation)
        if forms is None:
            return super().scene_terms(rules)
        return (
            f"A member who goes {forms.frenzy.label} attacks all the others who joined after them, "
            "and whoever invited them."
        )

    def risks(self, rules: Ruleset) -> str:
        health, knockout = rules.label(self.health), rules.find(Knockout)
        after = ", and unconscious until next week" if knockout and knockout.pool == self.health else ""
        return (
            f"A fighter is out at 0 {health}{after}.{'' if self.battle.may_yield else ' Nobody can yield.'}"
        )

    def bars_move(self, arena: Arena, sheet: Sheet, move: str) -> str | None:
        fight = arena.fight
        if move in ("join", BURST) and (fight.kind == SPAR or fight.state.get("was_spar")):
            return "A spar is only for those who agreed to it."
        if in_frenzy(sheet) and move != BURST:
            return sheet.barred(Action.CHOOSE_MOVE)
        if move == "flee" and (reason := bar(sheet, FLEE)):
            return reason
        if move == "flee" and consent.is_cornered(fight, sheet):
            return "Nobody can flee from this fight."
        if move == "yield" and not (self.terms(fight).may_yield or consent.is_unwilling(fight, sheet)):
            return f"A {fight.kind} cannot be given up. Try to flee, or offer a truce."
        return None

    def rewards(self, arena: Arena, winner: str | None) -> dict[str, int]:
        terms, due = self.terms(arena.fight), {}
        for each, fighter in arena.fight.fighters.items() if winner else ():
            due[each] = (
                terms.winner if fighter.side == winner and fighter.out in ("", DEFEATED) else terms.loser
            )
        return {each: amount for each, amount in due.items() if amount}

    def forfeits(self, arena: Arena, winner: str | None) -> dict[str, str]:
        fighters, leaders = arena.fight.fighters, arena.fight.state.get("stakes", {})
        taker = next((each for each in leaders if fighters[each].side == winner), None)
        return {each: taker for each in leaders if taker and each != taker and not fighters[each].timed_out}

    def most_paid_a_day(self) -> int:
        return self.paid_per_day

    def finish(self, arena: Arena, winner: str | None, cancelled: bool) -> Iterable[str]:
        fight, rules, due = arena.fight, arena.rules, self.rewards(arena, winner)
        if fight.walkover:
            yield rules.say(WALKOVER)
        for each in fight.fighters:
            sheet = arena.sheets[each]
            yield from self.release(sheet, fight.id)
            if each in arena.unpaid:
                yield arena.unpaid[each]
            elif each in due and (amount := sheet.add_clamped(self.reward, due[each])):
                yield rules.say(EARNS, name=sheet.name, amount=rules.amount(self.reward, amount))
        takers = self.forfeits(arena, winner)
        for each in fight.state.get("stakes", {}):
            yield from stakes.hand_over(arena.sheets[each], fight.id, arena.sheets[takers.get(each, each)])

    def release(self, sheet: Sheet, fight_id: str) -> Iterator[str]:
        """Ends what lasts as long as a fight, unless the character is in another by now."""
        if fight_of(sheet) == fight_id:
            del sheet.character.conditions[FIGHTING]
            if forms := sheet.rules.find(Transformation):
                yield from forms.come_down(sheet)

    def catch_up(self, sheet: Sheet, moment: Moment) -> Iterable[str]:
        return stakes.deliver_owed(sheet)

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        for heading, prefix in (("At stake", stakes.STAKE), ("Kept until there is room", stakes.OWED)):
            for goods in stakes.held(sheet, prefix).values():
                yield heading, goods.text(sheet.rules)
        if count := self.spars_today(sheet, now):
            yield "Spars today", f"{count} of {self.spar.per_day}"

    def blow_pool(self) -> str:
        return self.health

    def _drain(
        self, arena: Arena, sheet: Sheet, costs: Sequence[str], *, brief: bool = False
    ) -> Iterator[str]:
        """`costs` are the pools that the turn's action drew on. A `brief` line tells of the drain once it is low."""
        state, turn = arena.fight.state, arena.fight.turn
        drained, state["drained_turn"] = state.get("drained_turn") == turn, turn
        if not self.drain or drained or in_frenzy(sheet) or sheet not in self._able(arena):
            yield from pools_left(sheet, costs)
            return
        pool = self.drain.pool
        moved = sheet.add_clamped(pool, -self.drain.amount)
        low = sheet.value(pool) * 100 <= sheet.maximum(pool) * _LOW_PERCENT
        yield from pools_left(sheet, [*costs, pool] if moved and (low or not brief) else costs, DRAINED)
        if (forms := arena.rules.find(Transformation)) and not self._is_decided(arena):
            yield from forms.after_change(sheet, arena.moment)
            yield from self._escalate(arena)

    def _ranked(self, arena: Arena, scores: dict[str, int], said: list[str]) -> Iterator[str]:
        for _, equals in groupby(sorted(scores, key=scores.__getitem__, reverse=True), scores.__getitem__):
            tied = list(equals)
            if len(tied) == 1:
                yield tied[0]
                continue
            rolls = {each: self.initiative.tie_dice.roll(arena.moment.dice).total for each in tied}
            shown = ", ".join(f"{arena.sheets[each].name} {total}" for each, total in rolls.items())
            said.append(arena.rules.say(TIE, rolls=shown))
            yield from self._ranked(arena, rolls, said)

    def _able(self, arena: Arena) -> list[Sheet]:
        return [sheet for sheet in arena.standing() if not self.is_out(arena.fight, sheet)]

    def _is_decided(self, arena: Arena) -> bool:
        return len({arena.fight.fighters[sheet.id].side for sheet in self._able(arena)}) < 2

    def _escalate(self, arena: Arena) -> Iterator[str]:
        if (
            arena.fight.kind == SPAR
            and any(map(in_frenzy, self._able(arena)))
            and not self._is_decided(arena)
        ):
            calm = [each.id for each in self._able(arena) if each.avatar and not in_frenzy(each)]
            arena.fight.kind = BATTLE
            arena.fight.state |= {UNWILLING: calm, "was_spar": True}
            yield arena.rules.say(ESCALATES)
            yield from consent.who_is_spared(arena)

    def _rampage(self, arena: Arena, sheet: Sheet) -> Iterator[str]:
        abilities, dice = arena.rules.need(Abilities), arena.moment.dice
        # Also the turn in which a frenzy ends is free of the drain.
        arena.fight.state["drained_turn"] = arena.fight.turn
        moves = [move for move in abilities.attacks(sheet) if not abilities.why_not(sheet, move)]
        if moves and not bar(sheet, ATTACK):
            move = any_of(moves, dice)
            target = any_of([each for each in self._able(arena) if each.id != sheet.id], dice)
            yield from self.strike(arena, sheet, target, move)[1]
        else:
            yield arena.rules.say(FLAILS, name=sheet.name)
        if sheet.value(self.health) > 0 and (forms := arena.rules.find(Transformation)):
            yield from forms.recover(sheet, arena.moment)


def fight_of(sheet: Sheet) -> str | None:
    """The id of the fight that the character is marked as standing in."""
    mark = sheet.character.conditions.get(FIGHTING)
    return str(mark.details.get("fight", "")) if mark else None


def _nearly_always_ties(dice: Notation) -> bool:
    if dice.terms and not dice.edge:
        return False
    ways = dice.outcomes().values()
    return max(ways) * 10 > sum(ways) * 9
