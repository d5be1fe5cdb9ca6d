import pytest

from hudserver.rules.sheet import was_sent_back
from tests.table import Table
from tests.visitor import Visitor
from tests.web.pages import GAMES, C, applicant, hidden


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("verdict", ["approve", "reject"])
def test_a_sheet_that_changed_since_it_was_shown_is_not_acted_on(server, game, verdict):
    table = Table(server, game)
    ann, gail = applicant(table, "Ann", "Mojo"), Visitor(table, table.gm())
    path, seen = f"{C}/approvals/{ann.sheet.id}/sheet/{verdict}", hidden(gail.get(f"{C}/approvals"), "seen")

    def rewrite(game):
        game.sheet_of(ann.key).character.profile["history"] = "Heir to everything"
        game.record("profile", "rewritten")

    table.run(rewrite)
    stale = gail.post(path, seen=seen, note="Too rich")
    assert "has changed since it was shown" in stale.text
    assert "Heir to everything" in stale.text
    assert ann.sheet.states() == ["awaiting approval"]
    assert "No character is waiting" in gail.post(path, seen=hidden(stale, "seen"), note="Too rich").text
    assert was_sent_back(ann.sheet) == (verdict == "reject")
    assert (ann.sheet.character.status == "active") == (verdict == "approve")
