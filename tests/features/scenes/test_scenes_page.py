import re

from tests.web import pages
from tests.web.pages import C, words

gail = pages.gail


def test_a_scene_shows_its_fight_with_the_turn_and_the_pools(table, gail):
    ann, bo = table.player("Ann", "Mojo"), table.player("Bo", "Rook")
    ann.ok("fight bo")
    bo.ok("accept")
    shown = words(gail.get(f"{C}/scenes"))
    assert "round 1" in shown
    assert re.search("Waiting 0 seconds for (Mojo|Rook)", shown)
    assert bo.sheet.reading("health") in shown
