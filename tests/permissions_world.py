"""A community with something of everything in it, to which Redis can be put back after each attempt."""

import re
from urllib.parse import urlsplit

from hudserver.features.creation.service import admission
from hudserver.features.notecards import service as imports
from hudserver.services import look
from hudserver.services.access import api_tokens
from hudserver.services.actor import Actor
from hudserver.services.house_rules import revisions
from hudserver.services.sheets import characters
from tests.cards import NEW
from tests.permissions_table import HOUSE_RULES, PREPARATIONS, ROUTES_RULESET, shipped_base
from tests.shared.pictures import png
from tests.table import Player, Table
from tests.visitor import Visitor

# Leaves an attribute of either kind, and opens an element that no page has.
MARKUP = "'\"><u>"
# What only its owner and staff may read.
ANNS_SECRETS = ("whisperedroll", "gmsonlyroll", "annsdossier")
CYS_SECRETS = ("sharersroll",)
STAFF_SECRETS = ("barredfor",)

# Each key with its dump and its content. Reading a large hash or set can reorder its dump.
_DUMP = """
local found = {}
for _, key in ipairs(redis.call('KEYS', '*')) do
  local reader = ({hash = 'HGETALL', set = 'SMEMBERS'})[redis.call('TYPE', key).ok]
  local dump = redis.call('DUMP', key)
  local content = reader and redis.call(reader, key) or {dump}
  table.sort(content)
  found[#found + 1] = ARGV[1] == 'whole' and {key, dump} or key .. ' ' .. redis.sha1hex(table.concat(content))
end
return ARGV[1] == 'whole' and found or table.concat(found, '\\n')
"""


