"""The steps by which players make characters. The kinds of step are in `rules/creation/kinds/`."""

from collections.abc import Collection, Iterable, Iterator
from typing import Annotated, Any, ClassVar

from hudserver.errors import Refusal
from hudserver.features.creation.rules.kinds.identity import Name
from hudserver.features.creation.rules.kinds.starting_gear import StartingGear
from hudserver.features.creation.rules.plan import NAME_STEP, CreationPlan, loose_answers
from hudserver.features.creation.rules.serial import Serial
from hudserver.features.creation.rules.step import CreationStep, registry
from hudserver.rules.character import SENT_BACK
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.names import did_you_mean, key_of, listed
from hudserver.rules.ruleset import Ruleset, per_ruleset
from hudserver.rules.schema import Bounds, ByKind, Key, Mistake, PresetMistake, Reader
from hudserver.rules.sheet import Sheet
from hudserver.rules.traits import trait_text, traits_of

BACKGROUND = "background"
CERTIFICATION = "certification"
# The words that follow “draft” in its other commands.
_RESERVED = ("finish", "discard", "preset", "revise", "sheet")


class Creation(Mechanic, kw_only=True):
    """Steps run as written, unless `order` lists those to use.

    With `keep_dice`, an avatar's roll also stands for its later characters, until a GM allows a fresh one.
    """

    key: ClassVar[str] = "creation"
    reads_presets: ClassVar[bool] = True

    steps: Annotated[dict[Key, Annotated[dict[str, Any], ByKind(registry)]], Bounds(1, 30)]
    order: Annotated[list[Key], Bounds(maximum=30)] = []
    serial: Serial | None = None
    keep_dice: bool = False

    def mistakes(self, rules: Ruleset) -> Iterable[Mistake]:
        plan, mistakes = _read(rules)
        return mistakes or list(_preset_mistakes(plan))

    def describe(self, sheet: Sheet, now: int) -> Iterable[tuple[str, str]]:
        for kind, heading in ((BACKGROUND, "Backgrounds"), (CERTIFICATION, "Certifications")):
            if traits := traits_of(sheet, kind):
                yield heading, "; ".join(trait_text(sheet, trait) for trait in traits.values())
        if sent_back := sheet.character.conditions.get(SENT_BACK):
            yield "Sent back", str(sent_back.details["note"])

    def fill_unstated(self, sheet: Sheet, stated: Collection[str]) -> None:
        for step in plan_of(sheet.rules).steps.values():
            step.fill_unstated(sheet, stated)

    def passes_per_character(self) -> int:
        tables = self.steps.values()
        return sum(1 + sum(len(each) for each in step.values() if isinstance(each, dict)) for step in tables)


def plan_of(rules: Ruleset) -> CreationPlan:
    return _read(rules)[0]


@per_ruleset
def _read(rules: Ruleset) -> tuple[CreationPlan, list[Mistake]]:
    creation, spec = rules.need(Creation), rules.spec
    tables = ("groups", "pools", "tests", "races", "items", "damage_types")
    reader = Reader({"values": rules.values} | {name: getattr(spec, name) for name in tables})
    steps: dict[str, CreationStep] = {}
    for key in creation.order or creation.steps:
        if key not in creation.steps:
            reader.note("order", f"There is no step “{key}”.{did_you_mean(key, creation.steps)}")
            continue
        place, table = f"steps.{key}", dict(creation.steps[key])
        kind = key_of(str(table.pop(next((name for name in table if key_of(name) == "kind"), ""), "")))
        if key in _RESERVED or (key == NAME_STEP) != (kind == Name.key):
            reader.note(place, "A step of this kind cannot have this name. Rename it.")
        elif kind not in registry():
            reader.note(f"{place}.kind", f"This must be {listed(sorted(registry()), 'or')}.")
        elif (step := reader.read(registry()[kind], table, place)) is not None:
            steps[key] = step
            for mistake in step.mistakes(rules):
                reader.note(f"{place}.{mistake.key}", mistake.problem)
    if StartingGear.is_needed(rules) and not any(isinstance(step, StartingGear) for step in steps.values()):
        steps.setdefault(StartingGear.key, StartingGear(label="Starting gear"))
    return CreationPlan(rules, steps if NAME_STEP in steps else {NAME_STEP: Name()} | steps), reader.mistakes


def _preset_mistakes(plan: CreationPlan) -> Iterator[Mistake]:
    for key, preset in plan.rules.spec.presets.items():
        try:
            draft = plan.seeded(preset)
            plan.fit(draft)
            problems = plan.work_out(draft).problems()
        except Refusal as refusal:
            yield PresetMistake(key, f"The preset {key} cannot be worked out. {refusal}")
            continue
        placed = {name for answers in draft.choices.values() for name in answers}
        faults = [f"No step asks for {name}." for name in loose_answers(preset) if name not in placed]
        faults += [f"There is no step “{name}”." for name in preset.choices if name not in plan.steps]
        faults += [each.message for each in problems if each.step != NAME_STEP and each.rule != "unrolled"]
        yield from (PresetMistake(key, f"The preset {key} breaks a rule. {fault}") for fault in faults)
