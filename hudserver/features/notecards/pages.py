"""Moving in and out: notecards, their review, and the log as a spreadsheet."""

from functools import partial

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.errors import Forbidden, Refusal
from hudserver.features.creation.rules.findings import review_rows
from hudserver.features.creation.service import admission
from hudserver.features.notecards import service as imports
from hudserver.features.notecards.rules import reader, writer
from hudserver.rules import summary
from hudserver.rules.character import SENT_BACK
from hudserver.rules.sheet import was_sent_back
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.web.downloads import events_file
from hudserver.web.pages import event_search
from hudserver.web.pages.site import Pages, refused, run, show, submit, tab

blueprint = Pages("moving")
tab(12, "Import", "moving_pages.paste", when=lambda game: game.actor.avatar is not None)


def _as_read(game: Game, card: imports.Import) -> dict[str, object]:
    sheet, shown_apart = card.sheet, review_rows(card.sheet)
    others = [row for row in summary.other_rows(sheet, game.now) if row not in shown_apart]
    return {
        "card": card,
        "pools": [sheet.reading(pool) for pool in sheet.rules.pools],
        "groups": summary.value_groups(sheet),
        "rows": [*summary.profile_rows(sheet), *others],
    }


def _paste_page(community: str, text: str | None = None) -> Response:
    def context(game: Game) -> dict[str, object]:
        if game.actor.avatar is None:
            raise Forbidden("Sign in from your HUD to import a character.")
        replaces = request.values.get("replaces", "")
        return {
            "most": reader.MOST_CHARACTERS,
            "replaces": replaces,
            "pasted": imports.review(game, replaces).text if replaces and request.method == "GET" else "",
            "sent_back": [(each.id, f"Replace {each.name}") for each in imports.sent_back(game)],
            **({} if text is None else _as_read(game, imports.preview(game, text))),
        }

    return show(community, "moving/import.html", context)


@blueprint.get("/c/<community>/import")
def paste(community: str) -> Response:
    return _paste_page(community)


@blueprint.post("/c/<community>/import")
def take_card(community: str) -> ResponseReturnValue:
    text, again = request.form.get("text", ""), partial(_paste_page, community)
    if request.form.get("action") != "submit":
        try:
            return _paste_page(community, text)
        except Refusal as refusal:
            return refused(refusal, again)

    def hand_in(game: Game) -> str:
        return f"{imports.submit(game, text, request.form.get('replaces', '')).sheet.name} awaits a GM's approval."

    return submit(community, hand_in, then=f"/c/{community}/", again=again)


@blueprint.get("/c/<community>/imports/<character>")
def review(community: str, character: str) -> Response:
    def context(game: Game) -> dict[str, object]:
        card = imports.review(game, character.lower())
        held = card.sheet.character
        waits = card.findings is not None and held.status == "pending"
        return _as_read(game, card) | {
            "decides": waits and SENT_BACK not in held.conditions and game.role >= Role.GM,
            "corrects": was_sent_back(card.sheet) and game.owns(card.sheet),
        }

    return show(community, "moving/review.html", context)


@blueprint.post("/c/<community>/imports/<character>")
def decide(community: str, character: str) -> ResponseReturnValue:
    def act(game: Game) -> str:
        if request.form.get("action") == "accept":
            return imports.accept(game, character.lower(), request.form.get("version", "")).text
        sheet = imports.review(game, character.lower()).sheet
        return admission.reject(game, sheet, request.form.get("note", "")).text

    here = url_for(".review", community=community, character=character)
    return submit(community, act, then=here, again=partial(review, community, character))


@blueprint.get("/c/<community>/characters/<character>/notecard")
def notecard(community: str, character: str) -> Response:
    def context(game: Game) -> dict[str, object]:
        sheet = roster.read_sheet(game, character.lower())
        return {"sheet": sheet, "text": writer.write(sheet)}

    return show(community, "moving/notecard.html", context)


@blueprint.get("/c/<community>/events.csv")
def events_csv(community: str) -> Response:
    asked = event_search.asked()
    return events_file(community, run, run(community, lambda game: event_search.read(game, asked).wanted))
