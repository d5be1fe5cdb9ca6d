"""Awards and prices together."""

from hudserver.cases.runner import failure
from hudserver.cases.spec import read_cases


def test_a_small_game_has_awards_and_prices_without_a_pool():
    game = {
        "name": "Small",
        "groups": {"stats": {"max": 5}, "other": {}},
        "values": {"wits": {"group": "stats"}, "xp": {"group": "other"}},
        "mechanics": {
            "awards": {"balance": "xp"},
            "advancement": {"currency": "xp", "prices": {"stats": {"cost": 3}}},
        },
    }
    steps = [
        {"by": "GM", "do": "award kit 10 x"},
        {"do": "buy wits 2", "values": {"Kit": {"wits": 2, "xp": 4}}},
        {"do": "give gm 1 x", "refused": "no “give”"},
    ]
    [case] = read_cases({"case": [{"name": "x", "characters": {"Kit": {}}, "steps": steps}]})
    assert failure(case, game) is None
