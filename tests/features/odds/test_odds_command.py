import pytest

from tests.shared import together
from tests.shared.together import click

ann = together.ann


@pytest.mark.parametrize("typed", ["2d6 8", "2d6 vs 8", "2D6 >= 8", "2d6 8+", "2d6 at least 8"])
def test_the_odds_of_dice_need_no_character(table, typed):
    assert "5 in 12" in table.avatar("Cy").do(f"odds {typed}", dice="").told


def test_the_odds_of_a_test_are_private_and_roll_nothing(ann):
    answer = ann.do("odds hacking difficult", dice="")
    assert "success 39%, critical success 3%, critical failure 7%" in answer.told
    assert not answer.said
    ann.do("menu")
    assert click(ann, "More…", "Odds", "Test", "Hacking", "Difficult").told == answer.told
