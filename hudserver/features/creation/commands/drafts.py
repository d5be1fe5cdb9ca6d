"""Making a character step by step."""

from hudserver.commands.call import Call, Choice
from hudserver.commands.handlers.characters import read_own
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.features.creation.commands import guide, wizard
from hudserver.features.creation.commands.creation import preset_choices
from hudserver.features.creation.rules.draft import Answers, Outcome, Progress
from hudserver.features.creation.rules.mechanic import Creation, plan_of
from hudserver.features.creation.service import drafts
from hudserver.rules.names import key_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import was_sent_back
from hudserver.rules.summary import sheet_lines
from hudserver.services.actor import Role
from hudserver.services.avatars import find_avatar
from hudserver.services.game import Game
from hudserver.services.sheets import own_characters, roster


def _has_one_to_revise(game: Game) -> bool:
    return any(was_sent_back(sheet) for sheet in own_characters.every(game))


@command(
    "draft [STEP [CHOICES]]",
    "Makes a character step by step, such as “draft attributes int 30 per 20”. Choices are saved as you go.",
    needs=Creation,
    menu="Continue",
    when=drafts.begun,
    order=1,
    personal=True,
)
def draft(call: Call) -> None:
    made, guided = drafts.outcome(call.game), bool(call.flag(guide.MARK))
    if not call.words:
        return guide.show_ending(call, made) if guided else _show_overview(call, made)
    choices = [Choice(each.key, each.label) for each in wizard.asking(made)]
    step = made.steps[call.choose("Which step?", choices, "step")]
    if len(step.fields) != 1 and call.flag("roll"):
        made = _roll(call, step)
        if guided:
            return guide.show(call, made, guide.stop_at(made, step.key))
        return wizard.show_step(call, made, made.steps[step.key])
    if not guided:
        return _edit(call, made, step)
    if guide.stop_at(made, step.key).fields:
        return _answer_in_turn(call, made, step)
    return _fill_in_turn(call, made, step)


def _edit(call: Call, made: Outcome, step: Progress) -> None:
    """A step that was chosen from the overview, or typed."""
    lone = len(step.fields) == 1
    answers = _read_from_menu(call, made, step, wizard.Route(f"draft {step.key}"))
    if answers is None:
        return None
    made = _choose(call, made, step, answers)
    step = made.steps[step.key]
    if not lone:
        return wizard.show_step(call, made, step, at=_last_of(answers))
    if not call.step.clicked and (after := wizard.following(made, step)):
        return wizard.show_step(call, made, after)
    return _show_overview(call, made)


def _answer_in_turn(call: Call, made: Outcome, step: Progress) -> None:
    field = call.words.take()
    stop = guide.stop_at(made, step.key, field)
    if not call.words:
        return guide.show(call, made, stop)
    made = _choose(call, made, step, guide.read_answers(call, stop))
    return guide.show_next(call, made, guide.stop_at(made, step.key, field))


def _fill_in_turn(call: Call, made: Outcome, step: Progress) -> None:
    """A step with a menu of its own. Spending its last point moves on."""
    stop = guide.stop_at(made, step.key)
    if stop.spreads and call.step.text == stop.command:
        return guide.show(call, made, stop)
    answers = _read_from_menu(call, made, step, guide.route(made, stop))
    if answers is None:
        return None
    made = _choose(call, made, step, answers)
    stop = guide.stop_at(made, step.key)
    spent = stop.step.left == 0 and all(each.severity == "warning" for each in stop.step.problems)
    if spent or len(step.fields) == 1:
        return guide.show_next(call, made, stop)
    return wizard.show_step(call, made, stop.step, route=guide.route(made, stop), at=_last_of(answers))


def _read_from_menu(call: Call, made: Outcome, step: Progress, route: wizard.Route) -> Answers | None:
    """None where the words only open the step's menu, or a section of it."""
    lone = len(step.fields) == 1
    if not step.fields or (not call.words and not (lone and step.fields[0].kind != "choice")):
        call.done()
        wizard.show_step(call, made, step, route=route)
        return None
    if not lone and call.flag("in"):
        sections = {key_of(field.section): field.section for field in step.fields if field.section}
        wizard.show_step(call, made, step, call.choose("Which?", sections, "section"), route=route)
        return None
    spreads = plan_of(call.game.rules).steps[step.key].spreads()
    if spreads and call.flag("spread"):
        return wizard.read_spread(call, step, spreads, route.here)
    return wizard.read_answers(call, step)


