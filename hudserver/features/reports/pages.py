"""The staff's page of reports."""

from flask import Response, request, url_for
from flask.typing import ResponseReturnValue

from hudserver.features.reports import service
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.web.pages.site import Pages, show, submit, tab

blueprint = Pages("reports")
tab(23, "Reports", "reports_pages.list_reports", Role.GM, when=service.any_made)

_PAGE = 10


@blueprint.get("/c/<community>/reports")
def list_reports(community: str) -> Response:
    state: service.State = "closed" if request.args.get("state") == "closed" else "open"

    def listing(game: Game) -> dict[str, object]:
        reports, after = service.listed(game, state, request.args.get("after", ""), _PAGE)
        following = after and url_for(".list_reports", community=community, state=state, after=after)
        return {"reports": reports, "state": state, "next": following}

    return show(community, "reports/list.html", listing)


@blueprint.post("/c/<community>/reports/<report>/close")
def close(community: str, report: str) -> ResponseReturnValue:
    def closing(game: Game) -> str:
        return f"The report on {service.close(game, report).avatar_name} is closed."

    then = url_for(".list_reports", community=community)
    return submit(community, closing, then=then, again=lambda: list_reports(community))
