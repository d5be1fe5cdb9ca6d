"""Items in words: what one does, and the state that it is in."""

from collections.abc import Iterator

from hudserver.features.effects.rules.effect import effect_label, summary
from hudserver.features.gear.rules.fittings import fitted, under_way
from hudserver.rules.boosts import boost_text
from hudserver.rules.character import Item
from hudserver.rules.inventory import item_label
from hudserver.rules.item_spec import ItemSpec
from hudserver.rules.names import label_of
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.traits import signed
from hudserver.text import counted


def effects(rules: Ruleset, spec: ItemSpec) -> str:
    """For example “12 kinetic, Ranged Weapons, 12 rounds”."""
    return ", ".join(_effects(rules, spec)) or ("cosmetic" if spec.implant else "no effect on numbers")


def state(rules: Ruleset, item: Item) -> str:
    """Rounds left, durability left and modifications, or nothing for an item that has none of these."""
    spec = rules.spec.items.get(item.kind)
    if spec is None:
        return "no longer in the catalogue"
    parts = []
    if spec.weapon and (capacity := spec.weapon.capacity):
        parts.append(f"{max(0, capacity - item.shots_fired)}/{capacity} rounds")
    if spec.armour and (durability := spec.armour.durability):
        parts.append(
            f"durability {durability - item.wear}/{durability}" if item.wear < durability else "broken"
        )
    unfinished = [f"{label_of(key)} being fitted" for key in under_way(item)]
    return ", ".join([*parts, *map(label_of, fitted(item)), *unfinished])


def holding(rules: Ruleset, item: Item, label: str = "") -> str:
    """For example “3 × Medkit” or “Pistol (9/12 rounds)”."""
    name, detail = several(label or item_label(rules, item.kind), item.count), state(rules, item)
    return f"{name} ({detail})" if detail else name


def several(label: str, count: int) -> str:
    return label if count == 1 else f"{count:,} × {label}"


def _effects(rules: Ruleset, spec: ItemSpec) -> Iterator[str]:
    if weapon := spec.weapon:
        yield f"{weapon.damage} {label_of(weapon.type or 'damage').lower()}"
        if weapon.skill:
            yield rules.label(weapon.skill)
        if weapon.accuracy:
            yield f"{weapon.accuracy:+} to hit"
        if weapon.piercing:
            yield "piercing"
        if weapon.effect:
            yield f"leaves its target {effect_label(rules, weapon.effect)}"
        if weapon.capacity:
            yield f"{counted(weapon.capacity, 'round')}, reload for {rules.amounts(weapon.ammo_price)}"
    if armour := spec.armour:
        stops = [
            text for text, n in ((f"{armour.flat}", armour.flat), (f"{armour.percent}%", armour.percent)) if n
        ]
        yield f"stops {' and '.join(stops) or 0} {label_of(armour.type or 'damage').lower()}"
        if armour.durability:
            yield f"durability {armour.durability}"
    yield from signed(rules, spec.modifiers)
    yield from (f"restores {dice} {rules.label(pool)}" for pool, dice in spec.restores.items())
    if spec.boost:
        yield boost_text(rules, spec.boost)
    if spec.effect:
        yield summary(rules, spec.effect)
    yield from (f"cures {effect_label(rules, key)}" for key in spec.cures)
    yield from (f"needs {rules.label(key)} {least}" for key, least in spec.requires.items())
    if spec.weight:
        yield f"weight {spec.weight:,}"
