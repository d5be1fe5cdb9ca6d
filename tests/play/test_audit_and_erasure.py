import json
import re
import threading
from unittest.mock import Mock

import pytest
from click.testing import CliRunner

from hudserver.cli import main
from hudserver.errors import Forbidden, StoreAway
from hudserver.rules.character import Item, Trait
from hudserver.rules.loading import shipped_ids
from hudserver.services.access import roles
from hudserver.services.actor import OPERATOR, Actor
from hudserver.services.documents import CHARACTER
from hudserver.services.house_rules import revisions
from hudserver.services.records import audit, avatar_export, erasure
from hudserver.services.sheets import characters
from hudserver.store.erasing import Eraser
from tests.play.random_play import Play
from tests.table import Table
from tests.visitor import Visitor

API = {"Authorization": "Bearer test-admin-token"}
READERS = {
    b"string": ["GET"],
    b"hash": ["HGETALL"],
    b"set": ["SMEMBERS"],
    b"list": ["LRANGE", 0, -1],
    b"zset": ["ZRANGE", 0, -1],
}


def problems(table):
    return [each.problem for each in audit.begin(table.server, "main", OPERATOR)]


def erase(table, who):
    return erasure.erase(table.server, "main", OPERATOR, who)


def holding(client, *words):
    """Every key whose name or value has one of the words, in any case."""
    pattern, found = re.compile("|".join(map(re.escape, words)), re.IGNORECASE), []
    for key in client.scan_iter():
        command, *rest = READERS[client.type(key)]
        text = f"{key} {client.execute_command(command, key, *rest)}"
        found += [
            (key, text[max(0, each.start() - 120) : each.end() + 60]) for each in pattern.finditer(text)
        ]
    return found


OPENINGS = ["fight bob", "spar bob", "scene start", "scene invite bob", "fight join", "fight start"]


def play_at_random(play, steps):
    moves = [
        play.do_what_is_common,
        play.finish_a_command_by_clicking,
        play.wander_the_menus,
        play.answer_prompts,
    ]
    for _ in range(steps):
        play.chance.choice(moves)()


@pytest.mark.slow
@pytest.mark.parametrize("game", shipped_ids())
def test_nothing_of_an_avatar_is_left_after_rich_play(redis_client, game, monkeypatch):
    monkeypatch.setattr("tests.play.random_play.NAMES", {"Quillon": "Xanthe Vorr", "bob": "Bob", "cy": "Cy"})
    play = Play(redis_client, game, 7)
    table, chance, (quillon, bob, *_, gm) = play.table, play.chance, play.players
    quillon.ok(f"pair {table.run(lambda game: roles.grant(game, quillon.key, 'admin')).pairing_code}")
    Visitor(table, quillon).post("/c/main/tokens", name="bot", access="full")
    admin = Actor(quillon.key, lambda _: True)
    rules = f'extends = "{game}"\nname = "House"\n'
    table.run(
        lambda game: revisions.enact(game, revisions.from_file(rules), "sets rules", "zzrules", {}), admin
    )
    for command in [
        "roll 1d6 zzroll",
        "award bob 3 zzaward",
        "web",
        "title zztitle",
        "scene start zzscene",
        "scene invite bob",
    ]:
        quillon.ok(command)
    bob.ok("accept")
    if not quillon.do("fight join zzside").refused:
        bob.do("fight join zzside")
    table.run(lambda game: roles.revoke(game, quillon.key))
    # Each command that asks for words is given some that can be searched for.
    for command in [
        each
        for each in (command.name for command in play.commands)
        if not re.search("retire|suspend|mission|npc|item|catalogue|difficult|role|new|create|switch", each)
    ]:
        answer = quillon.do(command)
        for _ in range(6):
            if answer.token:
                forward = [each for each in answer.labels if each not in ("◂ Back", "No")]
                answer = quillon.answer(chance.choice(forward) if forward else "zzwords")
        play.click_through(bob, "accept")
    play_at_random(play, 50)
    for command in OPENINGS:
        play.click_through(quillon, command)
        play.click_through(bob, "accept")
    words = (f"zz{each}" for each in ["words", "roll", "award", "scene", "side", "title", "rules"])
    traces = quillon.key, "quillon", "xanthe", "vorr", *words
    assert problems(table) == []
    assert len({key for key, _ in holding(redis_client, *traces)}) > 20
    changes = [(event.receipt, event.changes) for event in table.events()]

    own = table.run(lambda game: game.avatar(quillon.key).characters)
    erase(table, "Quillon")

    assert holding(redis_client, *traces) == []
    assert problems(table) == []
    assert [(event.receipt, event.changes) for event in table.events()][-len(changes) :] == changes
    play.players.remove(quillon)
    play_at_random(play, 20)
    assert problems(table) == []
    viewer = Visitor(table, gm)
    shell = table.run(lambda game: [game.sheet(each) for each in own])
    for path in [
        "events",
        "roster",
        "scenes",
        "events.csv",
        "roster.csv",
        *(f"characters/{each.id}" for each in shell),
    ]:
        assert viewer.get(f"/c/main/{path}").status_code == 200


