"""House rules: editing the file, trying it on every sheet, applying it, and going back."""

from collections.abc import Callable, Sequence

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.commands.ruleset_check import checked_file
from hudserver.errors import Refusal
from hudserver.rules.loading import InvalidRuleset
from hudserver.rules.schema import Mistake
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.house_rules import revisions, ruleset_texts
from hudserver.services.house_rules.revisions import Report
from hudserver.text import counted
from hudserver.web.pages.rendering import HEADERS
from hudserver.web.pages.rule_forms import places
from hudserver.web.pages.site import Pages, refused, run, show, submit, tab
from hudserver.web.pages.staff_forms import require_seen, typed

blueprint = Pages("staff_rules")
tab(42, "Rules", "staff_rules_pages.show_rules", Role.GM)

_PAGE = 20


@blueprint.get("/c/<community>/rules")
def show_rules(community: str) -> Response:
    return file_view(community)


@blueprint.post("/c/<community>/rules")
def go_on_editing(community: str) -> Response:
    run(community, lambda game: game.require(Role.ADMIN))
    return file_view(community, typed_source())


@blueprint.get("/c/<community>/rules.toml")
def download(community: str) -> Response:
    number, full = request.args.get("revision", type=int), "full" in request.args
    text = run(community, lambda game: ruleset_texts.text(game, number, full=full))
    saved_as = {"Content-Disposition": f'attachment; filename="{community}-rules.toml"'}
    return Response(text, headers=HEADERS | saved_as, content_type="application/toml; charset=utf-8")


@blueprint.post("/c/<community>/rules/try")
def try_rules(community: str) -> Response:
    upload = request.files.get("file")
    source = upload.read() if upload else typed_source()
    text = source if isinstance(source, str) else source.decode("utf-8-sig", errors="replace")

    def trial(game: Game) -> dict[str, object]:
        return {
            "report": _apply(game, source, dry_run=True),
            "source": text,
            "other_game": revisions.moves_characters(game, revisions.from_file(source)),
        }

    try:
        return show(community, "staff/rules_trial.html", trial)
    except InvalidRuleset as invalid:
        mistakes = invalid.mistakes
        headline = Refusal(f"The file has {counted(len(mistakes), 'mistake')}. Nothing was changed.")
        return refused(headline, lambda: file_view(community, text, mistakes))
    except Refusal as refusal:
        return refused(refusal, lambda: file_view(community, text))


@blueprint.post("/c/<community>/rules/apply")
def apply_rules(community: str) -> ResponseReturnValue:
    return apply_source(community, typed_source(), lambda: file_view(community, typed_source()))


def apply_source(community: str, source: str, again: Callable[[], Response]) -> ResponseReturnValue:
    def apply(game: Game) -> str:
        _require_same_rules(game)
        return _outcome(_apply(game, source, dry_run=False))

    then = url_for("staff_rules_pages.show_rules", community=community)
    return submit(community, apply, then=then, again=again)


@blueprint.get("/c/<community>/rules/<int:number>")
def show_revision(community: str, number: int) -> Response:
    keep_items = "keep_items" in request.values

    def revision(game: Game) -> dict[str, object]:
        entry, report, obstacle = revisions.entry(game, number), None, ""
        if game.role >= Role.ADMIN:
            try:
                report = revisions.roll_back(game, number, keep_items=keep_items, dry_run=True)
            except Refusal as refusal:
                obstacle = str(refusal)
        return {
            "entry": entry,
            "source": ruleset_texts.text(game, number),
            "report": report,
            "obstacle": obstacle,
            "keep_items": keep_items,
            "items_differ": revisions.need(game, number).items != revisions.current(game).items,
        }

    return show(community, "staff/rules_revision.html", revision)


@blueprint.post("/c/<community>/rules/<int:number>")
def roll_back(community: str, number: int) -> ResponseReturnValue:
    def go_back(game: Game) -> str:
        _require_same_rules(game)
        return _outcome(
            revisions.roll_back(game, number, typed("note"), keep_items="keep_items" in request.values)
        )

    then = url_for(".show_rules", community=community)
    return submit(community, go_back, then=then, again=lambda: show_revision(community, number))


def file_view(community: str, source: str | None = None, mistakes: Sequence[Mistake] = ()) -> Response:
    def editor(game: Game) -> dict[str, object]:
        entries, before = revisions.history(game, request.args.get("before", type=int), _PAGE)
        in_force = ruleset_texts.text(game)
        return {
            "source": in_force if source is None else source,
            "drafted": source not in (None, in_force),
            "revision": game.community.revision.number,
            "mistakes": mistakes,
            "entries": entries,
            # A link to the forms starts from the rules in force, and would drop a draft.
            "sections": places.sections(game.current_rules.data) if source is None else [],
            "next": before
            and url_for(
                "staff_rules_pages.show_rules", community=community, before=before, _anchor="history"
            ),
        }

    return show(community, "staff/rules.html", editor)


def typed_source() -> str:
    """A browser sends every line end as CR LF."""
    return typed("source").replace("\r\n", "\n")


def _apply(game: Game, source: bytes | str, *, dry_run: bool) -> Report:
    game.require(Role.ADMIN)
    checked_file(source)
    return revisions.apply(
        game, source, typed("note"), dry_run=dry_run, change_game=bool(typed("change_game"))
    )


def _require_same_rules(game: Game) -> None:
    """A dry run says nothing about rules that came into force after it."""
    game.require(Role.ADMIN)
    require_seen(str(game.community.revision.number), "The revision in force")


def _outcome(report: Report) -> str:
    return (
        f"Revision {report.revision} is in force." if report.applied else "Those rules were in force already."
    )
