"""Making a character step by step."""

from hudserver.commands import wizard
from hudserver.commands.call import Call, Choice
from hudserver.commands.families.characters import read_own
from hudserver.commands.families.creation import preset_choices
from hudserver.commands.registry import command
from hudserver.rules.mechanics.creation import Creation, plan_of
from hudserver.rules.names import key_of
from hudserver.rules.summary import sheet_lines
from hudserver.services.game import Game
from hudserver.services.sheets import admission, drafts, own_characters

_MOST_WARNINGS = 4


def _has_one_to_revise(game: Game) -> bool:
    return any(admission.was_sent_back(sheet) for sheet in own_characters.every(game))


@command(
    "draft [STEP [CHOICES]]",
    "Makes a character step by step, such as “draft attributes int 30 per 20”. Choices are saved as you go.",
    needs=Creation,
    menu="Continue",
    when=drafts.begun,
    order=1,
)
def draft(call: Call) -> None:
    game = call.game
    made = drafts.outcome(game)
    if not call.words:
        return wizard.show_overview(call, made)
    choices = [Choice(each.key, each.label) for each in wizard.asking(made)]
    step = made.steps[call.choose("Which step?", choices, "step")]
    lone = len(step.fields) == 1
    if not lone and call.flag("roll"):
        call.done()
        # The click comes first: a link that rolled the dice would use up the player's one roll.
        if call.step.typed:
            call.confirm(f"Roll {step.label}? It is rolled only once.")
        call.reply.announce(drafts.roll(game, step.key))
        made = drafts.outcome(game)
        return wizard.show_step(call, made, made.steps[step.key])
    if not step.fields or (not call.words and not (lone and step.fields[0].kind != "choice")):
        call.done()
        return wizard.show_step(call, made, step)
    if not lone and call.flag("in"):
        sections = {key_of(field.section): field.section for field in step.fields if field.section}
        return wizard.show_step(call, made, step, call.choose("Which?", sections, "section"))
    spreads = plan_of(game.rules).steps[step.key].spreads()
    spreading = spreads and call.flag("spread")
    answers = wizard.read_spread(call, step, spreads) if spreading else wizard.read_answers(call, step)
    before, made = made.problems("illegal", "warning"), drafts.choose(game, step.key, answers)
    news = [each for each in made.problems("illegal", "warning") if each not in before]
    for problem in [each for each in news if each.rule != "unspent"][:_MOST_WARNINGS]:
        call.reply.tell(problem.message)
    step = made.steps[step.key]
    if shown := wizard.following(made, step) if lone else step:
        return wizard.show_step(call, made, shown)
    return wizard.show_overview(call, made)


@command("draft sheet", "Shows your draft's sheet so far, and what is left to do.", needs=Creation, order=1)
def preview(call: Call) -> None:
    call.done()
    made = drafts.outcome(call.game)
    made.sheet.character.name = made.sheet.name or "New character"
    problems = made.problems("illegal", "unfinished", "warning")
    for line in [*sheet_lines(made.sheet, call.game.now), *(each.message for each in problems)]:
        call.reply.tell(line)
    wizard.show_overview(call, made)


@command("draft finish", "Turns your draft into a character.", needs=Creation, confirm=True, order=1)
def finish(call: Call) -> None:
    call.done()
    made = drafts.require_finishable(call.game)
    if call.step.clicked or call.step.typed:
        warnings = sorted(made.problems("warning"), key=lambda each: each.rule != "unspent")
        call.confirm(f"Finish {made.sheet.name}?", *(each.message for each in warnings[:_MOST_WARNINGS]))
    call.reply.announce(drafts.finish(call.game))


@command(
    "draft preset PRESET", "Fills your draft from a preset, to change as you like.", needs=Creation, order=1
)
def from_preset(call: Call) -> None:
    preset = call.choose("Start from which?", preset_choices(call.game), "preset")
    call.done()
    if drafts.begun(call.game) and (call.step.clicked or call.step.typed):
        call.confirm("Replace the choices in your draft?")
    drafts.seed(call.game, preset)
    wizard.show_overview(call, drafts.outcome(call.game))


@command("draft discard", "Throws your draft's choices away.", needs=Creation, confirm=True, order=1)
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
)
def revise(call: Call) -> None:
    sheet = read_own(
        call, "Revise which?", admission.was_sent_back, "character that was sent back", sole=True
    )
    drafts.revise(call.game, sheet)
    wizard.show_overview(call, drafts.outcome(call.game))
