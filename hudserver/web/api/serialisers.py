"""Sheets and events as JSON. Dump a `Sheet` with `SheetSchema` and an `Event` with `EventSchema`."""

from typing import Any, get_args

import msgspec
from marshmallow import Schema, fields, pre_dump, validate

from hudserver.rules import lengths
from hudserver.rules.boosts import Lasting, lasting_on
from hudserver.rules.character import Status
from hudserver.rules.sheet import Sheet
from hudserver.store.events import Event, Visibility
from hudserver.web.api.schemas import described
from hudserver.web.context import current_server


def _numbers(description: str) -> fields.Dict:
    return fields.Dict(fields.String(), fields.Integer(), required=True, metadata=described(description))


def _table(entry: type[Schema], description: str) -> fields.Dict:
    return fields.Dict(fields.String(), fields.Nested(entry), required=True, metadata=described(description))


class ItemSchema(Schema):
    kind = fields.String(required=True, metadata=described("Its key in the ruleset's catalogue."))
    count = fields.Integer(required=True)
    equipped = fields.Boolean(required=True)
    wear = fields.Integer(required=True)
    shots_fired = fields.Integer(required=True)
    mods = fields.List(fields.String(), required=True)


class TraitSchema(Schema):
    kind = fields.String(required=True)
    name = fields.String(required=True)
    text = fields.String(required=True)
    modifiers = _numbers("What it adds to the sheet's values.")
    tags = fields.List(fields.String(), required=True)
    details = fields.Dict(required=True)


class ConditionSchema(Schema):
    since = fields.Integer(required=True, metadata=described("Unix seconds."))
    until = fields.Integer(required=True, metadata=described("Unix seconds; 0 where it has no set end."))
    modifiers = _numbers("What it adds to the sheet's values.")
    details = fields.Dict(required=True)


class LastingEffectSchema(Schema):
    key = fields.String(required=True, metadata=described("Its key in `conditions`."))
    label = fields.String(required=True)
    modifiers = _numbers("What it adds to the sheet's values.")
    left = fields.String(required=True, metadata=described("Such as “for 2 rounds” or “for the scene”."))
    seconds_left = fields.Integer(
        required=True, allow_none=True, metadata=described("Null unless its length is a time.")
    )
    rounds_left = fields.Integer(
        required=True, allow_none=True, metadata=described("Null unless it is counted in rounds.")
    )

    @pre_dump
    def _spread(self, lasting: Lasting, **_: Any) -> dict[str, Any]:
        condition, now = lasting.condition, int(current_server().clock())
        rounds = lengths.rounds_left(condition)
        timed = condition.until and rounds is None and not lengths.span_of(condition)
        return {
            "key": lasting.key,
            "label": lasting.label,
            "modifiers": condition.modifiers,
            "left": lengths.time_left(lasting.sheet.character, condition, now),
            "seconds_left": max(0, condition.until - now) if timed else None,
            "rounds_left": rounds,
        }


class SheetSchema(Schema):
    id = fields.String(required=True)
    avatar = fields.String(required=True, allow_none=True, metadata=described("The key of its player."))
    name = fields.String(required=True)
    status = fields.String(required=True, validate=validate.OneOf(get_args(Status)))
    values = _numbers("Every number on the sheet, derived ones too.")
    profile = fields.Dict(
        fields.String(), fields.String(), required=True, metadata=described("Race and the like.")
    )
    states = fields.List(fields.String(), required=True, metadata=described("Such as “defeated”."))
    items = _table(ItemSchema, "What it owns.")
    traits = _table(TraitSchema, "What it is or knows.")
    conditions = _table(ConditionSchema, "Passing states and timers.")
    effects = fields.List(
        fields.Nested(LastingEffectSchema),
        required=True,
        metadata=described("Effects and boosts, with the time left."),
    )

    @pre_dump
    def _spread(self, sheet: Sheet, **_: Any) -> dict[str, Any]:
        worked_out = {"values": sheet.values(), "states": sheet.states(), "effects": lasting_on(sheet)}
        return msgspec.structs.asdict(sheet.character) | worked_out


class ChangeSchema(Schema):
    character = fields.String(required=True)
    field = fields.String(required=True)
    delta = fields.Integer(required=True)


class EditSchema(Schema):
    character = fields.String(required=True)
    part = fields.String(required=True, metadata=described("identity, profile, items, traits or conditions."))
    key = fields.String(required=True)
    before = fields.Raw(required=True, allow_none=True)
    after = fields.Raw(required=True, allow_none=True)


class DieSchema(Schema):
    sides = fields.Integer(required=True)
    face = fields.Integer(required=True)


class EventSchema(Schema):
    receipt = fields.String(required=True)
    kind = fields.String(required=True, metadata=described("Such as roll, award, damage or create."))
    time = fields.Integer(required=True, metadata=described("Unix seconds."))
    actor = fields.String(
        required=True, allow_none=True, metadata=described("The key of the avatar who acted.")
    )
    reason = fields.String(required=True, metadata=described("The reason or comment given; may be empty."))
    text = fields.String(required=True, metadata=described("The event as it was told."))
    visibility = fields.String(required=True, validate=validate.OneOf(get_args(Visibility)))
    characters = fields.List(
        fields.String(), required=True, metadata=described("The ids of those it concerns.")
    )
    changes = fields.List(
        fields.Nested(ChangeSchema), required=True, metadata=described("To stored numbers.")
    )
    edits = fields.List(fields.Nested(EditSchema), required=True, metadata=described("To everything else."))
    dice = fields.List(fields.Nested(DieSchema), required=True, metadata=described("In the order rolled."))
    facts = fields.Dict(required=True, metadata=described("Whatever else this kind of event records."))
    test = fields.String(metadata=described("Tests only: the value that was tested."))
    die = fields.Integer(metadata=described("Tests only."))
    target = fields.Integer(metadata=described("Tests only."))
    success = fields.Boolean(metadata=described("Tests only."))
    critical = fields.Boolean(metadata=described("Tests only."))
    total = fields.Integer(metadata=described("Only for tests that add something to the die."))

    @pre_dump
    def _spread(self, event: Event, **_: Any) -> dict[str, Any]:
        shown = msgspec.structs.asdict(event)
        shown["dice"] = [{"sides": sides, "face": face} for sides, face in event.dice]
        if test := shown.pop("test"):
            outcome = {
                name: value for name, value in msgspec.structs.asdict(test).items() if value is not None
            }
            shown |= outcome | {"test": test.name}
        return shown
