"""Words beside the numbers on a sheet."""

import pytest

from hudserver.commands.ruleset_check import inspect_file
from hudserver.features.rank_words.rules import RankWords
from tests.table import Table


@pytest.mark.parametrize(
    ("number", "word"), [(-2, "Low"), (0, "Low"), (1, "Low"), (2, "Fair"), (3, "High"), (99, "High")]
)
def test_words_start_at_1_and_a_number_past_either_end_takes_the_nearest(number, word):
    assert RankWords(groups={"attributes": ["Low", "Fair", "High"]}).word("attributes", number) == word


def test_a_group_that_is_not_listed_has_no_words():
    assert RankWords(groups={"attributes": ["Low"]}).word("skills", 1) == ""


def test_the_sheet_shows_the_word_and_it_follows_the_number(server):
    table = Table(server, "fsrpg")
    ann = table.player("Ann", agl=8)
    assert "8 (Awesome)" in ann.ok("sheet").told
    table.gm().ok("adjust Ann agl +1 trained")
    told = ann.ok("sheet").told
    assert "9 (Legendary)" in told and "Awesome" not in told


def test_words_for_an_unknown_group_are_a_mistake():
    source = "extends = 'fsrpg'\n[mechanics.rank_words.groups]\nvirtues = ['Low']\n"
    (mistake,) = inspect_file(source).found.mistakes
    assert "virtues" in str(mistake)
