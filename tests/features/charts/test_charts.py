import re

from hudserver.features.charts.service import activity
from hudserver.services.refereeing import undo
from tests.visitor import Visitor
from tests.web import pages
from tests.web.pages import C

gail = pages.gail


def figures(response):
    return dict(re.findall('data-label="(.+?)">(.*?)<', response.text))


def test_days_are_counted_from_the_communitys_midnight(table):
    ann = table.player("Ann", "Mojo")
    for wait in (12 * 3600 - 1, 1, 0):
        table.wait(wait)
        ann.ok("roll 1d6")
    days = table.run(lambda game: activity.by_day(game, 3))
    assert [(day.date.day, day.rolls) for day in days] == [(14, 0), (15, 1), (16, 2)]
    assert Visitor(table, operator=True).get(f"{C}/charts", days=91).status_code == 422


def test_a_gms_figure_is_net_of_undo_and_says_when_it_is_cut_short(table, gail, monkeypatch):
    manage = f"{C}/characters/{table.player('Ann', 'Mojo').sheet.id}/manage"
    for amount in (10, 20, 40):
        table.wait(10)
        gail.post(f"{manage}/award", amount=amount, reason="x")
    gail.post(f"{manage}/adjust", value="prestige", amount=3, reason="x")
    gail.post(f"{manage}/adjust", value="credits", amount=900, reason="x")
    receipt = table.events(kind="award")[1].receipt
    table.run(lambda game: undo.undo(game, receipt))
    assert figures(gail.get(f"{C}/charts")) == {"Events": "4", "Given": "73", "Undone": "20", "Net": "53"}
    monkeypatch.setattr(activity, "MOST_EVENTS_READ", 2)
    shown = gail.get(f"{C}/charts")
    assert figures(shown) == {"Events": "3", "Given": "63", "Undone": "20", "Net": "43"}
    assert "these figures start at" in shown.text
