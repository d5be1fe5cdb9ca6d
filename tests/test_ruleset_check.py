"""`hudserver ruleset check`, on good, mistaken and hostile files."""

import itertools
import random
import tomllib
from copy import deepcopy

import pytest
from click.testing import CliRunner

from hudserver.cases.check import check_ruleset
from hudserver.cli.ruleset_check import check
from hudserver.commands.ruleset_check import inspect_data
from hudserver.errors import Refusal
from hudserver.rules.loading import build, shipped_data, shipped_ids
from hudserver.rules.ruleset_file import resolved
from hudserver.rules.sheet import default_sheet
from hudserver.rules.summary import sheet_lines
from hudserver.rules.wording import every_phrase

HOUSE = 'extends = "insilico"\n'
SMALL = 'name = "Small"\ngroups.g = { default = 1 }\n'
CASE = '[[case]]\nname = "Six"\nsteps = [{ do = "roll 1d6", dice = "d6:6", says = "%s" }]\n'


@pytest.fixture
def run(tmp_path):
    def checked(source, *options):
        (tmp_path / "ruleset.toml").write_text(source)
        result = CliRunner().invoke(check, [str(tmp_path / "ruleset.toml"), *options], catch_exceptions=False)
        return result.exit_code, result.output.splitlines()

    return checked


def mistakes(run, source):
    code, lines = run(source, "--quick")
    assert code == 1
    return [line for line in lines[:-1] if not line.startswith("Note: ")]


ONE_MISTAKE_EACH = [
    ("values.hacking.mx = 5", "values.hacking.mx", "Did you mean max?"),
    ('values.luck.formula = "intuiton"', "values.luck.formula", "Did you mean intuition"),
    ('values.initiative.formula = "movement"\nvalues.movement.formula = "initiative"', "values.", "cycle"),
    ('values.barrier.formula = "1 / wounds"', "values.barrier.formula", "divides by zero"),
    ('items.pistol.weapon.damage = "2d"', "items.pistol.weapon.damage", "how many sides"),
    ('wording.tset = "x"', "wording.tset", "Did you mean test"),
    ('wording.heal = "{nmae}"', "wording.heal", "Did you mean name?"),
    ('wording.test = "{name}: {result}{comment}"', "wording.test", "Put {comment} before {result}"),
    ('wording.dice = "{name} rolls"', "wording.dice", "Keep {result}"),
    ('hud.buttons = [{ label = "Go", command = "shete" }]', "hud.buttons.go.command", "Did you mean sheet"),
    ("presets.medic.values = { surgery = 61, biotech = 54 }", "presets.medic", "cannot be 61"),
    ('tests.attribute.default = "norml"', "tests.attribute.default", "Did you mean normal?"),
    ("mechanics.teamwork.most = true", "mechanics.teamwork.most", "whole number"),
]
ALONE = [
    ('values.forgery = { grup = "skills" }', "values.forgery.grup", "Did you mean group?"),
    ("mechanics.perk = {}", "mechanics.perk", "Did you mean perks?"),
    ("groups.attributes.default = 500", "groups.attributes", "outside 1 to 90"),
    ('tests.attribute.difficulties.normal = "x"', "tests.attribute.difficulties.normal", "not known"),
    ('hud.buttons = [{ label = "Go", command = "roll hackng" }]', "hud.buttons.go", "Did you mean hacking?"),
    ('hud.buttons = [{ label = " ", command = "roll" }]', "hud.buttons[0].label", "blanks"),
    ('[items.pistol]\nremove = ["items.knife"]', "items.pistol.remove", "top of the file"),
    ('name = ""', "name", "cannot be empty"),
    ("name = 5", "name", "text in quotes"),
    ("values = 5", "values", "must be a table"),
]


@pytest.mark.parametrize(("lines", "key", "hint"), ONE_MISTAKE_EACH + ALONE)
def test_one_mistake_gives_one_line_with_its_key_and_a_hint(run, lines, key, hint):
    [line] = mistakes(run, HOUSE + lines)
    assert line.startswith(key)
    assert hint in line


