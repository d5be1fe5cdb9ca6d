"""Several requests at once, against a real Redis."""

from concurrent.futures import ThreadPoolExecutor


def accepted(table, gm, commands):
    def send(request):
        body, headers = request
        return table.app.test_client().post("/hud/v1/main", data=body, headers=headers).text

    with ThreadPoolExecutor(8) as pool:
        return sum(reply.startswith("say") for reply in pool.map(send, map(gm.request, commands)))


def test_eight_undos_at_once_reverse_an_award_once(table):
    ann, gm = table.player("Ann", prestige=500), table.gm()
    for _ in range(10):
        assert accepted(table, gm, [f"undo {gm.ok('award ann 10 x').receipt}"] * 8) == 1
    assert ann.value("prestige") == 500


def test_awards_at_once_to_different_players_stop_at_the_daily_cap(table):
    players, gm = [table.player(f"P{letter}") for letter in "abcdefgh"], table.gm()
    table.set(daily_award_cap=35)
    assert accepted(table, gm, [f"award {each.key} 10 x" for each in players]) == 3
    assert sum(each.value("prestige") for each in players) == 30
