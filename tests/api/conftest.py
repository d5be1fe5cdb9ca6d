import pytest

from hudserver.services.hosting import communities
from tests.api.calls import TOKEN
from tests.applications import application


@pytest.fixture
def visitor(server):
    """A client with no token, on a server that has the community `club`."""
    server.admin_token = TOKEN
    communities.create(server, "club", "insilico")
    return application(server).test_client()


@pytest.fixture
def api(visitor):
    client = visitor.application.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {TOKEN}"
    return client
