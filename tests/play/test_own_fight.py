"""Powers that only take something away are kept out of a GM's own fight too."""

import pytest

REFUSAL = "You have a character in"


@pytest.mark.parametrize(
    "command", ["seller revoke Ann all", "officer dismiss Ann", "faction leave Ann", "perk reject Ann no"]
)
def test_a_gm_takes_nothing_from_someone_whom_they_are_fighting(table, command):
    ann, gm = table.player("Ann", prestige=5000, credits=50_000), table.gm("Gail", "Gale")
    ann.ok("faction join AGIS")
    ann.ok("perk request Lucky")
    gm.ok("seller approve Ann all")
    gm.ok("officer appoint Ann")
    gm.ok("fight Ann")
    ann.ok("accept")
    assert REFUSAL in gm.do(command).refused
    neutral = table.gm("Hal")
    if "Yes" in neutral.ok(command).labels:
        assert not neutral.pick("Yes").refused


def test_a_gm_does_not_rename_an_npc_that_they_are_fighting(table):
    gm, neutral = table.gm("Gail", "Gale"), table.gm("Hal")
    neutral.ok("encounter Gail 1 guard")
    gm.ok("accept")
    assert REFUSAL in gm.do("npc name guard Dunce").refused
    neutral.ok("npc name guard Dunce")


def test_a_gm_does_not_slay_an_npc_in_their_own_fight(table):
    gm, neutral = table.gm("Gail", "Gale", health_max=5000), table.gm("Hal")
    neutral.ok("encounter Gail 2 guards")
    gm.ok("accept")
    neutral.ok('hurt "Guard A" 500')
    assert REFUSAL in gm.do("slay Guard A").refused
    assert "Yes" in neutral.ok("slay Guard A").labels
