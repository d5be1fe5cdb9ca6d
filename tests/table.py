"""A community to play in, through the real HUD endpoint, with a clock and dice that the test controls.

    ann = table.player("Ann", "Mojo", hacking=60)     # avatar "Ann Resident"; values are totals
    gm = table.gm()
    ann.do("roll hacking", dice="d100:51").said       # also .told .refused .status .receipt .prompt .labels
    gm.do("menu"); gm.pick("GM…"); gm.answer("text")  # menus; `pick` turns pages by itself
    ann.sync().told                                   # her waiting messages, and the prompts that they open
    ann.value("prestige"), table.events(kind="award"), table.wait(3600)

Every reply is checked against the platforms' limits. Everyone is in chat range of everyone else.
"""

import hashlib
import itertools
import random
import re
import uuid
from urllib.parse import quote, urlencode

from hudserver.dice.source import ScriptedDice
from hudserver.rules.inventory import equip_new
from hudserver.services.access import roles
from hudserver.services.actor import OPERATOR
from hudserver.services.hosting import communities
from hudserver.services.sheets import characters
from hudserver.store.log import EventFilter
from tests.applications import application

START = 1_800_043_200  # Friday 15 January 2027, noon in Second Life


class Clock:
    def __init__(self):
        self.now = START

    def __call__(self):
        return self.now


class TableDice:
    """Seeded, except while a script is set."""

    def __init__(self):
        self.script = None
        self._random = random.Random(1)

    def roll(self, sides):
        return self.script.roll(sides) if self.script else self._random.randint(1, sides)


def sign(key, body):
    inner = hashlib.sha256(key.encode() + b"|" + body).hexdigest()
    return hashlib.sha256(f"{key}:{inner}".encode()).hexdigest()


def signed(secret, avatar, command, now, *, personal_key=None, name="", **fields):
    """(body, headers) of a HUD request. A field given as None is left out."""
    fields = {"avatar": avatar, "id": str(uuid.uuid4()), "time": int(now), "cmd": command, "hud": 1} | fields
    body = urlencode({k: v for k, v in fields.items() if v is not None}, quote_via=quote).encode()
    headers = {
        "Content-Type": "application/x-www-form-urlencoded",
        "X-SecondLife-Owner-Key": avatar,
        "X-SecondLife-Owner-Name": name,
        "X-Hud-Signature": sign(secret, body),
    }
    if personal_key:
        headers["X-Hud-Staff-Signature"] = sign(personal_key, body)
    return body, headers


def lines_within_limits(body):
    assert len(body) <= 2048
    *lines, last = (line.split("\t") for line in body.decode().split("\n"))
    assert last == ["end"]
    for verb, *arguments in lines:
        size = len("\n".join(arguments).encode())
        if verb in ("say", "tell", "refused"):
            assert len(arguments) == 1
            assert 0 < size <= 1000
            assert not re.match("/me|@", arguments[0], re.IGNORECASE)
        elif verb == "dialog":
            labels = arguments[1:]
            assert 0 < len(labels) == len(set(labels)) <= 12
            assert all(0 < len(label.encode()) <= 24 for label in labels)
        elif verb in ("status", "prompt"):
            assert 0 < size <= (254 if verb == "status" else 511)
    return lines


class Answer:
    def __init__(self, lines):
        self.lines = lines
        self.said, self.told = ("\n".join(each[0] for each in self.all(verb)) for verb in ("say", "tell"))
        self.text = "\n".join(filter(None, [self.said, self.told]))
        self.refused = (self.last("refused") or [""])[0]
        self.status = self.last("status")
        self.prompt = "\n".join(self.last("prompt"))
        self.labels = self.last("dialog")[1:]
        self.token = (self.last("dialog") or self.last("textbox") or [None])[0]
        found = re.search(r"#(\w{6,12})$", self.text, re.MULTILINE)
        self.receipt = found and found[1]

    def all(self, verb):
        return [line[1:] for line in self.lines if line[0] == verb]

    def last(self, verb):
        return (self.all(verb) or [[]])[-1]

    def __repr__(self):
        return "\n".join(" | ".join(line) for line in self.lines)


