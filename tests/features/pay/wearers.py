"""Players whose requests carry a region and a position, as the grid's do."""

from hudserver.features.pay.service import schedule, stipends
from tests.shared.pay import REGION
from tests.table import Answer, lines_within_limits


def request(player, command="sync", *, region=REGION, at=(100, 100, 20), hud="one", **fields):
    body, headers = player.request(command, **fields)
    headers |= {
        "X-SecondLife-Region": f"{region} (256000, 256000)",
        "X-SecondLife-Local-Position": "({}, {}, {})".format(*at),
        "X-SecondLife-Object-Key": hud,
    }
    return body, headers


def send(player, command="sync", **details):
    answer = Answer(lines_within_limits(player.table.post(*request(player, command, **details)).data))
    assert "hit a fault" not in answer.refused
    player.menu = answer if answer.token else player.menu
    return answer


def play(table, minutes, active=(), idle=(), **details):
    """Everyone syncs now and then every two minutes, and the active roll first. Gives what each was told."""
    told = dict.fromkeys([*active, *idle], "")
    for passed in range(0, minutes + 1, 2):
        table.wait(120 if passed else 0)
        for player in told:
            if player in active:
                player.ok("roll")
            told[player] += send(player, **details).told + "\n"
    return told


def stipend(table, name, amount, **terms):
    table.run(lambda game: stipends.define(game, {"name": name, "amount": str(amount), **terms}))


def gathering(table, **terms):
    terms = {"title": "Market", "starts": "today 2pm", "region": REGION, "minutes": 60, "award": 7} | terms
    return table.run(lambda game: schedule.add(game, terms)).facts["scheduled"]
