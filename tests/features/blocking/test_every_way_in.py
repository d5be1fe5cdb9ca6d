"""These walk the commands, the kinds of offer and the source, so that a new feature is covered by itself."""

import re
from pathlib import Path

import pytest

import hudserver
from hudserver.commands.handlers import offers as answering
from hudserver.commands.registry import every_command, offered
from hudserver.errors import Refusal
from hudserver.services import offers
from hudserver.services.actor import Actor
from tests.table import Table

# By game: a test, and a balance with which both start.
GAMES = {
    "insilico": ("hacking", "credits"),
    "fsrpg": ("agl", "money"),
    "cyno": ("beauty", "money"),
    "duel": ("", ""),
}
ARGUMENTS = [
    "Vic",
    "near",
    "INSULT",
    "Vic INSULT",
    "Vic 1 INSULT",
    "Vic 1d6 INSULT",
    "Vic {test} INSULT",
    "{test} INSULT",
    "Vic 1 {money} INSULT",
    "Vic 1 {money} for 2 {money}",
]
# These would take the sender out of play, or out of the scene, for the rest of the walk.
LEFT_OUT = ("block", "character", "create", "draft", "die", "scene leave", "scene end", "scene remove")


def commands_that_reach(table, game, *, blocked):
    test, money = GAMES[game]
    values = ({money: 500} if money else {}) | ({"pool": 500} if game == "insilico" else {})
    vic, xan = (table.player(name, **values) for name in ("Vic", "Xan"))
    xan.ok("scene start")
    if blocked:
        vic.ok("block Xan")
    reached = set()
    for name in table.run(lambda game: [each.name for each in offered(game)], Actor(xan.key)):
        for arguments in ARGUMENTS if not name.startswith(LEFT_OUT) else ():
            # From afar, what would have been said aloud is sent as a message.
            for fields in ({}, {"near": ""}):
                xan.do(f"{name} {arguments.format(test=test, money=money)}", **fields)
        news = vic.sync()
        if news.text or news.prompt:
            reached.add(name)
            # The sender's open offers and wait would otherwise hide what the later commands can do.
            table.wait(offers.LIFETIME_SECONDS + 1)
            vic.do("rolloff Xan")
    return reached, vic.ok("history").told


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_no_command_gets_a_blocked_avatars_words_or_prompts_through(server, game):
    server.rate_limit = 0
    reached, history = commands_that_reach(Table(server, game), game, blocked=True)
    assert reached == set()
    assert "Xan" not in history


@pytest.mark.slow
def test_the_same_commands_do_get_through_without_a_block(server):
    server.rate_limit = 0
    reached, _ = commands_that_reach(Table(server), "insilico", blocked=False)
    assert reached >= {"rolloff", "scene invite", "pay", "give", "trade", "contest", "team", "fight"}


def test_every_kind_of_offer_is_refused_past_a_block(table):
    vic, xan = table.player("Vic"), table.player("Xan")
    vic.ok("block Xan")
    every_command()
    assert len(answering._acceptances) > 10
    for kind in answering._acceptances:
        with pytest.raises(Refusal, match="not taking offers"):
            table.run(lambda game, kind=kind: offers.propose(game, kind, "hi", None, vic.key), Actor(xan.key))


def test_there_is_no_way_into_an_inbox_but_the_one_that_honours_blocks():
    root = Path(hudserver.__file__).parent
    ways = re.compile(r"tx\.post\(|\.notices(\.append|\.extend| \+=)|tx\.(add|put)\((offers\.)?OFFER,")
    found = {str(file.relative_to(root)) for file in root.rglob("*.py") if ways.search(file.read_text())}
    # The game commits what was posted, and the relay posts again what it had held back.
    assert found == {"services/posting.py", "services/offers.py", "services/game.py", "commands/relay.py"}
