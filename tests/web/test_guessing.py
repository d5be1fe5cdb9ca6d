"""The limit on wrong tokens, sign-in links and pairing codes."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from hudserver.services.access import api_tokens, roles
from hudserver.services.access.guesses import MOST_WRONG, WINDOW_SECONDS
from hudserver.store.store import Store
from hudserver.web.application import create_app
from tests.processes import Service
from tests.table import Answer, lines_within_limits
from tests.visitor import Visitor

SHORT, LONG = "hunter2", "a-token-that-is-too-long-to-guess"
OWNER, STRANGER = "198.51.100.1", "203.0.113.9"


def visitor_at(table, address):
    visitor = Visitor(table)
    visitor.client.environ_base["REMOTE_ADDR"] = address
    return visitor


def bearing(path):
    return lambda visitor, token: visitor.client.get(path, headers={"Authorization": f"Bearer {token}"})


API = bearing("/api/v1/communities/main/characters")
# How a token is given, and the status for a wrong one.
DOORS = {
    "api": (API, 401),
    "metrics": (bearing("/metrics"), 401),
    "sign-in": (lambda visitor, token: visitor.post("/sign-in", token=token), 403),
}
every_door = pytest.mark.parametrize(("door", "refusal"), DOORS.values(), ids=DOORS)


def use_up(visitor):
    for number in range(MOST_WRONG):
        assert API(visitor, f"wrong-{number}").status_code == 401


@pytest.fixture(autouse=True)
def _short_token(server):
    server.admin_token = SHORT


@every_door
def test_of_200_wrong_tokens_the_first_few_get_the_usual_refusal(table, door, refusal):
    stranger = visitor_at(table, STRANGER)
    answers = [door(stranger, f"wrong-{number}") for number in range(200)]
    assert [each.status_code for each in answers] == [refusal] * MOST_WRONG + [429] * (200 - MOST_WRONG)
    assert answers[-1].headers["Retry-After"] == "60"
    assert "Try again in 60 seconds" in answers[-1].text
    assert door(visitor_at(table, OWNER), SHORT).status_code == 200


@every_door
def test_past_the_limit_a_short_token_is_answered_alike_whether_right_or_wrong(table, door, refusal):
    stranger = visitor_at(table, STRANGER)
    use_up(stranger)
    for token in (SHORT, "wrong", f"{SHORT:<40}"):
        assert door(stranger, token).status_code == 429
    table.wait(WINDOW_SECONDS)
    assert [door(stranger, token).status_code for token in ("wrong", SHORT)] == [refusal, 200]


@every_door
def test_a_long_token_gets_in_from_the_guessers_own_address(table, door, refusal):
    table.server.admin_token = LONG
    shared = visitor_at(table, STRANGER)
    statuses = [door(shared, f"{LONG}{each}").status_code for each in range(MOST_WRONG + 1)]
    assert statuses[-2:] == [refusal, 429]
    assert door(shared, LONG).status_code == 200


def test_a_communitys_token_a_session_and_a_hud_work_from_the_guessers_own_address(table):
    token = table.run(lambda game: api_tokens.create(game, "bot", "full")).secret
    owner = Visitor(table, operator=True)
    use_up(Visitor(table))
    assert API(owner, token).status_code == 200
    assert owner.get("/c/main/setup").status_code == 200
    assert table.player("Ann").ok("roll 2d6").receipt


def test_an_address_that_does_not_exist_is_no_way_round(table):
    stranger, nowhere = visitor_at(table, STRANGER), bearing("/api/v1/nowhere")
    statuses = [nowhere(stranger, f"wrong-{each}").status_code for each in range(MOST_WRONG + 1)]
    assert (statuses[-2:], nowhere(stranger, SHORT).status_code) == ([401, 429], 429)


def test_right_tokens_and_missing_ones_neither_count_nor_clear_the_count(table):
    visitor = visitor_at(table, OWNER)
    for number in range(MOST_WRONG):
        assert [API(visitor, token).status_code for token in (SHORT, "", f"wrong-{number}")] == [
            200,
            401,
            401,
        ]
    assert API(visitor, "wrong").status_code == 429


def test_a_program_that_keeps_sending_an_old_token_keeps_nobody_out(table):
    visitor = visitor_at(table, OWNER)
    assert {API(visitor, "old").status_code for _ in range(2 * MOST_WRONG)} == {401}
    assert API(visitor, SHORT).status_code == 200


def test_a_clock_that_is_put_back_does_not_lengthen_the_wait(table):
    visitor = visitor_at(table, OWNER)
    use_up(visitor)
    table.server.clock.now -= 3600
    assert API(visitor, SHORT).status_code == 200


@pytest.mark.parametrize(
    ("first", "second", "status"),
    [
        ("2001:db8:0:1::1", "2001:db8:0:1::2", 429),
        ("2001:db8:0:1::1", "2001:db8:0:2::1", 200),
        (f"::ffff:{STRANGER}", STRANGER, 429),
        (f"::ffff:{STRANGER}", f"::ffff:{OWNER}", 200),
    ],
)
def test_an_ipv6_network_counts_as_one_address(table, first, second, status):
    use_up(visitor_at(table, first))
    assert API(visitor_at(table, second), SHORT).status_code == status


@pytest.mark.parametrize(("proxies", "owners_status"), [(0, 429), (1, 200)])
def test_only_what_a_declared_proxy_adds_to_the_header_is_believed(table, proxies, owners_status):
    client = create_app(replace(table.server, proxies=proxies)).test_client()

    def status(token, forwarded):
        headers = {"Authorization": f"Bearer {token}", "X-Forwarded-For": forwarded}
        return client.get("/metrics", headers=headers).status_code

    statuses = [status(each, f"192.0.2.{each}, {OWNER}, {STRANGER}") for each in range(MOST_WRONG + 1)]
    assert (statuses[-2:], status(SHORT, OWNER)) == ([401, 429], owners_status)


def test_a_worker_that_has_an_old_count_lets_no_guess_through(table):
    other = create_app(replace(table.server, store=Store(table.server.store.client))).test_client()
    headers = {"Authorization": f"Bearer {SHORT}"}
    assert other.get("/metrics", headers=headers).status_code == 200
    use_up(Visitor(table))
    assert other.get("/metrics", headers=headers).status_code == 429


def test_wrong_sign_in_links_are_limited_and_keep_nobody_out(table):
    # Another site can make a browser fetch these, so they must not use up its tokens.
    visitor, link = Visitor(table), urlsplit(table.player("Ann").ok("web").last("url")[0]).path
    tries = [visitor.get, visitor.post] * MOST_WRONG
    statuses = [send(f"/c/main/in/{number:032}").status_code for number, send in enumerate(tries)]
    assert statuses == [404] * MOST_WRONG + [429] * MOST_WRONG
    assert visitor.post(link).status_code == API(visitor, SHORT).status_code == 200


def code_for(table, player):
    return table.run(lambda game: roles.grant(game, player.key, "gm")).pairing_code


def send(table, request, address):
    body, headers = request
    response = table.app.test_client().post(
        "/hud/v1/main", data=body, headers=headers, environ_base={"REMOTE_ADDR": address}
    )
    return Answer(lines_within_limits(response.data))


def test_of_200_wrong_pairing_codes_the_first_few_are_looked_at(table):
    ann = table.player("Ann")
    code = code_for(table, ann)
    refusals = [ann.do(f"pair {number:012}").refused for number in range(200)]
    assert all("not a pairing code" in each for each in refusals[:MOST_WRONG])
    refusals += [ann.do(f"pair {typed}").refused for typed in (code, code + "-" * 30)]
    assert set(refusals[MOST_WRONG:]) == {"Too many wrong pairing codes were tried. Try again in 60 seconds."}
    table.wait(WINDOW_SECONDS)
    assert ann.ok(f"pair {code}").last("key")


def test_neither_a_neighbour_nor_an_impostor_keeps_a_gm_from_pairing(table):
    ann, bob = table.player("Ann"), table.player("Bob")
    code = code_for(table, ann)
    for number in range(MOST_WRONG + 1):
        wrong = f"pair {number}"
        refusals = [bob.do(wrong).refused, send(table, ann.request(wrong), STRANGER).refused]
    assert all("Too many" in each for each in refusals)
    assert ann.ok(f"pair {code}").last("key")


def test_a_new_pairing_code_works_at_once(table):
    ann = table.player("Ann")
    code_for(table, ann)
    assert "Too many" in [ann.do(f"pair {number}") for number in range(MOST_WRONG + 1)][-1].refused
    assert ann.ok(f"pair {code_for(table, ann)}").last("key")


def test_a_mistake_in_the_text_box_counts_and_leaves_the_box_open(table):
    ann = table.player("Ann")
    code = code_for(table, ann)
    ann.do("pair")
    assert "Too many" in [ann.answer(str(number)) for number in range(MOST_WRONG + 1)][-1].refused
    table.wait(WINDOW_SECONDS)
    assert ann.answer(code).last("key")


@pytest.mark.slow
def test_workers_share_one_count_and_the_log_names_the_address(tmp_path):
    with Service(tmp_path, workers=2) as service, ThreadPoolExecutor(16) as pool:

        def guess(number):
            return service.request("GET", "/metrics", headers={"Authorization": f"Bearer guess-{number}"})[0]

        assert Counter(pool.map(guess, range(200))) == {401: MOST_WRONG, 429: 200 - MOST_WRONG}
        assert service.api("GET", "/api/v1/communities")[0] == 200
    assert '"message": "Too many wrong tokens", "address": "127.0.0.1"' in service.output
    assert "guess-" not in service.output
