"""A condition that the first release left on a sheet does not outlive its mechanic."""

from hudserver.rules.character import Condition
from hudserver.services.documents import CHARACTER


def test_a_bonus_ends_on_a_sheet_that_is_already_under_rules_without_its_mechanic(table):
    ann = table.player("Ann", agility=20)
    character = ann.sheet.id

    def leave_behind(game):
        form = Condition(game.now, game.now + 60, {"agility": 10})
        game.tx.need(CHARACTER, character).conditions["form"] = form

    table.run(leave_behind)
    assert ann.value("agility") == 20
    assert "“form” ends" in ann.sync().told
