"""Surgery. The patient's player agrees to each operation, and everything is checked again at the roll."""

from collections.abc import Sequence

import msgspec

from hudserver.errors import Refusal
from hudserver.features.scenes.service import scenes
from hudserver.features.teamwork import service as teams
from hudserver.features.teamwork.service import Team
from hudserver.features.wounds.rules import IN_FACILITY, SURGERY, Wounds
from hudserver.rules.actions import Action
from hudserver.rules.checks import Attempt
from hudserver.rules.names import listed
from hudserver.rules.sheet import Sheet
from hudserver.rules.terms import Plan, Terms
from hudserver.services import offers, rolls
from hudserver.services.event_kinds import Undo, effect_on, event_kind
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.services.rolls import with_helpers
from hudserver.store.events import Event

OPERATION = event_kind(
    "surgery",
    undo=Undo(
        "the outcome of surgery",
        harm=True,
        effect=lambda event, _: effect_on(event, event.facts.get("patient")),
        if_nothing_changes="{name}'s wounds have changed since. Undo what came later first.",
    ),
)


def require_possible(game: Game, surgeon: Sheet, patient: Sheet) -> None:
    wounds = patient.rules.need(Wounds)
    rule = wounds.need_surgery(patient.rules)
    if surgeon.id == patient.id or (surgeon.avatar and surgeon.avatar == patient.avatar):
        raise Refusal("Another player's character must operate.")
    surgeon.require_able(Action.ROLL)
    surgeon.require_able(Action.OPERATE)
    patient.require_able(Action.BE_TREATED)
    if not wounds.critical(patient):
        raise Refusal(f"{patient.name} has no wounds that need surgery.")
    if rule.reputation and (standing := rule.reputation.evaluate(surgeon.value)) < rule.least_reputation:
        raise Refusal(
            f"Surgery takes a reputation of {rule.least_reputation}, and {surgeon.name}'s is {standing}."
        )
    if scenes.in_fight(game, surgeon) or scenes.in_fight(game, patient):
        raise Refusal("Nobody can operate during a fight.")
    if rule.needs_facility and IN_FACILITY not in patient.character.conditions:
        scene = scenes.scene_of(game, patient)
        if scene is None or not scene.facility:
            how = "The scene's host chooses" if scene else f"Start one, invite {patient.name}, then choose"
            raise Refusal(
                f"{patient.name} must be in a scene that has a medical facility. "
                f"{how} Scene > Set up > Facility."
            )
        if surgeon.character.scene != patient.character.scene:
            raise Refusal(f"{surgeon.name} must join {patient.name}'s scene to operate.")


def propose(
    game: Game, surgeon: Sheet, patient: Sheet, key: str, agreed: Terms | None, asked: Sequence[Sheet] | None
) -> Event | Team | None:
    """Without `agreed` terms, the wounds set the modifier. With helpers `asked`, a team is gathered.

    A GM speaks for an NPC, so their own operation on one is rolled at once if it needs no helpers.
    """
    game.require_control(surgeon)
    require_possible(game, surgeon, patient)
    plan = Plan(key, agreed or Terms())
    by_wounds = agreed is None
    attempt = _settled(surgeon, patient, plan, by_wounds).attempt(surgeon)
    speaks_for_patient = patient.avatar is None and game.player_of(patient) in (None, game.me.key)
    if speaks_for_patient:
        game.require_control(patient)
    team = None if asked is None else teams.gather(game, surgeon, plan, asked, patient)
    if team:
        team.by_wounds, team.consented = by_wounds, speaks_for_patient
    if speaks_for_patient:
        return team or _perform(game, surgeon, patient, attempt, ())
    text = (
        f"{surgeon.name} offers to operate on {patient.name}{' with helpers' if team else ''}, "
        f"rolling {attempt.title}. On a critical failure, {patient.name} flatlines."
    )
    terms = {"team": team.id} if team else {"plan": msgspec.to_builtins(plan), "by_wounds": by_wounds}
    offers.propose(game, OPERATION, text, surgeon, patient, terms)
    return team


def consent(game: Game, offer: Offer) -> Event | None:
    """A lone surgeon's die is rolled now. One who gathers helpers rolls when ready."""
    surgeon, patient = offers.parties(game, offer)
    game.require_control(patient)
    require_possible(game, surgeon, patient)
    if "team" in offer.terms:
        team = teams.need(game, surgeon, offer.terms["team"])
        team.consented = True
        teams.prompt_leader(game, team, f"{patient.name} agrees to the operation.")
        return None
    plan = _settled(surgeon, patient, msgspec.convert(offer.terms["plan"], Plan), offer.terms["by_wounds"])
    return _perform(game, surgeon, patient, plan.attempt(surgeon), ())


def team_attempt(game: Game, surgeon: Sheet, team: Team) -> Attempt:
    patient = game.sheet(team.patient or "")
    return teams.attempt(game, surgeon, team, _settled(surgeon, patient, team.plan, team.by_wounds))


def perform_as_team(game: Game, surgeon: Sheet, team: Team) -> Event:
    patient = game.sheet(team.patient or "")
    if not team.consented:
        raise Refusal(f"{patient.name}'s player has not agreed to the operation.")
    require_possible(game, surgeon, patient)
    attempt = team_attempt(game, surgeon, team)
    teams.disband(game, surgeon, team)
    return _perform(game, surgeon, patient, attempt, teams.helpers_of(game, team))


@teams.special_task
def _operation(team: Team) -> teams.Task | None:
    def title(game: Game, team: Team, test: str) -> str:
        return f"an operation on {game.sheet(team.patient or '').name} ({test})"

    def consent(game: Game, team: Team) -> str:
        answer = "has agreed" if team.consented else "has not yet agreed"
        return f"{game.sheet(team.patient or '').name} {answer} to the operation."

    return teams.Task(title, team_attempt, perform_as_team, consent) if team.patient else None


def _settled(surgeon: Sheet, patient: Sheet, plan: Plan, by_wounds: bool) -> Plan:
    rules = patient.rules
    wounds = rules.need(Wounds)
    skills = wounds.need_surgery(rules).skills
    if plan.key not in skills:
        names = listed(map(rules.label, skills), "or")
        raise Refusal(f"Surgery takes {names}, not {surgeon.rules.label(plan.key)}.")
    return Plan(plan.key, plan.terms.plus("wounds", wounds.surgery_modifier(patient))) if by_wounds else plan


def _perform(game: Game, surgeon: Sheet, patient: Sheet, attempt: Attempt, helpers: Sequence[Sheet]) -> Event:
    result = attempt.roll(game.dice)
    text = patient.rules.say(
        SURGERY,
        name=with_helpers(surgeon, helpers),
        patient=patient.name,
        test=attempt.title,
        result=result.text,
        outcome=patient.rules.need(Wounds).operate(patient, result, game.now),
    )
    return game.record(
        OPERATION,
        ". ".join([text, *rolls.consequences(game, surgeon, result)]),
        about=[surgeon, patient, *helpers],
        test=result,
        facts={"patient": patient.id, "helpers": len(helpers)},
    )
