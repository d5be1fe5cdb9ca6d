"""A command says for itself whether an NPC can use it."""

import pytest


@pytest.mark.parametrize("command", ["mission list", "perk request Lucky", "create", "history"])
def test_an_npc_cannot_use_a_personal_command(table, command):
    gm = table.gm()
    gm.ok("npc new guard")
    assert "An NPC cannot use" in gm.do(f"as guard {command}").refused
    gm.ok("as guard roll d6")