def test_mistakes_of_every_kind_are_reported_at_once(run):
    lines = [lines for lines, *_ in ONE_MISTAKE_EACH if not lines.startswith("mechanics")]
    found = mistakes(
        run, HOUSE + 'remove = ["items.pistl"]\n' + "\n".join(lines) + "\n[[case]]\nsteps = [{}]"
    )
    assert len(found) == len(lines) + 2


def test_a_misspelt_heading_is_not_reported_again_at_each_use(run):
    source = SMALL + '[vaules]\na = { group = "g" }\n[pools]\nlife = { max = "a" }\n[hud]\nstatus = ["a"]'
    assert mistakes(run, source) == ["vaules: There is no such key here. Did you mean values?"]


def test_a_button_needs_a_command_of_this_very_game(run):
    [line] = mistakes(run, SMALL + 'hud.buttons = [{ label = "Shop", command = "shop" }]')
    assert line == "hud.buttons.shop.command: Small has no “shop” command."


def test_a_preset_without_creation_steps_keeps_to_its_values_limits(run):
    [line] = mistakes(run, SMALL + 'values.a = { group = "g", max = 3 }\npresets.big.values.a = 4')
    assert line == "presets.big.values.a: This must be from 0 to 3, not 4."


def test_a_formula_that_can_fail_later_is_a_note(run):
    code, lines = run(SMALL + 'values.a.group = "g"\nvalues.b = { group = "g", formula = "6 / a" }')
    assert (code, len(lines)) == (0, 2)
    assert lines[0].startswith("Note: values.b.formula: With every value at its min")


def test_a_whole_ruleset_plays_its_own_cases_and_those_beside_it(run, tmp_path):
    (tmp_path / "cases-more.toml").write_bytes(b"\xef\xbb\xbf" + (CASE % "6").replace("\n", "\r\n").encode())
    assert run(SMALL + CASE % "6") == (0, ["Small: no mistakes, 2 of 2 cases passed."])
    assert check_ruleset(str(tmp_path)).passed == 2
    code, lines = run(SMALL + CASE % "seven")
    assert (code, lines[-1]) == (1, "Small: no mistakes, 1 of 2 cases passed.")
    assert lines[0].startswith("Failed: “Six”: step 1 (roll 1d6): “seven” is not in")


@pytest.mark.slow
def test_shipped_cases_that_house_rules_change_are_only_a_note(run):
    code, lines = run(HOUSE + "tests.skill.difficulties.difficult = -5")
    assert (code, lines[-1]) == (0, "Insilico: no mistakes.")
    assert "Book: a difficult hack at 60 fails on 51" in lines[0]


def test_cases_stop_when_their_time_is_up(tmp_path):
    (tmp_path / "ruleset.toml").write_text(SMALL + CASE % "6" * 5)
    report = check_ruleset(str(tmp_path), clock=itertools.count(0, 50).__next__)
    assert (report.passed, report.mistakes) == (
        2,
        ["case: Cases can take 120 seconds, which left 3 unplayed."],
    )


def test_a_shipped_ruleset_is_found_by_name_and_a_wrong_name_gets_a_hint():
    assert check_ruleset("Insilico", clock=itertools.count(0, 100).__next__).passed == 1
    assert check_ruleset("insilco").mistakes == ["There is no file insilco. Did you mean insilico?"]


@pytest.mark.parametrize("game", shipped_ids())
def test_a_shipped_ruleset_has_no_mistake(game):
    assert inspect_data(shipped_data(game)).mistakes == []


def test_the_list_of_phrases_is_itself_a_wording_table():
    wording = tomllib.loads(CliRunner().invoke(check, ["--phrases"]).output)["wording"]
    assert set(build({"name": "x", "wording": wording}).spec.wording) == set(every_phrase())


def values(formulas):
    return SMALL + "".join(
        f'values.v{n} = {{ group = "g", formula = "{f}" }}\n' for n, f in enumerate(formulas)
    )


def total(numbers):
    return "+".join(f"v{n}" for n in numbers)


