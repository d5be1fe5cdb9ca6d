"""Surgery."""

from hudserver.commands.arguments import ask_terms, clicking, has_character, read_terms
from hudserver.commands.call import Call, Choice
from hudserver.commands.handlers.offers import on_accept
from hudserver.commands.registry import command
from hudserver.features.scenes.service import scenes
from hudserver.features.teamwork.commands import read_helpers, show_team
from hudserver.features.teamwork.rules import Teamwork
from hudserver.features.teamwork.service import Team
from hudserver.features.wounds.rules import Wounds
from hudserver.features.wounds.service import surgery
from hudserver.rules.checks import Attempt, prepare
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.rules.terms import Terms
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.services.sheets import roster


def _has_surgery(rules: Ruleset) -> bool:
    wounds = rules.find(Wounds)
    return wounds is not None and wounds.surgery is not None


def _patients(game: Game) -> list[Sheet]:
    surgeon, wounds = game.own_sheet(), game.rules.need(Wounds)
    scene = scenes.scene_of(game, surgeon)
    sheets = {
        each.id: each for each in (*map(game.sheet, scene.members if scene else ()), *roster.nearby(game))
    }
    living = (each for each in sheets.values() if each is not surgeon and each.character.status == "active")
    return [each for each in living if wounds.critical(each)]


@command(
    "operate WHO [SKILL] [DIFFICULTY] [with WHO, WHO]",
    "Offers surgery, with your best skill and the wounds as the modifier unless you say otherwise.",
    aliases=["surgery"],
    needs=_has_surgery,
    menu="Health/Operate",
    when=lambda game: has_character(game) and bool(_patients(game)),
    order=42,
)
def operate(call: Call) -> None:
    game = call.game
    surgeon = game.own_sheet()
    call.flag("on")
    patient = call.who("Operate on whom?", () if call.words else _patients(game))
    surgery.require_possible(game, surgeon, patient)
    key = _read_skill(call, surgeon, patient)
    agreed = _read_agreed(call, surgeon, patient, key)
    if clicking(call) and not call.words and game.rules.find(Teamwork):
        call.ask("Who operates?", [call.option("Alone", "alone"), call.option("With helpers", "with")])
    asked = None
    if call.flag("with", "alone") == "with":
        asked = [each for each in read_helpers(call) if each is not patient]
    call.done()
    outcome = surgery.propose(game, surgeon, patient, key, agreed, asked)
    if isinstance(outcome, Team):
        show_team(call, surgeon, outcome)
    elif outcome:
        call.reply.announce(outcome)
    else:
        call.reply.tell(f"The operation is rolled as soon as {patient.name}'s player agrees.")


@on_accept(surgery.OPERATION)
def consent(call: Call, offer: Offer) -> None:
    call.done()
    if call.step.typed:
        call.confirm("Accept this?", offer.text)
    if event := surgery.consent(call.game, offer):
        call.reply.announce(event)
    else:
        call.reply.tell("You have agreed. The surgeon rolls when the helpers are ready.")


def _read_skill(call: Call, surgeon: Sheet, patient: Sheet) -> str:
    skills = patient.rules.need(Wounds).need_surgery(patient.rules).skills
    attempts = [prepare(surgeon, key) for key in skills if key in surgeon.rules.values]
    attempts.sort(key=lambda each: -_score(each))
    if clicking(call) and not call.words:
        choices = [Choice(each.key, surgeon.rules.label(each.key), str(_score(each))) for each in attempts]
        call.choose("Operate with which skill?", choices, "skill")
    if call.words.peek().lower() != "wounds" and (key := call.lookup(surgeon.rules.value_key)):
        return key
    return attempts[0].key if attempts else skills[0]


def _read_agreed(call: Call, surgeon: Sheet, patient: Sheet, key: str) -> Terms | None:
    """None leaves the modifier to the wounds."""
    if clicking(call):
        modifier = patient.rules.need(Wounds).surgery_modifier(patient)
        ask_terms(call, surgeon, key, [call.option("By wounds", "wounds", f"{modifier:+}")])
    if call.flag("wounds"):
        return None
    unread = call.words.text
    terms = read_terms(call, surgeon.rules)
    return None if call.words.text == unread else terms


def _score(attempt: Attempt) -> int:
    return attempt.target if attempt.bonus is None else attempt.bonus
