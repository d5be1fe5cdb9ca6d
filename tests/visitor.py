"""A person at the pages, through Flask's test client: quick, and with no scripts. See tests/browser.py for those.

ann = Visitor(table, player)            # signed in by the HUD's link; or operator=True; or neither
ann.get("/c/main/").text
ann.post("/c/main/roles", role="gm")    # with this browser's form token; follows the redirect
"""

import re
from urllib.parse import urlsplit


class Visitor:
    def __init__(self, table, player=None, *, operator=False):
        self.client = table.app.test_client()
        if operator:
            self.post("/sign-in", token=table.server.admin_token)
        if player:
            self.post(urlsplit(player.ok("web").last("url")[0]).path)

    def get(self, path, **query):
        return self.client.get(path, query_string=query or None, follow_redirects=True)

    def form_token(self):
        return re.search('name="csrf" value="(.+?)"', self.client.get("/sign-in").text)[1]

    def post(self, path, **fields):
        return self.client.post(path, data={"csrf": self.form_token()} | fields, follow_redirects=True)
