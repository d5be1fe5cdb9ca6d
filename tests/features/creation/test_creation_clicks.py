"""What making a character costs in clicks, through the shipped script.

A click is a touch, a button (one that turns a page too) or the Submit of a text box.
"""

import pytest

from hudserver.commands.menus import NEXT
from hudserver.services.server import Server
from hudserver.store.store import Store
from tests.applications import reused
from tests.sim import Sim
from tests.table import Clock, Table, TableDice

MOST_CLICKS = 35


@pytest.fixture
def server(redis_client):
    """The real one, in place of this folder's stand-in."""
    return reused(Server(Store(redis_client), TableDice(), Clock(), rate_limit=0))


class Player:
    """Presses only what is on the screen, so no page turn goes uncounted."""

    def __init__(self, table):
        self.sim = Sim(table)
        self.avatar = self.sim.arrive("Ann")
        self.sim.menu(self.avatar)
        self.clicks = 1

    def press(self, *labels):
        for label in labels:
            shown = self.avatar.dialog.labels
            assert label in shown, self.avatar.dialog
            assert [each for each in shown if each.startswith("Next")] in ([], [NEXT])
            self.sim.pick(self.avatar, label)
            self.clicks += 1

    def submit(self, *texts):
        for text in texts:
            self.avatar.answer(text)
            self.clicks += 1

    @property
    def sheet(self):
        return self.sim.sheet(self.avatar)


def test_a_character_with_every_field_filled_and_every_point_spent_takes_at_most_35_clicks(table):
    ann = Player(table)
    ann.press("Create", "Step by step")
    ann.submit("Mojo")
    ann.press("Female", "2464")
    ann.submit("3 May", "Research")
    ann.press("AGIS", "Human", "Intelligence", "Agility", "Endurance", "Strength")
    ann.press("Programming", NEXT, "Sneaking", "Dodge", NEXT, "Hacking")
    ann.submit("Old soldier; Well connected", "In debt; Wanted", "Shuttle pilot; First aid")
    ann.press("Health", "3", "Willpower", "2", "Specialisations…", "Hacking", "10", "Dodge", "5")
    ann.submit("Came up from the docks.")
    assert "lost" not in ann.avatar.dialog.message
    ann.press("Finish")

    assert ann.clicks == 34 <= MOST_CLICKS
    sheet = ann.sheet
    wanted = {"hacking": 60, "sneaking": 50, "dodge": 55, "programming": 50, "health": 48, "willpower": 13}
    assert {key: sheet.value(key) for key in wanted} == wanted
    assert len(sheet.character.traits) == 6
    assert {"birthday", "division", "dossier", "faction", "serial"} <= sheet.character.profile.keys()


def test_a_preset_takes_four_clicks_and_the_web_builder_is_offered_first(table):
    ann = Player(table)
    ann.press("Create")
    assert ann.avatar.dialog.message.splitlines()[1].startswith("Web builder")
    ann.press("Enforcer")
    ann.submit("Brick")
    assert (ann.clicks, ann.sheet.character.items["pistol"].equipped) == (4, True)


def test_an_fsrpg_character_with_ready_traits_takes_18_clicks(server):
    ann = Player(Table(server, "fsrpg"))
    ann.press("Create", "Step by step")
    ann.submit("Cloud")
    ann.press("Starlight Bio", "Starlight", "WIL", "STR", "AGL", "CON", "INT", "Tough", "Clumsy", "Headbutt")
    ann.submit("Tall", "Quiet", "Unknown")
    ann.press("Finish")
    assert ann.clicks == 18
    assert (ann.sheet.value("hp"), ann.sheet.value("agl")) == (16, 2)