def _roll(call: Call, step: Progress) -> Outcome:
    call.done()
    # The click comes first: a link that rolled the dice would use up the player's one roll.
    if call.step.typed:
        call.confirm(f"Roll {step.label}? It is rolled only once.")
    call.reply.announce(drafts.roll(call.game, step.key))
    return drafts.outcome(call.game)


def _choose(call: Call, made: Outcome, step: Progress, answers: Answers) -> Outcome:
    """Stores the answers, and tells what they newly upset."""
    before, made = made.problems("illegal", "warning"), drafts.choose(call.game, step.key, answers)
    news = [each for each in made.problems("illegal", "warning") if each not in before]
    for problem in [each for each in news if each.rule != "unspent"][: wizard.MOST_WARNINGS]:
        call.reply.tell(problem.message)
    return made


def _last_of(answers: Answers) -> str:
    """The field that was just clicked. Several at once come from the menu's first page."""
    return next(iter(answers)) if len(answers) == 1 else ""


def _show_overview(call: Call, made: Outcome) -> None:
    wizard.show_overview(call, made, guide.resumption(made))


@command(
    "draft sheet",
    "Shows your draft's sheet so far, and what is left to do.",
    needs=Creation,
    order=1,
    personal=True,
)
def preview(call: Call) -> None:
    call.done()
    made = drafts.outcome(call.game)
    made.sheet.character.name = made.sheet.name or "New character"
    problems = made.problems("illegal", "unfinished", "warning")
    for line in [*sheet_lines(made.sheet, call.game.now), *(each.message for each in problems)]:
        call.reply.tell(line)
    _show_overview(call, made)


@command(
    "draft finish", "Turns your draft into a character.", needs=Creation, confirm=True, order=1, personal=True
)
def finish(call: Call) -> None:
    call.done()
    made = drafts.require_finishable(call.game)
    if call.step.clicked or call.step.typed:
        call.confirm(*wizard.last_question(made))
    call.reply.announce(drafts.finish(call.game))


@command(
    "draft preset PRESET",
    "Fills your draft from a preset, to change as you like.",
    needs=Creation,
    order=1,
    personal=True,
)
def from_preset(call: Call) -> None:
    preset = call.choose("Start from which?", preset_choices(call.game), "preset")
    call.done()
    if drafts.begun(call.game) and (call.step.clicked or call.step.typed):
        call.confirm("Replace the choices in your draft?")
    drafts.seed(call.game, preset)
    _show_overview(call, drafts.outcome(call.game))


@command(
    "draft discard", "Throws your draft's choices away.", needs=Creation, confirm=True, order=1, personal=True
)
def discard(call: Call) -> None:
    call.done()
    if call.step.clicked:
        call.confirm("Throw away the choices in your draft?")
    drafts.discard(call.game)
    call.reply.tell("Your draft is empty again.")


@command(
    "draft revise [NAME]",
    "Reopens a character that a GM sent back. Finishing submits it again.",
    needs=Creation,
    menu="Revise",
    when=_has_one_to_revise,
    order=1,
    personal=True,
)
def revise(call: Call) -> None:
    sheet = read_own(call, "Revise which?", was_sent_back, "character that was sent back", sole=True)
    drafts.revise(call.game, sheet)
    _show_overview(call, drafts.outcome(call.game))


def _rolls_characters(rules: Ruleset) -> bool:
    return rules.find(Creation) is not None and any(step.rolls for step in plan_of(rules).steps.values())


@command(
    "reroll WHO",
    "Allows a player fresh dice for making a character. The characters that they have do not change.",
    role=Role.GM,
    needs=_rolls_characters,
    menu="GM/Manage/Fresh roll",
    order=80,
)
def reroll(call: Call) -> None:
    game, prompt = call.game, "Allow whom a fresh roll?"
    if not call.words and call.step.clicked:
        near = [each for key in game.near if (each := find_avatar(game, key))]
        other = Option("Other…", call.step.text, asks="Type a username.")
        call.ask(prompt, [*(call.option(each.label, each.key) for each in near), other])
    typed = call.text(f"{prompt} Type a username.")
    avatar = find_avatar(game, typed)
    if avatar is None:
        sheet = roster.need_who(game, typed)
        if sheet.avatar is None:
            raise Refusal(f"{sheet.name} has no player.")
        avatar = game.avatar(sheet.avatar)
    call.reply.announce(drafts.allow_fresh_roll(game, avatar))
