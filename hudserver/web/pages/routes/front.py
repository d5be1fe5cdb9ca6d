"""The front page: the operator's communities, or a welcome that names none."""

from flask import Response, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.errors import Forbidden, Refusal
from hudserver.services.actor import Role
from hudserver.services.hosting import communities, samples
from hudserver.services.house_rules import ruleset_texts
from hudserver.web.context import current_server
from hudserver.web.pages import browser
from hudserver.web.pages.game_cards import game_cards
from hudserver.web.pages.rendering import page
from hudserver.web.pages.repeats import answered_once
from hudserver.web.pages.site import Pages, refused
from hudserver.web.pages.staff_forms import by_label

blueprint = Pages("front")


@blueprint.get("/")
def show_front() -> Response:
    actor = browser.site_actor()
    operating = actor.role is Role.OPERATOR
    return page(
        "front.html",
        viewer=actor.name if operating else "",
        communities=communities.every(current_server(), actor) if operating else None,
        games={each.id: each.name for each in ruleset_texts.shipped()},
        game_cards=game_cards() if operating or current_app.config["DEMO"] else [],
        signed_in_to=sorted(each for each in browser.session().sign_ins if browser.actor_in(each).avatar),
        stories=samples.stories() if current_app.config["DEMO"] else {},
    )


@blueprint.post("/")
@answered_once
def create_community() -> ResponseReturnValue:
    community = "-".join(request.form.get("id", "").lower().split())
    try:
        communities.create(
            current_server(), community, request.form.get("ruleset", ""), actor=browser.site_actor()
        )
    except Forbidden:
        raise
    except Refusal as refusal:
        return refused(_in_the_forms_words(refusal, community), show_front)
    browser.leave_note(f"The community {community} is ready to be set up.")
    return redirect(url_for("setting_up_pages.show_setup", community=community), 303)


def _in_the_forms_words(refusal: Refusal, community: str) -> Refusal:
    ruleset = request.form.get("ruleset", "")
    problems = communities.founding_problems(current_server(), community, ruleset, browser.site_actor())
    if not problems or list(problems.values()) == [str(refusal)]:
        return refusal
    return by_label(problems, {"id": "Name", "ruleset": "Game"})
