"""The character that an avatar is making. It is kept until it is finished or discarded."""

from collections.abc import Callable, Mapping
from copy import deepcopy

import msgspec

from hudserver.errors import Forbidden, Refusal
from hudserver.features.creation.rules.draft import (
    FIELD_RULES,
    NEEDS_APPROVAL,
    Answers,
    Draft,
    Outcome,
    Problem,
)
from hudserver.features.creation.rules.findings import IMPORTED
from hudserver.features.creation.rules.kinds.starting_gear import LEFT_OUT
from hudserver.features.creation.rules.mechanic import Creation, plan_of
from hudserver.features.creation.rules.plan import NAME_STEP
from hudserver.features.creation.rules.revision import carried_over
from hudserver.features.creation.service import admission
from hudserver.loader import Hook
from hudserver.rules.sheet import Sheet, was_sent_back
from hudserver.services import personal_data
from hudserver.services.actor import Role
from hudserver.services.documents import Avatar
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.store.documents import Kind
from hudserver.store.events import Event

_MOST_PROBLEMS_TOLD = 5


event_kind("fresh_roll", undo=None)

# Brings an imported character's findings up to date, before its player's changes go to a GM.
on_import_revised = Hook[Callable[[Game, Sheet], None]]("service")


class Work(msgspec.Struct, omit_defaults=True):
    """`revises` is the id of the character, sent back by a GM, that the draft will replace.

    If that character was imported, `began` is the draft as it stood before the player changed anything.
    """

    draft: Draft = msgspec.field(default_factory=Draft)
    revises: str | None = None
    began: Draft | None = None


# By avatar.
WORK = personal_data.owned(Kind("draft", Work), "avatar", exported_as="draft")
# By character, for those that went to a GM: the draft that made it.
SUBMITTED = personal_data.owned(Kind("submitted_draft", Draft), "character", exported_as="submitted_draft")
# By avatar, where the rules keep dice from one character to the next: what it rolled, and what that fixed.
KEPT_DICE = personal_data.owned(Kind("kept_dice", Draft), "avatar", exported_as="kept_dice")


def begun(game: Game) -> bool:
    work = _stored(game)
    return work is not None and bool(work.draft.choices or work.draft.rolled)


def outcome(game: Game) -> Outcome:
    return _worked_out(game, _with_kept_dice(game, _stored(game) or Work()))


def choose(game: Game, step: str, answers: Answers) -> Outcome:
    """All of the answers or none. What they upset in later steps is allowed, and holds up the finish."""
    before, draft = outcome(game).steps[step], _work(game).draft
    # Answers to what the rules no longer ask could not otherwise be taken back.
    asked = {field.key for field in before.fields}
    kept = {key: answer for key, answer in draft.choices.get(step, {}).items() if key in asked}
    wanted = plan_of(game.rules).steps[step].combined(draft.fixed.get(step, kept), answers)
    draft.choices[step] = {key: answer for key, answer in wanted.items() if answer != ""}
    if draft.fixed.get(step, draft.choices[step]) != draft.choices[step]:
        raise _is_fixed(before.label)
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


def try_out(game: Game, answers: Mapping[str, Answers]) -> Outcome:
    """What `fill` would make of the draft. Nothing is stored, and no die is rolled."""
    draft = deepcopy(_with_kept_dice(game, _stored(game) or Work()))
    return _filled(game, draft, answers)


def fill(game: Game, answers: Mapping[str, Answers]) -> Outcome:
    """Answers to several steps at once. An overspent budget is kept, and holds up the finish."""
    made = _filled(game, _work(game).draft, answers)
    if faults := _wrong_answers(made, answers):
        raise Refusal(" ".join(each.message for each in faults[:_MOST_PROBLEMS_TOLD]))
    return made


def keep(game: Game, answers: Mapping[str, Answers]) -> dict[str, Answers]:
    """Stores those of the answers that `fill` would take, and gives them. One slip does not lose the rest."""
    fixed = fixed_steps(game)
    kept = {step: dict(each) for step, each in answers.items() if step not in fixed}
    for fault in _wrong_answers(try_out(game, kept), kept):
        kept[fault.step].pop(fault.field, None)
    if any(kept.values()):
        _filled(game, _work(game).draft, kept)
    return kept


def swap(game: Game, step: str, one: str, other: str) -> Outcome:
    progress = outcome(game).steps[step]
    swappable = {field.key for field in progress.fields}
    if not plan_of(game.rules).steps[step].arranges_dice or one == other or not {one, other} <= swappable:
        raise Refusal(f"{progress.label}: choose two different rolls to swap.")
    return choose(game, step, {one: other})


def fixed_steps(game: Game) -> set[str]:
    return set(_with_kept_dice(game, _stored(game) or Work()).fixed)