def test_a_wager_is_handed_back_when_one_fighter_is_erased(server):
    table = Table(server, "fsrpg")
    ann, bob = table.player("Ann", money=50), table.player("Bob", money=50)
    ann.ok("spar Bob wager 20")
    bob.ok("accept")
    assert bob.value("money") == 30
    erase(table, ann.key)
    assert bob.value("money") == 50
    bob.ok("scene leave")
    assert problems(table) == []


def test_a_short_name_is_erased_only_where_it_is_theirs(table):
    al, gm = table.player("Al", "Ann", pool=10), table.gm()
    bob = table.player("Bob", "Ann Lee", prestige=10)
    untouched = bob.ok("roll 1d6 Also Annual, says Al").receipt
    gift = al.ok("give bob 4 for the Annex", near=None).receipt
    before = {event.receipt: event.text for event in table.events()}
    erase(table, al.key)
    after = {event.receipt: event.text for event in table.events()}
    assert after[untouched] == before[untouched]
    assert re.fullmatch(r"\[erased\] .*Ann Lee[^(]*", after[gift])
    assert after[gift] in bob.sync().told
    assert bob.value("prestige") == 14
    gm.ok(f"undo {gift} mistake")
    assert bob.value("prestige") == 10
    assert problems(table) == []


@pytest.mark.parametrize("name", ["100", "failure", "gives", "1d100", "Fireball"])
def test_a_name_that_is_also_part_of_a_result_leaves_other_players_results_alone(table, name):
    leaver, bob, _ = table.player("Quillon", name), table.player("Bob", pool=100), table.player("Cy")

    def learn(game):
        game.sheet_of(bob.key).character.traits["fire"] = Trait("ability", "Fireball")
        game.record("learn", "Bob learns Fireball")

    table.run(learn)
    bob.ok("roll hacking", dice="d100:100")
    bob.ok("roll 1d100 for Quillon", dice="d100:100")
    bob.ok("give cy 100 thanks")
    before = [event.text.replace("Quillon", "[erased]") for event in table.events(character=bob.sheet.id)]
    erase(table, leaver.key)
    assert [event.text for event in table.events(character=bob.sheet.id)] == before


def test_another_players_resend_still_acts_once(table):
    ann, bob = table.player("Ann"), table.player("Bob", pool=10)
    request = bob.request("give ann 4 thanks")
    table.post(*request)
    erase(table, ann.key)
    assert table.post(*request).text == "tell\tThat was done already.\nend"
    assert bob.value("pool") == 6


@pytest.mark.parametrize("step", ["is_passing", "rewrite_events", "rewrite_messages", "drop_lists"])
def test_an_interrupted_erasure_is_finished_by_running_it_again(table, redis_client, monkeypatch, step):
    quillon, _ = table.player("Quillon", "Xanthe", pool=5), table.player("Bob")
    quillon.ok("give bob 1 zzgift")

    def away(*_):
        raise StoreAway("Gone")

    with monkeypatch.context() as patched:
        patched.setattr(Eraser, step, away)
        with pytest.raises(StoreAway):
            erase(table, "quillon")
    assert problems(table) == []
    assert "being erased" in quillon.do("roll 1d6").refused
    erase(table, "quillon")
    assert holding(redis_client, quillon.key, "quillon", "xanthe", "zzgift") == []


def test_play_since_an_interrupted_erasure_is_erased_too(table, redis_client, monkeypatch):
    quillon, gm = table.player("Quillon", "Xanthe"), table.gm()
    with monkeypatch.context() as patched:
        patched.setattr(Eraser, "rewrite_events", Mock(side_effect=InterruptedError))
        with pytest.raises(InterruptedError):
            erase(table, "quillon")
    gm.ok("unsuspend quillon")

    def create(game):
        sheet = characters.blank(game.rules, "Vorr", quillon.key, None)
        game.record("create", "Vorr", about=[characters.admit(game, sheet.character)])

    table.run(create)
    assert erase(table, "quillon").characters == 2
    assert holding(redis_client, quillon.key, "quillon", "xanthe", "vorr") == []


