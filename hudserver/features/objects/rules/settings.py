"""What can be set on an object. Menus, the page and the API all give a setting as text, which is read here."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from hudserver.dice.lookalikes import plain
from hudserver.dice.notation import Notation, split_dice
from hudserver.errors import Refusal
from hudserver.features.effects.rules.effect import effect_label, effects_in, named_effect
from hudserver.features.missions.rules import Missions
from hudserver.features.objects.rules import goods
from hudserver.features.objects.rules.goods import Bundle, Lot, Ware
from hudserver.features.wounds.rules import Wounds
from hudserver.rules.checks import LARGEST_MODIFIER, test_for
from hudserver.rules.lengths import Length
from hudserver.rules.names import did_you_mean, fold, key_of, label_of, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.terms import difficulty_words, has_targets
from hudserver.text import NAME_LENGTH, checked, duration, one_line, quoted

LONGEST_TEXT = 1000
LARGEST_HARM = 100_000
TOUCH, WALK = "touch", "walk"
FADE, SIGNAL = "fade", "signal"

_PLACE = re.compile(r"(?:(.*?)[ /,(<]+)?([0-9.]{1,12})[ /,]+([0-9.]{1,12})[ /,]+([0-9.]{1,12})[)>/]?")
_MAP_LINK = re.compile(r"^\w+://(?:maps\.secondlife\.com/secondlife/|/app/teleport/)?", re.IGNORECASE)


@dataclass(frozen=True)
class Harm:
    dice: Notation
    pool: str

    def __str__(self) -> str:
        return f"{self.dice} {self.pool}"


@dataclass(frozen=True)
class Result:
    """What comes of passing, or of failing."""

    says: str = ""
    gives: list[Lot] = field(default_factory=list)
    damage: Harm | None = None
    heals: Harm | None = None
    effect: str = ""


@dataclass(frozen=True)
class Behaviour:
    """An object's settings, read under the rules in force. Lengths of time are in seconds."""

    passing: Result
    failing: Result
    trigger: str = TOUCH
    range: int = 10
    test: str = ""
    difficulty: str | None = None
    modifier: int = 0
    target: int | None = None
    needs: Bundle = field(default_factory=Bundle)
    faction: str = ""
    rank: str = ""
    price: Bundle = field(default_factory=Bundle)
    sells: list[Ware] = field(default_factory=list)
    cooldown: int = 0
    fail_cooldown: int = 0
    weekly: int = 0
    stock: int = 0
    restock: int = 0
    opens: str = ""
    open_for: int = 5
    destination: str = ""
    facility: int = 0
    missions: str = ""


@dataclass(frozen=True)
class Setting:
    """`read` gives its value, and `write` turns that back into standard text.

    `examples` are offered as buttons. `exists` is whether a game has any use for it. Where only a few
    values are possible, `choices` gives each as it is stored, with its label on the page. `samples` are
    values to show in the hint, made of the game's own money and items.
    """

    key: str
    label: str
    section: str
    hint: str
    read: Callable[[Ruleset, str], Any]
    write: Callable[[Any], str] = str
    examples: Callable[[Ruleset], list[str]] = lambda _: []
    exists: Callable[[Ruleset], bool] = lambda _: True
    is_number: bool = False
    choices: Callable[[Ruleset], dict[str, str]] | None = None
    samples: Callable[[Ruleset], list[str]] = lambda _: []

    def hint_for(self, rules: Ruleset) -> str:
        samples = " or ".join(map(quoted, self.samples(rules)))
        return f"{self.hint} For example, {samples}." if samples else self.hint


def _number(key: str, label: str, section: str, hint: str, low: int, high: int, *usual: int) -> Setting:
    def read(_: Ruleset, text: str) -> int:
        digits = re.sub(r"(?<=\d) ?m$|[, ]", "", plain(text).strip("()[]"))
        if not re.fullmatch("[+-]?[0-9]{1,12}", digits) or not low <= int(digits) <= high:
            raise Refusal(f"Give a whole number from {low:,} to {high:,}.")
        return int(digits)

    exists = has_targets if key == "target" else lambda _: True
    return Setting(key, label, section, hint, read, str, lambda _: list(map(str, usual)), exists, True)


