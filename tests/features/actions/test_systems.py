"""Ten combat systems that sims play, each said in a short ruleset and played through its cases."""

import random
from pathlib import Path

import pytest

from hudserver.cases.check import check_ruleset
from tests.features.actions.games import play

SYSTEMS = sorted(Path(__file__).parent.glob("systems/*.toml"))


def test_there_are_ten():
    assert len(SYSTEMS) == 10


@pytest.mark.parametrize("path", SYSTEMS, ids=lambda path: path.stem)
def test_a_system_is_short_and_passes_its_cases(path):
    report, source = check_ruleset(str(path)), path.read_text()
    assert (report.mistakes, report.failures, report.notes) == ([], [], [])
    assert report.passed == source.count("[[case]]") > 0
    assert len(source.splitlines()) <= 60


@pytest.mark.slow
@pytest.mark.parametrize("path", SYSTEMS, ids=lambda path: path.stem)
def test_clicking_at_random_never_faults_or_refuses_after_a_die(table, path):
    play(table, rules=path.read_text())
    players, gm, chance = [table.player(name) for name in ("Ann", "Bob", "Cy")], table.gm(), random.Random(1)
    rolled, roll = [], table.server.dice.roll
    table.server.dice.roll = lambda sides: rolled.append(sides) or roll(sides)
    commands = ["act", "act", "attack", "turn", "turn", "accept", "fight", "sync", "fight join", "again"]
    for _ in range(300):
        player = chance.choice(players)
        rolled.clear()
        answer = player.do(chance.choice(commands))
        while answer.labels and not answer.refused and chance.random() < 0.9:
            rolled.clear()
            answer = player.answer(chance.choice(answer.labels[:4]))
        assert not (answer.refused and rolled), answer
        if not player.value("health"):
            gm.ok(f"revive {player.name}")
        table.wait(chance.choice([1, 1, 1, 300]))
    assert table.events(kind="attack")
