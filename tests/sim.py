"""A `Table`'s community in the tests' region, for play-throughs with the shipped script and scripted dice."""

from contextlib import contextmanager

from hudserver.dice.source import ScriptedDice
from hudserver.features.gate.service import gates
from hudserver.features.gate.service.scripts import attacher_script, gate_script
from hudserver.services.access import roles
from hudserver.services.sheets import characters
from tests.region import BODY_POINT, HUD_POINT, SECOND_LIFE, Region, over_wsgi, script

URL = "https://hud.example/hud/v1/main"


class Sim:
    def __init__(self, table, platform=SECOND_LIFE):
        self.table = table
        self.region = Region(platform, transport=over_wsgi(table.app), unix_time=table.server.clock)
        self.source = script("hud.lsl", SERVER_URL=URL, HUD_SECRET=table.secret)
        self.gate_hud = script("hud.lsl", SERVER_URL=URL)

    def arrive(self, name, *, role=None, boxes=1, metres=0):
        """An avatar wearing the HUD, as `.hud`. With a role, it is paired by menu."""
        avatar = self.region.avatar(f"{name} Resident", position=(128 + metres, 128, 20))
        avatar.hud = avatar.wear(self.source, boxes=boxes)
        if role:
            code = self.table.run(lambda game: roles.grant(game, avatar.key, role)).pairing_code
            self.menu(avatar, "Pair")
            avatar.answer(code)
        return avatar

    def gate(self, owner, *, attacher=None, **options):
        """A working gate where its owner stands, which holds the HUD with no secret and the titler."""
        made = self.table.run(lambda game: gates.create(game, "Gate"))
        gate = owner.rez(gate_script("https://hud.example", "main", made, **options))
        extra = [attacher or attacher_script()]
        gate.put("HUD", scripts=[self.gate_hud, *extra], point=HUD_POINT)
        gate.put("Titler", scripts=[script("titler.lsl"), *extra], point=BODY_POINT)
        return gate

    def link(self, avatar, boxes=1):
        """Wears the gate's HUD, as `.hud`, and confirms."""
        avatar.hud = avatar.wear(self.gate_hud, boxes=boxes)
        avatar.pick("Link")
        return avatar.hud

    def player(self, name, character, **arrival):
        """`arrive`, with a blank character."""
        avatar = self.arrive(name, **arrival)
        self.table.run(lambda game: self.make(game, avatar, character))
        avatar.teleport(new_region=False)
        return avatar

    def make(self, game, avatar, name):
        sheet = characters.admit(game, characters.blank(game.rules, name, avatar.key, None).character)
        game.record("create", name, about=[sheet], visibility="staff")

    def menu(self, avatar, *labels):
        avatar.hud.touch()
        self.pick(avatar, *labels)

    def pick(self, avatar, *labels):
        for label in labels:
            avatar.pick(label)

    def sheet(self, avatar):
        return self.table.run(lambda game: game.sheet_of(avatar.key))

    @contextmanager
    def dice(self, script):
        """Exactly these dice are rolled within the block."""
        source = self.table.server.dice
        source.script = scripted = ScriptedDice(script)
        yield
        source.script = None
        scripted.finish()
