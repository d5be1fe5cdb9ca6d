"""Patterns that may mean farming."""

from marshmallow import Schema, fields, validate

from hudserver.features.charts.service import patterns
from hudserver.features.charts.service.activity import MOST_DAYS, USUAL_DAYS
from hudserver.web.api.access import run
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described

blueprint = Resource("patterns", f"{IN_COMMUNITY}/patterns", "What in the ledger may be farming.")


class PatternQuery(Schema):
    days = fields.Integer(load_default=USUAL_DAYS, validate=validate.Range(1, MOST_DAYS))


class PatternSchema(Schema):
    kind = fields.String(required=True, validate=validate.OneOf(list(patterns.LEAST)))
    avatars = fields.List(
        fields.String(), required=True, metadata=described("Where goods move, the giver first.")
    )
    count = fields.Integer(required=True, metadata=described("How many events make it up."))
    text = fields.String(required=True)
    receipts = fields.List(fields.String(), required=True, metadata=described("Those of its latest events."))


class PatternListSchema(Schema):
    items = fields.List(fields.Nested(PatternSchema), required=True)
    since = fields.Integer(required=True, metadata=described("Unix seconds."))
    cut = fields.Boolean(required=True, metadata=described("Whether older events had to be left out."))


@blueprint.get("")
@blueprint.arguments(PatternQuery, location="query")
@blueprint.response(200, PatternListSchema)
def list_patterns(query: dict[str, int], community: str) -> patterns.Patterns:
    """List patterns that may mean farming

    It gives the 20 most frequent of each kind. Each can be innocent, so the server acts on none of them.
    """
    return run(community, lambda game: patterns.find(game, query["days"]))
