"""What an action's table may say."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Literal

from msgspec.structs import replace

from hudserver.dice.notation import Notation
from hudserver.features.effects.rules.effect import effects_in
from hudserver.rules.fields import Amount, EffectKey, Label, PoolKey, Price, Spec, ValueKey
from hudserver.rules.names import label_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Key, Ref
from hudserver.rules.spec import Ties

MOST_TARGETS = 10
SUCCESS, FAILURE, CRITICAL, FUMBLE, TIE = OUTCOMES = ("success", "failure", "critical", "fumble", "tie")

Aim = Literal["enemy", "ally", "other_ally", "self"]
# Its names are checked with the whole action, since they depend on where it stands.
Sum = Notation
TestKey = Annotated[str, Ref("tests")]
Effects = EffectKey | Annotated[list[EffectKey], Bounds(maximum=5)]


class Result(Spec, kw_only=True):
    """What comes of one outcome. The keys that start with `own` are for whoever acts, and the rest for the target."""

    damage: Sum | None = None
    least_damage: Amount | None = None
    heal: Sum | None = None
    pool: PoolKey | None = None
    effect: Effects | None = None
    ends: Effects | None = None
    own_damage: Sum | None = None
    own_heal: Sum | None = None
    own_effect: Effects | None = None
    escape: bool | None = None
    says: Annotated[str, Bounds(maximum=200)] | None = None

    def sums(self) -> Iterator[tuple[str, Notation]]:
        for name in ("damage", "heal", "own_damage", "own_heal"):
            if (written := getattr(self, name)) is not None:
                yield name, written

    def harms(self, rules: Ruleset) -> bool:
        """Whether the target takes damage, gains an effect with a drawback, or loses a wholly good one."""
        known = effects_in(rules)
        return (
            self.damage is not None
            or any(known[key].has_drawbacks for key in each_of(self.effect))
            or any(known[key].has_benefits and not known[key].has_drawbacks for key in each_of(self.ends))
        )


def each_of(effects: str | list[str] | None) -> list[str]:
    return [effects] if isinstance(effects, str) else effects or []


class ActionSpec(Result, kw_only=True):
    """The keys of a result that stand in the action itself are what a success does."""

    label: Label = ""
    text: Annotated[str, Bounds(maximum=200)] = ""
    aliases: Annotated[list[Label], Bounds(maximum=10)] = []

    roll: Sum | None = None
    test: TestKey | None = None
    score: Sum | None = None
    against: Sum | None = None
    defence: Sum | None = None
    defence_test: TestKey | None = None
    defence_criticals: bool = True
    ties: Ties | None = None
    critical: int | None = None
    fumble: int | None = None
    advantage: bool | Sum | None = None
    on: Annotated[dict[Key, Result], Bounds(maximum=20)] = {}
    ignores_armour: bool = False

    target: Aim | None = None
    targets: Annotated[int, Bounds(1, MOST_TARGETS)] = 1
    cost: Price = {}
    cooldown_turns: Annotated[int, Bounds(0, 100)] = 0
    cooldown_seconds: Annotated[int, Bounds(0, 30 * 86_400)] = 0
    uses: Annotated[int, Bounds(1, 100)] | None = None
    most_healed: Annotated[int, Bounds(1, 1_000_000)] | None = None
    opens_fight: bool = True
    when: Literal["always", "in_fights", "outside_fights"] = "always"
    while_down: bool = False
    requires: dict[ValueKey, int] = {}
    needs_weapon: bool = False
    needs_item: Key | None = None
    needs_effect: EffectKey | None = None

    def named(self, key: str) -> str:
        return self.label or label_of(key)

    def results(self) -> list[Result]:
        return [self, *self.on.values()]

    def is_mishap(self, result: Result) -> bool:
        return any(result is self.on.get(outcome) for outcome in (FAILURE, FUMBLE))

    def result_of(self, outcomes: Sequence[str]) -> Result:
        """Each outcome's table changes only the keys that it states, from the most general outcome on."""
        result = Result(pool=self.pool, least_damage=self.least_damage)
        for table in [*([self] if SUCCESS in outcomes else []), *map(self.on.get, outcomes)]:
            stated = {name: getattr(table, name, None) for name in Result.__struct_fields__}
            result = replace(result, **{name: value for name, value in stated.items() if value is not None})
        return result

    def formulas(self) -> Iterator[tuple[str, Notation]]:
        """Each with its place in the table."""
        for name in ("roll", "score", "against", "defence", "advantage"):
            if isinstance(written := getattr(self, name), Notation):
                yield name, written
        yield from self.sums()
        for outcome, result in self.on.items():
            yield from ((f"on.{outcome}.{name}", written) for name, written in result.sums())

    @property
    def hurts(self) -> bool:
        return any(each.damage is not None for each in self.results())

    @property
    def escapes(self) -> bool:
        return any(each.escape for each in self.results())

    def uses_weapon(self, rules: Ruleset) -> bool:
        names = (name for _, written in self.formulas() for name in written.names if name not in rules.values)
        return self.needs_weapon or any(name.partition(".")[0] == "weapon" for name in names)

    def is_opposed(self, rules: Ruleset) -> bool:
        """Whether the target rolls a test too. Dice in `against` are not a test of the target's."""
        if self.defence is not None or self.defence_test is not None:
            return True
        return self.against is None and self.test is not None and rules.spec.tests[self.test].key == "opposed"

    def aim(self, rules: Ruleset) -> Aim:
        if self.target:
            return self.target
        if self.heal is not None or self.ends:
            return "ally"
        if self.hurts:
            return "enemy"
        if self.escapes:
            return "self"
        if any(each.heal is not None or each.ends for each in self.on.values()):
            return "ally"
        resisted = self.against is not None and any(name.startswith("target.") for name in self.against.names)
        # A roll against dice with no result yet is an attack whose damage was forgotten.
        idle = not self.on and all(getattr(self, name) is None for name in Result.__struct_fields__)
        resisted |= idle and self.against is not None and self.against.has_dice
        return "enemy" if resisted or self.is_opposed(rules) else "self"
