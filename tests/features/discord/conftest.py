import pytest

from tests.features.discord.stand_in import Link, StandIn


@pytest.fixture
def discord():
    with StandIn() as running:
        yield running
        running.shutdown()


@pytest.fixture
def link(table, discord):
    return Link(table, discord, "awards")


@pytest.fixture
def award(table):
    """Makes an award, and gives its receipt."""
    table.player("Ann", "Mojo")
    gm = table.gm()
    return lambda reason="good play": gm.ok(f"award Ann 1 {reason}").receipt
