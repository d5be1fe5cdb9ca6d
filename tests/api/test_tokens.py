import re

import pytest

from hudserver.services.access import api_tokens
from hudserver.services.hosting import communities
from tests.api.calls import ANN, COMMUNITIES, C, create, fault


def holder(api, access, name="Bot"):
    client = api.application.test_client()
    client.made = api.post(f"{C}/tokens", json={"name": name, "access": access}).json
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {client.made['token']}"
    return client


def calls(api, community):
    """(method, path) of every route, with something in each gap."""
    return [
        (method, re.sub("<.+?>", "1", rule.rule.replace("<community>", community)))
        for rule in api.application.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
        if rule.rule.startswith(COMMUNITIES)
    ]


def test_a_token_is_shown_once_and_stored_as_a_digest(api, redis_client):
    secret = holder(api, "full").made["token"].rpartition(".")[2]
    assert secret not in api.get(f"{C}/tokens").text + api.get(f"{C}/events").text
    stored = b"".join(redis_client.get(key) for key in redis_client.keys("*api_tokens*"))
    assert b"Bot" in stored
    assert secret.encode() not in stored


def test_a_full_token_acts_under_its_name_until_it_is_revoked(api):
    bot = holder(api, "full")
    assert bot.put(f"{C}/roles/{ANN}", json={"role": "gm"}).status_code == 200
    assert bot.get(f"{C}/events?kind=role").json["items"][0]["text"].startswith("API token “Bot” gives")
    assert api.delete(f"{C}/tokens/{bot.made['id']}").status_code == 204
    assert fault(bot.get(f"{C}/events")) == (401, None)
    assert fault(api.delete(f"{C}/tokens/{bot.made['id']}")) == (404, "token")


@pytest.mark.parametrize("access", api_tokens.ACCESS)
def test_a_token_cannot_make_one_that_would_outlive_it(api, access):
    bot = holder(api, "full")
    assert fault(bot.post(f"{C}/tokens", json={"name": "Spare", "access": access})) == (403, None)
    assert [each["name"] for each in bot.get(f"{C}/tokens").json["items"]] == ["Bot"]


def test_a_read_only_token_is_refused_by_every_route_that_writes(api):
    bot = holder(api, "read-only")
    writes = [(method, path) for method, path in calls(api, "club") if method != "GET"]
    assert len(writes) > 15
    assert {bot.open(path, method=method, json={}).status_code for method, path in writes} == {403}


def test_a_read_only_token_reads_the_game_and_no_secret(api):
    create(api)
    code = api.put(f"{C}/roles/{ANN}", json={"role": "admin"}).json["pairing_code"]
    bot, secret = holder(api, "read-only"), api.get(C).json["hud_secret"]
    answers = {path: bot.get(path) for method, path in calls(api, "club") if method == "GET"}
    assert {path for path, got in answers.items() if got.status_code == 403} == {
        COMMUNITIES,
        C,
        *(f"{C}/{each}" for each in ("tokens", "secret", "export", "audit", "avatars/1/export", "discord")),
    }
    assert "Vesper" in answers[f"{C}/characters"].text
    assert not any(secret in got.text or code in got.text for got in answers.values())


@pytest.mark.parametrize("other", ["docks", "nowhere"])
def test_a_token_works_in_its_own_community_alone(api, server, other):
    communities.create(server, "docks", "insilico")
    bot = holder(api, "full")
    inside = [(method, path) for method, path in calls(api, other) if path != COMMUNITIES]
    assert {bot.open(path, method=method, json={}).status_code for method, path in inside} == {403}
    assert [each["id"] for each in bot.get(COMMUNITIES).json["items"]] == ["club"]
    assert bot.post(COMMUNITIES, json={"id": "mine", "ruleset": "insilico"}).status_code == 403
    renamed = {"Authorization": f"Bearer {bot.made['token'].replace('club', other)}"}
    assert bot.get(f"{COMMUNITIES}/{other}", headers=renamed).status_code == 401


def test_a_token_records_when_it_was_last_used(api, server):
    bot = holder(api, "read-only")
    assert bot.made["last_used"] is None
    server.clock.now += 500
    bot.get(f"{C}/characters")
    assert api.get(f"{C}/tokens").json["items"][0]["last_used"] == bot.made["created"] + 500


def test_tokens_have_distinct_names_and_are_bounded(api):
    def make(name, **more):
        return api.post(f"{C}/tokens", json={"name": name, **more})

    assert make("Bot").json["access"] == "read-only"
    assert fault(make(" BOT ")) == (409, "name")
    assert fault(make(" ")) == fault(make("x" * 41)) == (422, "name")
    assert fault(make("Other", access="some")) == (422, "access")
    statuses = [make(f"Bot {number}").status_code for number in range(api_tokens.MOST_TOKENS)]
    assert statuses == [201] * (api_tokens.MOST_TOKENS - 1) + [422]