def test_the_audit_names_a_tampered_number_and_item(table):
    ann = table.player("Ann", prestige=10)

    def tamper(game):
        character = game.tx.need(CHARACTER, game.avatar(ann.key).active)
        character.values["prestige"] += 5
        character.items["gift"] = Item("knife")

    table.run(tamper)
    assert problems(table) == [
        "prestige is 15, but its events add up to 10",
        'items.gift is {"kind":"knife"}, but its events give nothing',
    ]


def test_the_audit_names_a_lost_event_and_a_lost_sheet(table, redis_client):
    table.player("Ann", prestige=10)
    receipt = table.gm().ok("award ann 3 well played").receipt
    redis_client.hdel("hud:{main}:ledger", receipt)
    assert {f"event {receipt} is missing", "prestige is 13, but its events add up to 10"} <= set(
        problems(table)
    )
    redis_client.delete(*redis_client.keys("*doc:character:*"))
    assert problems(table) == ["its sheet is missing"]
    redis_client.delete(*redis_client.keys("*ledger:character:*"))
    assert problems(table) == ["its sheet is missing"]


def test_the_audit_raises_no_alarm_while_players_play(table):
    table.player("Ann")
    gm = table.gm()
    playing = threading.Thread(target=lambda: [gm.ok("award ann 1 again") for _ in range(60)])
    playing.start()
    found = []
    while playing.is_alive():
        found += problems(table)
    assert found == []
    assert len(table.events(kind="award")) == 60


def test_a_player_downloads_their_own_data_and_no_keys_or_hidden_events(table):
    ann, bob = table.gm("Ann", "Mojo", pool=9), table.player("Bob")
    ann.ok("title Fixer")
    ann.ok("give bob 2 thanks")
    mine, other = ann.ok("roll 1d8").receipt, bob.ok("roll 1d6").receipt
    response = Visitor(table, ann).get("/c/main/data.json")
    assert response.json["characters"][0]["preferences"]["title"] == "Fixer"
    receipts = [each["receipt"] for each in response.json["events"]]
    assert (receipts.count(mine), receipts.count(other)) == (1, 0)
    assert ann.personal_key not in response.text
    player = Visitor(table, bob)
    assert bob.key in player.get("/c/main/data").text
    assert {each["kind"] for each in player.get("/c/main/data.json").json["events"]} == {"give", "roll"}
    assert Visitor(table).get("/c/main/data.json").status_code == 403
    for use_case in (erasure.erase, avatar_export.export):
        with pytest.raises(Forbidden):
            use_case(table.server, "main", Actor(ann.key, lambda _: True), bob.key)


def test_an_admin_looks_an_avatar_up_downloads_it_and_erases_it(table, redis_client):
    quillon, admin = table.player("Quillon", "Xanthe"), Visitor(table, table.gm(role="admin"))
    assert "holds nothing" in admin.get("/c/main/avatars", who="nobody").text
    page = admin.get("/c/main/avatars", who=" Quillon Resident").text
    assert "Xanthe" in page
    assert admin.get(re.search('href="([^"]+data.json)"', page)[1]).json["avatar"]["key"] == quillon.key
    assert "with 1 character" in admin.post(re.search('action="([^"]+/erase)"', page)[1]).text
    assert holding(redis_client, quillon.key, "quillon", "xanthe") == []


def test_the_api_audits_exports_and_erases(table):
    ann, path = table.player("Ann"), "/api/v1/communities/main"
    assert table.client.get(f"{path}/audit", headers=API).json == {
        "characters": 1,
        "entries": 1,
        "mismatches": [],
    }
    assert table.client.get(f"{path}/avatars/ann/export", headers=API).json["avatar"]["key"] == ann.key
    assert table.client.delete(f"{path}/avatars/ann", headers=API).json == {"characters": 1, "events": 1}
    assert table.client.get(f"{path}/avatars/{ann.key}/export", headers=API).status_code == 404


def test_the_commands_ask_before_erasing_and_fail_a_bad_audit(table, shared_redis, redis_client):
    def run(line, typed=None):
        env = {"HUDSERVER_REDIS_URL": shared_redis.url}
        return CliRunner().invoke(main, line, typed, env=env, catch_exceptions=False)

    ann = table.player("Ann")
    assert run("avatar erase ann", "n").exit_code == 1
    assert json.loads(run("avatar export Ann Resident").stdout)["avatar"]["key"] == ann.key
    assert run("avatar erase ann", "y").exit_code == 0
    assert "holds nothing" in run("avatar export ann").output
    assert "keep working for 2 days" in run("secret rotate --grace 2").output
    assert "have stopped" in run("secret end-grace").output
    assert run("audit").exit_code == 0
    redis_client.delete("hud:{main}:ledger")
    failed = run("audit -c main")
    assert (failed.exit_code, "is missing" in failed.output) == (1, True)
