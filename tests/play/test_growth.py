"""What holds across FSRPG's mechanics for growth."""

import pytest

from hudserver.rules.loading import InvalidRuleset, build, shipped_data
from hudserver.rules.toml_file import merged
from tests.shared import fsrpg

table = fsrpg.table


@pytest.mark.parametrize(
    "line",
    [
        "revive Hero",
        "shift Hero 5 calm",
        "trait give Hero quality Tough",
        "trait remove Hero Odd",
        "trait effect Hero Odd str 1",
        "ability grant Hero nova",
        "ability remove Hero nova",
        "ability approve Hero",
    ],
)
def test_a_gms_powers_are_not_for_players_or_for_the_gms_own_character(table, line):
    gm = table.gm("Gail", "Hero")
    gm.ok("ability design Poke physical 1d4 str a poke")
    table.gm("Gus").ok("trait give Hero quality Odd")
    assert "GM role" in table.player("Ann").do(line).refused
    assert "your own character" in gm.do(line).refused


@pytest.mark.parametrize(
    ("mechanics", "complaint"),
    [
        ({"abilities": {"catalogue": {"punch": {"cost": 1}}}}, "no pool"),
        ({"abilities": {"catalogue": {"rifle": {"kind": "physical"}}}}, "has this key"),
        ({"modifications": {"recipes": {"scope": {"fits": ["rifel"]}}}}, "rifle"),
        ({"qualities": {"samples": {"tough": {"modifiers": {"money": 5}}}}}, "neither"),
        ({"growth": {"levels": {"level": "hp"}}}, "is a pool"),
    ],
)
def test_a_mistake_in_house_rules_is_named(mechanics, complaint):
    with pytest.raises(InvalidRuleset, match=complaint):
        build(merged(shipped_data("fsrpg"), {"mechanics": mechanics}))
