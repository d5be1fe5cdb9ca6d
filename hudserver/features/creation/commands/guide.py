"""Leading a player through a draft: each answer brings up the next question, with no menu in between."""

from dataclasses import dataclass
from itertools import groupby

from hudserver.commands.call import Call
from hudserver.commands.menus import Menu, Option
from hudserver.errors import Refusal
from hudserver.features.creation.commands import wizard
from hudserver.features.creation.rules.draft import Answers, Field, Outcome, Progress
from hudserver.features.creation.rules.mechanic import plan_of
from hudserver.features.creation.rules.step import CreationStep

# Follows “draft” in the guide's commands. No step can have this name.
MARK = ">"
ENDING = f"draft {MARK}"
_SEPARATOR = ";"


@dataclass(frozen=True)
class Stop:
    """A question for one field or for a series of them or, with no `fields`, a step's own menu."""

    step: Progress
    kind: CreationStep
    fields: list[Field]

    @property
    def asked(self) -> bool:
        return not self.kind.optional and not any(field.moot for field in self.fields)

    @property
    def answered(self) -> bool:
        answers, fields = self.step.answers, self.fields or self.step.fields
        changed = any(answers.get(field.key, field.default) != field.default for field in fields)
        return changed or bool(self.step.rolled and not self.fields)

    @property
    def spreads(self) -> bool:
        """Placing ready numbers takes half the clicks of choosing each, so an untouched step starts there."""
        return not self.fields and bool(self.kind.spreads()) and not self.answered

    @property
    def here(self) -> str:
        return " ".join([ENDING, self.step.key, *(field.key for field in self.fields[:1])])

    @property
    def command(self) -> str:
        return f"{self.here} spread 1" if self.spreads else self.here


def stops(made: Outcome) -> list[Stop]:
    found = []
    for step in wizard.asking(made):
        kind = plan_of(made.sheet.rules).steps[step.key]
        if step.fields and kind.in_turn:
            runs = groupby(step.fields, lambda field: (field.series, "" if field.series else field.key))
            found += [Stop(step, kind, list(fields)) for _, fields in runs]
        else:
            found.append(Stop(step, kind, []))
    return found


def stop_at(made: Outcome, step: str, field: str = "") -> Stop:
    """With no field named, the step's first."""
    for stop in stops(made):
        if stop.step.key == step and (not field or field in (each.key for each in stop.fields)):
            return stop
    raise Refusal("The draft has no such question now. Choose Continue in the menu.")


def resumption(made: Outcome) -> str:
    """The command that carries on after the last answer, or at an earlier gap. Empty when nothing is left."""
    asked = [stop for stop in stops(made) if stop.asked]
    last = max((number for number, stop in enumerate(asked) if stop.answered), default=-1)
    for number, stop in enumerate(asked):
        keys = {"", *(field.key for field in stop.fields or stop.step.fields)}
        open_ = any(each.severity != "warning" and each.field in keys for each in stop.step.problems)
        if open_ or number > last or (number == last and stop.step.left):
            return stop.command
    return ""


def show(call: Call, made: Outcome, stop: Stop) -> None:
    way = route(made, stop)
    if stop.spreads:
        menu = wizard.spread_menu(stop.step, stop.here, stop.command, stop.kind.spreads()[0])
    elif stop.fields:
        menu = _question(stop, way.done)
    else:
        return wizard.show_step(call, made, stop.step, route=way)
    menu.origin, menu.trail = stop.command, [way.back]
    call.shown = menu
    return None


def show_next(call: Call, made: Outcome, stop: Stop) -> None:
    if later := _around(made, stop)[1]:
        return show(call, made, later[0])
    return show_ending(call, made)


def show_ending(call: Call, made: Outcome) -> None:
    """It says all that “draft finish” would ask about, so that one click finishes."""
    every = stops(made)
    extras = [stop for stop in every if stop.kind.optional and stop.step.fields]
    options = [Option(stop.step.label, stop.command, stop.step.summary or "none") for stop in extras]
    options += [Option("Preview", "draft sheet"), Option("All steps", "draft")]
    if problems := made.problems():
        prompt = ["Not ready yet.", *(each.message for each in problems[: wizard.MOST_WARNINGS])]
        options.insert(0, Option("Carry on", resumption(made) or "draft"))
    else:
        prompt = wizard.last_question(made)
        options.insert(0, Option("Finish", "draft finish", confirms=True))
    back = [stop.command for stop in every if stop.asked][-1:]
    call.shown = Menu(prompt, options, origin=ENDING, trail=back)


def route(made: Outcome, stop: Stop) -> wizard.Route:
    earlier, later = _around(made, stop)
    if stop.kind.optional:
        return wizard.Route(stop.here, ENDING, ENDING)
    return wizard.Route(
        stop.here, later[0].command if later else ENDING, earlier[-1].command if earlier else "create"
    )


def read_answers(call: Call, stop: Stop) -> Answers:
    first, *others = stop.fields
    if not others:
        answer = wizard.read_answer(call, stop.step, first)
        call.done()
        return {first.key: answer}
    text = call.words.rest()
    parts = [] if text == wizard.CLEAR else [each.strip() for each in text.split(_SEPARATOR) if each.strip()]
    if len(parts) > len(stop.fields):
        raise Refusal(f"{first.series}: there is room for {len(stop.fields)}, and that is {len(parts)}.")
    return {field.key: parts.pop(0) if parts else "" for field in stop.fields}


def _around(made: Outcome, stop: Stop) -> tuple[list[Stop], list[Stop]]:
    """The stops that are asked before this one, and after it."""
    every = stops(made)
    at = [each.here for each in every].index(stop.here)
    return [each for each in every[:at] if each.asked], [each for each in every[at + 1 :] if each.asked]


def _question(stop: Stop, onward: str) -> Menu:
    step, (first, *others) = stop.step, stop.fields
    given = [str(step.answers[field.key]) for field in stop.fields if field.key in step.answers]
    if others:
        how = f"Type up to {len(stop.fields)}, with {_SEPARATOR} between them."
        now = f"Now: {f'{_SEPARATOR} '.join(given)}. Type {wizard.CLEAR} for none." if given else ""
        menu = Menu([f"{step.label}: {first.series}?", how, now], answer_to=stop.here)
    else:
        menu = wizard.question(step, first, stop.here)
    if step.rule not in menu.prompt and first is step.fields[0]:
        menu.prompt.append(step.rule)
    if given or not first.required:
        if menu.answer_to:
            menu.if_blank = onward
            menu.prompt.append(f"Submit nothing to {'keep it' if given else 'skip this'}.")
        else:
            menu.options.append(Option("Keep" if given else "Skip", onward))
    return menu
