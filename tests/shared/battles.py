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
