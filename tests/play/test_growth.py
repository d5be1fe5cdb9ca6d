import pytest

from hudserver.dice.notation import Notation
from hudserver.features.abilities.rules.mechanic import Abilities
from hudserver.features.modifications.rules import Modifications
from hudserver.features.qualities.rules import Qualities, held
from hudserver.rules.character import Condition
from hudserver.rules.loading import InvalidRuleset, build, shipped_data
from hudserver.rules.toml_file import merged
from tests.table import Table

RULES = build(shipped_data("fsrpg"))
ABILITIES, WORKSHOP, QUALITIES = map(RULES.need, (Abilities, Modifications, Qualities))
STRONG = dict.fromkeys(("str", "agl", "con", "int", "wil", "per", "cl"), 7) | {"money": 10_000}
DAY = 86_400


@pytest.fixture
def table(server):
    return Table(server, "fsrpg")


def change(player, how):
    def run(game):
        how(game.sheet_of(player.key).character.conditions)
        game.record("test", "changed")

    player.table.run(run)


def moves(player):
    return {move.key: move for move in ABILITIES.moves(player.sheet)}


def highest(*notations):
    return " ".join(f"d{sides}:{sides}" for each in notations for _, n, sides in each.terms for _ in range(n))


def test_every_shipped_item_can_be_bought_and_does_what_it_lists(table):
    for number, (kind, spec) in enumerate(RULES.spec.items.items()):
        ann = table.player(f"Ann{number}", **STRONG, hp=1, ep=0, cp=1)
        before = ann.sheet.values()
        ann.ok(f"buy {kind}")
        gains = {"money": -spec.price["money"]} | spec.modifiers
        if spec.equippable:
            ann.ok(f"equip {kind}")
        elif spec.usable:
            ann.ok(f"use {kind}", highest(*spec.restores.values()))
            gains |= {pool: dice.maximum for pool, dice in spec.restores.items()}
            gains |= spec.boost.modifiers if spec.boost else {}
        else:
            assert any(kind in recipe.materials for recipe in WORKSHOP.recipes.values()), kind
        if spec.weapon:
            total = spec.weapon.damage.maximum + 7
            assert f"= {total} in force" in ann.ok(f"ability use {kind}", highest(spec.weapon.damage)).said
        assert {key: ann.value(key) - before[key] for key in gains} == gains, kind


def test_every_shipped_ability_can_be_had_and_used_at_its_cost(table):
    gm = table.gm()
    for number, (key, ability) in enumerate(ABILITIES.catalogue.items()):
        ann = table.player(f"Ann{number}", race=(ability.races or [None])[0], **STRONG, hp=1, cp=100)
        for each in [*ability.after, key]:
            if each not in ABILITIES.innate:
                ann.ok(f"learn {each}") if ability.learnable else gm.ok(f"ability grant {ann.key} {each}")
        change(ann, lambda conditions: conditions.update(form=Condition(until=2**40)))
        before, move = ann.sheet.values(), moves(ann)[key]
        said = ann.ok(
            f"ability use {key}", highest(*filter(None, [move.damage]), *move.restores.values())
        ).said
        gains = {pool: -cost for pool, cost in move.cost.items()} | (
            move.boost.modifiers if move.boost else {}
        )
        gains |= {pool: dice.maximum for pool, dice in move.restores.items()}
        assert {k: n - before[k] for k, n in ann.sheet.values().items() if n != before[k]} == gains, key
        assert not move.damage or f"= {move.damage.maximum + 7} in force" in said


@pytest.mark.parametrize(
    ("recipe", "weapon", "damage", "accuracy", "adds"),
    [
        ("scope", "rifle", "1d8", 1, []),
        ("heavy_barrel", "pistol", "2d6", -1, []),
        ("bayonet", "rifle", "1d8", 0, ["bayonet_thrust"]),
        ("overcharger", "pulse_gun", "3d4", 0, []),
        ("honed_edge", "sword", "1d8+1", 0, []),
        ("counterweight", "war_hammer", "2d6", -1, []),
        ("shock_coil", "staff", "1d6", 0, ["stun_shock"]),
    ],
)
def test_a_modification_uses_its_parts_and_time_and_changes_the_weapon(
    table, recipe, weapon, damage, accuracy, adds
):
    ann, spec = table.player("Ann", items=[weapon], **STRONG), WORKSHOP.recipes[recipe]
    for line in ["learn smithing", "learn gunsmithing", *(f"buy {k} {n}" for k, n in spec.materials.items())]:
        ann.ok(line)
    known = list(moves(ann))
    ann.ok(f"modify {weapon} {recipe}")
    table.wait(spec.seconds - 1)
    assert weapon not in moves(ann)
    table.wait(1)
    assert list(moves(ann)) == known + adds
    assert (moves(ann)[weapon].damage, moves(ann)[weapon].accuracy) == (Notation.parse(damage), accuracy)
    assert list(ann.sheet.character.items) == [weapon]