def _time(key: str, label: str, section: str, hint: str, *usual: str) -> Setting:
    return Setting(key, label, section, hint, _seconds, _time_text, lambda _: list(usual))


def _seconds(_: Ruleset, text: str) -> int:
    if not re.search("round|turn|fight|scene|[0-9] ?r$", text.lower()) and not text.isdigit():
        return Length.parse(text).seconds
    raise Refusal("Give a length of time, such as 30s, 10m, 2h or 1d.")


def _time_text(seconds: int) -> str:
    size, unit = next(
        each for each in ((86_400, "d"), (3600, "h"), (60, "m"), (1, "s")) if not seconds % each[0]
    )
    return f"{seconds // size}{unit}"


def _one_of(*words: str, **aliases: str) -> Callable[[Ruleset, str], str]:
    def read(_: Ruleset, text: str) -> str:
        word = aliases.get(key_of(text), key_of(text))
        if word not in words:
            raise Refusal(f"Choose {listed(words, 'or')}.")
        return word

    return read


def _test(rules: Ruleset, text: str) -> str:
    key = rules.need_value(text)
    test_for(rules, key)
    return key


def _tests(rules: Ruleset) -> dict[str, str]:
    return {key: each.label for key, each in rules.values.items() if each.test}


def _difficulty(rules: Ruleset, text: str) -> str:
    if not (words := sorted(difficulty_words(rules))):
        raise Refusal(f"{rules.name} has no named difficulties. Give a modifier instead.")
    return _one_of(*words)(rules, text)


def _difficulties(rules: Ruleset) -> list[str]:
    return list(dict.fromkeys(name for test in rules.spec.tests.values() for name in test.difficulties))


def _harm(rules: Ruleset, text: str) -> Harm:
    words, pools = text.split(), rules.spec.pools
    pool = next((key for key, each in pools.items() if each.takes_damage), None)
    for start in range(1, min(len(words), 40)):
        if (key := rules.value_key(" ".join(words[start:]))) in pools:
            pool, text = key, " ".join(words[:start])
            break
    if pool is None:
        raise Refusal(f"{rules.name} has nothing that takes damage.")
    # This refuses what has two readings, as `roll` does.
    split_dice(text)
    dice = Notation.parse(text)
    if dice.names:
        raise Refusal(f"Give a number or dice, such as 2d6, and then if need be {listed(pools, 'or')}.")
    dice.check()
    if not 1 <= dice.maximum <= LARGEST_HARM:
        raise Refusal(f"The most that it comes to must be from 1 to {LARGEST_HARM:,}.")
    return Harm(dice, pool)


def _effect(rules: Ruleset, text: str) -> str:
    if key := named_effect(text, rules):
        return key
    hint = did_you_mean(text, list(_effects(rules).values())) or " Add it to the rules first."
    raise Refusal(f"There is no effect called {quoted(text[:40])}.{hint}")


def _effects(rules: Ruleset) -> dict[str, str]:
    return {key: effect_label(rules, key) for key in effects_in(rules)}


def _destination(_: Ruleset, text: str) -> str:
    found = _PLACE.fullmatch(_MAP_LINK.sub("", text[:200]).replace("%20", " ").lstrip("<("))
    if not found or not all(re.fullmatch(r"[0-9]{1,4}(\.[0-9]*)?", each) for each in found.groups()[1:]):
        raise Refusal("Write it like Plaza/128/64/22, or leave the region out for the object's own.")
    region = checked(found[1] or "", "region", NAME_LENGTH, required=False)
    return "/".join([*filter(None, [region]), *(str(round(float(each))) for each in found.groups()[1:])])


