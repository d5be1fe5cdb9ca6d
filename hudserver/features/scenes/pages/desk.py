"""The GM's desk: one scene, the controls that run it, and its log."""

from collections.abc import Iterator

from flask import Response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.commands import at_desk, relay
from hudserver.errors import NotFound, Refusal
from hudserver.features.scenes.pages.controls import Control, Stage, cast_of, controls_of, desk_controls
from hudserver.features.scenes.service import scenes, turns
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.store.events import Event
from hudserver.store.log import EventFilter
from hudserver.web.pages import browser
from hudserver.web.pages.site import Pages, show, submit
from hudserver.web.pages.staff_forms import typed

blueprint = Pages("desk")

_DESK = "/c/<community>/scenes/<scene>"
_LOG_LENGTH = 30
_LOG_SECONDS = 3 * 3600


@blueprint.get(_DESK)
def desk(community: str, scene: str) -> ResponseReturnValue:
    try:
        return _page(community, scene)
    except NotFound as missing:
        if missing.field != "scene":
            raise
        browser.leave_note("That scene is no longer open.")
        return redirect(url_for("staff_scenes_pages.list_scenes", community=community), 303)


@blueprint.post(_DESK)
def act(community: str, scene: str) -> ResponseReturnValue:
    def carry_out(game: Game) -> str:
        stage = _stage(game, scene)
        near = {sheet.avatar: None for sheet in stage.present if sheet.avatar and not game.owns(sheet)}
        table = at_desk.Desk(game, scene, list(near))
        if "connect" in request.form:
            relay.keep_open(game)
        elif "close" in request.form:
            table.close()
        elif "menu" in request.form:
            table.choose(typed("menu"), typed("answer"))
        else:
            control = next((e for e in controls_of(game, stage) if e.command == typed("control")), None)
            if control is None:
                raise Refusal("The scene has moved on since that was shown to you. Nothing was done.")
            table.run(control.filled_in(), typed("guard"))
        return ""

    here = url_for(".desk", community=community, scene=scene)
    return submit(community, carry_out, then=here, again=lambda: _page(community, scene))


@desk_controls
def _refereeing(game: Game, stage: Stage) -> Iterator[Control]:
    if fight := stage.scene.fight:
        for sheet in (stage.cast[each] for each in fight.up):
            state = turns.turn_state(game, sheet)
            yield Control("Skip", f"skip {roster.reference(sheet)}", character=sheet.id, guard=state)
        question = "Stop this fight, with no winner?"
        yield Control("Stop the fight", f"fight stop {stage.host}", guard=fight.id, question=question)


def _stage(game: Game, scene_id: str) -> Stage:
    scene = scenes.read_scene(game, scene_id)
    return Stage(scene, cast_of(game, scene))


def _page(community: str, scene_id: str) -> Response:
    def context(game: Game) -> dict[str, object]:
        stage = _stage(game, scene_id)
        shown = {"scene": stage.scene, "sheets": stage.cast, "now": game.now, "log": _log(game, stage)}
        if game.actor.avatar is None:
            return shown | {"controls": [], "only_watching": at_desk.NEEDS_AN_AVATAR}
        link = relay.open_relay(game)
        answer, menu = at_desk.last_answer(game, scene_id)
        return shown | {
            "controls": controls_of(game, stage),
            "answer": answer,
            "menu": menu,
            "buttons": at_desk.buttons(menu) if menu else {},
            "connected": link is not None,
            "followed": link and relay.is_followed(game, link),
            "unsaid": link and relay.waiting_lines(game, link),
            "quick_seconds": relay.QUICK_SECONDS,
        }

    return show(community, "staff/desk.html", context)


def _log(game: Game, stage: Stage) -> list[Event]:
    def belongs(event: Event) -> bool:
        return event.facts.get("scene") == stage.scene.id or any(e in stage.cast for e in event.characters)

    wanted = EventFilter(since=stage.scene.last_used - _LOG_SECONDS)
    return game.log.page(wanted, _LOG_LENGTH, shown=belongs)[0]
