"""Players' reports."""

from typing import Any

from marshmallow import Schema, fields, validate

from hudserver.features.reports import service
from hudserver.web.api.access import run
from hudserver.web.api.paging import Cursor, PageQuery, page, page_of
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described

blueprint = Resource("reports", f"{IN_COMMUNITY}/reports", "What players have reported to the staff.")

_STATE = validate.OneOf(["open", "closed"])


class EvidenceSchema(Schema):
    time = fields.Integer(required=True, metadata=described("Unix seconds."))
    text = fields.String(required=True)
    receipt = fields.String(required=True, metadata=described("Empty for an offer."))


class PlayerReportSchema(Schema):
    id = fields.String(required=True)
    time = fields.Integer(required=True, metadata=described("Unix seconds."))
    state = fields.String(required=True, validate=_STATE)
    reporter = fields.String(required=True, metadata=described("The key of the avatar that made it."))
    reporter_name = fields.String(required=True)
    avatar = fields.String(required=True, metadata=described("The key of the avatar that it is about."))
    avatar_name = fields.String(required=True)
    reason = fields.String(required=True)
    evidence = fields.List(
        fields.Nested(EvidenceSchema),
        required=True,
        metadata=described("What that avatar had lately sent, oldest first."),
    )
    closed = fields.Integer(required=True, metadata=described("Unix seconds, or 0 while it is open."))
    closed_by = fields.String(required=True, metadata=described("A name, or empty while it is open."))


class ReportQuery(PageQuery):
    state = fields.String(load_default="open", validate=_STATE)
    cursor = Cursor("reports")


@blueprint.get("")
@blueprint.arguments(ReportQuery, location="query")
@blueprint.response(200, page_of(PlayerReportSchema))
def list_reports(query: dict[str, Any], community: str) -> dict[str, Any]:
    """List reports

    Open ones come oldest first, and closed ones with the latest first.
    """
    state, after, limit = query["state"], query["cursor"] or "", query["limit"]
    return page("reports", *run(community, lambda game: service.listed(game, state, after, limit)))


@blueprint.get("/<report>")
@blueprint.response(200, PlayerReportSchema)
def read_report(community: str, report: str) -> service.Report:
    """Read a report"""
    return run(community, lambda game: service.read(game, report))


@blueprint.post("/<report>/close")
@blueprint.response(200, PlayerReportSchema)
def close_report(community: str, report: str) -> service.Report:
    """Close a report

    The player who made it is told.
    """
    return run(community, lambda game: service.close(game, report))
