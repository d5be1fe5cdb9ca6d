"""The builder's form, in which each input is named “step.field”.

The form carries what it first showed, and only inputs that differ count as answers. So a page that was left
open does not put back what the player has since changed on the HUD.
"""

import msgspec
from flask import request
from werkzeug.exceptions import BadRequest

from hudserver.commands.words import number_in
from hudserver.features.creation.rules.draft import Answers, Outcome


def values_of(made: Outcome) -> dict[str, str]:
    return {
        f"{step.key}.{field.key}": str(step.answers.get(field.key, ""))
        for step in made.steps.values()
        for field in step.fields
    }


def answers_to(made: Outcome) -> dict[str, Answers]:
    try:
        shown = msgspec.json.decode(request.form.get("shown", "{}"), type=dict[str, str])
    except msgspec.DecodeError:
        raise BadRequest("This form is damaged. Reload the page and try again.") from None
    answers: dict[str, Answers] = {}
    for step in made.steps.values():
        for field in step.fields:
            name = f"{step.key}.{field.key}"
            if name in request.form and (typed := field.tidied(request.form[name])) != shown.get(name):
                number = number_in(typed) if field.kind == "number" else None
                answers.setdefault(step.key, {})[field.key] = typed if number is None else number
    return answers
