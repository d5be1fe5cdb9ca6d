"""A specialisation's first purchase, by menu and when it is undone. The prices are among the ruleset's cases."""


def test_the_menu_says_where_a_new_specialisation_starts_and_lists_owned_ones_first(table):
    ann = table.player("Ann", tech=50, pilot=30, prestige=200)
    assert ann.ok("buy specialisations").labels[0] == "Pilot"
    assert "Hacking starts from Tech 50" in ann.pick("Hacking").prompt
    ann.pick("+2")
    assert (ann.value("hacking"), ann.value("prestige")) == (52, 0)


def test_purchases_are_undone_last_first_and_leave_the_parent_to_be_rolled(table):
    ann, gm = table.player("Ann", tech=50, prestige=200), table.gm()
    first, second = ann.ok("buy hacking").receipt, ann.ok("buy hacking").receipt
    assert "Undo what came later first" in gm.do(f"undo {first}").refused
    gm.ok(f"undo {second}")
    gm.ok(f"undo {first}")
    assert (ann.value("hacking"), ann.value("prestige")) == (0, 200)
    assert "against 50" in ann.ok("roll hacking").said
