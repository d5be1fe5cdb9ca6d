"""The practice HUD. It lets anyone act as the sample avatars, so it is kept out of `routes/`.

Only the demo registers it. A real community has none: nobody in-world would hear its rolls.
"""

from flask import Response, current_app, redirect, request
from flask.typing import ResponseReturnValue

from hudserver.commands import demo_history
from hudserver.commands.reply import ended, line
from hudserver.services.game import Game
from hudserver.services.hosting import samples
from hudserver.services.hosting.samples import Sample
from hudserver.store.transaction import Throttled
from hudserver.web.context import current_server
from hudserver.web.pages import browser
from hudserver.web.pages.rendering import HEADERS
from hudserver.web.pages.repeats import answered_once
from hudserver.web.pages.site import Pages, show, tab

blueprint = Pages("practice")


def _offered(game: Game) -> bool:
    in_a_story = any(story.community == game.community.id for story in samples.stories().values())
    return current_app.config["DEMO"] and in_a_story


tab(5, "Practice HUD", "practice_pages.show_hud", when=_offered)


@blueprint.get("/c/<community>/practice")
def show_hud(community: str) -> Response:
    context = {"samples": samples.SAMPLES, "hints": samples.story_of(community).hints}
    return show(
        community,
        "practice.html",
        lambda game: context | {"channel": game.settings.channel, "props": demo_history.props_in(game)},
    )


@blueprint.post("/c/<community>/practice/send")
def send(community: str) -> Response:
    """Answers with the lines that a HUD gets or, given a `prop`, that the object touched gets."""
    command, typed = request.form.get("cmd", ""), request.form.get("via") == "chat"
    server, sample, status = current_server(), _sample(community), 200
    try:
        if prop := request.form.get("prop"):
            body = demo_history.touch(server, community, sample, prop)
        else:
            body = demo_history.send(server, community, sample, command, typed=typed)
    except Throttled as throttled:
        status, body = 429, ended(line("retry", throttled.wait_seconds))
    return Response(body, status, HEADERS, content_type="text/plain; charset=utf-8")


@blueprint.post("/c/<community>/practice/browse")
@answered_once
def browse(community: str) -> ResponseReturnValue:
    sign_in = current_server().run(community, _sample(community).actor, samples.sign_in)
    browser.sign_in(community, sign_in)
    return redirect(f"/c/{community}/", 303)


def _sample(community: str) -> Sample:
    samples.story_of(community)
    return samples.named(request.form.get("avatar", ""))
