"""What a fight costs in clicks and in chat, counted through the shipped script. A touch is a click."""

import re
import statistics

import pytest

from hudserver.rules.inventory import equip_new
from hudserver.services.server import Server
from hudserver.services.sheets import characters
from hudserver.store.store import Store
from tests.applications import reused
from tests.sim import Sim
from tests.table import Clock, Table, TableDice

NAMES = {"Ann": "Vesper Kaine", "Bob": "Brick", "Cy": "Mojo"}
# Initiative for the three players, and then for the two guards.
IN_ORDER = "d100:90 d100:80 d100:70 d100:30 d100:20"
HIT, MISS = "d100:30 d100:90", "d100:90 d100:30"


class Party:
    """Three armed players, a GM, and a bystander who hears what is said aloud."""

    def __init__(self, table, weapon="pistol", **totals):
        self.sim = sim = Sim(table)
        self.gm, self.bystander = sim.arrive("Gail", role="gm"), sim.arrive("Stan")
        self.players = [sim.arrive(name) for name in NAMES]
        self.clicks = 0

        def create(game):
            for avatar, name in zip(self.players, NAMES.values(), strict=True):
                sheet = characters.blank(game.rules, name, avatar.key)
                equip_new(sheet, weapon)
                characters.set_totals(sheet, totals)
                game.record(
                    "create", name, about=[characters.admit(game, sheet.character)], visibility="staff"
                )

        table.run(create)
        self.bystander.chat.clear()

    def menu(self, avatar, *labels):
        self.clicks += 1
        avatar.hud.touch()
        self.pick(avatar, *labels)

    def pick(self, avatar, *labels):
        for label in labels:
            assert label in avatar.dialog.labels, "turning a page would be a click too"
            self.clicks += 1
            avatar.pick(label)

    def call_to_arms(self, played="By themselves"):
        """All but the last Accept, which rolls the initiative."""
        self.menu(self.gm, "GM…", "NPCs", "New fight…", "Everyone near", "2", "Guard", played)
        for avatar in self.players[:-1]:
            self.pick(avatar, "Accept")

    def begin(self):
        self.call_to_arms()
        with self.sim.dice(IN_ORDER):
            self.pick(self.players[-1], "Accept")

    def fight_it_out(self):
        for _ in range(200):
            if any("The fight is over" in line for line in self.bystander.heard):
                return
            up = next(each for each in self.players if each.dialog and "Attack" in each.dialog.labels)
            up.pick("Again" if "Again" in up.dialog.labels else "Attack")
            while up.dialog and up.dialog.message.startswith("Attack"):
                offered = up.dialog.labels
                up.pick(
                    next(
                        e for e in ("Guard A", "Guard B", "Pistol", "Rifle", "Reload Pistol") if e in offered
                    )
                )
        raise AssertionError("The fight never ended.")


@pytest.fixture
def server(redis_client):
    """The real one, in place of this folder's stand-in."""
    return reused(Server(Store(redis_client), TableDice(), Clock(), rate_limit=0))


@pytest.fixture
def party(table):
    return Party(table)


@pytest.mark.parametrize(("game", "weapon"), [("insilico", "pistol"), ("fsrpg", "rifle")])
def test_a_gm_sets_three_players_against_two_new_npcs_in_eleven_clicks_and_one_line(server, game, weapon):
    party = Party(Table(server, game), weapon)
    party.call_to_arms("I play them")
    party.pick(party.players[-1], "Accept")
    assert party.clicks == 11
    [line] = party.bystander.heard
    assert line.startswith("A fight begins: Vesper Kaine, Brick and Mojo against Guard A and Guard B")


def test_npcs_take_their_turns_with_no_click_and_an_attack_is_repeated_with_one(party):
    ann, bob, cy = party.players
    party.begin()
    with party.sim.dice(MISS):
        party.pick(ann, "Attack", "Guard A", "Pistol")
    with party.sim.dice(MISS):
        party.pick(bob, "Attack", "Guard B", "Pistol")
    with party.sim.dice(f"{HIT} {HIT} {IN_ORDER}"):
        party.pick(cy, "Pass")
    first, second, new_round = party.bystander.heard[-3:]
    assert first.startswith("Guard A (NPC) attacks Vesper Kaine (Pistol): 30/50 vs 90/40. Hit for 12")
    assert second.startswith("Guard B (NPC) attacks Brick")
    assert new_round.startswith("Round 2")
    assert party.gm.dialog is None
    assert "Health 28/40" in ann.hud.hover_text

    party.clicks = 0
    with party.sim.dice(HIT):
        party.pick(ann, "Again")
    assert party.clicks == 1
    assert party.bystander.heard[-1].startswith("Vesper Kaine attacks Guard A (Pistol): 30/40 vs 90/40")


def test_a_defeated_npcs_pistol_is_taken_in_three_clicks_with_none_from_the_gm(table):
    party = Party(table, ranged_weapons=80, endurance=35, strength=35)
    party.begin()
    party.fight_it_out()
    looter = next(each for each in party.players if party.sim.sheet(each).value("health") > 0)
    party.clicks = 0
    party.menu(looter, "Loot", "Pistol")
    assert party.clicks == 3
    assert "pistol.2" in party.sim.sheet(looter).character.items
    assert re.search("takes Pistol.* from Guard A", party.bystander.heard[-1])
    assert party.gm.dialog is None


@pytest.mark.parametrize(("game", "weapon"), [("insilico", "pistol"), ("fsrpg", "rifle")])
def test_an_attack_line_is_usually_within_110_characters_and_shows_both_dice(server, game, weapon):
    table = Table(server, game)
    party = Party(table, weapon, **({"con": 5, "wil": 5, "agl": 3} if game == "fsrpg" else {}))
    party.call_to_arms()
    party.pick(party.players[-1], "Accept")
    party.fight_it_out()
    lengths = []
    for event in table.events(kind="attack"):
        [line] = [each for each in party.bystander.heard if each.endswith(f"#{event.receipt}")]
        attack_die = event.test.die if event.test else event.facts["attack_die"]
        assert re.search(rf": {attack_die}[/+].* vs {event.facts['defence_die']}[/+]", line)
        lengths.append(len(line))
    assert len(lengths) >= 8
    assert max(statistics.median(lengths), statistics.mean(lengths)) <= 110
