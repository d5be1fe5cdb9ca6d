"""A community's first page, and looking a receipt up from it."""

from collections.abc import Callable

from flask import Response, redirect, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.errors import Refusal
from hudserver.loader import Hook
from hudserver.rules.names import label_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import is_living, was_sent_back
from hudserver.services import history
from hudserver.services.game import Game
from hudserver.services.sheets import own_characters
from hudserver.web.pages.site import Pages, refused, run, show, tab

RECENT = 12
_MOST_NAMED = 15

# Each gives a template and what it reads as `section`, or None if it has nothing to show. Anyone can read these.
home_sections: Hook[Callable[[Game], tuple[str, dict[str, object]] | None]] = Hook("pages")

blueprint = Pages("community_home")
tab(0, "Home", "community_home_pages.home")


@blueprint.get("/c/<community>/")
def home(community: str) -> Response:
    def context(game: Game) -> dict[str, object]:
        if game.actor.avatar is None:
            return {"playing": False}
        active = game.sheet_of(game.me.key)
        others = [each for each in own_characters.every(game) if each.id != game.me.active]
        others.sort(key=lambda each: not is_living(each))
        return {
            "playing": True,
            "active": active,
            "sheets": [active, *others] if active else others,
            "was_sent_back": was_sent_back,
            "events": history.recent(game, RECENT),
        }

    return show(community, "community_home.html", lambda game: _for_visitors(game) | context(game))


def _for_visitors(game: Game) -> dict[str, object]:
    return {
        "outline": _outline(game.rules),
        "hud_source": game.settings.hud_source,
        "sections": [found for section in home_sections if (found := section(game))],
    }


def _outline(rules: Ruleset) -> list[tuple[str, list[str]]]:
    """What a character is made of: the first group that is rolled, the bars and the races."""
    groups = sorted(rules.spec.groups, key=lambda key: not any(rule.test for rule in rules.in_group(key)))
    rows = [(rules.group_label(key), [rule.label for rule in rules.in_group(key)]) for key in groups[:1]]
    rows.append(("Bars", [rules.label(pool) for pool in rules.pools]))
    rows.append(("Races", [race.label or label_of(key) for key, race in rules.spec.races.items()]))
    return [
        (heading, names[:_MOST_NAMED] + ["and more"] * (len(names) > _MOST_NAMED))
        for heading, names in rows
        if names
    ]


@blueprint.get("/c/<community>/r")
def look_up(community: str) -> ResponseReturnValue:
    """Takes the code alone, a whole line of chat that ends in it, or its link."""
    typed = request.args.get("receipt", "").rpartition("#")[2].rpartition("/")[2].strip()

    def find(game: Game) -> str:
        game.handles_suspension = True
        return history.find(game, typed).receipt

    try:
        receipt = run(community, find)
    except Refusal as refusal:
        return refused(refusal, lambda: home(community))
    return redirect(url_for("receipt_pages.show_receipt", community=community, receipt=receipt))
