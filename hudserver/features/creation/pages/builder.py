"""Making a character in the browser, on the same draft as the HUD's wizard."""

from functools import partial

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.errors import Refusal
from hudserver.features.creation.commands import wizard
from hudserver.features.creation.pages import builder_form, builder_layout
from hudserver.features.creation.rules.draft import NEEDS_APPROVAL
from hudserver.features.creation.rules.mechanic import Creation, plan_of
from hudserver.features.creation.service import admission, drafts
from hudserver.features.creation.service.presets import create_from_preset
from hudserver.rules.sheet import was_sent_back
from hudserver.services.game import Game
from hudserver.services.sheets import own_characters, sheet_access
from hudserver.web.pages.sheet_view import sheet_view
from hudserver.web.pages.site import Pages, show, submit, tab

blueprint = Pages("builder")
tab(10, "Build", "builder_pages.show_builder", when=lambda game: game.actor.avatar is not None)


@blueprint.get("/c/<community>/build")
def show_builder(community: str) -> Response:
    return show(community, "builder.html", _context)


@blueprint.post("/c/<community>/build/preview")
def preview(community: str) -> Response:
    """The page as the form's answers would leave it. Nothing is stored, and nothing is rolled."""
    return show_builder(community)


@blueprint.post("/c/<community>/build/keep")
def keep(community: str) -> Response:
    """Stores the form's sound answers, and gives the page. It runs as the player types, and after a refusal."""
    return show(community, "builder.html", _kept)


@blueprint.post("/c/<community>/build")
def act(community: str) -> ResponseReturnValue:
    action, _, step = request.form.get("do", "save").partition(" ")
    then = url_for(".show_builder", community=community, _anchor=f"step-{step}" if step else None)
    if action == "finish":
        then = url_for("community_home_pages.home", community=community)
    return submit(community, lambda game: _act(game, action, step), then=then, again=lambda: keep(community))


@blueprint.post("/c/<community>/build/revise")
def revise(community: str) -> ResponseReturnValue:
    def reopen(game: Game) -> str:
        sheet = sheet_access.read(game, request.form.get("character", ""))
        drafts.revise(game, sheet)
        return f"{sheet.name} is open for changes."

    then = url_for(".show_builder", community=community)
    return submit(community, reopen, then=then, again=lambda: show_builder(community))


def _act(game: Game, action: str, step: str) -> str:
    form = request.form
    if game.rules.find(Creation) is None:
        return f"{create_from_preset(game, form.get('name', ''), _preset(game)).text}."
    if action == "discard":
        drafts.discard(game)
        return "Your draft is empty again."
    answers = builder_form.answers_to(drafts.outcome(game))
    if action == "preset":
        drafts.keep(game, answers)
        drafts.seed(game, _preset(game))
        return "The preset is filled in. Change what you like."
    made = drafts.fill(game, answers)
    if action == "save":
        return "Your draft is saved. You can carry on here or on the HUD."
    if action == "finish":
        return f"{drafts.finish(game).text}."
    if action == "roll" and step in made.steps:
        return f"{drafts.roll(game, step).text}."
    if action == "swap" and step in made.steps:
        drafts.swap(game, step, form.get(f"swap:{step}", ""), form.get(f"with:{step}", ""))
        return "The two rolls are swapped."
    raise Refusal("The builder has no such button now. Reload the page and try again.")


def _preset(game: Game) -> str:
    key = request.form.get("preset", "")
    if key not in game.rules.spec.presets:
        raise Refusal("Choose one of the presets.", field="preset")
    return key


def _kept(game: Game) -> dict[str, object]:
    if game.rules.find(Creation) is None:
        return _context(game)
    answers = builder_form.answers_to(drafts.outcome(game))
    kept = drafts.keep(game, answers)
    left_out = sum(map(len, answers.values())) - sum(map(len, kept.values()))
    return _context(game) | {"shown": builder_form.shown_after(kept), "left_out": left_out}


def _context(game: Game) -> dict[str, object]:
    sent_back = [each for each in own_characters.every(game) if was_sent_back(each)]
    if game.rules.find(Creation) is None:
        return {"presets": game.rules.spec.presets, "obstacle": _obstacle(game)}
    saved = drafts.outcome(game)
    fixed, revised = drafts.fixed_steps(game), drafts.being_revised(game)
    answers = {key: each for key, each in builder_form.answers_to(saved).items() if key not in fixed}
    made = drafts.try_out(game, answers)
    unusual = any(each.rule == NEEDS_APPROVAL for each in made.problems("warning"))
    return {
        "presets": game.rules.spec.presets,
        "obstacle": "" if revised else _obstacle(game),
        "made": made,
        "stages": builder_layout.stages(plan_of(game.rules), wizard.asking(made)),
        "by_parent": partial(builder_layout.by_parent, game.rules),
        "kinds": plan_of(game.rules).steps,
        "fixed": fixed,
        "saved": builder_form.values_of(saved),
        "view": sheet_view(made.sheet, game.now),
        "revised": revised,
        "sent_back": [each for each in sent_back if revised is None or each.id != revised.id],
        "needs_approval": bool(revised or unusual or game.settings.approval),
    }


def _obstacle(game: Game) -> str:
    """Said before the work is done, rather than after."""
    try:
        admission.require_room(game)
    except Refusal as refusal:
        return str(refusal)
    return ""
