"""What a ruleset may say of an effect, and how that reads."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from hudserver.rules.actions import Action
from hudserver.rules.fields import Amount, Label, Modifiers, OwnDice, PoolKey, Spec
from hudserver.rules.lengths import Length
from hudserver.rules.mechanic import Mechanic
from hudserver.rules.names import fold, label_of, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Key
from hudserver.rules.traits import signed

ACT, ATTACK, FLEE = "act", "attack", "flee"

# The words that `bars` can hold, with what each rules out. Fights ask about ATTACK and FLEE themselves.
BARRED: dict[str, tuple[Action, ...]] = {
    ACT: (
        Action.ROLL,
        Action.USE,
        Action.HELP,
        Action.OPERATE,
        Action.RECOVER,
        Action.CHALLENGE,
        Action.TRANSFORM,
    ),
    ATTACK: (),
    FLEE: (),
    "fight": (Action.FIGHT,),
    "roll": (Action.ROLL,),
    "use": (Action.USE,),
    "help": (Action.HELP, Action.OPERATE),
    "recover": (Action.RECOVER,),
    "trade": (Action.TRADE,),
    "advance": (Action.ADVANCE,),
    "transform": (Action.TRANSFORM,),
}


class Effect(Spec):
    """`damage` and `heals` come once `every` turn or hour. Without `lasts`, it stays until it is ended."""

    label: Label = ""
    text: Annotated[str, Bounds(maximum=300)] = ""
    lasts: Label = ""
    modifiers: Modifiers = {}
    damage: OwnDice | None = None
    heals: OwnDice | None = None
    pool: PoolKey | None = None
    every: Literal["turn", "hour"] = "turn"
    bars: Annotated[list[Key], Bounds(maximum=20)] = []
    protection: Amount = 0
    ends_when_attacked: bool = False
    # Attacks on its bearer go to whoever gave it.
    guarded: bool = False
    stacking: Literal["replace", "extend", "add"] = "replace"
    most_stacks: Annotated[int, Bounds(1, 100)] | None = None

    def __post_init__(self) -> None:
        if self.lasts:
            Length.parse(self.lasts, "lasts")

    @property
    def length(self) -> Length:
        return Length.parse(self.lasts) if self.lasts else Length()

    def pool_in(self, rules: Ruleset) -> str | None:
        """The one that it names, or else the first that takes damage."""
        return self.pool or next((key for key, pool in rules.spec.pools.items() if pool.takes_damage), None)

    @property
    def has_drawbacks(self) -> bool:
        return bool(self.damage or self.bars or any(amount < 0 for amount in self.modifiers.values()))

    @property
    def has_benefits(self) -> bool:
        raises = any(amount > 0 for amount in self.modifiers.values())
        return bool(self.heals or self.protection or self.guarded or raises)


class EffectTable(Mechanic, kw_only=True):
    """The part of the mechanic `effects` that holds its table."""

    effects: Annotated[dict[Key, Effect], Bounds(maximum=200)] = {}


def effects_in(rules: Ruleset) -> Mapping[str, Effect]:
    table = rules.find(EffectTable)
    return table.effects if table else {}


def effect_label(rules: Ruleset, key: str) -> str:
    effect = effects_in(rules).get(key)
    return effect.label if effect and effect.label else label_of(key)


def named_effect(name: str, rules: Ruleset) -> str | None:
    """The key of the effect that has this key or label, however it is typed."""
    known = effects_in(rules)
    names = {fold(effect_label(rules, key)): key for key in known} | {fold(key): key for key in known}
    return names.get(fold(name))


def workings(rules: Ruleset, effect: Effect, modifiers: Mapping[str, int], stacks: int = 1) -> Iterator[str]:
    """What it does, piece by piece: “Agility -5”, “loses 1d4 Health each turn”."""
    yield from signed(rules, modifiers)
    times = f" × {stacks}" if stacks > 1 else ""
    for verb, dice in (("loses", effect.damage), ("regains", effect.heals)):
        if dice and (pool := effect.pool_in(rules)):
            yield f"{verb} {dice}{times} {rules.label(pool)} each {effect.every}"
    if effect.bars:
        yield f"cannot {listed(map(barred_words, effect.bars), 'or')}"
    if effect.protection:
        yield f"takes {effect.protection * stacks:,} less from a hit"
    if effect.guarded:
        yield "attacks go to the guard"
    if effect.ends_when_attacked:
        yield "ends when attacked"


def barred_words(word: str) -> str:
    """As it reads after “cannot”."""
    if word == "use":
        return "use anything"
    return word if word in BARRED else f"use {label_of(word)}"


def summary(rules: Ruleset, key: str) -> str:
    """One of the ruleset's effects, as in “Poisoned (loses 1 Health each turn) for 3 rounds”."""
    effect = effects_in(rules)[key]
    does = ", ".join(workings(rules, effect, effect.modifiers))
    length = f" for {effect.length}" if effect.lasts else ""
    return f"{effect_label(rules, key)}{f' ({does})' if does else ''}{length}"
