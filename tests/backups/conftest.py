import pytest
from click.testing import CliRunner

from hudserver.cli import main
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


@pytest.fixture
def cli(shared_redis, table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = {"HUDSERVER_REDIS_URL": shared_redis.url, "HUDSERVER_DATA_DIR": str(tmp_path)}
    return lambda line: CliRunner().invoke(main, line, env=settings)
