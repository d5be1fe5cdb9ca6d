"""Changing a community to another game."""

import pytest

from hudserver.errors import Refusal
from tests.shared.house_rules import apply
from tests.table import Table


def test_a_file_for_another_game_needs_saying_so(server):
    table = Table(server, "fsrpg")
    table.player("Ann")
    with pytest.raises(Refusal, match="the community plays FSRPG"):
        apply(table, "insilico")
    assert apply(table, "insilico", change_game=True).applied
