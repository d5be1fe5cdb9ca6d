"""Players who act at random: by menus, by typing, at objects, at the gate and at the GM's desk."""

import html
import random
import re
from collections import Counter
from types import SimpleNamespace

from hudserver.commands.registry import every_command
from hudserver.features.gate.service import gates
from hudserver.features.objects.service import objects
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import OPERATOR
from hudserver.services.documents import CHARACTER
from hudserver.services.records import audit
from hudserver.services.server import Server
from hudserver.services.sheets import roster
from hudserver.store.events import LEDGER, ROLLS
from hudserver.store.log import EventFilter
from hudserver.store.store import Store
from tests.applications import reused
from tests.shared.pay import REGION, start_paying
from tests.table import Answer, Clock, Player, Table, TableDice, lines_within_limits, sign, signed
from tests.visitor import Visitor

NAMES = {"ann": "Ann", "bob": "Bob", "cy": "Zoë “Ash” 影"}
ANSWERS = ["1", "2", "10", "40", "-5", "99999999999", "ann", "bob", "a reason", "影" * 80, "/me @x://", "2d6"]
MOVES_BETWEEN_PLAYERS = ("transfer", "give")
COMMON = ["give", "pay", "trade", "buy", "shop", "equip", "turn", "turn", "act", "test", "damage", "accept"]
COMMON_FOR_GMS = ["award", "heal", "hurt", "undo", "undo", "effect"]
BACKWARDS = ("◂ Back", "No", "Decline", "Other…")
HUD_VERSION = 2
PRIM = "22222222-2222-4222-8222-222222222222"
# Only staff may ever be shown this.
NOTE = "Quarrelsome"


class CountedDice(TableDice):
    rolled = 0

    def roll(self, sides):
        self.rolled += 1
        return super().roll(sides)


class Wearer(Player):
    """Stands in a region, and signs with their own key once the gate has given them one."""

    own_key = None
    steps = 0

    def request(self, command, **fields):
        body, headers = super().request(command, **{"hud": HUD_VERSION} | fields)
        self.steps += 1
        headers |= {
            "X-SecondLife-Region": f"{REGION} (256000, 256000)",
            "X-SecondLife-Local-Position": f"({100 + 3 * (self.steps % 3)}, 100, 20)",
            "X-SecondLife-Object-Key": self.key,
            "X-Hud-Signature": sign(self.own_key or self.table.secret, body),
        }
        self.last_request = body, headers
        return body, headers


