"""A crowd that changes one document at once takes turns at it."""

import threading

import pytest

from hudserver.errors import Refusal
from hudserver.services.actor import OPERATOR
from hudserver.services.documents import USERNAME
from hudserver.services.server import Server
from hudserver.store import keys, queues
from hudserver.store.store import Store
from tests.shared import crowds

PLAYERS = 89
NAME = keys.Keys("main").document(USERNAME.name, "name")


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with crowds.served(tmp_path_factory.mktemp("crowds"), workers=4) as both:
        yield both


@pytest.mark.slow
@pytest.mark.parametrize("crowd", crowds.CROWDS)
def test_each_of_a_crowd_acts_once_in_about_two_tries(served, crowd):
    service, server = served
    table, players = crowds.gathered(server, crowd.__name__, PLAYERS)
    requests = crowd(table, players)
    tries, events = crowds.commit_tries(server.store.client), len(table.events())
    answers = crowds.at_once(service, requests)
    assert crowds.commit_tries(server.store.client) - tries <= 232
    assert not any(each.refused for each in answers)
    assert len(table.events()) - events == (1 if crowd is crowds.attendance else PLAYERS)
    if crowd is crowds.truce:
        assert sum("The fight is over" in each.said for each in answers) == 1
    assert not server.store.client.keys(f"{keys.TURN}*")


def overtaken(table, times, then=lambda: None):
    """Adds a letter to a document, which another process changes under the first tries. Gives the result."""
    other = Server(Store(table.server.store.client), table.server.dice)
    left = iter(range(times))

    def add(game, letter):
        return game.tx.put(USERNAME, "name", (game.tx.get(USERNAME, "name") or "") + letter)

    def use_case(game):
        text = add(game, "a")
        if next(left, None) is None:
            then()
        else:
            other.run("main", OPERATOR, lambda game: add(game, "b"))
        return text

    return table.run(use_case)


def test_an_action_that_meets_one_old_copy_asks_redis_for_no_turn(table, redis_client):
    turns = []
    assert overtaken(table, 1, lambda: turns.extend(redis_client.keys(f"{keys.TURN}*"))) == "ba"
    assert not turns


def test_an_action_that_is_refused_in_its_turn_gives_the_turn_up(table, redis_client):
    def refuse():
        assert redis_client.exists(keys.TURN + NAME)
        raise Refusal("No.")

    with pytest.raises(Refusal):
        overtaken(table, 2, refuse)
    assert not redis_client.exists(keys.TURN + NAME)
    assert not queues._queues


def test_a_turn_that_another_process_never_gives_up_stops_nobody(table, redis_client, monkeypatch):
    monkeypatch.setattr(queues, "LEASE_SECONDS", 0.05)
    redis_client.set(keys.TURN + NAME, "another's")
    assert overtaken(table, 2) == "bba"
    assert redis_client.get(keys.TURN + NAME) == b"another's"


def test_a_turn_that_another_thread_never_gives_up_stops_nobody(table, monkeypatch):
    monkeypatch.setattr(queues, "PATIENCE_SECONDS", 0.05)
    stuck, results = queues.Place(table.server.store), []
    stuck.wait([NAME])
    thread = threading.Thread(target=lambda: results.append(overtaken(table, 1)))
    thread.start()
    thread.join()
    stuck.leave()
    assert results == ["ba"]


def test_a_turn_that_runs_out_during_an_action_does_not_fail_it(table, redis_client):
    assert overtaken(table, 2, lambda: redis_client.delete(keys.TURN + NAME)) == "bba"
