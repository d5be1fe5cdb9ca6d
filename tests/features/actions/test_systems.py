"""Ten combat systems that sims play, each said in a short ruleset and played through its cases."""

from pathlib import Path

import pytest

from hudserver.cases.check import check_ruleset

SYSTEMS = sorted(Path(__file__).parent.glob("systems/*.toml"))


def test_there_are_ten():
    assert len(SYSTEMS) == 10


@pytest.mark.parametrize("path", SYSTEMS, ids=lambda path: path.stem)
def test_a_system_is_short_and_passes_its_cases(path):
    report, source = check_ruleset(str(path)), path.read_text()
    assert (report.mistakes, report.failures, report.notes) == ([], [], [])
    assert report.passed == source.count("[[case]]") > 0
    assert len(source.splitlines()) <= 60
