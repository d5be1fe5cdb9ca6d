"""Repeating the last attack."""

from tests.shared import duels
from tests.shared.duels import ANN_FIRST, HIT

pair, duel = duels.pair, duels.duel


def test_again_repeats_the_target_the_weapon_and_the_modifier_but_not_the_comment(duel):
    ann, bo = duel
    assert "has not attacked" in ann.do("again", "").refused
    assert "Again" not in ann.sync().labels
    ann.ok('attack pistol difficult +5 "take that"', HIT)
    bo.ok("pass", ANN_FIRST)
    assert "Again: attack Bo with Pistol, difficult, +5" in ann.sync().prompt
    assert ann.pick("Again", HIT).said.startswith("Ann attacks Bo (Pistol): 30/25 (difficult, +5) vs 90/40")
    assert "not Ann's turn" in ann.do("again", "").refused


def test_again_turns_to_the_one_who_is_left_without_the_old_modifier(table, duel):
    ann, bo = duel
    cy = table.player("Cy")
    bo.ok("scene invite Cy")
    cy.ok("accept")
    cy.ok("fight join Bo")
    ann.ok("attack Bo unarmed +10", f"{HIT} d5:1")
    bo.ok("yield", ANN_FIRST)
    assert "Ann attacks Cy (Unarmed) (“you too”): 30/40 vs" in ann.ok('again "you too"', f"{HIT} d5:1").said
