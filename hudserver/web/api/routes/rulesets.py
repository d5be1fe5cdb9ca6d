"""Changing the rules, and their revisions."""

import codecs
from typing import Annotated, Any, get_args

import msgspec
from flask import Request, Response
from marshmallow import Schema, fields, validate

from hudserver.commands.ruleset_check import checked_file
from hudserver.errors import NotFound, Refusal
from hudserver.rules.comparison import EffectKind
from hudserver.rules.loading import shipped_ids
from hudserver.services.game import Game
from hudserver.services.house_rules import revisions, ruleset_texts
from hudserver.services.house_rules.impact import MOST_LISTED, USUALLY_LISTED
from hudserver.web.api.access import run
from hudserver.web.api.mistakes import mistakes_by_key
from hudserver.web.api.paging import Cursor, PageQuery, page, page_in_order, page_of
from hudserver.web.api.parsing import BODY_BYTES, Parser
from hudserver.web.api.resource import IN_COMMUNITY, Resource
from hudserver.web.api.schemas import described

_RULESET = f"{IN_COMMUNITY}/ruleset"
_TOML = {"content_type": "application/toml", "description": "A TOML file."}


class _TomlOrJson(Parser):
    def load_json(self, req: Request, schema: Schema) -> Any:
        """No TOML file starts with a brace, so the body itself says which it is."""
        if isinstance(schema, UploadSchema) and (req.content_length or 0) <= BODY_BYTES:
            req.max_content_length = BODY_BYTES + 1
            body = req.get_data()
            start = body.removeprefix(codecs.BOM_UTF8).lstrip()[:1]
            if len(body) <= BODY_BYTES and start not in (b"{", b""):
                return {"source": body}
        return super().load_json(req, schema)


class _Rulesets(Resource):
    ARGUMENTS_PARSER = _TomlOrJson()


blueprint = _Rulesets("rulesets", "", "House rules, their revisions, and the shipped rulesets.")


class ChangeQuery(Schema):
    dry_run = fields.Boolean(metadata=described("Say what would happen, and change nothing."))
    change_game = fields.Boolean(metadata=described("Allow an upload that extends another game."))
    note = fields.String(metadata=described("Why, for the history."))
    sheets = fields.Integer(
        validate=validate.Range(0, MOST_LISTED), metadata=described("How many affected sheets to list.")
    )


class UploadSchema(ChangeQuery):
    source = fields.String(metadata=described("The TOML file. It can also be sent as the whole body."))
    data = fields.Dict(metadata=described("In place of `source`: the same tables as JSON."))


class RollbackSchema(ChangeQuery):
    revision = fields.Integer(required=True, strict=True)
    keep_items = fields.Boolean(load_default=False, metadata=described("Leave the GMs' items as they are."))


class _EffectOn(Schema):
    kind = fields.String(required=True, validate=validate.OneOf(get_args(EffectKind)))
    key = fields.String(required=True, metadata=described("The value, item, trait or race."))


class EffectSchema(_EffectOn):
    text = fields.String(required=True)


class EffectCountSchema(_EffectOn):
    summary = fields.String(required=True)
    sheets = fields.Integer(required=True)


class AffectedSheetSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)
    effects = fields.List(fields.Nested(EffectSchema), required=True)


class ImpactSchema(Schema):
    characters = fields.Integer(required=True)
    affected = fields.Integer(required=True)
    totals = fields.List(fields.Nested(EffectCountSchema), required=True)
    sheets = fields.List(fields.Nested(AffectedSheetSchema), required=True)


def _texts(description: str) -> fields.Field[Any]:
    return fields.List(fields.String(), required=True, metadata=described(description))


class RulesReportSchema(Schema):
    revision = fields.Integer(required=True, metadata=described("The one in force after this call."))
    name = fields.String(required=True)
    applied = fields.Boolean(required=True)
    unchanged = fields.Boolean(required=True, metadata=described("These rules were in force already."))
    receipt = fields.String(required=True, metadata=described("Empty unless applied."))
    changes = _texts("The rules that differ.")
    impact = fields.Nested(ImpactSchema, required=True)
    fights_running = fields.Integer(required=True, metadata=described("They finish under their own rules."))
    items_set_aside = _texts("GMs' items that do not fit these rules, and are kept for later.")
    items_overriding = _texts("Items where a GM's change stands in place of the file's.")


class RevisionEntrySchema(Schema):
    number = fields.Integer(required=True)
    ruleset = fields.String(required=True)
    time = fields.Integer(required=True, metadata=described("Unix seconds."))
    author = fields.String(required=True)
    avatar = fields.String(required=True, allow_none=True)
    summary = fields.String(required=True)
    note = fields.String(required=True)
    receipt = fields.String(required=True)


