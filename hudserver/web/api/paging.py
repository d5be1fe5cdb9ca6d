"""Lists, a page at a time."""

import base64
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import msgspec
from marshmallow import Schema, ValidationError, fields, validate

from hudserver.web.api.schemas import described

T = TypeVar("T")

DEFAULT_LIMIT = 50
LARGEST_LIMIT = 200


class Cursor(fields.String):
    """A place in one kind of list. `place` is its type, with any bounds."""

    def __init__(self, listing: str, place: Any = str) -> None:
        super().__init__(load_default=None, metadata=described("The `next` of the page before."))
        self._listing = listing
        self._shape = tuple[str, place]

    def _deserialize(self, value: Any, *args: Any, **kwargs: Any) -> Any:
        try:
            listing, place = msgspec.json.decode(base64.urlsafe_b64decode(value + "=="), type=self._shape)
        except (ValueError, msgspec.DecodeError):
            listing = None
        if listing != self._listing:
            raise ValidationError("Not a cursor of this list. Give the “next” of the page before.")
        return place


class PageQuery(Schema):
    """A list's query adds its filters and its own `cursor`."""

    limit = fields.Integer(
        load_default=DEFAULT_LIMIT,
        validate=validate.Range(1, LARGEST_LIMIT),
        metadata=described("The most items on one page."),
    )


def page_of(item: type[Schema]) -> type[Schema]:
    shape: dict[str, fields.Field[Any]] = {
        "items": fields.List(fields.Nested(item), required=True),
        "next": fields.String(
            required=True, allow_none=True, metadata=described("The next page's `cursor`; null on the last.")
        ),
    }
    return type(item.__name__.replace("Schema", "PageSchema"), (Schema,), shape)


def page(listing: str, items: Iterable[object], place: str | int | None) -> dict[str, Any]:
    cursor = base64.urlsafe_b64encode(msgspec.json.encode((listing, place))).decode().rstrip("=")
    return {"items": list(items), "next": None if place is None else cursor}


def page_in_order(
    listing: str, every: Iterable[T], key: Callable[[T], str], query: dict[str, Any]
) -> dict[str, Any]:
    """A page of a list that is short enough to load whole."""
    rest = sorted((item for item in every if key(item) > (query["cursor"] or "")), key=key)
    items = rest[: query["limit"]]
    return page(listing, items, key(items[-1]) if len(rest) > len(items) else None)