class World:
    def __init__(self, server, redis, ruleset):
        """`ruleset` is a name in tests/permissions_table.py. House rules are applied to their base's world."""
        self.server, self.redis, self.ruleset = server, redis, ruleset
        base = shipped_base(ruleset)
        game = base or ROUTES_RULESET
        self.table = table = Table(server, game, max_characters=5, new_characters_per_month=5)
        self.other = Table(server, game, "other")
        rich = {"prestige": 5000, "credits": 5000} if game == "insilico" else {}
        self.ann = ann = table.player("Ann", f"Mojo {MARKUP}name", **rich)
        self.bob, self.cy = table.player("Bob", "Brick", **rich), table.player("Cy", "Cipher", **rich)
        self.gail, self.ada, self.olga = (
            table.gm("Gail", "Gale"),
            table.gm("Ada", role="admin"),
            self.other.gm(role="admin"),
        )
        self.ids = {"mojo": ann.sheet.id, "shared": self.cy.sheet.id, "bob": self.bob.key}
        self.ids |= {
            "gail": self.gail.key,
            "public_roll": ann.ok(f"roll d6 {MARKUP}comment").receipt,
            "private_roll": ann.ok("private d6 whisperedroll").receipt,
            "gm_roll": ann.ok("gmroll d6 gmsonlyroll").receipt,
        }
        self.act(self.cy, "private d6 sharersroll", "gmroll d6 sharersroll", "character share anyone")
        self.act(ann, f"title {MARKUP}title")
        table.run(
            lambda game: look.change(game, name=MARKUP, line=MARKUP, about=MARKUP, colour="", logo=png())
        )
        self.act(self.cy, f"scene start {MARKUP}scene")
        if furnish := {"insilico": self._insilico, "fsrpg": self._fsrpg, "cyno": self._cyno}.get(base):
            furnish()
        if ruleset in HOUSE_RULES:
            table.run(lambda game: revisions.apply(game, HOUSE_RULES[ruleset], change_game=True))
            # Opening a sheet brings it under the latest rules, which must not count as a change later.
            for player in table.players:
                player.sync()
        for prepare in PREPARATIONS.get(ruleset, ()):
            prepare(self)
        self.huds = self._huds()
        self.save()

    def act(self, player, *commands):
        for command in commands:
            answer = player.ok(command)
            if "Yes" in answer.labels:
                assert not player.pick("Yes").refused

    def sign_in_everyone(self):
        """Sets `browsers` to each person's cookie and form token, and `tokens` to each API caller's header."""
        self.ids["spare"] = self.table.run(self._spare_character)
        people = {"owner": self.ann, "player": self.bob, "gm": self.gail, "admin": self.ada}
        visitors = {name: Visitor(self.table, player) for name, player in people.items()}
        visitors |= {"stranger": Visitor(self.table), "outsider": Visitor(self.table, self.olga)}
        visitors["operator"] = Visitor(self.table, operator=True)
        assert visitors["outsider"].get("/c/other/settings").status_code == 200
        self.browsers = {
            name: (each.form_token(), f"hud_session={each.client.get_cookie('hud_session').value}")
            for name, each in visitors.items()
        }
        full = self.table.run(lambda game: api_tokens.create(game, "full", "full"))
        reading = self.table.run(lambda game: api_tokens.create(game, f"{MARKUP}token", "read-only"))
        foreign = self.other.run(lambda game: api_tokens.create(game, "full", "full"))
        issued = {"full token": full, "read-only token": reading, "other token": foreign}
        secrets = {name: each.secret for name, each in issued.items()} | {"operator": self.server.admin_token}
        self.tokens = {name: {"Authorization": f"Bearer {secret}"} for name, secret in secrets.items()}
        # A token's first use is noted, whatever it asks for.
        for header in self.tokens.values():
            self.table.client.get("/api/v1/rulesets", headers=header)
        self.tokens["no token"] = {}
        self._read_forms(visitors["gm"])
        self.ids |= {"token": reading.token.id, "full_token": full.secret, "admin_token": secrets["operator"]}
        self.ids["link"] = urlsplit(self.bob.ok("web").last("url")[0]).path.rpartition("/")[2]
        self.save()

    def _spare_character(self, game):
        """One of Ann's that she is not playing."""
        sheet = characters.admit(game, characters.blank(game.rules, "Spare", self.ann.key, None).character)
        game.record("create", "a spare", about=[sheet], visibility="private")
        game.avatar(self.ann.key).active = self.ids["mojo"]
        return sheet.id

    def filled(self, template):
        if callable(template):
            return template(self)
        if isinstance(template, dict):
            return {key: self.filled(each) for key, each in template.items()}
        if isinstance(template, list):
            return [self.filled(each) for each in template]
        return template.format_map(self.ids) if isinstance(template, str) else template

    def save(self):
        self._dumps, self._digests = dict(self.redis.eval(_DUMP, 0, "whole")), self._digests_now()

    def put_back(self):
        """Gives the keys that had changed."""
        changed = sorted({line.rpartition(b" ")[0] for line in self._digests ^ self._digests_now()})
        with self.redis.pipeline() as steps:
            for key in changed:
                steps.delete(key)
                if key in self._dumps:
                    steps.restore(key, 0, self._dumps[key])
                # The store's copies rely on versions never going back.
                self.server.store.remember(key.decode(), b"")
            steps.execute()
        return [key.decode() for key in changed]

    def _digests_now(self):
        return set(self.redis.eval(_DUMP, 0, "digests").split(b"\n"))

    def _huds(self):
        table = self.table
        outsider, unpaired = Player(table, "Olga", self.olga.key), Player(table, "Gail", self.gail.key)
        outsider.personal_key = self.olga.personal_key
        huds = {"stranger": table.avatar("Stan"), "player": self.bob, "owner": self.ann, "gm": self.gail}
        huds |= {"outsider": outsider, "unpaired gm": unpaired}
        for hud in huds.values():
            hud.sync()
        return huds

    def _insilico(self):
        table, ann, gail = self.table, self.ann, self.gail
        sue = table.player("Sue", "Barred")
        card = NEW.replace("Research", f"{MARKUP}profile").replace("Vesper", "Mojito")
        card = card.replace("Born in the stacks", f"annsdossier {MARKUP}card")
        waiting, sent_back = (
            table.run(lambda game: imports.submit(game, card), Actor(ann.key)) for _ in range(2)
        )
        table.run(lambda game: admission.reject(game, game.sheet(sent_back.sheet.id), f"{MARKUP}note"))
        self.api("PATCH", "items/knife", label=f"{MARKUP}item")
        self.act(ann, "faction join agis", f"perk request {MARKUP}perk", "damage 5")
        self.act(self.cy, "faction join agis")
        self.api("PUT", f"suspensions/{sue.key}", reason=f"barredfor {MARKUP}")
        npc, joined, beaten = (
            each["id"] for each in self.api("POST", "npcs", template="guard", count=3)["npcs"]
        )
        self.act(gail, f"npc join ={joined} Cy", f"hurt ={beaten} 200")
        dee, eve, fay, _ = (table.player(name) for name in ("Dee", "Eve", "Fay", "Gus"))
        self.act(dee, "fight Eve")
        self.act(eve, "accept")
        self.act(gail, "encounter near except Ann Bob Cy 1 thug")
        self.act(fay, "accept")
        self.act(self.ada, "fund Gail 10 trusted")
        self.act(gail, "difficulty set vault -10", "grant Ann knife found")
        self.act(gail, "achievement grant Ann Hero", "officer appoint Cy", "seller approve Cy all")
        self.ids |= {
            "sue": sue.key,
            "barred": sue.sheet.id,
            "waiting": waiting.sheet.id,
            "card_version": waiting.version,
            "sent_back": sent_back.sheet.id,
            "scene": self.cy.sheet.character.scene,
            "award": gail.ok(f"award Ann 5 {MARKUP}reason").receipt,
            "mission": self.api("POST", "missions", title="Courier", values={"prestige": 5})["id"],
            "npc": npc,
            "joined": joined,
            "beaten": beaten,
        }
        # Opening a sheet brings it under the latest rules, which must not count as a change later.
        table.run(lambda game: [game.sheet(self.ids[each]) for each in ("waiting", "sent_back", "barred")])

    def _fsrpg(self):
        self.act(self.ann, "ability design Poke physical 1d4 str a poke")
        self.act(self.gail, "trait give Ann quality Brave", "ability grant Ann nova")
        self.act(self.bob, "battle Cy revenge")
        self.act(self.cy, "accept")
        self.table.player("Dee")
        self.act(self.gail, "hurt Dee 10000")

    def _cyno(self):
        self.act(self.table.avatar("Dee"), "create fighter Dee")
        self.act(self.gail, f"hurt Cy {self.cy.value('health') + 1}")

    def api(self, method, path, **body):
        headers = {"Authorization": f"Bearer {self.server.admin_token}"}
        address = f"/api/v1/communities/main/{path}"
        response = self.table.client.open(address, method=method, json=body, headers=headers)
        assert response.status_code < 300, response.text
        return response.json

    def _read_forms(self, gm):
        def seen(page, after):
            return re.search('name="seen" value="(.+?)"', gm.get(page).text.partition(after)[2])[1]

        self.ids |= {
            "sheet_seen": seen("/c/main/approvals", "/sheet/reject"),
            "perk_seen": seen("/c/main/approvals", "/perk/reject"),
            "item_seen": seen("/c/main/catalogue/items/knife", "<main"),
            "revision": self.table.run(lambda game: game.community.revision.number),
        }