HOSTILE = {
    "huge": (HOUSE + "#" * 300_000, "too large"),
    "deep": (HOUSE + "x = " + "[" * 5_000, "nested too deeply"),
    "power": (values(["9**9**9"]), "cannot use"),
    "code": (values(["__import__('os').getpid()"]), "cannot use"),
    "long formula": (values(["max(" + "1," * 200 + "1)"]), "100 names"),
    "chain": (values(["1", *(f"v{n}" for n in range(450))]), "8 deep"),
    "ring": (values([f"v{(n + 1) % 450}" for n in range(450)]), "cycle"),
    "web of cycles": (values([total(range(40))] * 450), "cycle"),
    "fan": (values([*["1"] * 40, *[total(range(40))] * 40, total(range(40, 80))]), "over 300"),
    "wide sheet": (values([*["1"] * 40, *[total(range(40))] * 400]), "too slow"),
    "growth": (values(["1000000", "v0*v0*v0"]), "too large"),
    "presets": (HOUSE + "".join(f"presets.p{n} = {{}}\n" for n in range(5_000)), "too many entries"),
    "slow presets": (
        values([*["1"] * 40, *[total(range(40))] * 30])
        + "".join(f'mechanics.creation.steps.s{n} = {{ kind = "race" }}\n' for n in range(15))
        + "".join(f"presets.p{n} = {{}}\n" for n in range(100)),
        "presets: These would be too slow",
    ),
    "cases": (HOUSE + '[[case]]\nname = "x"\nsteps = [{}]\n' * 5_000, "too many entries"),
    "unknown keys": (HOUSE + "".join(f"k{n} = {{}}\n" for n in range(15_000)), "more mistakes"),
    "dice": (HOUSE + 'items.pistol.weapon.damage = "999999d999999"', "too many dice"),
    "test dice": (HOUSE + 'tests.skill.dice = "100d100"', "20 dice"),
    "attribute": (HOUSE + 'wording.heal = "{name.__class__}"', "is not a blank"),
    "padding": (HOUSE + 'wording.heal = "{name:>999999999}"', "is not a blank"),
    "repeats": (HOUSE + f'wording.heal = "{"{pool}" * 30}"', "used 30 times"),
    "wide button": (
        HOUSE + f'hud.buttons = [{{ label = "x", command = "roll d6 {"🎲" * 70}" }}]',
        "80 bytes",
    ),
    "labels": (
        SMALL + "".join(f'values.v{n} = {{ group = "g", label = "{n:🎲>60}" }}\n' for n in range(99)),
        "too long",
    ),
}


@pytest.mark.parametrize(("source", "cause"), HOSTILE.values(), ids=list(HOSTILE))
@pytest.mark.slow
def test_a_hostile_file_is_refused_with_the_cause(run, source, cause):
    assert cause in "\n".join(mistakes(run, source))


ODD = [
    0,
    -1,
    1,
    10**12,
    -(10**12),
    1.5,
    True,
    "",
    " ",
    "x",
    "1/0",
    "0d0",
    "{",
    [],
    [[]],
    ["x"],
    {},
    {"x": {}},
]


def places(holder):
    for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from places(holder[key])


def mutate(data, chance):
    # By section first, or the catalogue would get nearly every change.
    section = chance.choice([data, data["mechanics"], *data["mechanics"].values(), *data.values()])
    every = list(places(section if isinstance(section, dict) and section else data))
    (holder, key), (donor, donor_key) = chance.choice(every), chance.choice(every)
    match chance.randrange(5):
        case 0:
            del holder[key]
        case 1 if isinstance(key, str):
            holder[chance.choice([key.upper(), key[1:], str(donor_key)])] = holder.pop(key)
        case 2:
            holder[key] = deepcopy(chance.choice([donor[donor_key], donor_key]))
        case _:
            holder[key] = deepcopy(chance.choice(ODD))


@pytest.mark.slow
@pytest.mark.parametrize("game", shipped_ids())
def test_a_mutated_ruleset_is_either_playable_or_refused(game):
    outcomes = set()
    for seed in range(60):
        data = resolved(game, {})
        mutate(data, random.Random(seed))
        try:
            found = inspect_data(resolved(game, data) if seed % 4 == 0 else data)
        except Refusal:
            continue
        outcomes.add(bool(found.mistakes))
        if not found.mistakes:
            sheet = default_sheet(found.rules)
            first = sheet_lines(sheet, 0)[0]
            assert [pool for pool in found.rules.pools if sheet.reading(pool) not in first] == [], seed
    assert outcomes == {True, False}
