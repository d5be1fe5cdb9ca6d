from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from hudserver.features.awards.service import awards
from hudserver.store.transaction import Transaction
from tests.api.calls import ANN, BO, TOKEN, C, create, fault
from tests.backups.stores import backed_up, held, restore
from tests.permissions import A
from tests.permissions_table import ROUTES
from tests.permissions_world import World

KEY = {"Idempotency-Key": "one"}


@pytest.fixture
def vesper(api):
    return create(api)["id"]


def award(api, character, amount=5, headers=KEY):
    body = {"characters": [character], "amount": amount, "reason": "well played"}
    return api.post(f"{C}/awards", json=body, headers=headers)


def prestige(api, character):
    return api.get(f"{C}/characters/{character}").json["values"]["prestige"]


@pytest.mark.slow
def test_every_post_in_a_community_acts_once_under_one_key(server, redis_client):
    world = World(server, redis_client, "insilico")
    client, withheld = world.table.client, {}
    paths = client.get("/api/v1/openapi.json").json["paths"]
    posts = [(request.split()[1], *body) for _, request, *body in ROUTES if request.startswith(f"POST {A}/")]
    described = [item["post"] for path, item in paths.items() if "post" in item and "{community}" in path]
    assert len(posts) >= len(described) > 10
    assert all("Idempotency-Key" in [each["name"] for each in post["parameters"]] for post in described)
    for path, *body in posts:
        headers = KEY | {"Authorization": f"Bearer {server.admin_token}"}
        request = {"path": world.filled(path), "json": world.filled(body[0]) if body else None}
        first = client.post(**request, headers=headers)
        after_one = held(redis_client)
        again = client.post(**request, headers=headers)
        assert first.status_code < 300, first.text
        assert held(redis_client) == after_one, path
        if again.status_code == 410:
            withheld[path] = first.json.get("token") or first.json.get("key") or first.json["hud_secret"]
            (stored,) = map(redis_client.get, redis_client.keys("*:reply:api-*"))
            assert withheld[path].encode() not in stored + again.data
        else:
            assert (again.status, again.mimetype, again.data) == (first.status, first.mimetype, first.data)
        world.put_back()
    assert set(withheld) == {f"{A}/tokens", f"{A}/secret/rotate", f"{A}/objects"}


def test_a_key_belongs_to_one_request_of_one_token_for_15_minutes(api, vesper, redis_client):
    first = award(api, vesper)
    assert fault(award(api, vesper, 6)) == (409, "Idempotency-Key")
    assert fault(api.post(f"{C}/events/{first.json['receipt']}/undo", headers=KEY))[0] == 409
    assert [redis_client.ttl(key) > 900 for key in redis_client.keys("*:reply:*")] == [True]
    assert prestige(api, vesper) == 5

    for name in ("Bot", "Site"):
        token = api.post(f"{C}/tokens", json={"name": name, "access": "full"}).json["token"]
        award(api, vesper, headers=KEY | {"Authorization": f"Bearer {token}"})
    award(api, vesper, headers={"Idempotency-Key": "two"})
    for _ in range(2):
        award(api, vesper, headers={})
    assert prestige(api, vesper) == 30


def test_a_refusal_leaves_its_key_free_and_a_bad_key_is_refused(api, vesper):
    assert award(api, "nobody").status_code == 404
    for key in ("", "x" * 256, "é"):
        assert fault(award(api, vesper, headers={"Idempotency-Key": key})) == (422, "Idempotency-Key")
    assert award(api, vesper).status_code == 201
    assert prestige(api, vesper) == 5


def test_copies_of_a_call_that_arrive_together_act_once(api, vesper, monkeypatch):
    def award_together(*given, real=awards.award, **named):
        if waiting:
            together.wait(timeout=30)
            waiting.clear()
        return real(*given, **named)

    together, waiting = Barrier(6), [True]
    monkeypatch.setattr(awards, "award", award_together)
    headers = KEY | {"Authorization": f"Bearer {TOKEN}"}
    with ThreadPoolExecutor(6) as threads:
        answers = list(
            threads.map(lambda _: award(api.application.test_client(), vesper, 5, headers), range(6))
        )
    assert {(each.status_code, each.data) for each in answers} == {(201, answers[0].data)}
    assert prestige(api, vesper) == 5


def test_a_copy_that_the_first_overtakes_gets_its_answer_and_not_a_refusal(api, vesper, monkeypatch):
    def overtaken(*_):
        monkeypatch.undo()
        with ThreadPoolExecutor(1) as thread:
            first.append(thread.submit(api.post, path, headers=KEY).result())

    path, first = f"{C}/events/{award(api, vesper, headers={}).json['receipt']}/undo", []
    monkeypatch.setattr(Transaction, "earlier_reply", overtaken)
    second = api.post(path, headers=KEY)
    assert (second.status_code, second.data) == (201, first[0].data)


def test_a_key_outlasts_a_restore(api, vesper, server):
    first = award(api, vesper)
    restore(server, backed_up(server), replace=True)
    assert (award(api, vesper).data, prestige(api, vesper)) == (first.data, 5)


def test_an_erasure_takes_the_answers_that_name_the_avatar_and_leaves_their_keys_used(api, redis_client):
    def make(name, avatar):
        body = {"avatar": avatar, "name": name}
        return api.post(f"{C}/characters", json=body, headers={"Idempotency-Key": name})

    make("Vesper", ANN)
    others = make("Quill", BO)
    assert api.delete(f"{C}/avatars/{ANN}").status_code == 200
    assert fault(make("Vesper", ANN)) == (410, None)
    assert make("Quill", BO).data == others.data
    assert not any(each in repr(held(redis_client)) for each in ("Vesper", ANN))
