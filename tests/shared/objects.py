"""Objects for tests: one made over the API that signs its own requests, and one claimed in the tests' region."""

from hudserver.dice.source import ScriptedDice
from tests.table import Answer, lines_within_limits, signed

URL = "https://hud.example/object/v1/main"


def api(table, method, path="", **body):
    headers = {"Authorization": f"Bearer {table.server.admin_token}"}
    address = f"/api/v1/communities/{table.community}/objects{path}"
    return table.client.open(address, method=method, headers=headers, json=body or None)


class Prop:
    def __init__(self, table, kind, name="Thing", **settings):
        made = api(table, "POST", name=name, kind=kind, **settings)
        assert made.status_code == 201, made.text
        self.table, self.id, self.key = table, made.json["id"], made.json["key"]

    def request(self, player, cmd="touch", **fields):
        fields = {"object": self.id, "hud": None} | fields
        body, headers = signed(self.key, player.key, cmd, self.table.server.clock(), **fields)
        del headers["X-SecondLife-Owner-Key"]
        return body, headers

    def post(self, body, headers):
        return self.table.client.post(f"/object/v1/{self.table.community}", data=body, headers=headers)

    def use(self, player, dice="", cmd="touch", **fields):
        """Exactly these dice are rolled."""
        source = self.table.server.dice
        source.script = script = ScriptedDice(dice)
        response = self.post(*self.request(player, cmd, **fields))
        source.script = None
        assert response.status_code == 200, response.text
        answer = Answer(lines_within_limits(response.data))
        assert "hit a fault" not in answer.refused
        script.finish()
        answer.opened = ["open"] in answer.lines
        return answer


def rez_and_claim(sim, gm, kind, name, *, owner=None, boxes=1, **settings):
    """A prim with the shipped script where its owner stands, claimed by clicks. `kind` is the button's label."""
    from tests.region import script

    prim = (owner or gm).rez(script("object.lsl", SERVER_URL=URL), boxes=boxes)
    sim.table.wait(5)
    prim.touch(by=gm)
    sim.pick(gm, kind, "Other…")
    gm.answer(name)
    gm.pick("Done")
    prim.id = next(each["id"] for each in api(sim.table, "GET").json["items"] if each["name"] == name)
    if settings:
        changed = api(sim.table, "PATCH", f"/{prim.id}", **settings)
        assert changed.status_code == 200, changed.text
    return prim
