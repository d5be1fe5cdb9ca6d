"""Players who act at random, by menus and by typing."""

import random
from collections import Counter

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from hudserver.commands.registry import every_command
from hudserver.rules.sheet import Sheet
from hudserver.services.documents import CHARACTER
from hudserver.services.server import Server
from hudserver.services.sheets import roster
from hudserver.store.log import EventFilter
from hudserver.store.store import Store
from tests.applications import reused
from tests.table import Clock, Table, TableDice

NAMES = {"ann": "Ann", "bob": "Bob", "cy": "Zoë “Ash” 影"}
ANSWERS = ["1", "2", "10", "40", "-5", "99999999999", "ann", "bob", "a reason", "影" * 80, "/me @x://", "2d6"]
MOVES_BETWEEN_PLAYERS = ("transfer", "give")
# Whichever of these a game has; the others are refused.
OPENINGS = ["fight bob", "spar bob", "scene start", "scene invite bob", "fight join", "fight start"]
COMMON = [
    "award",
    "heal",
    "undo",
    "give",
    "pay",
    "trade",
    "buy",
    "shop",
    "equip",
    "turn",
    "turn",
    "test",
    "damage",
]
SEEDS = st.integers(0, 2**32)


class CountedDice(TableDice):
    rolled = 0

    def roll(self, sides):
        self.rolled += 1
        return super().roll(sides)


class Play(RuleBasedStateMachine):
    def __init__(self, redis_client, game, seen):
        super().__init__()
        redis_client.flushall()
        self.seen = seen
        server = reused(Server(Store(redis_client), CountedDice(), Clock(), rate_limit=0))
        self.table = table = Table(server, game)
        rules = table.run(lambda game: game.rules)
        rich = {rule.key: min(rule.max, 5000) for rule in rules.in_group("balances")}
        self.players = [table.player(name, character, **rich) for name, character in NAMES.items()]
        self.players += [table.gm("Gail", "Warden", **rich)]
        self.commands = [each.name for each in every_command() if each.help and each.exists_in(rules)]
        self.words = [*ANSWERS, "near", "cy", *rules.values, *rules.spec.items]

    @initialize(seed=SEEDS, in_a_fight=st.booleans())
    def gather(self, seed, in_a_fight):
        chance = random.Random(seed)
        # Left to chance, these are reached too seldom for every game's run to have them.
        for player, command in ((self.players[-1], "award ann"), (self.players[0], "pay bob")):
            self.click_through(player, command, chance)
        if in_a_fight:
            for command in OPENINGS:
                self.click_through(self.players[0], command, chance)
                self.click_through(self.players[1], "accept", chance)

    @rule(seed=SEEDS)
    def do_what_is_common(self, seed):
        chance = random.Random(seed)
        command = chance.choice(COMMON)
        player = self.players[-1] if command in ("award", "heal", "undo") else chance.choice(self.players)
        self.click_through(player, command, chance)

    @rule(seed=SEEDS)
    def wander_the_menus(self, seed):
        chance = random.Random(seed)
        self.click_through(chance.choice(self.players), "menu", chance)

    @rule(seed=SEEDS)
    def finish_a_command_by_clicking(self, seed):
        chance = random.Random(seed)
        self.click_through(chance.choice(self.players), chance.choice(self.commands), chance)

    @rule(seed=SEEDS)
    def type_anything(self, seed):
        chance = random.Random(seed)
        words = [chance.choice(self.commands), *chance.choices(self.words, k=chance.randrange(4))]
        self.click_through(chance.choice(self.players), " ".join(words), chance, via="chat")

    @rule(seed=SEEDS)
    def answer_prompts(self, seed):
        chance = random.Random(seed)
        for player in self.players:
            self.click_through(player, "sync", chance)

    @rule(seconds=st.sampled_from([30, 400, 4000, 90_000]))
    def wait(self, seconds):
        self.table.wait(seconds)

    def click_through(self, player, command, chance, **fields):
        for _ in range(10):
            answer = self.send(player, command, **fields)
            if not answer.token:
                return
            forward = [label for label in answer.labels if label not in ("◂ Back", "No", "Decline", "Other…")]
            choices = forward if forward and chance.random() < 0.9 else answer.labels or ANSWERS
            command, fields = f"pick {answer.token} {chance.choice(choices)}", {}

    def send(self, player, command, **fields):
        dice = self.table.server.dice
        rolled, before = dice.rolled, self.latest()
        answer = player.do(command, **fields)
        if answer.lines and answer.lines[0][0] == "refused":
            assert self.latest() == before, f"A refusal changed something: {command}"
            assert dice.rolled == rolled, f"A refusal came after a die was rolled: {command}"
        return answer

    def latest(self):
        return self.table.run(lambda game: [e.receipt for e in latest_events(game) if e.kind != "time"][:1])

    @invariant()
    def the_books_balance(self):
        sheets = self.table.run(stored_sheets)
        totals = Counter()
        for event in self.table.events():
            self.seen.add(event.kind)
            for change in event.changes:
                totals[change.character, change.field] += change.delta
            if event.kind in MOVES_BETWEEN_PLAYERS:
                assert_conserved(event)
        for sheet in sheets:
            for key, rule_ in sheet.rules.values.items():
                assert sheet.character.values.get(key, 0) == totals[sheet.id, key], key
                if key in sheet.rules.pools:
                    assert rule_.min <= sheet.value(key) <= sheet.maximum(key), key
                elif rule_.group == "balances":
                    assert sheet.value(key) >= 0, key


def stored_sheets(game):
    """Without what time has done since, which is recorded only when a sheet is opened."""
    ids = [sheet.id for sheet in roster.search(game, limit=200)[0]]
    return [Sheet(each, game.rules) for each in game.tx.browse(CHARACTER, ids)]


def latest_events(game):
    return game.log.page(EventFilter(), 8)[0]


def assert_conserved(event):
    moved = Counter()
    for change in event.changes:
        moved["prestige" if change.field == "pool" else change.field] += change.delta
    for edit in event.edits:
        for item, sign in ((edit.before, -1), (edit.after, 1)):
            if edit.part == "items" and item:
                moved[item["kind"]] += sign * item.get("count", 1)
    assert not any(moved.values()), event.text
