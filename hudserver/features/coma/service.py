"""Treating a coma, healing that a player enters, and objects that can be damaged."""

from hudserver.errors import Forbidden, Refusal
from hudserver.features.coma import rules as coma
from hudserver.features.coma.rules import Coma
from hudserver.features.health.service.health import LARGEST_AMOUNT
from hudserver.features.scenes.service import turns
from hudserver.features.scenes.service.scenes import in_fight, scene_of
from hudserver.rules import harm, wording
from hudserver.rules.actions import Action
from hudserver.rules.character import Condition
from hudserver.rules.checks import prepare
from hudserver.rules.names import listed
from hudserver.rules.ruleset import maximum_of
from hudserver.rules.sheet import Sheet
from hudserver.services import rolls
from hudserver.services.actor import Role
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.sheets import characters
from hudserver.store.events import Event

event_kind("treat", undo=None)
event_kind("stabilise", undo=None)


def treat(game: Game, medic: Sheet, patient: Sheet, skill: str | None = None) -> list[Event]:
    """Rolls the medic's best medical skill, unless one is named. A pass stops the hourly loss."""
    game.require_control(medic)
    medic.require_able(Action.ROLL)
    rules, skills = medic.rules, medic.rules.need(Coma).skills
    coma.require_sinking(patient)
    if not skills:
        raise Refusal("In this game only a GM can mark someone as treated.")
    skill = skill or max(skills, key=medic.value)
    if skill not in skills or medic.value(skill) <= 0:
        raise Refusal(f"Treating a coma takes some skill in {listed(map(rules.label, skills), 'or')}.")
    if game.owns(patient):
        raise Forbidden(f"{patient.name} is your own character. Someone else must help.")
    scene = scene_of(game, medic)
    if patient.avatar and patient.avatar not in game.near and not (scene and patient.id in scene.members):
        raise Refusal(f"{patient.name} is neither in chat range nor in your scene.")
    if in_fight(game, medic):
        turns.require_turn(game, medic)
    attempt = prepare(medic, skill)
    coma.claim_attempt(medic, patient)
    result = attempt.roll(game.dice)
    said = [
        rules.say(coma.TREATS, name=medic.name, patient=patient.name, test=attempt.title, result=result.text)
    ]
    if result.success:
        said.append(coma.stabilise(patient))
    text = ". ".join([*said, *rolls.consequences(game, medic, result)])
    event = game.record("treat", text, about=[medic, patient], test=result)
    return [event, *turns.spend_action(game, medic)]


def mark_treated(game: Game, patient: Sheet) -> Event:
    game.require(Role.GM)
    game.require_impartial(patient)
    coma.require_sinking(patient)
    text = patient.rules.say(coma.MARKS, actor=game.actor_name, patient=patient.name)
    return game.record("stabilise", f"{text}. {coma.stabilise(patient)}", about=[patient])


def mend(game: Game, sheet: Sheet, amount: int) -> Event:
    """Self-healing is always said aloud, since only the other players can check it."""
    game.require_control(sheet)
    rule = sheet.rules.need(Coma)
    if not rule.self_healing:
        raise Refusal("In this game only a GM can heal.")
    sheet.require_able(Action.RECOVER)
    _require_amount(amount)
    if sheet.value(rule.pool) >= sheet.maximum(rule.pool):
        raise Refusal(f"{sheet.name} is not hurt.")
    effect = harm.heal(sheet, rule.pool, amount)
    text = sheet.rules.say(wording.HEAL, name=sheet.name, amount=effect.amount, pool=effect.text)
    return game.record("heal", text, about=[sheet])


def place_object(game: Game, name: str, points: int) -> Event:
    """An object is a character that has no avatar, owns nothing and cannot act."""
    game.require(Role.GM)
    _require_amount(points)
    pool, made = game.rules.need(Coma).pool, characters.blank(game.rules, name)
    made.character.values[maximum_of(pool)] = points - made.maximum(pool)
    made.character.conditions[coma.OBJECT] = Condition(game.now)
    made.fill_pools()
    sheet = characters.admit(game, made.character)
    text = game.rules.say(coma.PLACED, actor=game.actor_name, name=sheet.name, pool=sheet.reading(pool))
    return game.record("create", text, about=[sheet])


def _require_amount(amount: int) -> None:
    if not 1 <= amount <= LARGEST_AMOUNT:
        raise Refusal(f"The amount must be from 1 to {LARGEST_AMOUNT:,}.", field="amount")
