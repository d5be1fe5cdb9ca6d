"""The kinds, settings and values that menus and pages offer a GM. The others can still be typed."""

from hudserver.features.factions import service as factions
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.objects.rules.settings import SETTINGS, Setting
from hudserver.features.objects.service.documents import WorldObject
from hudserver.features.objects.service.kinds import ObjectKind
from hudserver.services.game import Game


def offers_kind(game: Game, kind: ObjectKind) -> bool:
    return bool(kind.defaults) and (not kind.rests_on or _is_useful(game, kind.rests_on))


def offers_setting(game: Game, thing: WorldObject, setting: Setting) -> bool:
    return setting.key in thing.settings or _is_useful(game, setting.key)


def choices(game: Game, thing: WorldObject, setting: Setting) -> dict[str, str]:
    """Labels by stored value, or nothing for a setting that is typed.

    What is set now is always among them, so that saving the form cannot clear one that later rules dropped.
    """
    if setting.key == "faction":
        known = {each.key: each.label for each in factions.every(game)}
    elif setting.key == "rank":
        known = {rank.label: rank.label for each in factions.every(game) for rank in each.ranks}
    elif setting.choices:
        known = setting.choices(game.rules)
    else:
        return {}
    now = thing.settings.get(setting.key, "")
    labels = {"": "None"} | known
    labels.setdefault(now, now)
    # Having no value can mean the same as one of them, and then the two are one choice.
    same = {value for value, label in labels.items() if label == labels[""]}
    kept = now if now in same else ""
    return {value: label for value, label in labels.items() if value == kept or value not in same}


def _is_useful(game: Game, key: str) -> bool:
    rules = game.rules
    if key in ("faction", "rank"):
        return bool(factions.every(game))
    if key in ("needs", "sells"):
        return bool(rules.spec.items or rules.find(Gear))
    if key in ("test", "difficulty", "modifier", "target") and not any(
        each.test for each in rules.values.values()
    ):
        return False
    return SETTINGS[key].exists(rules)
