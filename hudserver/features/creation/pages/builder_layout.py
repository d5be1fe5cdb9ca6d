"""How the builder is laid out: creation steps gathered into stages, and skills under their parents."""

from collections.abc import Iterable
from dataclasses import dataclass

from hudserver.features.creation.rules.draft import Field, Progress
from hudserver.features.creation.rules.plan import NAME_STEP, CreationPlan
from hudserver.rules.ruleset import Ruleset


@dataclass(frozen=True)
class Stage:
    """The steps that are on screen together."""

    steps: list[Progress]

    @property
    def label(self) -> str:
        first, *rest = self.steps
        if rest and any(step.key == NAME_STEP for step in self.steps):
            return "Who you are"
        if not rest:
            return first.label
        return f"{first.label} and {rest[0].label.lower() if len(rest) == 1 else 'more'}"

    @property
    def blocking(self) -> int:
        return sum(each.severity != "warning" for step in self.steps for each in step.problems)


def stages(plan: CreationPlan, steps: Iterable[Progress]) -> list[Stage]:
    """A step with points or dice has a stage to itself. The short steps between those share one."""
    found: list[Stage] = []
    has_room = False
    for step in steps:
        is_short = step.budget is None and not plan.steps[step.key].rolls
        if is_short and has_room:
            found[-1].steps.append(step)
        else:
            found.append(Stage([step]))
        has_room = is_short
    return found


def by_parent(rules: Ruleset, fields: Iterable[Field]) -> dict[str, list[Field]]:
    """By the label of the value that each specialises. Those with no parent come first, under no label."""
    groups: dict[str, list[Field]] = {"": []}
    for field in fields:
        rule = rules.values.get(field.key)
        groups.setdefault(rules.label(rule.parent) if rule and rule.parent else "", []).append(field)
    return {label: each for label, each in groups.items() if each}
