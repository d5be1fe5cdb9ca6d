"""Reading the staff's forms, and refusing one that was filled in about something that has since changed."""

import re
from collections.abc import Mapping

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


def by_label(problems: Mapping[str, str], labels: Mapping[str, str]) -> Refusal:
    """One refusal for every bad field of a form, in the form's order. Each is called what the form calls it."""
    ordered = {name: problems[name] for name in [*labels, *problems] if name in problems}
    said = (f"{labels[name]}: {problem}" if name in labels else problem for name, problem in ordered.items())
    return Refusal(" ".join(said), field=next(iter(ordered)), problems=ordered)


def fingerprint(*shown: object) -> str:
    """Goes in a form's `seen` field."""
    return digest(msgspec.json.encode(shown, order="sorted").decode())


def require_seen(now: str, what: str) -> None:
    if typed("seen") != now:
        raise Refusal(f"{what} has changed since it was shown to you. Nothing was done: look at it again.")
