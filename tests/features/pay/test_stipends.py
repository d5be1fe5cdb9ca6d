import pytest

from hudserver.errors import Refusal
from hudserver.features.factions import service as factions
from tests.features.pay.wearers import play, stipend
from tests.shared.pay import start_paying
from tests.table import Table


@pytest.fixture
def ann(table):
    start_paying(table, amount=0)
    return table.player("Ann", credits=0, prestige=0)


def give_rank(table, player, position):
    def give(game):
        sheet = game.sheet_of(player.key)
        sheet.character.profile["rank"] = factions.need(game, "agis").ranks[position].label
        game.record("faction", "ranked", about=[sheet])

    table.run(give)


def test_a_stipend_is_paid_once_in_each_period_that_its_player_comes(table, ann):
    stipend(table, "Dole", "1,000", value="Credits", every="day")
    play(table, 4, idle=[ann])
    play(table, 4, [ann], region="Elsewhere")
    assert ann.value("credits") == 0
    assert "1,000 Credits, due now" in ann.ok("earnings").told
    play(table, 4, [ann])
    assert "next due Sat 16 Jan, 00:00 PST" in ann.ok("earnings").told
    stipend(table, " DOLE", 2000, value="credits", every="day")
    play(table, 4, [ann])
    assert ann.value("credits") == 1000
    table.wait(3 * 86400)
    play(table, 4, [ann])
    assert ann.value("credits") == 3000


def test_a_promotion_pays_the_difference_and_another_faction_pays_nothing_more(table, ann):
    every = table.run(factions.every)
    agis, other = (next(each for each in every if (each.key == "agis") is wanted) for wanted in (True, False))
    stipend(table, "Members", 100, value="credits", faction="AGIS")
    stipend(table, "Officers", 250, value="credits", faction="agis", rank=agis.ranks[1].label.upper())
    stipend(table, "Rivals", 200, value="credits", faction=other.label)

    def paid():
        play(table, 2, [ann])
        return ann.value("credits")

    assert paid() == 0
    ann.ok("faction join agis")
    assert paid() == 100
    give_rank(table, ann, 2)
    assert paid() == 250
    ann.ok("faction leave")
    ann.ok(f"faction join {other.key}")
    assert paid() == 250


def test_a_gms_faction_has_stipends_in_any_game_and_keeps_them_when_renamed(server):
    table = Table(server, "cyno")
    start_paying(table, amount=0)
    ann, gm = table.player("Ann", money=0), table.gm()
    for command in ("create Watch", "ranks Watch Recruit, Captain", "add Watch Ann", "rank Ann Captain"):
        gm.ok(f"faction {command}")
    stipend(table, "Wage", "30 * rank", value="money", faction="the watch", rank="captain")
    gm.ok("faction rename Watch Guard")
    play(table, 2, [ann])
    assert ann.value("money") == 60


def test_a_formula_reads_the_sheet_and_the_rank_within_its_cap(table, ann):
    ann.ok("faction join agis")
    give_rank(table, ann, 1)
    stipend(table, "Ladder", "10 * Rank + 1")
    stipend(table, "Health", "health_max * 1000", value="credits", most=300)
    stipend(table, "Broken", "5 / (rank - 2)")
    play(table, 2, [ann])
    assert (ann.value("prestige"), ann.value("credits")) == (21, 300)


@pytest.mark.parametrize(
    ("terms", "field", "words"),
    [
        ({"amount": "2d6"}, "amount", "dice"),
        ({"amount": "0"}, "amount", "from 1"),
        ({"amount": "charsma * 2"}, "amount", "charisma"),
        ({"value": "health"}, "value", "not a balance"),
        ({"faction": "nobody"}, "faction", "no faction"),
        ({"faction": "agis", "rank": "Emperor"}, "rank", "Its ranks"),
        ({"rank": "Emperor"}, "faction", "choose the faction"),
        ({"every": "year"}, "every", "week"),
    ],
)
def test_a_bad_stipend_is_refused_with_its_cause(table, terms, field, words):
    with pytest.raises(Refusal, match=words) as refusal:
        stipend(table, **{"name": "Wage", "amount": 5} | terms)
    assert refusal.value.field == field


@pytest.mark.parametrize(("every", "days"), [("day", 0), ("week", 2)])
def test_a_change_of_time_zone_does_not_make_an_extra_period(table, ann, every, days):
    table.set(time_zone="UTC")
    stipend(table, "Dole", 100, value="credits", every=every)
    play(table, 2, [ann])
    table.set(time_zone="America/Los_Angeles")
    # Past midnight in the old zone, and then in the new one.
    for hours, credits in ((24 * days + 5, 100), (8, 200)):
        table.wait(hours * 3600)
        play(table, 2, [ann])
        assert ann.value("credits") == credits
