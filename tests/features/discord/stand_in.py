"""A stand-in for Discord on loopback, and a sender that can reach nothing else."""

import http.client
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from hudserver.features.discord.service import status, webhook
from hudserver.features.discord.service.sender import Sender

ID, TOKEN = "123456789012345678", "made-up_Token" * 5
ADDRESS = f"https://discord.com/api/webhooks/{ID}/{TOKEN}"
HANG_UP = object()


class StandIn(ThreadingHTTPServer):
    """Answers from `script`, a list of (status, body, headers) or functions that give one, and then with 200."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests, self.taken = [], [], []
        self.timeout_seconds = 10
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.server_port, timeout=self.timeout_seconds)

    def answer(self, status, body=None, **headers):
        self.script.append((status, body, {name.replace("_", "-"): each for name, each in headers.items()}))

    @property
    def lines(self):
        return [line for content in self.taken for line in content.split("\n")]

    @property
    def receipts(self):
        return [line.rpartition("`#")[2].rstrip("`") for line in self.lines]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, message))
        answer = self.server.script.pop(0) if self.server.script else None
        answer = answer() if callable(answer) else answer
        if answer is HANG_UP:
            return
        status, body, headers = answer or (200, {"id": "1"}, {})
        if not 0 < len(message["content"].encode("utf-16-le")) <= 4000:
            status = 400
        if status == 200:
            self.server.taken.append(message["content"])
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(data)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class Link:
    """A table's webhook, with the sender that the background process would run."""

    def __init__(self, table, discord, *kinds):
        self.table, self.discord = table, discord
        self.restart()
        self.save(ADDRESS, list(kinds))

    def save(self, address=None, kinds=None):
        self.table.run(lambda game: webhook.save(game, address, kinds))

    def restart(self):
        self.sender = Sender(self.table.server, self.discord.connect)

    def turn(self, after=0):
        self.table.wait(after)
        self.sender.turn(self.table.community)

    def drain(self, turns=5):
        for _ in range(turns):
            self.turn(after=2)

    @property
    def status(self):
        return self.table.run(status.show)