def roll(game: Game, step: str) -> Event:
    if imported := _imported(game):
        raise Refusal(f"{imported.name} keeps the numbers on its notecard. To change those, send a new card.")
    steps = outcome(game).steps
    if not steps[step].awaits_dice:
        raise Refusal(f"{steps[step].label} has no dice left to roll.")
    for earlier in list(steps.values())[: list(steps).index(step)]:
        if problem := next((each for each in earlier.problems if each.severity != "warning"), None):
            raise Refusal(f"Finish the earlier steps first. {problem.message}")
    return _roll(game, _work(game).draft, step)


def seed(game: Game, preset: str) -> None:
    """Replaces every choice but who the character is and how the dice are arranged."""
    draft, plan = _work(game).draft, plan_of(game.rules)
    draft.choices = plan.reseeded(draft, game.rules.spec.presets[preset]) | _arrangement(game, draft)
    if not any(step.rolls and key not in draft.rolled for key, step in plan.steps.items()):
        plan.fit(draft)


def discard(game: Game) -> None:
    """Dice that were rolled stay, so that starting over is no reroll."""
    _work(game).draft.choices = {}


def revise(game: Game, sheet: Sheet) -> None:
    game.require_control(sheet)
    if not was_sent_back(sheet):
        raise Refusal(f"{sheet.name} has not been sent back for changes.")
    is_imported, plan = IMPORTED in sheet.character.conditions, plan_of(game.rules)
    if _keeps_dice(game) and not is_imported and game.tx.get(SUBMITTED, sheet.id) is None:
        # It has no dice of its own, so a draft of it would be a fresh roll.
        raise Refusal(f"{sheet.name} was not rolled here. Send it as a notecard, from the Import page.")
    work = _work(game)
    if work.revises == sheet.id and work.draft.choices:
        return
    if work.revises != sheet.id and (work.draft.choices or (work.draft.rolled and not _keeps_dice(game))):
        raise Refusal("You are making another character. Finish or discard that draft first.")
    if is_imported:
        work.draft = plan.reopened(sheet)
    else:
        work.draft = deepcopy(game.tx.get(SUBMITTED, sheet.id)) or plan.inferred(sheet)
    work.revises, work.began = sheet.id, deepcopy(work.draft) if is_imported else None


def require_finishable(game: Game) -> Outcome:
    made = _complete(outcome(game))
    if being_revised(game) is None:
        admission.require_room(game)
    return made


def finish(game: Game) -> Event:
    made, draft, revised = require_finishable(game), _work(game).draft, being_revised(game)
    game.tx.delete(WORK, game.me.key)
    if revised is None:
        return _submit(game, made, draft)
    if IMPORTED in made.sheet.character.conditions:
        for recheck in on_import_revised:
            recheck(game, made.sheet)
    else:
        game.tx.put(SUBMITTED, revised.id, draft)
    return admission.resubmit(game, revised, made.sheet)


def quick_start(game: Game, name: str, preset: str) -> Event:
    """Leaves the choices of a draft in progress alone, but uses up any dice that it has rolled."""
    admission.require_room(game)
    plan = plan_of(game.rules)
    draft = plan.seeded(game.rules.spec.presets[preset])
    draft.choices[NAME_STEP] = {"name": name}
    if (work := _stored(game)) and not work.revises:
        draft.choices |= _arrangement(game, work.draft)
        draft.rolled, draft.fixed = work.draft.rolled, work.draft.fixed
        work.draft.rolled, work.draft.fixed = {}, {}
    draft = _with_kept_dice(game, Work(draft))
    for key, step in plan.steps.items():
        if step.rolls and key not in draft.rolled:
            _roll(game, draft, key)
    # Presets are checked when the rules are loaded. A refusal here could only be one that depends on a die.
    plan.fit(draft)
    return _submit(game, plan.work_out(draft), draft)


def allow_fresh_roll(game: Game, avatar: Avatar) -> Event:
    """Forgets the dice that an avatar has rolled for characters. Those that it has made do not change."""
    game.require(Role.GM)
    if avatar.key == game.actor.avatar and not game.settings.staff_favour_self:
        raise Forbidden("Those are your own dice. Ask another GM.")
    work = game.tx.get(WORK, avatar.key)
    if work and work.began:
        # It holds a notecard's numbers, and no dice.
        work = None
    if game.tx.get(KEPT_DICE, avatar.key) is None and not (work and work.draft.rolled):
        raise Refusal(f"{avatar.label} can already roll afresh.")
    game.tx.delete(KEPT_DICE, avatar.key)
    if work:
        for key in _arrangement(game, work.draft):
            del work.draft.choices[key]
        work.draft.rolled, work.draft.fixed = {}, {}
    text = f"{game.actor_name} allows {avatar.label} a fresh roll for a character"
    event = game.record("fresh_roll", text, visibility="private", facts={"avatar": avatar.key})
    if avatar.key != game.actor.avatar:
        game.notify(avatar.key, text, receipt=event.receipt)
    return event


