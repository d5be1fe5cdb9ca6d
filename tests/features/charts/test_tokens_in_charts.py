import re

from hudserver.services.access import api_tokens
from tests.visitor import Visitor
from tests.web.pages import C


def test_the_chart_tells_each_token_from_the_operator(table):
    ann = table.player("Ann")
    token = table.run(lambda game: api_tokens.create(game, "Quest bot", "full")).secret
    for secret, path, body in [
        (token, "awards", {"characters": [ann.sheet.id], "amount": 30}),
        (token, f"characters/{ann.sheet.id}/adjustments", {"value": "prestige", "amount": -5}),
        (table.server.admin_token, "awards", {"characters": [ann.sheet.id], "amount": 7}),
    ]:
        headers = {"Authorization": f"Bearer {secret}"}
        table.client.post(f"/api/v1/communities/main/{path}", json=body | {"reason": "x"}, headers=headers)
    chart = Visitor(table, operator=True).get(f"{C}/charts").text
    assert re.search("25 · [^<]*Quest bot", chart) and "7 · The operator<" in chart