class Play:
    """One community. Every public method checks the promises that concern what it did."""

    def __init__(self, redis_client, game, seed):
        redis_client.flushall()
        self.chance, self.sent = random.Random(seed), []
        server = reused(Server(Store(redis_client), CountedDice(), Clock(), admin_token="t", rate_limit=0))
        self.table = table = Table(server, game)
        rules = table.run(lambda game: game.rules)
        rich = {rule.key: min(rule.max, 5000) for rule in rules.in_group("balances")}
        made = [table.player(name, character, **rich) for name, character in NAMES.items()]
        made += [table.avatar("dee"), table.gm("gail", "Warden", role="admin", **rich)]
        self.players = table.players = [Wearer(table, each.name, each.key) for each in made]
        self.gm = self.players[-1]
        self.gm.personal_key = made[-1].personal_key
        self.log = table.run(lambda game: game.log)
        self.visitor = Visitor(table, self.gm)
        self.gate = table.run(lambda game: gates.create(game, "Gate"))
        if rich:
            start_paying(table)
        self.commands = [each for each in every_command() if each.help and each.exists_in(rules)]
        self.words = [*ANSWERS, "near", "cy", *rules.values, *rules.spec.items]
        self.send(self.gm, f"staff note bob {NOTE}")

    def named(self, name):
        return next(each for each in self.players if each.name == name)

    def anyone(self):
        return self.chance.choice(self.players)

    def move(self):
        moves = {
            self.do_what_is_common: 6,
            self.wander_the_menus: 3,
            self.finish_a_command_by_clicking: 4,
            self.type_anything: 3,
            self.answer_prompts: 2,
            self.use_an_object: 2,
            self.work_the_desk: 2,
            self.link_at_the_gate: 1,
            self.resend: 1,
            self.wait: 2,
        }
        self.chance.choices(list(moves), list(moves.values()))[0]()

    def do_what_is_common(self):
        command = self.chance.choice(COMMON + COMMON_FOR_GMS)
        self.click_through(self.gm if command in COMMON_FOR_GMS else self.anyone(), command)

    def wander_the_menus(self):
        self.click_through(self.anyone(), "menu")

    def finish_a_command_by_clicking(self):
        command = self.chance.choice(self.commands)
        self.click_through(self.chance.choice([self.gm, self.anyone()]), command.name)

    def type_anything(self):
        words = self.chance.choices(self.words, k=self.chance.randrange(4))
        typed = " ".join([self.chance.choice(self.commands).name, *words])
        self.click_through(self.anyone(), typed, via="chat")

    def answer_prompts(self):
        for player in self.players:
            self.click_through(player, "sync")

    def wait(self, seconds=None):
        self.table.wait(seconds or self.chance.choice([30, 30, 120, 400, 4000, 90_000, 700_000]))
        self.sent.append(f"(the time is {self.table.server.clock()})")

    def resend(self):
        player = self.anyone()
        self.send(player, self.chance.choice(["roll 2d6", "damage 1", "sync"]))
        before = self.latest()
        first, second = (self.table.post(*player.last_request).data for _ in range(2))
        assert (first, self.latest()) == (second, before), "A resent request acted again."

    def use_an_object(self, player=None, name=None):
        things = [each for each in self.table.run(objects.every) if each.kind != "gate"]
        if things := [each for each in things if name in (None, each.name)]:
            player, thing = player or self.anyone(), self.chance.choice(things)
            self.ask_object(
                thing, player, self.chance.choice(["touch"] if name else ["touch", "walk", "check"])
            )
            self.click_through(player, "sync", sure=bool(name))

    def link_at_the_gate(self, player=None):
        player = player or self.anyone()
        earlier = player.request("roll")
        if own := self.ask_object(self.gate, player, "link").last("own"):
            player.own_key = own[0]
            assert self.table.post(*earlier).status_code == 401, "An older key still signs."

    def touch_a_new_prim(self, player):
        self.ask_object(SimpleNamespace(name="a new prim", id="new", key=""), player, "claim")

    def ask_object(self, thing, player, command):
        self.sent.append(f"{player.name} at {thing.name}: {command}")
        body, headers = signed(thing.key, player.key, command, self.table.server.clock(), object=thing.id)
        headers |= {
            "X-SecondLife-Object-Key": PRIM,
            "X-SecondLife-Region": f"{REGION} (256000, 256000)",
            "X-SecondLife-Local-Position": "(100, 100, 20)",
        }
        response = self.table.client.post("/object/v1/main", data=body, headers=headers)
        answer = Answer(lines_within_limits(response.data))
        assert response.status_code < 500
        assert "hit a fault" not in answer.refused
        return answer

    def work_the_desk(self):
        scenes = [each.character.scene for each in self.table.run(stored_sheets) if each.character.scene]
        if not scenes:
            return
        address = f"/c/main/scenes/{self.chance.choice(scenes)}"
        if (page := self.visitor.get(address)).status_code != 200:
            assert page.status_code < 500
            if not self.gm.do("web").refused:
                self.visitor = Visitor(self.table, self.gm)
            return
        for _ in range(4):
            forms = [each for each in forms_on(page.text, self.chance) if {"control", "menu"} & each.keys()]
            if not forms:
                return
            form = self.chance.choice([each for each in forms if "menu" in each] or forms)
            self.sent.append(f"(desk) {form}")
            page = self.visitor.client.post(address, data=form, follow_redirects=True)
            assert page.status_code < 500

    def click_through(self, player, command, *, sure=False, done=lambda: False, **fields):
        """Gives the last answer. One who is `sure` never backs out."""
        for _ in range(10):
            answer = self.send(player, command, **fields)
            if not answer.token or done():
                break
            forward = [label for label in answer.labels if label not in BACKWARDS]
            choices = (
                forward if forward and (sure or self.chance.random() < 0.9) else answer.labels or ANSWERS
            )
            command, fields = f"pick {answer.token} {self.chance.choice(choices)}", {}
        return answer

    def send(self, player, command, **fields):
        self.sent.append(f"{player.name}: {command}")
        dice = self.table.server.dice
        rolled, before = dice.rolled, self.log.latest()
        answer = player.do(command, **fields)
        if answer.lines and answer.lines[0][0] == "refused":
            since = self.log.following(before, (LEDGER, ROLLS))[0]
            assert all(event.kind == "time" for _, event in since), "A refusal changed something."
            assert dice.rolled == rolled, "A refusal came after a die was rolled."
        assert player is self.gm or NOTE not in repr(answer), "A player was shown a staff note."
        return answer

    def latest(self):
        return self.table.run(lambda game: [e.receipt for e in latest_events(game) if e.kind != "time"][:1])

    def check_the_sheets(self):
        for sheet in self.table.run(stored_sheets):
            for key, rule in sheet.rules.values.items():
                if key in sheet.rules.pools:
                    assert rule.min <= sheet.value(key) <= sheet.maximum(key), key
                elif rule.group == "balances":
                    assert sheet.value(key) >= 0, key

    def check_the_books(self):
        """Gives the kinds of event that have been recorded."""
        assert list(audit.begin(self.table.server, "main", OPERATOR)) == []
        events = self.table.events()
        for event in events:
            assert event.visibility == "staff" or NOTE not in event.text
            if event.kind in MOVES_BETWEEN_PLAYERS:
                assert_conserved(event)
        return {event.kind for event in events}


