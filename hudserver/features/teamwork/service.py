"""Teamwork. Help is given to one planned test, and goes when that test is rolled or called off."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import msgspec

from hudserver.errors import NotFound, Refusal
from hudserver.features.teamwork.rules import Teamwork
from hudserver.loader import Hook
from hudserver.rules.actions import Action
from hudserver.rules.checks import Attempt
from hudserver.rules.sheet import Sheet
from hudserver.rules.terms import Plan
from hudserver.services import offers, rolls
from hudserver.services.codes import new_id
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.store.documents import Kind
from hudserver.store.events import Event
from hudserver.text import aside, checked

HELP = "help"


class Team(msgspec.Struct, omit_defaults=True):
    """`player` leads as the character `leader`. `helpers` are characters by avatar, so each counts once."""

    id: str
    player: str
    leader: str
    plan: Plan
    expires: int
    helpers: dict[str, str] = {}
    # For a task that is done to a character, who may have to agree to it and cannot help with it.
    patient: str | None = None
    by_wounds: bool = False
    consented: bool = False


# By the leader's character id.
TEAM = Kind("team", Team, ttl_seconds=offers.LIFETIME_SECONDS)


@dataclass(frozen=True)
class Task:
    """What a team does, where that is more than a plain test.

    `title` puts the test's own title into words about the task. `state` gives a line for the leader's menu.
    """

    title: Callable[[Game, Team, str], str]
    attempt: Callable[[Game, Sheet, Team], Attempt]
    perform: Callable[[Game, Sheet, Team], Event]
    state: Callable[[Game, Team], str]


# Gives the task of a team that is the feature's own, and None for any other.
special_task = Hook[Callable[[Team], Task | None]]("service")


def task_for(team: Team) -> Task | None:
    return next(filter(None, (find(team) for find in special_task)), None)


def current(game: Game, leader_id: str | None) -> Team | None:
    team = game.tx.get(TEAM, leader_id) if leader_id else None
    return team if team and team.expires > game.now else None


def need(game: Game, leader: Sheet, team_id: str | None = None) -> Team:
    team = current(game, leader.id)
    if team is None or team_id not in (None, team.id):
        raise NotFound("That test is over." if team_id else f"{leader.name} has not asked for help.")
    return team


def gather(
    game: Game, leader: Sheet, plan: Plan, asked: Sequence[Sheet], patient: Sheet | None = None
) -> Team:
    """Starts afresh: help that was given for an earlier test is dropped."""
    game.require_control(leader)
    leader.require_able(Action.ROLL)
    leader.rules.need(Teamwork)
    plan.comment = checked(plan.comment, "comment", required=False)
    if earlier := current(game, leader.id):
        call_off(game, leader, earlier)
    team = Team(offers.ID_MARK + new_id(), game.me.key, leader.id, plan, 0)
    team.patient = patient.id if patient else None
    invite(game, leader, game.tx.put(TEAM, leader.id, team), asked)
    return team


def invite(game: Game, leader: Sheet, team: Team, asked: Sequence[Sheet]) -> None:
    game.require_control(leader)
    if not asked:
        raise Refusal("There is nobody near who can help. Name someone, or roll alone.")
    task = task_of(game, leader, team)
    waiting = {each.recipient for each in _unanswered(game, team) if each.kind == HELP}
    for sheet in asked:
        _require_fit(game, team, sheet, game.player_of(sheet))
        if game.player_of(sheet) not in waiting:
            text = f"{leader.name} asks {sheet.name} for help with {task}."
            waiting.add(offers.propose(game, HELP, text, leader, sheet, {"team": team.id}).recipient)
    team.expires = game.now + offers.LIFETIME_SECONDS


def able(game: Game, sheets: Sequence[Sheet], team: Team | None = None) -> list[Sheet]:
    """Those who could be asked."""
    busy = {team.patient, *team.helpers.values()} if team else set()
    return offers.askable(game, HELP, _fit(each for each in sheets if each.id not in busy))


def _fit(sheets: Iterable[Sheet]) -> list[Sheet]:
    return [each for each in sheets if not (each.barred(Action.ROLL) or each.barred(Action.HELP))]


def join(game: Game, offer: Offer) -> str:
    leader, helper = offers.parties(game, offer)
    game.require_control(helper)
    team = need(game, leader, offer.terms["team"])
    _require_fit(game, team, helper, game.me.key)
    team.helpers[game.me.key] = helper.id
    text = f"{helper.name} helps {leader.name} with {task_of(game, leader, team)}."
    prompt_leader(game, team, text)
    return text


def prompt_leader(game: Game, team: Team, news: str) -> None:
    acting = "" if game.sheet(team.leader).avatar else f"as ={team.leader} "
    game.notify(team.player, news, command=f"{acting}team status {team.id}")


def task_of(game: Game, leader: Sheet, team: Team) -> str:
    title = team.plan.attempt(leader).title + aside(team.plan.comment)
    task = task_for(team)
    return task.title(game, team, title) if task else title


def helpers_of(game: Game, team: Team) -> list[Sheet]:
    """Those who said yes and are still fit to help."""
    return _fit(map(game.sheet, team.helpers.values()))


def attempt(game: Game, leader: Sheet, team: Team, plan: Plan | None = None) -> Attempt:
    """The team's test with its help. `plan` stands in for the team's own where modifiers were added."""
    plan = plan or team.plan
    terms = leader.rules.need(Teamwork).helped(plan.terms, len(helpers_of(game, team)))
    return terms.attempt(leader, plan.key)


def roll(game: Game, leader: Sheet, team: Team) -> Event:
    helped = attempt(game, leader, team)
    disband(game, leader, team)
    return rolls.roll_test(game, leader, helped, team.plan.comment, helpers=helpers_of(game, team))


def call_off(game: Game, leader: Sheet, team: Team) -> None:
    disband(game, leader, team)
    for avatar in team.helpers:
        game.notify(avatar, f"{leader.name} calls off the test that you were helping with.")


def disband(game: Game, leader: Sheet, team: Team) -> None:
    game.require_control(leader)
    for offer in _unanswered(game, team):
        offers.close(game, offer)
    game.tx.delete(TEAM, team.leader)


def _unanswered(game: Game, team: Team) -> list[Offer]:
    return [offer for offer in offers.sent(game) if offer.terms.get("team") == team.id]


def _require_fit(game: Game, team: Team, helper: Sheet, player: str | None) -> None:
    if player == team.player:
        raise Refusal("You cannot help yourself, even with another character.")
    if helper.id == team.patient:
        raise Refusal(f"{helper.name} is the patient, and cannot help.")
    if player in team.helpers:
        raise Refusal(f"{helper.name}'s player is already helping.")
    helper.require_able(Action.ROLL)
    helper.require_able(Action.HELP)