class RevisionSchema(RevisionEntrySchema):
    source = fields.String(required=True, metadata=described("Its file, as it was uploaded."))


class RevisionQuery(PageQuery):
    cursor = Cursor("revisions", Annotated[int, msgspec.Meta(ge=1, le=2**53)])


class TextQuery(Schema):
    full = fields.Boolean(load_default=False, metadata=described("Every rule, with the GMs' items."))
    revision = fields.Integer(load_default=None, metadata=described("An earlier revision."))


class ShippedSchema(Schema):
    id = fields.String(required=True)
    name = fields.String(required=True)


class ShippedQuery(PageQuery):
    cursor = Cursor("rulesets")


@blueprint.put(_RULESET)
@blueprint.arguments(UploadSchema)
@blueprint.arguments(ChangeQuery, location="query")
@blueprint.response(200, RulesReportSchema)
def apply_ruleset(body: dict[str, Any], query: dict[str, Any], community: str) -> revisions.Report:
    """Apply a house-rules file or a whole ruleset

    The body is the TOML file itself, or JSON. It replaces the file before it.
    """
    if ("source" in body) == ("data" in body):
        raise Refusal("Send a TOML file as the body, or JSON with either “source” or “data”.", field="source")
    source = body["source"] if "source" in body else ruleset_texts.as_toml(body["data"])
    with mistakes_by_key():
        checked_file(source)
        options = _options(body, query) | {"change_game": (query | body).get("change_game", False)}
        return run(community, lambda game: revisions.apply(game, source, **options))


@blueprint.post(f"{_RULESET}/rollback")
@blueprint.arguments(RollbackSchema)
@blueprint.arguments(ChangeQuery, location="query")
@blueprint.response(200, RulesReportSchema)
def roll_back_ruleset(body: dict[str, Any], query: dict[str, Any], community: str) -> revisions.Report:
    """Go back to an earlier revision's rules, as a new revision"""
    options = _options(body, query) | {"keep_items": body["keep_items"]}
    with mistakes_by_key():
        return run(community, lambda game: revisions.roll_back(game, body["revision"], **options))


@blueprint.get(f"{_RULESET}.toml")
@blueprint.arguments(TextQuery, location="query")
@blueprint.response(200, {"type": "string"}, **_TOML)
def show_ruleset_file(query: dict[str, Any], community: str) -> Response:
    """Download the community's rules file as it was uploaded, or every rule in force"""
    return _toml(run(community, lambda game: ruleset_texts.text(game, query["revision"], full=query["full"])))


@blueprint.get(f"{_RULESET}/revisions")
@blueprint.arguments(RevisionQuery, location="query")
@blueprint.response(200, page_of(RevisionEntrySchema))
def list_revisions(query: dict[str, Any], community: str) -> dict[str, Any]:
    """List the revisions, newest first"""
    return page("revisions", *run(community, lambda g: revisions.history(g, query["cursor"], query["limit"])))


@blueprint.get(f"{_RULESET}/revisions/<revision>")
@blueprint.response(200, RevisionSchema)
def show_revision(community: str, revision: str) -> dict[str, Any]:
    """Show a revision, with its file"""
    number = int(revision) if revision.isdecimal() and len(revision) < 10 else 0

    def read(game: Game) -> dict[str, Any]:
        entry = revisions.entry(game, number)
        return msgspec.structs.asdict(entry) | {"source": ruleset_texts.text(game, number)}

    return run(community, read)


@blueprint.get("/rulesets")
@blueprint.arguments(ShippedQuery, location="query")
@blueprint.response(200, page_of(ShippedSchema))
def list_shipped_rulesets(query: dict[str, Any]) -> dict[str, Any]:
    """List the shipped rulesets"""
    return page_in_order("rulesets", ruleset_texts.shipped(), lambda each: each.id, query)


@blueprint.get("/rulesets/<ruleset>")
@blueprint.response(200, {"type": "string"}, **_TOML)
def show_shipped_ruleset(ruleset: str) -> Response:
    """Download a shipped ruleset"""
    if ruleset.lower() not in shipped_ids():
        raise NotFound("There is no such shipped ruleset.", field="ruleset")
    return _toml(ruleset_texts.shipped_text(ruleset))


def _options(body: dict[str, Any], query: dict[str, Any]) -> dict[str, Any]:
    """A dry run that is asked for in either place is one."""
    given = query | body
    return {
        "note": given.get("note", ""),
        "dry_run": any(each.get("dry_run") for each in (body, query)),
        "listed": given.get("sheets", USUALLY_LISTED),
    }


def _toml(text: str) -> Response:
    return Response(text, content_type="application/toml; charset=utf-8")
