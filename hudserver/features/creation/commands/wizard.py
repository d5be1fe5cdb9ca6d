"""A draft's menus, and reading answers. Both follow from each step's fields, whatever its kind."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from hudserver.commands.call import OTHER, Ask, Call, Choice
from hudserver.commands.menus import Menu, Option, turned_to
from hudserver.commands.words import literal, number_in
from hudserver.errors import Refusal
from hudserver.features.creation.rules.draft import Answer, Answers, Field, Outcome, Progress
from hudserver.features.creation.rules.mechanic import plan_of
from hudserver.rules.names import did_you_mean, key_of
from hudserver.text import counted, shortened

CLEAR = "-"
MOST_WARNINGS = 4
_SHOWN_BYTES = 60
_AMOUNT = re.compile(r"(?:= ?)?([+\-−]?\d+(?:,\d{3})*)%?(?:[,;/] ?| |$)")
_JOINED = re.compile(r"^([^\W\d][^\d=:]*?)[=:]?(?=[+\-]?\d)")


@dataclass(frozen=True)
class Route:
    """The command of a step's menu, and those that its Done and Back lead to."""

    here: str
    done: str = "draft"
    back: str = "draft"


def asking(made: Outcome) -> list[Progress]:
    """The steps that have something for the player."""
    return [s for s in made.steps.values() if s.fields or s.awaits_dice or s.rolled or s.summary]


def following(made: Outcome, step: Progress) -> Progress | None:
    steps = asking(made)
    return next(iter(steps[steps.index(step) + 1 :]), None)


def show_overview(call: Call, made: Outcome, onward: str = "") -> None:
    """`onward` is the command that carries on from where the player stopped."""
    options = [Option("Carry on", onward)] if onward else []
    options.append(Option("Finish", "draft finish"))
    options += [Option(step.label, f"draft {step.key}", _standing(step)) for step in asking(made)]
    options += [Option("Preview", "draft sheet"), Option("Start over", "draft discard")]
    if call.game.rules.spec.presets:
        options.append(Option("Use a preset", "draft preset"))
    state = "choose a step" if made.problems() else "ready to finish"
    call.show(f"{made.sheet.name or 'New character'}: {state}. Your choices are saved.", options, "draft")


def last_question(made: Outcome) -> list[str]:
    warnings = sorted(made.problems("warning"), key=lambda each: each.rule != "unspent")
    return [f"Finish {made.sheet.name}?", *(each.message for each in warnings[:MOST_WARNINGS])]


def show_step(
    call: Call, made: Outcome, step: Progress, section: str = "", *, route: Route | None = None, at: str = ""
) -> None:
    """The list never changes its order. It opens at the field `at`, in that field's section."""
    route = route or Route(f"draft {step.key}")
    here = route.here
    section = next((key_of(field.section) for field in step.fields if field.key == at), section)
    done = Option("Done", here if section else route.done, pinned=True)
    options = [Option("Roll", f"{here} roll") if step.awaits_dice else done]
    numbers = [field for field in step.fields if field.kind == "number"]
    if len(numbers) > 1 and not section:
        example = " ".join(f"{each.label.lower()} {max(each.suggestions, default=1)}" for each in numbers[:2])
        asks = f"{_heading(step)} Type names and numbers, such as: {example}"
        options.append(Option("Type several", here, asks=asks, raw=True))
    for number, spread in enumerate(plan_of(call.game.rules).steps[step.key].spreads(), 1):
        options.append(Option("Spread", f"{here} spread {number}", "/".join(map(str, spread))))
    if len(step.fields) == 1 and (only := step.fields[0]).kind == "choice":
        options += [Option(label, f"{here} {key}", about) for key, (label, about) in only.options.items()]
    else:
        fields = [field for field in step.fields if key_of(field.section) == section]
        options += [Option(field.label, _command_of(here, step, field)) for field in fields]
        sections = dict.fromkeys(field.section for field in step.fields if field.section and not section)
        options += [Option(f"{name}…", f"{here} in {key_of(name)}") for name in sections]
    chosen = [_answered(field, step) for field in step.fields if _is_set(field, step)]
    rules = made.sheet.rules
    chosen += [f"{rules.label(key)} {n}" for key, n in step.rolled.items() if key in rules.values]
    so_far = shortened(step.summary or ", ".join(chosen), 220)
    faults = [each.message for each in step.problems if each.severity == "illegal"]
    # Later pages repeat only the first line.
    title = f"{_heading(step)}{':' if so_far and step.left is None else ''} {so_far}"
    # A lone field's own command asks for it at once, so the way back to this menu is the overview.
    origin = f"{here} in {section}" if section else here if len(step.fields) != 1 else "draft"
    menu = Menu(
        [title, step.rule, *faults[:1]], options, origin=origin, trail=[here if section else route.back]
    )
    call.shown = turned_to(menu, at and f"{here} {at}")


