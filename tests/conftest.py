import pytest

from hudserver.services.server import Server
from hudserver.store.store import Store
from tests.processes import ThrowawayRedis
from tests.table import Clock, Table, TableDice

ADMIN_TOKEN = "test-admin-token"


@pytest.fixture(scope="session")
def shared_redis():
    with ThrowawayRedis() as running:
        yield running


@pytest.fixture
def redis_client(shared_redis):
    """An empty, real Redis."""
    with shared_redis.client() as client:
        client.flushall()
        yield client


@pytest.fixture
def server(redis_client):
    """Set `server.clock.now` to move time. It has no community until a `Table` makes one."""
    return Server(Store(redis_client), TableDice(), Clock(), admin_token=ADMIN_TOKEN, rate_limit=0)


@pytest.fixture
def table(server):
    """The community `main`, on the Insilico rules."""
    return Table(server)
