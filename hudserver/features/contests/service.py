"""Contests and roll-offs. No die is rolled until the other player has accepted, and then both are."""

from dataclasses import replace
from typing import Any

import msgspec

from hudserver.dice.notation import Notation
from hudserver.errors import Refusal
from hudserver.features.contests.rules import contests, wording
from hudserver.rules.actions import Action
from hudserver.rules.checks import TestResult
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.rules.terms import Plan, Terms
from hudserver.services import offers, rolls
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.store.events import Event
from hudserver.text import aside, checked

# Each is recorded for whoever accepts it, with the challenger's comment.
CONTEST = event_kind("contest", undo=None, reason_by=lambda event: event.characters[0])
ROLL_OFF = event_kind("roll_off", undo=None, reason_by=lambda event: event.facts.get("challenger"))
# Even two coins tie this often less than once in a billion.
_MOST_ROUNDS = 30


def challenge(game: Game, sheet: Sheet, opponent: Sheet, plan: Plan) -> Offer:
    game.require_control(sheet)
    if opponent.id == sheet.id or game.owns(opponent):
        raise Refusal("A contest needs another player's character.")
    for each in (sheet, opponent):
        each.require_able(Action.ROLL)
    plan.comment = checked(plan.comment, "comment", required=False)
    title = plan.attempt(sheet).title
    text = f"{sheet.name} challenges {opponent.name} to a contest{aside(plan.comment)}, rolling {title}."
    return offers.propose(game, CONTEST, text, sheet, opponent, {"plan": msgspec.to_builtins(plan)})


def settle(game: Game, offer: Offer, key: str, terms: Terms) -> Event:
    """`key` and `terms` are the test that the challenged player picked."""
    first, second = sheets = offers.parties(game, offer)
    game.require_control(second)
    for sheet in sheets:
        sheet.require_able(Action.ROLL)
    plan = msgspec.convert(offer.terms["plan"], Plan)
    # The challenger's terms were in the offer. These were not, so they may not be in the answerer's favour.
    if sum(amount for _, amount in terms.modifiers) > 0 or terms.advantage > 0:
        raise Refusal(
            "The challenger has not agreed to a bonus. Decline, and challenge them with it instead."
        )
    opening, answer = plan.attempt(first), terms.attempt(second, key)
    if not opening.test.can_meet(answer.test):
        raise Refusal(f"That is rolled differently from {first.rules.label(plan.key)}. Pick another.")
    met = contests.oppose(opening, answer, game.dice)
    results, won = [met.first, met.second], met.winner
    victor = next((sheet for sheet, result in zip(sheets, results, strict=True) if result is won), None)
    # Where totals are compared there is no target to pass, so only the winner has succeeded.
    results = [each if each.total is None else replace(each, success=each is won) for each in results]
    ties = [game.rules.say(wording.CONTEST_TIES, ties=met.ties_text)] if met.ties else []
    sides = list(zip(sheets, results, strict=True))
    text = game.rules.say(
        wording.CONTEST,
        first=first.name,
        second=second.name,
        comment=aside(plan.comment),
        first_roll=". ".join([*ties, _told(*sides[0])]),
        second_roll=_told(*sides[1]),
        outcome=_outcome(game.rules, victor.name if victor else None),
    )
    notes = [note for sheet, result in sides for note in rolls.consequences(game, sheet, result)]
    facts = {
        "outcome": "deadlock" if victor is None else "challenger" if victor is first else "opponent",
        "sides": [_facts(*side) for side in sides],
    }
    text = ". ".join([text, *notes])
    event = game.record(CONTEST, text, about=sheets, reason=plan.comment, facts=facts)
    if first.avatar is None:
        rolls.tell_absent(game, offer.sender, event)
    return event


def propose_roll_off(game: Game, avatar: str, dice: Notation, comment: str = "") -> Offer:
    """Needs no character on either side, and no rule of the game applies."""
    if avatar == game.me.key:
        raise Refusal("A roll-off needs another player.")
    if dice.names:
        raise Refusal("A roll-off is the same dice for both, so it cannot use a character's values.")
    if dice.goal or dice.repeats > 1:
        raise Refusal(
            "A roll-off compares one total from each player, so it cannot have a target or repeats."
        )
    if dice.minimum == dice.maximum:
        raise Refusal(f"{dice} always ties. Choose dice that can differ.")
    comment = checked(comment, "comment", required=False)
    text = (
        f"{_name(game, game.me.key)} challenges {_name(game, avatar)} to a roll-off{aside(comment)}: "
        f"the higher {dice} wins."
    )
    return offers.propose(game, ROLL_OFF, text, None, avatar, {"dice": str(dice), "comment": comment})


def roll_off(game: Game, offer: Offer) -> Event:
    dice, comment, rules = Notation.parse(offer.terms["dice"]), offer.terms["comment"], game.rules
    first, second = _name(game, offer.sender), _name(game, offer.recipient)
    rounds = []
    for _ in range(_MOST_ROUNDS):
        rounds.append([dice.roll(game.dice).total, dice.roll(game.dice).total])
        if lead := rounds[-1][0] - rounds[-1][1]:
            break
    text = rules.say(
        wording.ROLL_OFF,
        first=first,
        second=second,
        dice=dice,
        comment=aside(comment),
        rolls=", then ".join(rules.say(wording.ROLL_OFF_PAIR, first=a, second=b) for a, b in rounds),
        outcome=_outcome(rules, (first if lead > 0 else second) if lead else None),
    )
    outcome = "deadlock" if not lead else "challenger" if lead > 0 else "opponent"
    facts = {"outcome": outcome, "challenger": offer.sender, "rounds": rounds}
    event = game.record(ROLL_OFF, text, reason=comment, facts=facts)
    rolls.tell_absent(game, offer.sender, event)
    return event


def _name(game: Game, avatar: str) -> str:
    sheet = game.playing() if avatar == game.me.key else game.sheet_of(avatar)
    return sheet.name if sheet else game.avatar(avatar).label


def _outcome(rules: Ruleset, victor: str | None) -> str:
    return rules.say(wording.CONTEST_WON, name=victor) if victor else rules.say(wording.CONTEST_DEADLOCK)


def _told(sheet: Sheet, result: TestResult) -> str:
    text, bonus = result.text, result.attempt.bonus
    if bonus is not None and result.attempt.test.kind:
        text = result.sum + (f", {result.critical_text}" if result.critical else "")
    elif bonus is not None:
        added = f"{'-' if bonus < 0 else '+'} {abs(bonus)}"
        text = sheet.rules.say(wording.CONTEST_TOTAL, die=result.shown, added=added, total=result.total)
    return sheet.rules.say(wording.CONTEST_ROLL, name=sheet.name, test=result.attempt.title, result=text)


def _facts(sheet: Sheet, result: TestResult) -> dict[str, Any]:
    score = {"target": result.attempt.target} if result.total is None else {"total": result.total}
    outcome = {"success": result.success, "critical": result.critical}
    return {"character": sheet.id, "test": result.attempt.key, "die": result.die, **score, **outcome}
