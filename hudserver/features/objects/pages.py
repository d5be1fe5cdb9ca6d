"""The staff's list of objects, and the form for one."""

from collections.abc import Callable

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.features.objects.rules.settings import SETTINGS
from hudserver.features.objects.service import documents, objects, offering
from hudserver.features.objects.service.documents import WorldObject
from hudserver.features.objects.service.kinds import every_kind
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.hosting.hud_script import object_script
from hudserver.store.events import Event
from hudserver.text import ago
from hudserver.web.pages.site import Pages, show, submit, tab
from hudserver.web.pages.staff_forms import fingerprint, require_seen, typed

blueprint = Pages("objects")
tab(35, "Objects", "objects_pages.list_objects", Role.GM, when=documents.any_exist)


@blueprint.get("/c/<community>/objects")
def list_objects(community: str) -> Response:
    def listing(game: Game) -> dict[str, object]:
        return {
            "rows": [_row(game, thing) for thing in objects.every(game)],
            "kinds": [kind for kind in every_kind().values() if offering.offers_kind(game, kind)],
            "script": object_script(game.public_url, community),
        }

    return show(community, "staff/objects.html", listing)


@blueprint.post("/c/<community>/objects")
def add_object(community: str) -> ResponseReturnValue:
    def add(game: Game) -> Event:
        return objects.create(game, typed("name"), typed("kind"))[1]

    return _change(community, add, lambda: list_objects(community))


@blueprint.get("/c/<community>/objects/<object_id>")
def show_object(community: str, object_id: str) -> Response:
    def form(game: Game) -> dict[str, object]:
        thing = objects.need(game, object_id)
        sections: dict[str, list[object]] = {}
        for each in SETTINGS.values() if objects.kind_of(thing).defaults else ():
            if offering.offers_setting(game, thing, each):
                field = each, each.hint_for(game.rules), offering.choices(game, thing, each)
                sections.setdefault(each.section, []).append(field)
        return {"row": _row(game, thing), "sections": sections, "seen": _seen(thing)}

    return show(community, "staff/object.html", form)


@blueprint.post("/c/<community>/objects/<object_id>")
def edit_object(community: str, object_id: str) -> ResponseReturnValue:
    def edit(game: Game) -> Event:
        require_seen(_seen(objects.need(game, object_id)), "The object")
        changes = {key: typed(key) for key in SETTINGS if key in request.form}
        return objects.change(game, object_id, changes, name=request.form.get("name"))

    return _change(community, edit, lambda: show_object(community, object_id))


@blueprint.post("/c/<community>/objects/<object_id>/restock")
def restock_object(community: str, object_id: str) -> ResponseReturnValue:
    return _change(community, lambda game: objects.restock(game, object_id), lambda: list_objects(community))


@blueprint.post("/c/<community>/objects/<object_id>/revoke")
def revoke_object(community: str, object_id: str) -> ResponseReturnValue:
    return _change(community, lambda game: objects.revoke(game, object_id), lambda: list_objects(community))


def _row(game: Game, thing: WorldObject) -> dict[str, object]:
    """All that a page shows of an object, which leaves out its key."""
    place = thing.place
    return {
        "id": thing.id,
        "name": thing.name,
        "kind": objects.kind_of(thing),
        "settings": thing.settings,
        "summary": objects.summary(thing),
        "fault": objects.fault(game, thing),
        "taken": thing.taken,
        "region": documents.region_name(place) if place else "",
        "position": ", ".join(str(round(each)) for each in place.position) if place else "",
        "used": ago(game.now - thing.last_used) if thing.last_used else "Never",
    }


def _seen(thing: WorldObject) -> str:
    return fingerprint(thing.name, thing.settings)


def _change(
    community: str, change: Callable[[Game], Event], again: Callable[[], Response]
) -> ResponseReturnValue:
    then = url_for(".list_objects", community=community)
    return submit(community, lambda game: f"{change(game).text}.", then=then, again=again)
