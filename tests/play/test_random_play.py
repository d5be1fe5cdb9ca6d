"""Seeded random play, by menus and by typing, in every shipped game. `tests.table` checks each reply's limits."""

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.stateful import run_state_machine_as_test

from hudserver.rules.loading import shipped_data, shipped_ids
from tests.play.random_play import Play

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("game", shipped_ids())
def test_random_play_keeps_every_promise(redis_client, game):
    seen = set()
    limits = settings(
        max_examples=12,
        stateful_step_count=40,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Play(redis_client, game, seen), settings=limits)
    has_shop = "gear" in shipped_data(game)["mechanics"]
    assert {"roll", "award", "damage", "fight", *(("transfer", "purchase") if has_shop else ())} <= seen
