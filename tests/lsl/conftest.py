"""Every test here that takes a region runs on both platforms.

The region is imported inside the fixtures because, without lummao, a skip while loading this file would stop
the whole run.
"""

import pytest


@pytest.fixture(params=["second-life", "opensim"])
def region(request):
    from tests.lsl.stand_in import StandIn
    from tests.region import PLATFORMS, Region

    region = Region(next(platform for platform in PLATFORMS if platform.name == request.param))
    region.transport = StandIn(region.unix_time)
    return region


@pytest.fixture
def server(region):
    return region.transport


@pytest.fixture
def ann(region):
    return region.avatar("Ann Resident")


@pytest.fixture
def bob(region):
    return region.avatar("Bob Resident", position=(133, 128, 20))


@pytest.fixture
def hud(ann):
    from tests.lsl.stand_in import hud_script

    return ann.wear(hud_script(), boxes=6)
