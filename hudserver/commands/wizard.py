"""A draft's menus, and reading answers. Both follow from each step's fields, whatever its kind."""

import re
from collections.abc import Sequence

from hudserver.commands.call import Call, Choice
from hudserver.commands.menus import Option
from hudserver.commands.words import number_in
from hudserver.errors import Refusal
from hudserver.rules.creation.draft import Answer, Answers, Field, Outcome, Progress
from hudserver.rules.mechanics.creation import plan_of
from hudserver.rules.names import did_you_mean, key_of
from hudserver.text import counted, shortened

CLEAR = "-"
_SHOWN_BYTES = 60
_AMOUNT = re.compile(r"(?:= ?)?([+\-−]?\d+(?:,\d{3})*)%?(?:[,;/] ?| |$)")
_JOINED = re.compile(r"^([^\W\d][^\d=:]*?)[=:]?(?=[+\-]?\d)")


def asking(made: Outcome) -> list[Progress]:
    """The steps that have something for the player."""
    return [s for s in made.steps.values() if s.fields or s.awaits_dice or s.rolled or s.summary]


def following(made: Outcome, step: Progress) -> Progress | None:
    steps = asking(made)
    return next(iter(steps[steps.index(step) + 1 :]), None)


def show_overview(call: Call, made: Outcome) -> None:
    options = [Option("Finish", "draft finish")]
    options += [Option(step.label, f"draft {step.key}", _standing(step)) for step in asking(made)]
    options += [Option("Preview", "draft sheet"), Option("Start over", "draft discard")]
    if call.game.rules.spec.presets:
        options.append(Option("Use a preset", "draft preset"))
    state = "choose a step" if made.problems() else "ready to finish"
    call.show(f"{made.sheet.name or 'New character'}: {state}. Your choices are saved.", options, "draft")


def show_step(call: Call, made: Outcome, step: Progress, section: str = "") -> None:
    here, after = f"draft {step.key}", following(made, step)
    options = [Option("Next step", f"draft {after.key}") if after else Option("Finish", "draft finish")]
    options.append(Option("All steps", "draft"))
    if step.awaits_dice:
        options.append(Option("Roll", f"{here} roll"))
    numbers = [field for field in step.fields if field.kind == "number"]
    if len(numbers) > 1:
        example = " ".join(f"{each.label.lower()} {max(each.suggestions, default=1)}" for each in numbers[:2])
        asks = f"{_heading(step)} Type names and numbers, such as: {example}"
        options.append(Option("Type several", here, asks=asks, raw=True))
    for number, spread in enumerate(plan_of(call.game.rules).steps[step.key].spreads(), 1):
        options.append(Option("Spread", f"{here} spread {number}", "/".join(map(str, spread))))
    if len(step.fields) == 1 and (only := step.fields[0]).kind == "choice":
        options += [Option(label, f"{here} {key}", about) for key, (label, about) in only.options.items()]
    elif len(step.fields) == 1:
        options.append(Option(step.fields[0].label, here))
    else:
        fields = [field for field in step.fields if key_of(field.section) == section]
        if len(fields) > 8:
            fields.sort(key=lambda field: not _is_set(field, step))
        options += [Option(field.label, f"{here} {field.key}") for field in fields]
        sections = dict.fromkeys(field.section for field in step.fields if field.section and not section)
        options += [Option(f"{name}…", f"{here} in {key_of(name)}") for name in sections]
    chosen = [_answered(field, step) for field in step.fields if _is_set(field, step)]
    rules = made.sheet.rules
    chosen += [f"{rules.label(key)} {n}" for key, n in step.rolled.items() if key in rules.values]
    faults = [each.message for each in step.problems if each.severity == "illegal"]
    prompt = [_heading(step), step.rule, shortened(step.summary or ", ".join(chosen), 220), *faults[:1]]
    # A lone field's own command asks for it at once, so the way back to this menu is the overview.
    origin = f"{here} in {section}" if section else here if len(step.fields) != 1 else "draft"
    call.show(prompt, options, origin)