def test_a_modification_can_put_a_weapon_beyond_its_owner(table):
    ann = table.player("Ann", items=["rifle", "knife", *["metal_tube"] * 4, *["steel_bar"] * 2], str=3)
    table.gm().ok("trait give Ann quality Tinkerer")
    ann.ok("modify rifle heavy barrel")
    table.wait(DAY)
    assert "needs STR 4" in ann.do("ability use rifle").refused
    assert "in that place" in ann.do("modify rifle bayonet").refused


@pytest.mark.parametrize("spoiler", ["discard whetstone", "discard knife", "pay Smith 50"])
def test_a_job_that_can_no_longer_be_done_moves_nothing(table, spoiler):
    ann, smith = table.player("Ann", items=["knife", "whetstone"], money=100), table.player("Smith")
    table.gm().ok("trait give Smith quality Tinkerer")
    ann.ok("modify knife honed edge by Smith 60")
    ann.ok(spoiler)
    before = ann.sheet.character, smith.sheet.character
    assert smith.do("accept").refused
    assert (ann.sheet.character, smith.sheet.character) == before


def test_a_crafter_is_hired_by_menus_and_unfinished_work_goes_with_the_weapon(table):
    ann, smith = table.player("Ann", items=["knife", "whetstone"], money=100), table.player("Smith")
    bob = table.player("Bob")
    table.gm().ok("trait give Smith quality Tinkerer")
    ann.do("modify")
    for label in ("Knife", "Honed Edge", "A crafter", "Smith", "50"):
        ann.pick(label)
    smith.sync()
    assert "50 Dollars" in smith.pick("Accept").told
    ann.ok("trade Bob knife for nothing")
    bob.ok("accept")
    assert "Honed Edge being fitted" in bob.ok("inventory").told
    table.wait(7200)
    assert bob.sheet.character.items["knife"].mods == ["honed_edge"]


def test_every_preset_makes_a_character_with_three_abilities_a_quality_and_a_flaw(table):
    for preset in RULES.spec.presets:
        ann = table.avatar(preset)
        ann.ok(f"create {preset} Cloud {preset}")
        assert len([each for each in moves(ann).values() if not each.slot]) == 3
        assert [trait.kind for trait in held(ann.sheet).values()] == ["quality", "flaw"]


def test_an_ability_designed_at_creation_is_reviewed_by_menus(table):
    ann, gm = table.avatar("Ann"), table.gm()
    for line in ("preset adept", "name Cloud", "ability ability Sun Lance", "ability type energy"):
        ann.ok(f"draft {line}")
    ann.ok("draft ability damage 2d4")
    ann.ok("draft finish")
    assert list(moves(ann)) == ["punch", "kick", "knife"]
    gm.do("ability review")
    assert "2d4 + INT, costs 1 EP" in gm.pick("Cloud").prompt
    gm.pick("Amend…")
    gm.answer("cost 3 tag Chaos")
    assert (moves(ann)["custom"].cost, moves(ann)["custom"].tags) == ({"ep": 3}, ("chaos",))
    gm.ok("ability reject Cloud too strong")
    assert "custom" not in moves(ann)


def test_a_gm_cannot_approve_a_design_that_changed_under_the_menu(table):
    ann, gm = table.player("Ann"), table.gm()
    ann.ok("ability design Poke physical d4 str a poke")
    gm.do("ability review Ann")
    ann.ok("ability design Poke physical 2d6 str a poke")
    assert "changed since" in gm.pick("Approve").refused


