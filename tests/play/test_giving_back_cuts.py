"""What a lowered maximum cuts from a pool comes back when the rules raise it again."""

import pytest

from hudserver.services.actor import OPERATOR
from hudserver.services.records import audit
from tests.shared.revisions import apply, roll_back


def cap(table, most):
    apply(table, f'pools.health.max = "{most}"')


@pytest.fixture
def ann(table):
    cap(table, 80)
    return table.player("Ann")


def test_a_rollback_leaves_those_who_were_online_as_those_who_were_not(table, ann):
    hurt, away = table.player("Bo", health=60), table.player("Cy", health=60)
    cap(table, 50)
    assert (ann.value("health"), hurt.value("health")) == (50, 50)
    tried = roll_back(table, 2, dry_run=True)
    assert "Health gets back what earlier rules cut: 50 → 80" in [
        e.text for e in tried.impact.sheets[0].effects
    ]
    roll_back(table, 2)
    assert [each.value("health") for each in (ann, hurt, away)] == [80, 60, 60]
    assert ann.sheet.character.cuts == {}
    assert list(audit.begin(table.server, "main", OPERATOR)) == []


def test_damage_taken_meanwhile_stays_and_points_come_back_once_as_the_maximum_rises(table, ann):
    cap(table, 60)
    ann.sync()
    cap(table, 50)
    ann.ok("damage 10")
    seen = []
    for most in ("25 + 25", 65, 80, 100):
        cap(table, most)
        seen.append(ann.value("health"))
    assert seen == [40, 55, 70, 70]


def test_a_rollback_revives_no_one(table, ann):
    cap(table, 50)
    ann.ok("damage 50")
    roll_back(table, 2)
    assert (ann.value("health"), ann.sheet.character.cuts) == (0, {})
