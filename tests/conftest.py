import gc
import importlib
import os
import pkgutil
import sys
from functools import wraps

import pytest

import hudserver
from hudserver.services.game import Game
from hudserver.services.hosting import communities
from hudserver.services.server import Server
from hudserver.store.store import Store
from tests.api.calls import TOKEN
from tests.applications import application, reused
from tests.declarations import undeclared
from tests.processes import ThrowawayRedis
from tests.table import Clock, Table, TableDice

ADMIN_TOKEN = "test-admin-token"


def load_every_module():
    """Hypothesis draws on the constants of the modules that are loaded, even with `derandomize`.

    Otherwise its examples would depend on which tests the process had run before.
    """
    for module in pkgutil.walk_packages(hudserver.__path__, "hudserver."):
        if module.name != "hudserver.__main__":
            importlib.import_module(module.name)


def pytest_itemcollected(item):
    if "chromium" in item.fixturenames:
        item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    if "hypothesis" in sys.modules:
        load_every_module()
    # Otherwise every full collection walks all the modules and tests again.
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.fixture(autouse=True)
def _only_declared_kinds(monkeypatch):
    found, record = set(), Game.record

    @wraps(record)
    def checked(self, *arguments, **options):
        event = record(self, *arguments, **options)
        # A test may record a kind of its own to set the scene.
        if sys._getframe(1).f_globals["__name__"].startswith("hudserver."):
            found.update(undeclared(event))
        return event

    monkeypatch.setattr(Game, "record", checked)
    yield
    assert not found, f"Declare {', '.join(sorted(found))}."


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
    return reused(Server(Store(redis_client), TableDice(), Clock(), admin_token=ADMIN_TOKEN, rate_limit=0))


@pytest.fixture
def table(server):
    """The community `main`, on the Insilico rules."""
    return Table(server)


@pytest.fixture
def visitor(server):
    """A client with no token, on a server that has the community `club`."""
    server.admin_token = TOKEN
    communities.create(server, "club", "insilico")
    return application(server).test_client()


@pytest.fixture
def api(visitor):
    """The same, with the operator's token."""
    client = visitor.application.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {TOKEN}"
    return client


@pytest.fixture(scope="module")
def chromium():
    from tests import browser

    if not browser.chromium_path():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "Install Chromium, or set CHROMIUM to its path."
        )
    with browser.chromium() as launched:
        yield launched


@pytest.fixture
def tab(table, chromium):
    """A browser tab on the table's pages: see tests/browser.py."""
    from tests import browser

    with browser.served(table.app) as url, browser.open_tab(chromium, url, ADMIN_TOKEN) as page:
        table.server.public_url = url
        yield page
