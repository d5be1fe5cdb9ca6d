import pytest

from tests.deploy.machine import Machine


@pytest.fixture
def machine(tmp_path):
    scratch = Machine(tmp_path)
    yield scratch
    scratch.stop()
