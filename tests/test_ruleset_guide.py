"""The guide's examples are checked as they are printed, and its game is played."""

import re

import pytest

from hudserver.cases.check import check_ruleset
from hudserver.cases.spec import Case, CaseStep
from hudserver.rules import item_spec, spec
from hudserver.rules.loading import build, shipped_data, shipped_ids
from hudserver.rules.ruleset_file import read_ruleset_file, resolved
from hudserver.services.documents import COMMUNITY, COMMUNITY_ID, REVISION, Revision, RevisionRef
from hudserver.services.house_rules import revisions
from tests.processes import ROOT
from tests.sim import Sim

WITH_EXAMPLES = [*sorted(ROOT.glob("docs/owners/**/*.md")), ROOT / "docs/gms/moving.md"]
PAGES = {page.stem: page.read_text() for page in WITH_EXAMPLES}
EXAMPLES = {
    f"{page}-{number}": source
    for page, text in PAGES.items()
    for number, source in enumerate(re.findall(r"```toml\n(.*?)```", text, re.DOTALL), 1)
}
[GAME] = [source for source in EXAMPLES.values() if source.startswith('name = "Lantern Road"')]


@pytest.mark.parametrize("source", EXAMPLES.values(), ids=list(EXAMPLES))
@pytest.mark.slow
def test_an_example_has_no_mistake_changes_something_and_passes_its_cases(source, tmp_path):
    (tmp_path / "rules.toml").write_text(source)
    report = check_ruleset(str(tmp_path / "rules.toml"), compare=False)
    assert (report.mistakes, report.failures, report.notes) == ([], [], [])
    assert report.passed == source.count("[[case]]")
    file = read_ruleset_file(source)
    assert build(resolved(file.extends, file.data)).data != shipped_data(file.extends or "insilico")


@pytest.mark.parametrize(
    ("page", "table"),
    [
        *(("rulesets", each) for each in (spec.RulesetSpec, spec.RuleSettings, spec.Group, spec.Value)),
        *(
            ("rulesets", each)
            for each in (spec.Pool, spec.Test, spec.Race, spec.Preset, spec.Hud, spec.Button)
        ),
        *(("rulesets", each) for each in (Case, CaseStep)),
        *(
            ("gear", each)
            for each in (item_spec.ItemSpec, item_spec.Weapon, item_spec.Armour, item_spec.Boost)
        ),
    ],
)
def test_every_key_of_a_core_table_is_described(page, table):
    assert [key for key in table.__struct_fields__ if not re.search(rf"`{key}[`.]", PAGES[page])] == []


# These ids are ordinary words too. Shared code needs two of them as strings: a key called pool, and a die.
WORDS = "duel|d20|pool|moves|fudge"
NAMES = {shipped_data(each)["name"] for each in shipped_ids()} - {"Duel"}
NAMED = re.compile(
    "|".join(
        [
            f"(?i:{'|'.join(each for each in shipped_ids() if each not in WORDS.split('|'))})",
            *map(re.escape, NAMES),
            r"""["'](?i:duel|moves|fudge)["']""",
            rf"(?:rulesets|/c)/(?:{WORDS})\b",
            rf"""^(?=.*(?i:ruleset|extends|shipped|rules\.name|community)).*["'](?:{WORDS})["']""",
        ]
    )
)
names_a_game = NAMED.search


def test_a_games_name_is_told_from_an_ordinary_word():
    for game in shipped_ids():
        assert names_a_game(f'if game.community.revision.ruleset == "{game}":')
        assert names_a_game(f"shipped_data('{game}')")
        assert names_a_game(f"See rulesets/{game}/README.md")
        assert names_a_game(f'if name == "{shipped_data(game)["name"]}":')
    for line in ('Mistake("pool", text)', '("d100", "d20")', "# The fight moves on", "A Fudge die"):
        assert not names_a_game(line)


