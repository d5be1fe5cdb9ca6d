"""Reading the staff's forms, and refusing one that was filled in about something that has since changed."""

import re

import msgspec
from flask import request

from hudserver.errors import Refusal
from hudserver.services.codes import digest
from hudserver.text import one_line

WHOLE_NUMBER = r"[+\-−]? ?(?:[0-9]{1,3}(?:,[0-9]{3}){1,5}|[0-9]{1,16})"


def typed(name: str) -> str:
    return request.form.get(name, "")


def whole_number(text: str, what: str, field: str) -> int:
    text = one_line(text)
    if not re.fullmatch(WHOLE_NUMBER, text):
        raise Refusal(f"{what} must be a whole number, such as 5 or 1,500.", field=field)
    return int(re.sub("[, ]", "", text).replace("−", "-"))


def fingerprint(*shown: object) -> str:
    """Goes in a form's `seen` field."""
    return digest(msgspec.json.encode(shown, order="sorted").decode())


def require_seen(now: str, what: str) -> None:
    if typed("seen") != now:
        raise Refusal(f"{what} has changed since it was shown to you. Nothing was done: look at it again.")
