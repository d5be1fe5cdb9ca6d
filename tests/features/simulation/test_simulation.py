import pytest
from click.testing import CliRunner

from hudserver.cli import main
from hudserver.errors import Refusal
from hudserver.features.combat.service import at_hand
from hudserver.features.simulation.service import simulation
from hudserver.features.simulation.service.simulation import in_words, simulate
from hudserver.rules.loading import build, shipped_data, shipped_ids
from hudserver.rules.ruleset_file import read_ruleset_file
from hudserver.rules.sheet import default_sheet

SURE = """name = "Sure"
pools.health = { max = 3 }
actions.attack = { damage = 1 }
mechanics.npcs.templates = { big = { values = { health_max = 5 } }, frail = { values = { health_max = 1 } } }
"""


def rules(source):
    return build(read_ruleset_file(source).data)


def run(*arguments):
    return CliRunner().invoke(main, ["ruleset", "simulate", *map(str, arguments)])


def test_the_tougher_always_wins_where_nothing_is_left_to_chance():
    results = simulate(rules(SURE), "extra", "big", fights=30)
    assert (results.wins, results.draws, results.rounds) == ([0, 30], 0, {3: 30})
    assert in_words(results)[:3] == [
        "Sure: Extra against Big, 30 fights.",
        "Extra won 0 (0%).",
        "Big won 30 (100%).",
    ]


def test_they_take_turns_to_challenge():
    results = simulate(rules(SURE), "extra", fights=25)
    assert (results.names, results.wins, results.challenger_wins) == (("Extra A", "Extra B"), [13, 12], 25)


def test_falling_together_is_a_draw():
    results = simulate(rules(SURE + "mechanics.fights.together = true"), "extra", fights=4)
    assert (results.wins, results.draws) == ([0, 0], 4)
    assert "Nobody won 4 (100%)." in in_words(results)


def test_the_share_of_wins_matches_the_exact_chance():
    coin = rules(SURE.replace("damage = 1", 'roll = "1d2", against = 2, damage = 1'))
    results = simulate(coin, "frail", fights=600, seed=1)
    # The first to toss heads wins: 1/2 + 1/8 + 1/32 and so on.
    assert results.challenger_wins / 600 == pytest.approx(2 / 3, abs=0.05)


def test_the_hardest_attack_is_used_while_it_is_allowed():
    results = simulate(rules(SURE + "actions.smash = { damage = 3, uses = 1 }"), "big", fights=2)
    assert results.rounds == {3: 2}


def test_damage_by_margin_is_not_ranked_as_none():
    pool = build(shipped_data("pool"))
    attack, surge = at_hand(default_sheet(pool))
    assert 0 < attack.usual_damage < surge.usual_damage


def test_a_fight_that_cannot_end_is_cut_off_and_is_no_draw():
    results = simulate(rules(SURE.replace("damage = 1", "damage = 1, uses = 1")), "big", fights=2)
    assert (results.unfinished, results.draws) == (2, 0)
    assert "2 (100%) did not end within 100 rounds." in in_words(results)


def test_a_cooldown_in_seconds_runs_out():
    results = simulate(
        rules(SURE.replace("damage = 1", "damage = 1, cooldown_seconds = 120")), "extra", fights=2
    )
    assert results.rounds == {5: 2}


@pytest.mark.parametrize("game", [each for each in shipped_ids() if each != "cyno"])
def test_every_shipped_game_with_attacks_is_fought_to_an_end(game):
    results = simulate(build(shipped_data(game)), fights=4, seed=1)
    assert (results.fights, results.unfinished) == (4, 0)


def test_a_seed_gives_the_same_fights_and_another_does_not():
    duel = build(shipped_data("duel"))
    once, again, other = (simulate(duel, fights=30, seed=seed) for seed in (7, 7, 8))
    assert once == again and once.rounds != other.rounds


def test_running_out_of_time_or_rounds_is_said(monkeypatch):
    late = simulate(rules(SURE), fights=500, seconds=0)
    assert late.fights == 1 and "Time ran out before all 500 fights were played." in in_words(late)
    monkeypatch.setattr(simulation, "USUAL_ROUNDS", 10)
    assert "fewer than the usual 2,000" in " ".join(in_words(simulate(rules(SURE))))
    assert simulate(rules(SURE), fights=41).fights == 41


@pytest.mark.parametrize(
    ("game", "given", "cause"),
    [
        ("cyno", {}, "has no attacks"),
        ("d20", {"first": "figter"}, "Did you mean fighter"),
        ("d20", {"first": "fighter", "second": "zzz"}, "Choose fighter, archer"),
        ("d20", {"fights": 0}, "from 1 to 20,000"),
        ("d20", {"fights": 20_001}, "from 1 to 20,000"),
        ("d20", {"seed": -1}, "A seed is a number from 0"),
    ],
)
def test_bad_input_names_its_cause(game, given, cause):
    with pytest.raises(Refusal, match=cause):
        simulate(build(shipped_data(game)), **given)


@pytest.mark.slow
def test_the_command_shares_out_the_work_and_gets_the_same_results(tmp_path):
    (tmp_path / "ours.toml").write_bytes(b'\xef\xbb\xbfextends = "d20"\r\n')
    alone = simulate(build(shipped_data("d20")), "fighter", "ogre", fights=70, seed=3)
    for target in ("D20", tmp_path / "ours.toml"):
        assert run(target, " FIGHTER", "Ogre", "--fights", 70, "--seed", 3).output.splitlines() == in_words(
            alone
        )


def test_the_command_reports_a_files_mistakes(tmp_path):
    (tmp_path / "ours.toml").write_text(SURE.replace("damage", "damge"))
    result = run(tmp_path / "ours.toml")
    assert result.exit_code == 1 and "Did you mean damage" in result.output