def _filled(game: Game, draft: Draft, answers: Mapping[str, Answers]) -> Outcome:
    """Takes only what a step asks for, and leaves the arrangement of dice to `swap`."""
    plan = plan_of(game.rules)
    for key, progress in plan.work_out(draft).steps.items():
        if progress.awaits_dice or plan.steps[key].arranges_dice:
            continue
        asked = {field.key for field in progress.fields}
        earlier = draft.fixed.get(key, draft.choices.get(key, {}))
        given = plan.steps[key].combined(earlier, answers.get(key, {}))
        wanted = {name: answer for name, answer in given.items() if name in asked and answer != ""}
        if key not in draft.fixed and (wanted or earlier):
            draft.choices[key] = wanted
        elif key in answers and wanted != earlier:
            raise _is_fixed(progress.label)
    return _worked_out(game, draft)


def _worked_out(game: Game, draft: Draft) -> Outcome:
    plan, work = plan_of(game.rules), _stored(game)
    made = plan.work_out(draft)
    if work and (imported := _imported(game)):
        return carried_over(imported, plan.work_out(work.began or plan.reopened(imported)), made)
    return made


def _imported(game: Game) -> Sheet | None:
    """The character that is being revised, if it came from a notecard."""
    sheet = being_revised(game)
    return sheet if sheet and IMPORTED in sheet.character.conditions else None


def _wrong_answers(made: Outcome, answers: Mapping[str, Answers]) -> list[Problem]:
    faults = made.problems("illegal")
    return [each for each in faults if each.rule in FIELD_RULES and each.field in answers.get(each.step, {})]


def _is_fixed(label: str) -> Refusal:
    return Refusal(f"{label} is fixed now, because your rolls depend on it. A GM can allow a fresh roll.")


def _submit(game: Game, made: Outcome, draft: Draft) -> Event:
    unusual = any(each.rule == NEEDS_APPROVAL for each in made.problems("warning"))
    left_out = [each.message for each in made.problems("warning") if each.rule == LEFT_OUT]
    event = admission.submit(game, made.sheet, needs_approval=unusual, notes=left_out)
    if made.sheet.character.status == "pending":
        game.tx.add(SUBMITTED, made.sheet.id, draft)
    return event


def _roll(game: Game, draft: Draft, step: str) -> Event:
    rules, plan = game.rules, plan_of(game.rules)
    draft.fixed |= plan.fixed_by(draft, step)
    rolled = draft.rolled[step] = plan.roll(draft, step, game.dice)
    if _keeps_dice(game):
        game.tx.put(KEPT_DICE, game.me.key, deepcopy(Draft(rolled=draft.rolled, fixed=draft.fixed)))
    results = ", ".join(f"{rules.label(key)} {n}" for key, n in rolled.items() if key in rules.values)
    return game.record(
        "roll", f"{game.actor_name} rolls for a new character: {results}", visibility="private"
    )


def _complete(made: Outcome) -> Outcome:
    if problems := [each.message for each in made.problems()]:
        raise Refusal(" ".join(["This character is not ready.", *problems[:_MOST_PROBLEMS_TOLD]]))
    return made


def being_revised(game: Game) -> Sheet | None:
    """If the character was retired meanwhile, the draft makes a new one."""
    return _revised_by(game, _stored(game))


def _revised_by(game: Game, work: Work | None) -> Sheet | None:
    sheet = game.sheet(work.revises) if work and work.revises else None
    return sheet if sheet and was_sent_back(sheet) else None


def _stored(game: Game) -> Work | None:
    """A notecard's numbers stand in for dice only while that character is revised. They make no other."""
    work = game.tx.get(WORK, game.me.key)
    return None if work and work.began and work.began.rolled and not _revised_by(game, work) else work


def _work(game: Game) -> Work:
    work = _stored(game) or game.tx.put(WORK, game.me.key, Work())
    work.draft = _with_kept_dice(game, work)
    return work


def _keeps_dice(game: Game) -> bool:
    return game.rules.need(Creation).keep_dice


def _with_kept_dice(game: Game, work: Work) -> Draft:
    """A character that is being revised has the dice that made it."""
    kept = game.tx.get(KEPT_DICE, game.me.key) if _keeps_dice(game) and not work.revises else None
    return Draft(work.draft.choices, deepcopy(kept.rolled), deepcopy(kept.fixed)) if kept else work.draft


def _arrangement(game: Game, draft: Draft) -> dict[str, Answers]:
    steps = plan_of(game.rules).steps
    return {key: each for key, each in draft.choices.items() if key in steps and steps[key].arranges_dice}