def question(step: Progress, field: Field, command: str) -> Menu:
    """Asks for one field. The answer is added to `command`."""
    now = f"Now: {_shown(field, step)}." if _is_set(field, step) else ""
    left = "" if step.left is None else _heading(step)
    prompt = [f"{field.label}?", *filter(None, [left, field.detail, now])]
    if field.kind == "choice":
        options = [Option(label, f"{command} {key}", about) for key, (label, about) in field.options.items()]
        return Menu(prompt, options)
    if field.kind == "text" and now and not field.required:
        prompt.append(f"Type {CLEAR} to leave it empty.")
    # A year is no amount, so these have no thousands separator.
    options = [Option(str(each), f"{command} {each}") for each in field.suggestions]
    options += [Option(text, f"{command} {literal(text)}", about) for text, about in field.samples.items()]
    if not options:
        return Menu(prompt, answer_to=command)
    return Menu(
        prompt, [*options, Option(OTHER, command, asks=f"{field.label}?", raw=field.kind == "number")]
    )


def spread_menu(
    step: Progress, here: str, command: str, spread: Sequence[int], clicked: Sequence[str] = ()
) -> Menu:
    """Asks where the next number goes. Those placed keep their buttons, ticked, so that the list stays still."""
    placed, amounts = _placed(clicked), _amounts(step, spread)
    labels = {field.key: field.label for field in step.fields}
    so_far = ", ".join(f"{labels[key]} {n}" for key, n in zip(placed, amounts, strict=False))
    start = " ".join([command, *placed])
    options = [Option(f"{'✓ ' * (key in placed)}{label}", f"{start} {key}") for key, label in labels.items()]
    prompt = [
        f"{step.label}: which gets {amounts[len(placed)]}? {so_far}",
        f"You are placing {'/'.join(map(str, spread))}. A second click takes one back.",
    ]
    menu = Menu(prompt, [Option("Own numbers", here), *options])
    return turned_to(menu, " ".join([start, *clicked[-1:]]))


def read_answers(call: Call, step: Progress) -> Answers:
    """Fields and their answers to the end of the line. Free text takes all that follows it."""
    answers: Answers = {}
    while not answers or call.words:
        field = _lone_field(call, step) if len(step.fields) == 1 else _read_field(call, step)
        if field.key in answers:
            call.done()
            raise Refusal(f"{field.label} is given twice.")
        answers[field.key] = read_answer(call, step, field)
    return answers


def read_spread(call: Call, step: Progress, spreads: Sequence[Sequence[int]], here: str = "") -> Answers:
    """Asks where each number goes, highest first, until those left are all the same."""
    labels = {str(number): "/".join(map(str, each)) for number, each in enumerate(spreads, 1)}
    number = call.choose("Which spread?", labels, "spread")
    spread, here = spreads[int(number) - 1], here or f"draft {step.key}"
    amounts, clicked = _amounts(step, spread), list[str]()
    while len(set(amounts[len(_placed(clicked)) :])) > 1:
        if not call.words:
            menu = spread_menu(step, here, f"{here} spread {number}", spread, clicked)
            raise Ask(menu, missing_argument=True)
        clicked.append(call.choose("", map(_as_choice, step.fields), "free place"))
    call.done()
    # A race's bonus can leave a value less room. What does not fit stays to be spent.
    most = {field.key: field.maximum for field in step.fields}
    order = dict.fromkeys([*_placed(clicked), *most])
    return {key: min(amount, most[key]) for key, amount in zip(order, amounts, strict=True)}


def read_answer(call: Call, step: Progress, field: Field) -> Answer:
    if not call.words:
        raise Ask(question(step, field, call.step.text), missing_argument=not field.suggestions)
    if field.kind == "choice":
        choices = [Choice(key, label, about) for key, (label, about) in field.options.items()]
        return call.choose("", choices, field.label.lower())
    if field.kind == "text":
        text = call.words.rest()
        return "" if text == CLEAR and not field.required else text
    found = _AMOUNT.match(call.words.text)
    if found is None or (amount := number_in(found[1])) is None:
        return call.number("", what=f"number for {field.label}", in_a_row=True)
    call.words.text = call.words.text[found.end() :]
    is_change = not found[1][0].isdigit() and field.minimum >= 0
    return amount + step.numbers().get(field.key, 0) if is_change else amount


def _amounts(step: Progress, spread: Sequence[int]) -> list[int]:
    """One for each field. Those that a short spread does not reach stay at their least."""
    return [*sorted(spread, reverse=True), *(field.minimum for field in step.fields[len(spread) :])]


def _placed(clicked: Sequence[str]) -> list[str]:
    placed: list[str] = []
    for key in clicked:
        placed = [each for each in placed if each != key] if key in placed else [*placed, key]
    return placed


def _command_of(here: str, step: Progress, field: Field) -> str:
    return here if len(step.fields) == 1 else f"{here} {field.key}"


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


def _as_choice(field: Field) -> Choice:
    return Choice(field.key, field.label, aliases=field.aliases)


def _is_set(field: Field, step: Progress) -> bool:
    return bool(step.answers.get(field.key))


def _shown(field: Field, step: Progress) -> str:
    answer = str(step.answers[field.key])
    return field.options[answer][0] if field.kind == "choice" else shortened(answer, _SHOWN_BYTES)


def _answered(field: Field, step: Progress) -> str:
    return _shown(field, step) if field.label == step.label else f"{field.label} {_shown(field, step)}"


def _heading(step: Progress) -> str:
    if step.left is None:
        return step.label
    return f"{step.label}: {step.left:,} of {counted(step.budget or 0, 'point')} left."


def _standing(step: Progress) -> str:
    severities = {each.severity for each in step.problems}
    if "illegal" in severities:
        return "breaks a rule"
    return f"{step.left:,} left" if step.left else "to do" if "unfinished" in severities else ""
