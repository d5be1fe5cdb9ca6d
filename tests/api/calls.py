"""What the API's tests share."""

from types import SimpleNamespace

from hudserver.rules.checks import prepare
from hudserver.services import rolls
from hudserver.services.actor import Actor

TOKEN = "the-operators-token"
COMMUNITIES = "/api/v1/communities"
C = f"{COMMUNITIES}/club"
ANN = "aaaaaaaa-1111-4111-8111-111111111111"
BO = "bbbbbbbb-2222-4222-8222-222222222222"


def create(api, name="Vesper", avatar=ANN, **more):
    response = api.post(f"{C}/characters", json={"avatar": avatar, "name": name, **more})
    assert response.status_code == 201, response.text
    return response.json


def roll(server, die, avatar=ANN, **options):
    """The event of a Tech test on which the die shows `die`."""
    server.dice = SimpleNamespace(roll=lambda sides: die)

    def tech(game):
        return rolls.roll_test(game, game.own_sheet(), prepare(game.own_sheet(), "tech"), **options)

    return server.run("club", Actor(avatar), tech)


def pages(api, path, **query):
    found = [api.get(path, query_string=query).json]
    while found[-1]["next"]:
        found.append(api.get(path, query_string={**query, "cursor": found[-1]["next"]}).json)
    return [page["items"] for page in found]


def fault(response):
    """The status and field of an error, which must have the documented shape."""
    body = response.json
    assert set(body) == {"code", "message", "field", "errors"}
    assert body["code"] == response.status_code
    assert body["message"]
    assert body["field"] == next(iter(body["errors"]), None)
    return response.status_code, body["field"]
