"""A battle that has just begun in FSRPG."""

import pytest

from tests.table import Table


@pytest.fixture
def battle(server):
    table = Table(server, "fsrpg")
    ann, bo = (table.player(name, agl=agl, con=4, wil=4) for name, agl in (("Ann", 4), ("Bo", 3)))
    ann.ok("battle Bo revenge")
    bo.ok("accept")
    return ann, bo, table.gm()


def fighter(table, name, agl=3):
    """One with an AGL above 3 goes first."""
    return table.player(name, agl=agl, con=4, wil=4)


def rout(winner, loser, terms="revenge"):
    """A battle that the loser flees at once. Gives the last reply."""
    winner.ok(f"battle {loser.key} {terms}")
    loser.ok("accept")
    winner.ok("pass")
    return loser.ok("flee", dice="d100:1")
