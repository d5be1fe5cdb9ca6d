"""Bringing a character into the community."""

from collections.abc import Collection, Mapping

from hudserver.errors import Refusal
from hudserver.rules.names import did_you_mean, fold, key_of
from hudserver.rules.ruleset import Ruleset, maximum_of
from hudserver.rules.sheet import Sheet, default_sheet
from hudserver.services.actor import Role
from hudserver.services.codes import need_avatar_key, new_id
from hudserver.services.game import Game
from hudserver.services.sheets.own_characters import admit as admit
from hudserver.text import NAME_LENGTH, checked


def blank(rules: Ruleset, name: str, avatar: str | None = None, race: str | None = None) -> Sheet:
    """A character with every default, which is not yet part of any community."""
    name = checked(name, "name", NAME_LENGTH)
    if not fold(name):
        raise Refusal("A name cannot be made of dashes and spaces alone.", field="name")
    character = default_sheet(rules).character
    character.id, character.name, character.avatar = new_id(), name, avatar
    if race:
        if key_of(race) not in rules.spec.races:
            hint = did_you_mean(race, list(rules.spec.races))
            raise Refusal(f"{rules.name} has no such race.{hint}", field="race")
        character.profile["race"] = key_of(race)
    return Sheet(character, rules)


def set_values(sheet: Sheet, values: Mapping[str, int], raises: Mapping[str, int] | None = None) -> None:
    """Sets stored numbers, adds `raises` to derived ones, and fills the pools that were not given."""
    rules, pools = sheet.rules, {}
    given: dict[str, str] = {}
    capacities = _stored_capacities(rules)
    for typed, amount in values.items():
        key = rules.need_value(typed, field=f"values.{typed}")
        key = capacities.get(key, key)
        rule = rules.values[key]
        if given.setdefault(key, typed) != typed:
            raise Refusal(f"{rule.label} is already given, as “{given[key]}”.", field=f"values.{typed}")
        if rule.formula:
            message = (
                f"{rule.label} is worked out as {rule.formula.text}. Set those, or add to it in “raises”."
            )
            raise Refusal(message, field=f"values.{typed}")
        if not rule.min <= amount <= rule.max:
            raise Refusal(f"{rule.label} must be from {rule.min:,} to {rule.max:,}.", field=f"values.{typed}")
        if key in rules.pools:
            pools[key] = amount
        sheet.character.values[key] = amount
    for pool, amount in pools.items():
        if (capacity := capacities.get(maximum_of(pool))) and capacity not in given:
            sheet.add_clamped(capacity, max(0, amount - sheet.stored(capacity)))
    _fill_unstated(sheet, given)
    for typed, amount in (raises or {}).items():
        key = rules.need_value(typed, field=f"raises.{typed}")
        if key in rules.pools:
            raise Refusal(f"Raise its maximum instead: {maximum_of(key)}.", field=f"raises.{typed}")
        try:
            sheet.add(key, amount)
        except Refusal as refusal:
            raise Refusal(str(refusal), field=f"raises.{typed}") from None
    sheet.fill_pools()
    for pool, amount in pools.items():
        if amount > sheet.maximum(pool):
            message = f"{rules.label(pool)} cannot be above its maximum, {sheet.maximum(pool):,}."
            raise Refusal(message, field=f"values.{pool}")
        sheet.character.values[pool] = amount


def _stored_capacities(rules: Ruleset) -> dict[str, str]:
    """The maxima that are a stored number under another name, and nothing else: these can be set."""
    sources = {maximum_of(key): rules.values.get(pool.max.text) for key, pool in rules.spec.pools.items()}
    return {key: rule.key for key, rule in sources.items() if rule and not rule.formula and not rule.test}


def _fill_unstated(sheet: Sheet, stated: Collection[str]) -> None:
    for mechanic in sheet.rules.mechanics:
        mechanic.fill_unstated(sheet, stated)


def set_totals(sheet: Sheet, totals: Mapping[str, int]) -> None:
    """Stores whatever makes each value come to its total, derived ones too. Pools not given start full."""
    rules, values = sheet.rules, sheet.character.values
    # A value is right once those that it builds on are, so each pass settles one more layer.
    while wrong := {k: n for k, n in totals.items() if k not in rules.pools and sheet.value(k) != n}:
        for key, total in wrong.items():
            values[key] = sheet.stored(key) + total - sheet.value(key)
    _fill_unstated(sheet, totals)
    sheet.fill_pools()
    values.update({pool: totals[pool] for pool in rules.pools if pool in totals})


def create_by_staff(
    game: Game,
    avatar: str | None,
    name: str,
    values: Mapping[str, int],
    *,
    race: str | None = None,
    raises: Mapping[str, int] | None = None,
) -> Sheet:
    """Skips the creation budget and approval."""
    game.require(Role.GM)
    draft = blank(game.rules, name, need_avatar_key(avatar) if avatar is not None else None, race)
    game.require_impartial(draft)
    set_values(draft, values, raises)
    sheet = admit(game, draft.character)
    game.record("create", f"{game.actor_name} creates {sheet.name}", about=[sheet], visibility="private")
    return sheet