def forms_on(page, chance):
    """For each button, what a browser would send, with the fields filled in at random."""
    for form in re.findall("<form.*?</form>", page, re.DOTALL):
        fields = {}
        for tag in re.findall("<(?:input|textarea) .*?>", form, re.DOTALL):
            if name := re.search('name="(.*?)"', tag):
                value = re.search('value="(.*?)"', tag)
                fields[name[1]] = (
                    value[1] if value and "hidden" in tag else chance.choice(ANSWERS[:3] + ANSWERS)
                )
        for name, options in re.findall(r'<select[^>]* name="(\w+)"(.*?)</select>', form, re.DOTALL):
            fields[name] = chance.choice(re.findall('value="(.*?)"', options) or [""])
        for button in re.findall("<button(.*?)>", form, re.DOTALL):
            pressed = fields | dict(re.findall(r'name="(\w+)" value="(.*?)"', button))
            yield {name: html.unescape(value) for name, value in pressed.items()}


def stored_sheets(game):
    """Without what time has done since, which is recorded only when a sheet is opened."""
    ids = [sheet.id for sheet in roster.search(game, limit=200)[0]]
    found = [Sheet(each, game.rules) for each in game.tx.browse(CHARACTER, ids)]
    # Not by id, which is not seeded.
    return sorted(found, key=lambda sheet: sheet.character.name)


def latest_events(game):
    return game.log.page(EventFilter(), 8)[0]


def assert_conserved(event):
    moved = Counter()
    for change in event.changes:
        moved["prestige" if change.field == "pool" else change.field] += change.delta
    for edit in event.edits:
        for item, sign_ in ((edit.before, -1), (edit.after, 1)):
            if edit.part == "items" and item:
                moved[item["kind"]] += sign_ * item.get("count", 1)
    assert not any(moved.values()), event.text