@pytest.mark.parametrize(
    "line",
    [
        "revive Hero",
        "shift Hero 5 calm",
        "trait give Hero quality Tough",
        "trait remove Hero Odd",
        "trait effect Hero Odd str 1",
        "ability grant Hero nova",
        "ability remove Hero nova",
        "ability approve Hero",
    ],
)
def test_a_gms_powers_are_not_for_players_or_for_the_gms_own_character(table, line):
    gm = table.gm("Gail", "Hero")
    gm.ok("ability design Poke physical 1d4 str a poke")
    table.gm("Gus").ok("trait give Hero quality Odd")
    assert "GM role" in table.player("Ann").do(line).refused
    assert "your own character" in gm.do(line).refused


def test_every_ready_trait_is_given_with_its_effects(table):
    ann, gm = table.player("Ann", **STRONG), table.gm()
    for key, sample in QUALITIES.samples.items():
        before = ann.sheet.values()
        assert "no effect" not in gm.ok(f"trait give Ann {sample.kind} {QUALITIES.label(key)}").told
        assert {name: ann.value(name) - before[name] for name in sample.modifiers} == sample.modifiers


def test_an_adversary_cannot_spar_with_a_loyalist_whoever_asks(table):
    chaos, scout, adept = table.player("Chaos"), table.avatar("Ann"), table.avatar("Bob")
    scout.ok("create scout Cloud")
    adept.ok("create adept Pyro")
    table.gm().ok("trait give Chaos flaw Adversary (Malajik)")
    assert "loyal to Malajik" in QUALITIES.forbids_spar(chaos.sheet, adept.sheet)
    assert "loyal to Malajik" in QUALITIES.forbids_spar(adept.sheet, chaos.sheet)
    assert QUALITIES.forbids_spar(chaos.sheet, scout.sheet) is None


def test_a_learner_is_asked_first_and_may_then_fight_but_start_no_battle(table):
    ann = table.player("Ann")
    ann.do("learn")
    assert "6 days" in ann.pick("Mend").prompt
    assert ann.sheet.barred("start_battle") is None
    ann.pick("Yes")
    assert ann.sheet.barred("fight") is None
    assert "learning Mend" in ann.sheet.barred("start_battle")
    assert "learning Mend" in ann.do("transform").refused
    bob = table.player("Bob", agl=2)
    ann.ok("spar Bob")
    bob.ok("accept")
    assert "fighting" in ann.sheet.character.conditions
    assert ann.sheet.barred("transform") is None


def test_the_refill_waits_for_a_fight_to_end(table):
    ann = table.player("Ann", con=3, wil=3, hp=1)
    change(ann, lambda conditions: conditions.update(fighting=Condition()))
    table.wait(DAY)
    assert ann.value("hp") == 1
    change(ann, lambda conditions: conditions.pop("fighting"))
    assert ann.value("hp") == 10


def test_a_boost_does_not_stack_and_wears_off(table):
    ann = table.player("Ann", **STRONG)
    for line in ("learn footwork", "ability use footwork", "ability use footwork"):
        ann.ok(line)
    assert ann.value("agl") == 8
    table.wait(600)
    assert ann.value("agl") == 7


def test_a_long_profile_is_read_a_page_at_a_time(table):
    ann = table.player("Ann")
    for number in range(11):
        ann.ok(f"profile add chapter {number}")
    assert "chapter 10" not in ann.ok("profile").told
    assert "Note 11" in ann.pick("Read on").told


@pytest.mark.parametrize(
    ("mechanics", "complaint"),
    [
        ({"abilities": {"catalogue": {"punch": {"cost": 1}}}}, "no pool"),
        ({"abilities": {"catalogue": {"rifle": {"kind": "physical"}}}}, "has this key"),
        ({"modifications": {"recipes": {"scope": {"fits": ["rifel"]}}}}, "rifle"),
        ({"qualities": {"samples": {"tough": {"modifiers": {"money": 5}}}}}, "neither"),
        ({"growth": {"levels": {"level": "hp"}}}, "is a pool"),
    ],
)
def test_a_mistake_in_house_rules_is_named(mechanics, complaint):
    with pytest.raises(InvalidRuleset, match=complaint):
        build(merged(shipped_data("fsrpg"), {"mechanics": mechanics}))
