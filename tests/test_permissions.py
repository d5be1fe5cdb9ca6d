"""Every route and command, tried by everyone, against the rows that permissions_table.py collects."""

import re
from dataclasses import replace
from functools import partial

import pytest

from hudserver.commands import terminal
from hudserver.commands.registry import every_command, find_command, take_command
from hudserver.commands.words import Words
from hudserver.services.actor import Role
from hudserver.web.application import create_app
from tests.permissions import ADMINS, ANYONE, NOBODY, OWNER, READERS
from tests.permissions_table import COMMANDS, ROUTES, ROUTES_RULESET, rules_of
from tests.permissions_world import ANNS_SECRETS, CYS_SECRETS, STAFF_SECRETS, World

BY_TOKEN = ("/api/v1", "/metrics")
DENIALS = (401, 403, 404)
# A hidden thing is answered as a missing one.
DENIED_IN_WORDS = re.compile("needs the .* role|not paired|that you can see|Only (a|an|the) .*GM|an officer")
# What any HUD request leaves behind, even a refused one.
HUD_TRACES = re.compile(":(reply|rate):")


def routes(api):
    for who, request, *body in ROUTES:
        method, path = request.split()
        if api in (None, path.startswith(BY_TOKEN)):
            yield who, method, path, body[0] if body else None


def leaks(world, person, text):
    readers = {
        ANNS_SECRETS: READERS | OWNER,
        (*CYS_SECRETS, *STAFF_SECRETS): READERS,
        (world.table.secret,): ADMINS,
        (world.other.secret, world.gail.personal_key, world.ada.personal_key): NOBODY,
    }
    hidden = [each for secrets, who in readers.items() if person not in who for each in secrets]
    return [f"learns {each}" for each in hidden if each.lower() in text.lower()]


def faults_of(world, person, allowed, response):
    """What is wrong with one answer. Puts Redis back."""
    status, text = response.status_code, response.data.decode(errors="replace")
    # A wrong token or link is refused, and is still counted.
    changed = [key for key in world.put_back() if ":doc:wrong_guesses:" not in key]
    yield from leaks(world, person, f"{response.headers}{text}")
    if status >= 400 if allowed else status not in DENIALS:
        said = re.search('role="alert"[^>]*>(.*)', text)
        yield f"gets {status}: {said[1] if said else text[:200]}"
    if changed and (not allowed or response.request.method == "GET"):
        yield f"changes {changed}"
    if not allowed and person not in READERS | OWNER and re.search("Mojo|Mojito", text):
        yield "learns a name from the denial"
    if response.mimetype == "text/html" and status not in (302, 303):
        if "default-src 'none'" not in response.headers.get("Content-Security-Policy", ""):
            yield "gets no content security policy"
        if "<u>" in text:
            yield "gets a player's markup as markup"


def test_every_route_has_a_row(server):
    addresses = create_app(server, demo=True).url_map
    match = partial(addresses.bind("localhost").match, return_rule=True)
    listed = {
        (method, match(path.partition("?")[0], method)[0].rule) for _, method, path, _ in routes(api=None)
    }
    served = {
        (each, rule.rule) for rule in addresses.iter_rules() for each in rule.methods - {"HEAD", "OPTIONS"}
    }
    assert served - listed == set()


def test_every_command_has_a_row():
    rules = {game: rules_of(game) for game in COMMANDS}
    listed = [take_command(Words(text), rules[game]) for game in COMMANDS for _, text in COMMANDS[game]]
    assert [each.usage for each in every_command() if each not in listed] == []


@pytest.fixture
def world(server, redis_client):
    made = World(server, redis_client, ROUTES_RULESET)
    made.sign_in_everyone()
    return made


@pytest.mark.slow
def test_the_api_lets_each_token_do_what_the_table_says_and_no_more(world):
    client, faults = world.table.app.test_client(use_cookies=False), []
    # A session is for pages: were it to count here, another site could send these without a form token.
    callers = world.tokens | {"stranger": {"Cookie": world.browsers["operator"][1]}}
    for who, method, path, body in routes(api=True):
        for person, headers in callers.items():
            response = client.open(
                world.filled(path), method=method, json=world.filled(body), headers=headers
            )
            faults += [
                f"{method} {path}: {person} {each}"
                for each in faults_of(world, person, person in who, response)
            ]
    assert not faults, "\n".join(faults)


@pytest.mark.slow
def test_the_pages_let_each_person_do_what_the_table_says_and_no_more(world):
    client, faults, shown = world.table.app.test_client(use_cookies=False), [], []
    for who, method, path, fields in routes(api=False):
        for person, (form_token, cookie) in world.browsers.items():
            send = partial(client.open, world.filled(path), method=method, headers={"Cookie": cookie})
            form = partial(world.filled, fields or {})
            with send(data=form() | {"csrf": form_token} if method == "POST" else None) as response:
                found = list(faults_of(world, person, person in who, response))
                shown.append(response.data.decode(errors="replace"))
            if method == "POST" and person in who:
                anothers = world.browsers["player" if person == "stranger" else "stranger"][0]
                statuses = {send(data=form() | token).status_code for token in ({}, {"csrf": anothers})}
                if world.put_back() or statuses != {400}:
                    found.append("is not stopped without their own form token")
            faults += [f"{method} {path}: {person} {each}" for each in found]
    assert not faults, "\n".join(faults)
    # The checks above prove nothing unless these were on some page.
    everything = "".join(shown).lower()
    marked = ("name", "comment", "reason", "scene", "item", "perk", "note", "profile", "card", "token")
    expected = [*ANNS_SECRETS, *CYS_SECRETS, *STAFF_SECRETS, *(f"&lt;u&gt;{each}" for each in marked)]
    assert [each for each in expected if each not in everything] == []


@pytest.mark.parametrize("game", COMMANDS)
@pytest.mark.slow
def test_the_hud_lets_each_avatar_do_what_the_table_says_and_no_more(server, redis_client, game):
    world, faults = World(server, redis_client, game), []
    for who, text in COMMANDS[game]:
        for person, hud in world.huds.items():
            answer = hud.do(world.filled(text))
            changed = [key for key in world.put_back() if not HUD_TRACES.search(key)]
            found, denied = leaks(world, person, repr(answer)), DENIED_IN_WORDS.search(answer.refused)
            if person not in who:
                found += [] if denied else [f"is not denied: {answer}"]
                found += [f"changes {changed}"] if changed else []
                found += [f"is told more: {answer}"] if answer.text or answer.token else []
            elif denied or (answer.refused and who != ANYONE):
                found.append(f"is refused: {answer.refused}")
            faults += [f"{text}: {person} {each}" for each in found]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("game", COMMANDS)
@pytest.mark.slow
def test_the_services_hold_without_the_commands_own_role_check(server, redis_client, monkeypatch, game):
    world, faults = World(server, redis_client, game), []
    monkeypatch.setattr(
        terminal, "find_command", lambda *given: replace(find_command(*given), role=Role.PLAYER)
    )
    for text in [text for who, text in COMMANDS[game] if "player" not in who]:
        answer = world.bob.do(world.filled(text))
        if "Yes" in answer.labels:
            answer = world.bob.pick("Yes")
        changed = [key for key in world.put_back() if not HUD_TRACES.search(key) and ":menu:" not in key]
        if found := changed + leaks(world, "player", repr(answer)):
            faults.append(f"{text}: {found}")
    assert not faults, "\n".join(faults)
