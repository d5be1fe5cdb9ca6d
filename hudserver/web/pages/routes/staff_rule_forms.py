"""The rules as forms. The draft is the text of a rules file, which travels with the form until it is applied."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from flask import Response, request
from flask.typing import ResponseReturnValue

from hudserver.commands.ruleset_check import inspect_file
from hudserver.errors import Refusal
from hudserver.rules.loading import InvalidRuleset, examine
from hudserver.rules.rewriting import rewritten, whole_rules
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Mistake
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.house_rules import previews, revisions, ruleset_texts
from hudserver.services.rulebooks import with_rulings
from hudserver.web.pages.routes.staff_rules import apply_source, file_view, typed_source
from hudserver.web.pages.rule_forms import controls, editing, places
from hudserver.web.pages.rule_forms.fields import entry
from hudserver.web.pages.site import Pages, refused, run, show
from hudserver.web.pages.staff_forms import by_label, fingerprint, typed

blueprint = Pages("staff_rule_forms")

_MOST_ROLLS = 3
_FIGHT_SECONDS, _MORE_FIGHT_SECONDS = 0.4, 4


@blueprint.get("/c/<community>/rules/forms")
def show_forms(community: str) -> Response:
    source, seen = run(community, _in_force)
    return _form(community, source, seen, request.args.get("at", ""))


@blueprint.post("/c/<community>/rules/forms")
def edit(community: str) -> ResponseReturnValue:
    """Every button first takes the form's fields into the draft, so that moving about loses nothing."""
    in_force = run(community, _in_force)
    source, seen, at = typed_source(), typed("seen") or in_force[1], typed("at")
    if upload := request.files.get("file"):
        source = upload.read().decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    try:
        data = whole_rules(source)
    except Refusal as refusal:
        unreadable = Refusal(f"The forms cannot show this file until it is corrected. {refusal}")
        return refused(unreadable, lambda: file_view(community, source))
    faults = editing.save(examine(data).rules, places.form_at(data, at), request.form)
    try:
        if typed("remove"):
            at, faults = editing.remove(places.form_at(data, at)), {}
        elif not faults:
            at = _next_place(data, places.form_at(data, at))
        draft = rewritten(source, data)
        whole_rules(draft)
        source = draft
        if faults:
            raise by_label(faults, {each.path: each.label for each in places.form_at(data, at).fields()})
    except Refusal as refusal:
        return refused(refusal, lambda: _form(community, source, seen, typed("at"), faults))
    if typed("apply"):
        return _apply(community, source, seen, at, in_force[1])
    return file_view(community, source) if typed("file") else _form(community, source, seen, at)


def _apply(community: str, source: str, seen: str, at: str, revision: str) -> ResponseReturnValue:
    """Only a draft whose preview was on the page is applied."""
    if _mistakes(source):
        problem = "Nothing was applied. Put right what is listed beside the form."
    elif typed("previewed") != fingerprint(source):
        problem = "Your last change is in the preview now. Look it over, and then apply again."
    else:
        return apply_source(community, source, lambda: _form(community, source, revision, at))
    return refused(Refusal(problem), lambda: _form(community, source, seen, at))


def _in_force(game: Game) -> tuple[str, str]:
    game.require(Role.ADMIN)
    return ruleset_texts.text(game), str(game.community.revision.number)


def _next_place(data: dict[str, Any], place: places.Place) -> str:
    at = place.path
    if typed("move"):
        editing.move(place, typed("moved"), typed("before"))
    if place.grows and (typed("add") or typed("new_name").strip() or typed("new_value").strip()):
        at = editing.add(examine(data).rules, place, typed("new_name"), typed("new_value"))
    return request.form.get("go", at)


def _form(
    community: str, source: str, seen: str, at: str, faults: Mapping[str, str] | None = None
) -> Response:
    """With `faults`, even none, the fields show what was typed."""
    data = whole_rules(source)
    rules, place = examine(data).rules, places.form_at(data, at)
    mistakes = [(places.find(data, each.key), each) for each in _mistakes(source)]
    marked = {found.field.path: each.problem for found, each in mistakes if _is_on(found, place)}
    fields = place.fields()
    inputs = [
        controls.control(rules, each, entry(place.data, each.path), place.field.path)
        for each in fields
        if not each.has_own_form
    ]
    first = place.help.get("_first")
    if first:
        inputs.sort(key=lambda each: first.index(each.field.path) if each.field.path in first else len(first))
    problems = marked | dict(faults or {})
    further = [
        each
        for each in inputs
        if first and not (each.field.path in {*first, *problems} or each.text or each.field.required)
    ]
    context = {
        "source": source,
        "seen": seen,
        "sections": places.sections(data),
        "place": place,
        "inputs": [each for each in inputs if each not in further],
        "further": further,
        "parts": [
            (each, entry(place.data, each.path)) for each in fields if each.has_own_form and place.parent
        ],
        "addable": place.addable(rules) if place.grows else None,
        "new_value": _new_value(rules, place),
        "problems": problems,
        "as_typed": {} if faults is None else request.form,
        "mistakes": mistakes,
        "prefix": editing.PREFIX,
        "previewed": fingerprint(source),
        "drafted": source != run(community, _in_force)[0],
    }
    trial = {} if mistakes else _trial(community, source, rules, place.path)
    return show(community, "staff/rule_forms.html", lambda _: context | trial)


def _new_value(rules: Ruleset, place: places.Place) -> controls.Control | None:
    """Asked for with the name of a new entry, where an entry is a single field."""
    if not place.grows or place.path == places.MECHANICS or (field := place.entry_field("0")).has_own_form:
        return None
    return controls.control(rules, replace(field, label="Its value", required=True), None)


def _is_on(found: places.Place, place: places.Place) -> bool:
    return found.parent is not None and found.parent.path == place.path


def _mistakes(source: str) -> list[Mistake]:
    try:
        return inspect_file(source).found.mistakes
    except InvalidRuleset as invalid:
        return invalid.mistakes
    except Refusal as refusal:
        return [Mistake("", str(refusal))]


def _trial(community: str, source: str, rules: Ruleset, at: str) -> dict[str, object]:
    """What the draft would do: to the rules, to sheets, and at the table."""

    def dry_run(game: Game) -> tuple[dict[str, object], Ruleset]:
        report = revisions.apply(game, source, dry_run=True)
        changes = places.changes_in_words(rules, whole_rules(ruleset_texts.text(game)), rules.data)
        report.changes = list(islice(changes, revisions.MOST_CHANGES_LISTED)) or report.changes
        other_game = revisions.moves_characters(game, revisions.from_file(source))
        return {"report": report, "other_game": other_game}, with_rulings(rules.data, game.settings)

    try:
        found, played = run(community, dry_run)
    except Refusal as refusal:
        return {"obstacle": str(refusal)}
    rolls = (each for roll in previews.sample_rolls for each in roll(played, at))
    seconds = _MORE_FIGHT_SECONDS if typed("more_fights") else _FIGHT_SECONDS
    fights = [each for play in previews.sample_fights for each in play(played, seconds)]
    return found | {"rolls": list(islice(rolls, _MOST_ROLLS)), "fights": fights}