def _name(_: Ruleset, text: str) -> str:
    return checked(text, "name", NAME_LENGTH)


def _results(prefix: str, label: str, section: str) -> list[Setting]:
    """Passing and failing have the same five."""

    def setting(key: str, hint: str, read: Callable[[Ruleset, str], Any], **more: Any) -> Setting:
        return Setting(prefix + key, f"{label} {key}".strip().capitalize(), section, hint, read, **more)

    dice = {"examples": lambda _: ["1", "5", "10", "1d6", "2d6", "1d10"]}
    table = "What the player gets. For a lucky dip, write “CHANCES: PRIZE” for each, with semicolons between."
    return [
        setting("says", "Words that only the player is told.", lambda _, text: checked(text, "text")),
        setting("gives", table, goods.read_table, write=goods.table_text, samples=goods.sample_tables),
        setting(
            "damage", "A number or dice, such as 2d6. If the game has several bars, add which.", _harm, **dice
        ),
        setting("heals", "A number or dice, as for damage.", _harm, **dice),
        setting("effect", "One of the rules' effects.", _effect, choices=_effects, exists=_has_effects),
    ]


def _has_effects(rules: Ruleset) -> bool:
    return bool(effects_in(rules))


TRIGGER, CONDITIONS, LIMITS, PASSING, FAILING = "Trigger", "Conditions", "Limits", "On passing", "On failing"

_EVERY = [
    Setting(
        "trigger",
        "Trigger",
        TRIGGER,
        "What sets it off: a touch, or someone who walks into it or comes within its range.",
        _one_of(TOUCH, WALK, click=TOUCH, walking=WALK, walk_in=WALK, walk_into=WALK, collision=WALK),
        examples=lambda _: [TOUCH, WALK],
        choices=lambda _: {"": "A touch", TOUCH: "A touch", WALK: "Walking up to it"},
    ),
    _number("range", "Range", TRIGGER, "Metres from its centre. 10 unless set.", 1, 96, 2, 3, 5, 10, 20),
    Setting(
        "test",
        "Test",
        CONDITIONS,
        "The value that is rolled.",
        _test,
        choices=_tests,
    ),
    Setting(
        "difficulty",
        "Difficulty",
        CONDITIONS,
        "One of the game's words for how hard the test is.",
        _difficulty,
        examples=_difficulties,
        choices=lambda rules: {each: label_of(each) for each in _difficulties(rules)},
        exists=lambda rules: bool(difficulty_words(rules)),
    ),
    _number("modifier", "Modifier", CONDITIONS, "Added to the test.", -LARGEST_MODIFIER, LARGEST_MODIFIER),
    _number("target", "Target", CONDITIONS, "The total to reach, in a roll-over game.", 0, 999_999),
    Setting("needs", "Needs", CONDITIONS, "What must be carried. It is not taken.", goods.read_bundle),
    Setting("faction", "Faction", CONDITIONS, "Only its members pass.", _name),
    Setting("rank", "Rank", CONDITIONS, "The lowest rank in that faction that passes.", _name),
    Setting(
        "price",
        "Price",
        CONDITIONS,
        "Paid for each try, in money or items.",
        goods.read_bundle,
        samples=goods.sample_prices,
    ),
    Setting(
        "sells",
        "Sells",
        CONDITIONS,
        "The choices, each as “GOODS for PRICE”, with semicolons between. With no price, the catalogue sets it.",
        goods.read_wares,
        lambda wares: "; ".join(map(str, wares)),
        samples=goods.sample_wares,
    ),
    _time(
        "cooldown",
        "Cooldown",
        LIMITS,
        "A player's wait after passing, such as 10m or 1h.",
        "1m",
        "10m",
        "1h",
        "1d",
    ),
    _time(
        "fail_cooldown",
        "Fail cooldown",
        LIMITS,
        "A player's wait after failing, such as 5m.",
        "1m",
        "5m",
        "1h",
        "1d",
    ),
    _number("weekly", "Weekly cap", LIMITS, "How often one player can pass in a week.", 1, 10_000, 1, 5, 10),
    _number("stock", "Stock", LIMITS, "How often it can be passed, by everyone.", 1, 1_000_000, 1, 5, 20),
    _time("restock", "Restock", LIMITS, "How long after the first is taken it fills up.", "1h", "1d", "7d"),
    *_results("", "", PASSING),
    Setting(
        "opens",
        "Opens",
        PASSING,
        "With fade, a single prim lets people through. With signal, a door's own script is told to open it.",
        _one_of(FADE, SIGNAL, yes=FADE, true=FADE),
        examples=lambda _: [FADE, SIGNAL],
        choices=lambda _: {"": "It does not open", FADE: "Fade away", SIGNAL: "Signal its own script"},
    ),
    _time("open_for", "Open for", PASSING, "5 seconds unless set.", "5s", "15s", "1m"),
    Setting("destination", "Destination", PASSING, "A place to teleport to: Plaza/128/64/22.", _destination),
    Setting(
        "facility",
        "Facility",
        PASSING,
        "How long the character counts as being in a medical facility, for surgery.",
        _seconds,
        _time_text,
        lambda _: ["30m", "1h", "3h"],
        lambda rules: bool((wounds := rules.find(Wounds)) and wounds.surgery),
    ),
    Setting(
        "missions",
        "Missions",
        PASSING,
        "Whether it lists the open missions.",
        _one_of("yes", true="yes", on="yes"),
        examples=lambda _: ["yes"],
        choices=lambda _: {"": "No", "yes": "Yes"},
        exists=lambda rules: rules.find(Missions) is not None,
    ),
    *_results("fail_", "fail", FAILING),
]
SETTINGS = {each.key: each for each in _EVERY}


