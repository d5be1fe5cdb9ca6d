import pytest

from hudserver.services.server import Server
from hudserver.store.store import Store
from tests.processes import ThrowawayRedis
from tests.table import TableDice


@pytest.fixture(scope="session")
def second_redis():
    with ThrowawayRedis() as running:
        yield running


@pytest.fixture
def elsewhere(second_redis, server):
    """Another server, on an empty Redis of its own and the same clock."""
    with second_redis.client() as client:
        client.flushall()
        yield Server(Store(client), TableDice(), server.clock, rate_limit=0)
