"""A scripted server that checks signatures and keeps replies as the real one does."""

import hashlib

from hudserver.commands.boxes import layout
from hudserver.services.sheets.appearance import OwnButton
from tests.region import Response, script

URL = "https://hud.example/hud/v1/main"
SECRET = "test-secret"
NUDGE_CHANNEL = -48151101
BUTTONS = [
    OwnButton("Tech", "roll tech", "#0000ff"),
    OwnButton("Dice", "rolldice", "#ffff00"),
    OwnButton("Sheet", "sheet", "#ff0000"),
]


def hud_script(url=URL, secret=SECRET):
    return script("hud.lsl", SERVER_URL=url, HUD_SECRET=secret)


def signature(key, body):
    inner = hashlib.sha256(key.encode() + b"|" + body).hexdigest()
    return hashlib.sha256(f"{key}:{inner}".encode()).hexdigest()


def reply(*lines, status=200):
    return Response(status, "".join("\t".join(line) + "\n" for line in [*lines, ("end",)]).encode())


class StandIn:
    def __init__(self, unix_time):
        self.unix_time = unix_time
        self.secret = SECRET
        self.answers = {"sync": [("status", "Ann", "Health 80/80"), ("voice", "2", "Mojo")]}
        self.buttons = BUTTONS
        self.inbox = []
        self.acted = []
        self.kept = {}

    def __call__(self, request):
        form = request.form
        assert request.method == "POST"
        assert request.headers["Content-Type"] == "application/x-www-form-urlencoded"
        assert form["avatar"] == request.headers["X-SecondLife-Owner-Key"]
        if request.headers["X-Hud-Signature"] != signature(self.secret, request.body):
            return reply(("refused", "Wrong secret."), status=401)
        if form["id"] in self.kept:
            body, kept_unix, response = self.kept[form["id"]]
            assert body == request.body, "an id was reused with another body"
            assert self.unix_time() - kept_unix < 900, "resent after the reply was forgotten"
            return response
        if abs(int(form["time"]) - self.unix_time()) > 300:
            return reply(("refused", "Stale."), status=401)
        command = form["cmd"]
        lines = self.answers.get(command, [("say", f"did {command[:100]}")])
        if command == "sync":
            lines, self.inbox = lines + self.inbox, []
            if boxes := int(form["boxes"]):
                lines += [(line,) for line in layout(self.buttons, boxes, form["row"])]
        else:
            self.acted.append(command)
        self.kept[form["id"]] = (request.body, self.unix_time(), reply(*lines))
        return reply(*lines)


def sent(region, command):
    return [request for request in region.requests if request.form["cmd"] == command]