def is_cleared(setting: Setting, text: str) -> bool:
    """Whether the text means that the setting is to have no value."""
    if setting.key.endswith("says"):
        return fold(text) in ("", "none")
    return fold(text) in ("", "none", "no", "off", "false", "nothing") or (
        text == "0" and setting.key != "target"
    )


def read(rules: Ruleset, key: str, text: str) -> Any:
    setting = SETTINGS[key]
    try:
        if len(text) > LONGEST_TEXT:
            raise Refusal(f"It can be at most {LONGEST_TEXT:,} characters.")
        if not setting.exists(rules):
            raise Refusal(f"{rules.name} has no use for this setting.")
        return setting.read(rules, text)
    except Refusal as refusal:
        raise Refusal(f"{setting.label}: {refusal}", field=key) from None


def standard(rules: Ruleset, key: str, typed: str) -> str:
    """The text as it is stored, which is empty for no value. A table may come with an entry on each line."""
    lines = typed[: 2 * LONGEST_TEXT].splitlines()
    text = one_line((" " if key.endswith("says") else "; ").join(filter(str.strip, lines)))
    if is_cleared(SETTINGS[key], text):
        return ""
    written = SETTINGS[key].write(read(rules, key, text))
    # It is read again at each use, and may have grown past the limit.
    read(rules, key, written)
    return written


def behaviour_of(rules: Ruleset, settings: Mapping[str, str]) -> Behaviour:
    """Refuses if a setting names something that the rules no longer have."""
    values = {key: read(rules, key, text) for key, text in settings.items() if key in SETTINGS}
    passing, failing = (
        Result(**{key: values.pop(start + key) for key in vars(Result()) if start + key in values})
        for start in ("", "fail_")
    )
    return Behaviour(passing, failing, **values)


def shown(key: str, text: str) -> str:
    """A stored setting, for reading in a sentence."""
    if SETTINGS[key].write is _time_text:
        return duration(Length.parse(text).seconds)
    if key == "opens":
        return "by fading" if text == FADE else "by a signal"
    return quoted(text) if key.endswith("says") else text.replace("_", " ")