def test_no_shared_code_names_a_shipped_game():
    found = [
        f"{path.relative_to(ROOT)}: {line.strip()}"
        for path in (ROOT / "hudserver").rglob("*")
        if path.is_file() and path.suffix != ".pyc" and path != ROOT / "hudserver/services/hosting/samples.py"
        # A feature's opening lines say which games use it.
        if not path.match("features/*/__init__.py")
        for line in path.read_text(errors="replace").splitlines()
        # A duel is also a kind of fight, in any game.
        if names_a_game(line) and not line.startswith(("FIRST_RULESET = ", "DUEL = "))
    ]
    assert found == []


@pytest.fixture
def road(table):
    """The community plays by the guide's own game."""

    def adopt(game):
        game.tx.put(REVISION, "2", Revision(2, None, read_ruleset_file(GAME).data))
        game.tx.need(COMMUNITY, COMMUNITY_ID).revision = RevisionRef(2, "lantern_road", "the guide")

    table.run(adopt)
    return table


def test_the_game_takes_under_sixty_lines():
    assert len(GAME.splitlines()) < 60


def test_the_game_is_played_by_typed_commands(road):
    ann, gm = road.avatar("Ann"), road.gm()
    ann.ok("create")
    ann.pick("Scout")
    assert ann.answer("Wren").status == ["Wren", "Vigour 10/10", "Nerve 7/7", "XP 0"]
    assert "6 + 2 = 8 against 8, success" in ann.ok("roll wits", dice="d6:2 d6:4").said
    assert "7 + 0 = 7 against 8, failure" in ann.ok("roll wits hard", dice="d6:3 d6:4").said
    assert "13 in 18" in ann.ok("odds wits").text
    assert "Nerve 4/7" in ann.ok("damage 3 nerve").said
    assert ann.do("buy might").refused
    gm.ok("award Wren 16 Good scene")
    ann.ok("buy wits 2")
    ann.ok("buy might")
    assert [ann.value(key) for key in ("wits", "might", "xp", "vigour_max")] == [4, 2, 0, 12]
    assert "Lantern Road has no" in ann.do("shop").refused


def test_the_game_is_played_by_menus_through_the_shipped_script(road):
    sim = Sim(road)
    ann, gm = sim.arrive("Ann"), sim.arrive("Gail", role="gm")
    sim.menu(ann, "Create", "Step by step")
    ann.answer("Wren")
    sim.pick(ann, "Might", "3", "Heart", "1", "Finish")
    assert ann.hud.hover_text == "Wren\nVigour 14/14\nNerve 5/5\nXP 0"
    with sim.dice("d6:1 d6:2"):
        sim.menu(ann, "Roll", "Might", "Easy")
    assert "3 + 5 = 8 against 8, success" in gm.heard[-1]
    sim.menu(ann, "Health…", "Take damage", "5", "Vigour")
    sim.menu(gm, "GM…", "Award", "Wren", "5", "Good scene")
    sim.menu(ann, "Advance…", "Buy", "Stats…", "Heart", "+1")
    assert ann.hud.hover_text == "Wren\nVigour 9/14\nNerve 6/6\nXP 1"


def test_the_first_screen_has_a_whole_game_that_plays_as_it_says(table):
    screen = "\n".join(PAGES["rulesets"].splitlines()[:40])
    [source] = re.findall(r"```toml\n(.*?)```", screen, re.DOTALL)
    assert all(f"hudserver ruleset {verb}" in screen for verb in ("check", "apply"))
    table.run(lambda game: revisions.apply(game, source, change_game=True))
    ann, bob = table.avatar("Ann"), table.avatar("Bob")
    ann.ok("create Ann")
    bob.ok("create Bob")
    ann.ok("fight Bob")
    bob.ok("accept")
    hit = ann.ok("attack Bob", "d20:15 d20:3")
    assert f"    {hit.said.partition(' #')[0]} #" in screen
    for _ in range(2):
        bob.ok("attack Ann", "d20:3 d20:15")
        hit = ann.ok("attack Bob", "d20:15 d20:3")
    assert "Ann won" in hit.said
