"""The forms for an award: on the page where a GM manages one character, and at the desk."""

from collections.abc import Iterator

from flask.typing import ResponseReturnValue

from hudserver.features.awards.rules import Awards
from hudserver.features.awards.service import awards
from hudserver.features.scenes.pages.controls import Control, Field, Stage, desk_controls
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.web.pages.routes.staff_roster import MANAGE, act_on, manage_cards, typed_amount
from hudserver.web.pages.site import Pages
from hudserver.web.pages.staff_forms import typed

blueprint = Pages("award_card")


@manage_cards
def _card(game: Game, sheet: Sheet) -> tuple[str, dict[str, object]] | None:
    rule = game.rules.find(Awards)
    return ("awards/card.html", {"awards": rule}) if rule else None


@desk_controls
def _award_the_scene(game: Game, stage: Stage) -> Iterator[Control]:
    if rule := game.rules.find(Awards):
        fields = [Field("amount", game.rules.label(rule.balance), "number"), Field("reason", "Reason")]
        yield Control("Award the scene", f"award {stage.everyone}", fields, order=80)


@blueprint.post(f"{MANAGE}/award")
def award(community: str, character: str) -> ResponseReturnValue:
    return act_on(
        community, character, lambda game, sheet: awards.award(game, [sheet], typed_amount(), typed("reason"))
    )
