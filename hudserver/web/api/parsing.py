"""Reading a request's body and query into checked values."""

from collections.abc import Iterator, ValuesView
from typing import Any, NoReturn

import msgspec
from flask import Request
from marshmallow import RAISE, Schema, ValidationError
from marshmallow.exceptions import SCHEMA
from webargs.flaskparser import FlaskParser
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge

from hudserver.errors import Refusal
from hudserver.text import shortened

BODY_BYTES = 256 * 1024
DEEPEST_NESTING = 20
MOST_FIELDS_REPORTED = 20
_FIELD_NAME_BYTES = 100


class Invalid(Refusal):
    """What is wrong with each of several fields, whose names are dotted paths."""

    def __init__(self, fields: dict[str, list[str]]) -> None:
        super().__init__(" ".join(f"{name}: {' '.join(faults)}" for name, faults in fields.items()))
        self.fields = fields


class Parser(FlaskParser):
    # A mistyped filter would otherwise list everything as if it had matched.
    DEFAULT_UNKNOWN_BY_LOCATION = {"json": RAISE, "query": RAISE}

    def load_json(self, req: Request, schema: Schema) -> Any:
        """The body is JSON whatever its Content-Type says, since `curl -d` calls it a form."""
        try:
            body = msgspec.json.decode(body_of(req).decode("utf-8-sig").strip() or "{}")
        except (msgspec.DecodeError, UnicodeError) as error:
            raise BadRequest(f"The body is not valid JSON in UTF-8: {error}") from None
        except RecursionError:
            raise _too_deep() from None
        _check_nesting(body)
        if not isinstance(body, dict):
            raise Invalid({"body": ["Must be a JSON object."]})
        return body

    def load_querystring(self, req: Request, schema: Schema) -> Any:
        """A parameter left empty, as in `?avatar=&q=`, counts as left out."""
        return {name: value for name, value in req.args.items() if value}

    def handle_error(self, error: ValidationError, req: Request, schema: Schema, **_: Any) -> NoReturn:
        (by_field,) = error.messages_dict.values()
        raise Invalid(dict(list(_flattened(by_field))[:MOST_FIELDS_REPORTED]))


def body_of(req: Request) -> bytes:
    # A chunked body is silently cut at the limit, so one byte more is read to tell that it was longer.
    req.max_content_length = BODY_BYTES + 1
    if (req.content_length or 0) > BODY_BYTES or len(data := req.get_data()) > BODY_BYTES:
        raise RequestEntityTooLarge(f"The body can be at most {BODY_BYTES // 1024} KB.")
    return data


def _check_nesting(body: Any) -> None:
    level = [body]
    for _ in range(DEEPEST_NESTING + 1):
        containers = [each.values() if isinstance(each, dict) else each for each in level]
        if not (containers := [each for each in containers if isinstance(each, list | ValuesView)]):
            return
        level = [child for container in containers for child in container]
    raise _too_deep()


def _too_deep() -> BadRequest:
    return BadRequest(f"The body can be nested at most {DEEPEST_NESTING} levels deep.")


def _flattened(messages: Any, path: str = "") -> Iterator[tuple[str, list[str]]]:
    if isinstance(messages, dict):
        for name, inner in messages.items():
            # marshmallow files a fault of a whole object under a name of its own.
            parts = [path] if path and name == SCHEMA else [path, str(name)]
            yield from _flattened(inner, ".".join(filter(None, parts)))
    else:
        yield shortened(path, _FIELD_NAME_BYTES), messages