def read_answers(call: Call, step: Progress) -> Answers:
    """Fields and their answers to the end of the line. Free text takes all that follows it."""
    answers: Answers = {}
    while not answers or call.words:
        field = _lone_field(call, step) if len(step.fields) == 1 else _read_field(call, step)
        if field.key in answers:
            call.done()
            raise Refusal(f"{field.label} is given twice.")
        answers[field.key] = _read_answer(call, step, field)
    return answers


def read_spread(call: Call, step: Progress, spreads: Sequence[Sequence[int]]) -> Answers:
    """Asks where each number goes, highest first, until those left are all the same."""
    labels = {str(number): "/".join(map(str, each)) for number, each in enumerate(spreads, 1)}
    amounts = sorted(spreads[int(call.choose("Which spread?", labels, "spread")) - 1], reverse=True)
    free, answers = {field.key: field for field in step.fields}, Answers()
    while len(set(amounts)) > 1:
        key = call.choose(f"Which gets {amounts[0]}?", map(_as_choice, free.values()), "free place")
        answers[free.pop(key).key] = amounts.pop(0)
    call.done()
    return answers | dict(zip(free, amounts, strict=True))


def _lone_field(call: Call, step: Progress) -> Field:
    """It need not be named. Free text is taken whole, even where it starts with the field's name."""
    [field] = step.fields
    if field.kind != "text":
        call.match([_as_choice(field)])
    return field


def _read_field(call: Call, step: Progress) -> Field:
    choices = [_as_choice(field) for field in step.fields]
    if (key := call.match(choices)) is None:
        call.words.text = _JOINED.sub(r"\1 ", call.words.text).replace("  ", " ")
        key = call.match(choices)
    if key is None:
        typed = call.words.take()[:40]
        hint = did_you_mean(typed, [field.label for field in step.fields if not _is_set(field, step)])
        raise Refusal(f"{step.label} has no place for “{typed}”.{hint} {step.rule}".strip())
    return next(field for field in step.fields if field.key == key)


def _read_answer(call: Call, step: Progress, field: Field) -> Answer:
    now = f"Now: {_shown(field, step)}." if _is_set(field, step) else ""
    left = "" if step.left is None else _heading(step)
    prompt = [f"{field.label}?", *filter(None, [left, field.detail, now])]
    if field.kind == "choice":
        choices = [Choice(key, label, about) for key, (label, about) in field.options.items()]
        return call.choose(prompt, choices, field.label.lower())
    if field.kind == "text":
        text = call.text(prompt if field.required else [*prompt, f"Type {CLEAR} to leave it empty."])
        return "" if text == CLEAR and not field.required else text
    if not call.words and field.suggestions:
        # Not `number`, whose buttons would write a year as 2,459.
        options = [call.option(str(each), str(each)) for each in field.suggestions]
        call.ask(prompt, [*options, Option("Other…", call.step.text, asks=f"{field.label}?", raw=True)])
    found = _AMOUNT.match(call.words.text)
    if found is None or (amount := number_in(found[1])) is None:
        return call.number(prompt, what=f"number for {field.label}")
    call.words.text = call.words.text[found.end() :]
    is_change = not found[1][0].isdigit() and field.minimum >= 0
    return amount + step.numbers().get(field.key, 0) if is_change else amount


def _as_choice(field: Field) -> Choice:
    return Choice(field.key, field.label, aliases=field.aliases)


def _is_set(field: Field, step: Progress) -> bool:
    return bool(step.answers.get(field.key))


def _shown(field: Field, step: Progress) -> str:
    answer = str(step.answers[field.key])
    return field.options[answer][0] if field.kind == "choice" else shortened(answer, _SHOWN_BYTES)


def _answered(field: Field, step: Progress) -> str:
    return f"{'Now:' if field.label == step.label else field.label} {_shown(field, step)}"


def _heading(step: Progress) -> str:
    if step.left is None:
        return step.label
    return f"{step.label}: {step.left:,} of {counted(step.budget or 0, 'point')} left."


def _standing(step: Progress) -> str:
    severities = {each.severity for each in step.problems}
    if "illegal" in severities:
        return "breaks a rule"
    return f"{step.left:,} left" if step.left else "to do" if "unfinished" in severities else ""