class Player:
    def __init__(self, table, name, key):
        self.table, self.name, self.key = table, name, key
        self.personal_key = None
        self.menu = None

    def request(self, command, **fields):
        table = self.table
        near = ",".join([each.key for each in table.players if each is not self][:100])
        fields = {"personal_key": self.personal_key, "name": f"{self.name} Resident", "near": near} | fields
        return signed(table.secret, self.key, command, table.server.clock(), **fields)

    def do(self, command, dice=None, **fields):
        """Sends a command, and whatever the reply says to send next. `via="chat"` types it."""
        source = self.table.server.dice
        source.script = None if dice is None else ScriptedDice(dice)
        answer = Answer(self._exchange(command, fields))
        script, source.script = source.script, None
        assert "hit a fault" not in answer.refused
        if script:
            script.finish()
        if answer.token:
            self.menu = answer
        if key := answer.last("key"):
            self.personal_key = key[0]
        return answer

    def ok(self, command, dice=None, **fields):
        """`do`, for a step that must not be refused."""
        answer = self.do(command, dice, **fields)
        assert not answer.refused, answer.refused
        return answer

    def pick(self, label, dice=None):
        while label not in self.menu.labels:
            assert "Next ▸" in self.menu.labels, f"No {label} in:\n{self.menu}"
            self.do(f"pick {self.menu.token} Next ▸")
        return self.answer(label, dice)

    def answer(self, text, dice=None):
        return self.do(f"pick {self.menu.token} {text}", dice)

    def sync(self):
        return self.do("sync", near=None)

    @property
    def sheet(self):
        return self.table.run(lambda game: game.sheet_of(self.key))

    def value(self, key):
        return self.sheet.value(key)

    def _exchange(self, command, fields):
        response = self.table.post(*self.request(command, **fields))
        assert response.status_code == 200, response.text
        lines = lines_within_limits(response.data)
        for follow_up in [line[1] for line in lines if line[0] == "more"]:
            lines += self._exchange(follow_up, {})
        return lines


class Table:
    _numbers = itertools.count(1)

    def __init__(self, server, ruleset="insilico", community="main", **settings):
        self.server, self.community = server, community
        self.secret = communities.create(server, community, ruleset, settings).hud_secret
        self.app = application(server)
        self.client = self.app.test_client()
        self.players = []

    def run(self, use_case, actor=OPERATOR):
        return self.server.run(self.community, actor, use_case)

    def post(self, body, headers):
        return self.client.post(f"/hud/v1/{self.community}", data=body, headers=headers)

    def avatar(self, name):
        """Someone who has worn the HUD, and has no character."""
        player = Player(self, name, f"{next(self._numbers):08}-aaaa-4aaa-8aaa-aaaaaaaaaaaa")
        self.players.append(player)
        player.sync()
        return player

    def player(self, name, character=None, *, race=None, items=(), **totals):
        player = self.avatar(name)

        def create(game):
            sheet = characters.blank(game.rules, character or name, player.key, race)
            for kind in items:
                equip_new(sheet, kind)
            characters.set_totals(sheet, totals)
            game.record("create", name, about=[characters.admit(game, sheet.character)], visibility="staff")

        self.run(create)
        return player

    def gm(self, name="Gail", character=None, *, role="gm", **totals):
        player = self.player(name, character, **totals) if character else self.avatar(name)
        player.ok(f"pair {self.run(lambda game: roles.grant(game, player.key, role)).pairing_code}")
        return player

    def set(self, **settings):
        self.run(lambda game: communities.change_settings(game, settings))

    def events(self, **wanted):
        """Newest first."""
        return self.run(lambda game: list(game.log.every(EventFilter(**wanted))))

    def wait(self, seconds):
        self.server.clock.now += seconds
