"""The character that an avatar is making. It is kept until it is finished or discarded."""

from copy import deepcopy

import msgspec

from hudserver.errors import Refusal
from hudserver.rules.creation.draft import Answers, Draft, Outcome
from hudserver.rules.creation.plan import NAME_STEP
from hudserver.rules.mechanics.creation import plan_of
from hudserver.rules.sheet import Sheet
from hudserver.services import admission
from hudserver.services.game import Game
from hudserver.store.documents import Kind
from hudserver.store.events import Event

_MOST_PROBLEMS_TOLD = 5


class Work(msgspec.Struct, omit_defaults=True):
    """`revises` is the id of the character, sent back by a GM, that the draft will replace."""

    draft: Draft = msgspec.field(default_factory=Draft)
    revises: str | None = None


# By avatar.
WORK = Kind("draft", Work)
# By character, for those that went to a GM: the draft that made it.
SUBMITTED = Kind("submitted_draft", Draft)


def begun(game: Game) -> bool:
    work = game.tx.get(WORK, game.me.key)
    return work is not None and bool(work.draft.choices or work.draft.rolled)


def outcome(game: Game) -> Outcome:
    return plan_of(game.rules).work_out((game.tx.get(WORK, game.me.key) or Work()).draft)


def choose(game: Game, step: str, answers: Answers) -> Outcome:
    """All of the answers or none. What they upset in later steps is allowed, and holds up the finish."""
    before, draft = outcome(game).steps[step], _work(game).draft
    # Answers to what the rules no longer ask could not otherwise be taken back.
    asked = {field.key for field in before.fields}
    kept = {key: answer for key, answer in draft.choices.get(step, {}).items() if key in asked}
    draft.choices[step] = {key: answer for key, answer in (kept | answers).items() if answer != ""}
    after = outcome(game)
    progress, old = after.steps[step], {(each.rule, each.field) for each in before.problems}
    spends_more = (progress.left or 0) < (before.left or 0)
    faults = [
        each.message
        for each in progress.problems
        if each.severity == "illegal"
        and ((each.rule, each.field) not in old or (each.field in answers if each.field else spends_more))
    ]
    if faults:
        raise Refusal(" ".join(faults[:_MOST_PROBLEMS_TOLD]))
    return after


def roll(game: Game, step: str) -> Event:
    steps = outcome(game).steps
    if not steps[step].awaits_dice:
        raise Refusal(f"{steps[step].label} has no dice left to roll.")
    for earlier in list(steps.values())[: list(steps).index(step)]:
        if problem := next((each for each in earlier.problems if each.severity != "warning"), None):
            raise Refusal(f"Finish the earlier steps first. {problem.message}")
    return _roll(game, _work(game).draft, step)


def seed(game: Game, preset: str) -> None:
    """Replaces every choice but the name."""
    draft = _work(game).draft
    name = {key: answers for key, answers in draft.choices.items() if key == NAME_STEP}
    draft.choices = plan_of(game.rules).seeded(game.rules.spec.presets[preset]).choices | name


def discard(game: Game) -> None:
    """Dice that were rolled stay, so that starting over is no reroll."""
    _work(game).draft.choices = {}


def revise(game: Game, sheet: Sheet) -> None:
    game.require_control(sheet)
    if not admission.was_sent_back(sheet):
        raise Refusal(f"{sheet.name} has not been sent back for changes.")
    work = _work(game)
    if work.revises == sheet.id and work.draft.choices:
        return
    if work.revises != sheet.id and begun(game):
        raise Refusal("You are making another character. Finish or discard that draft first.")
    work.draft = deepcopy(game.tx.get(SUBMITTED, sheet.id)) or plan_of(game.rules).inferred(sheet)
    work.revises = sheet.id


def require_finishable(game: Game) -> Outcome:
    made = _complete(outcome(game))
    if _revised(game) is None:
        admission.require_room(game)
    return made


def finish(game: Game) -> Event:
    made, draft, revised = require_finishable(game), _work(game).draft, _revised(game)
    game.tx.delete(WORK, game.me.key)
    if revised is None:
        return _submit(game, made.sheet, draft)
    game.tx.put(SUBMITTED, revised.id, draft)
    return admission.resubmit(game, revised, made.sheet)


def quick_start(game: Game, name: str, preset: str) -> Event:
    """Leaves the choices of a draft in progress alone, but uses up any dice that it has rolled."""
    admission.require_room(game)
    plan = plan_of(game.rules)
    draft = plan.seeded(game.rules.spec.presets[preset])
    draft.choices[NAME_STEP] = {"name": name}
    if (work := game.tx.get(WORK, game.me.key)) and not work.revises:
        draft.rolled, work.draft.rolled = work.draft.rolled, {}
    for key, step in plan.steps.items():
        if step.rolls and key not in draft.rolled:
            _roll(game, draft, key)
    # Presets are checked when the rules are loaded. A refusal here could only be one that depends on a die.
    return _submit(game, plan.work_out(draft).sheet, draft)


def _submit(game: Game, made: Sheet, draft: Draft) -> Event:
    event = admission.submit(game, made)
    if made.character.status == "pending":
        game.tx.add(SUBMITTED, made.id, draft)
    return event


def _roll(game: Game, draft: Draft, step: str) -> Event:
    rolled = draft.rolled[step] = plan_of(game.rules).roll(draft, step, game.dice)
    results = ", ".join(f"{game.rules.label(key)} {n}" for key, n in rolled.items())
    return game.record(
        "roll", f"{game.actor_name} rolls for a new character: {results}", visibility="private"
    )


def _complete(made: Outcome) -> Outcome:
    if problems := [each.message for each in made.problems()]:
        raise Refusal(" ".join(["This character is not ready.", *problems[:_MOST_PROBLEMS_TOLD]]))
    return made


def _revised(game: Game) -> Sheet | None:
    """If the character was retired meanwhile, the draft makes a new one."""
    work = game.tx.get(WORK, game.me.key)
    sheet = game.sheet(work.revises) if work and work.revises else None
    return sheet if sheet and admission.was_sent_back(sheet) else None


def _work(game: Game) -> Work:
    return game.tx.get(WORK, game.me.key) or game.tx.put(WORK, game.me.key, Work())
