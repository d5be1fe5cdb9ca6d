"""An admin who is signed in to the pages."""

import pytest

from tests.visitor import Visitor


@pytest.fixture
def admin(table):
    return Visitor(table, table.gm("Ada", role="admin"))
