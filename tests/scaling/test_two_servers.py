"""Two `hudserver serve` processes on one Redis."""

import re
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
import requests

from tests.processes import Service, ThrowawayRedis
from tests.scaling.playing import GM, MAIN, TOKEN, Awards

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    with ThrowawayRedis() as store:
        settings = {"redis_url": store.url, "admin_token": TOKEN, "rate_limit": 0, "workers": 1}
        with (
            Service(tmp_path_factory.mktemp("one"), **settings) as one,
            Service(tmp_path_factory.mktemp("two"), **settings) as two,
        ):
            yield one, two


@pytest.fixture
def awards(servers):
    awards = Awards(*servers)
    yield awards
    servers[0].api("DELETE", f"{MAIN}/roles/{GM}")


def test_concurrent_awards_at_two_servers_add_up_exactly(servers, awards):
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda n: awards.send(servers[n % 2], awards.request()), range(100)))
    assert {status for status, _ in replies} == {200}
    assert [awards.values(each)["prestige"] for each in servers] == [100, 100]


def test_a_resend_to_the_other_server_gets_the_same_reply_and_applies_once(servers, awards):
    request = awards.request()
    assert awards.send(servers[0], request) == awards.send(servers[1], request)
    assert awards.values(servers[1])["prestige"] == 1


def test_a_role_taken_away_at_one_server_is_gone_at_the_other(servers, awards):
    one, two = servers
    awards.send(two, awards.request())
    one.api("DELETE", f"{MAIN}/roles/{GM}")
    assert "refused" in awards.send(two, awards.request())[1]
    assert awards.values(two)["prestige"] == 1


def test_rules_changed_at_one_server_hold_at_the_other(servers, awards):
    one, two = servers
    assert "karma" not in awards.values(two)
    source = 'extends = "insilico"\nvalues.karma = { group = "balances", default = 7 }\n'
    assert one.api("PUT", f"{MAIN}/ruleset", {"source": source})[0] == 200
    assert awards.values(two)["karma"] == 7


def test_a_link_a_form_and_a_session_from_one_server_work_at_the_other(servers, awards):
    one, two = servers
    link = urlsplit(re.search(r"http://\S+", awards.send(one, awards.request("web"))[1])[0]).path
    with requests.Session() as browser:
        browser.trust_env = False
        assert "Mojo" not in browser.get(f"{one.url}/c/main/roster").text
        form_token = re.search('name="csrf" value="(.+?)"', browser.get(one.url + link).text)[1]
        browser.post(two.url + link, {"csrf": form_token})
        assert all("Mojo" in browser.get(f"{each.url}/c/main/roster").text for each in servers)
