"""The catalogue, as GMs change it."""

from collections.abc import Callable
from typing import Any

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.features.gear.pages import item_form
from hudserver.features.gear.rules.item_text import effects
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.gear.service import catalogue, shop
from hudserver.rules.inventory import item_label
from hudserver.rules.names import fold
from hudserver.rules.ruleset import Ruleset
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.store.events import Event
from hudserver.web.pages.site import Pages, show, submit, tab
from hudserver.web.pages.staff_forms import fingerprint, require_seen

blueprint = Pages("staff_catalogue")
tab(
    30,
    "Catalogue",
    "staff_catalogue_pages.list_items",
    Role.GM,
    when=lambda game: bool(game.rules.spec.items or game.rules.find(Gear)),
)


@blueprint.get("/c/<community>/catalogue")
def list_items(community: str) -> Response:
    def listing(game: Game) -> dict[str, object]:
        changed, rules, wanted = catalogue.changed(game), game.current_rules, fold(request.args.get("q", ""))
        items = [
            {"kind": kind, "label": item_label(rules, kind), "spec": spec, "effects": effects(rules, spec)}
            for kind, spec in rules.spec.items.items()
            if wanted in fold(f"{item_label(rules, kind)} {spec.category}")
        ]
        absent = {kind: label for kind, label in changed.items() if kind not in rules.spec.items}
        return {"items": items, "rules": rules, "changed": changed, "absent": absent}

    return show(community, "staff/catalogue.html", listing)


@blueprint.get("/c/<community>/catalogue/new")
@blueprint.get("/c/<community>/catalogue/items/<item>")
def show_item(community: str, item: str = "") -> Response:
    def form(game: Game) -> dict[str, object]:
        changed, rules = catalogue.changed(game), game.current_rules
        kind = item and shop.need_kind(rules, item)
        data = _item(rules, kind) if kind else {}
        return {
            "kind": kind,
            "label": kind and item_label(rules, kind),
            "changed": kind in changed,
            "sections": item_form.SECTIONS,
            "texts": item_form.texts(rules, data),
            "controls": item_form.shown(rules, data),
            "seen": fingerprint(data),
        }

    return show(community, "staff/item.html", form)


@blueprint.post("/c/<community>/catalogue/new")
def add_item(community: str) -> ResponseReturnValue:
    def add(game: Game) -> Event:
        game.require(Role.GM)
        return item_form.saved(game.current_rules, {}, request.form, lambda it: catalogue.add(game, it)[1])

    return _change(community, add, lambda: show_item(community))


@blueprint.post("/c/<community>/catalogue/items/<item>")
def edit_item(community: str, item: str) -> ResponseReturnValue:
    def edit(game: Game) -> Event:
        game.require(Role.GM)
        rules = game.current_rules
        data = _item(rules, shop.need_kind(rules, item))
        require_seen(fingerprint(data), "The item")
        return item_form.saved(rules, data, request.form, lambda it: catalogue.edit(game, item, it)[1])

    return _change(community, edit, lambda: show_item(community, item))


@blueprint.post("/c/<community>/catalogue/items/<item>/remove")
def remove_item(community: str, item: str) -> ResponseReturnValue:
    return _change(community, lambda game: catalogue.remove(game, item), lambda: list_items(community))


@blueprint.post("/c/<community>/catalogue/items/<item>/reset")
def reset_item(community: str, item: str) -> ResponseReturnValue:
    return _change(community, lambda game: catalogue.reset(game, item), lambda: list_items(community))


def _item(rules: Ruleset, kind: str) -> dict[str, Any]:
    """With its name, which a file may leave to be made from the key."""
    return {**rules.data["items"][kind], "label": item_label(rules, kind)}


def _change(
    community: str, change: Callable[[Game], Event], again: Callable[[], Response]
) -> ResponseReturnValue:
    then = url_for(".list_items", community=community)
    return submit(community, lambda game: f"{change(game).text}.", then=then, again=again)
