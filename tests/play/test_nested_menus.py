from dataclasses import replace

from hudserver.commands import registry


def test_a_section_can_hold_parts(table, monkeypatch):
    moved = [
        replace(e, menu="GM/Cast list/NPCs") if e.name == "npcs" else e for e in registry.every_command()
    ]
    monkeypatch.setattr("hudserver.commands.handlers.navigation.offered", lambda _: moved)
    gm = table.gm()
    gm.ok("menu")
    gm.pick("GM…")
    assert gm.pick("Cast list…").labels == ["NPCs", "◂ Back"]
    assert gm.pick("◂ Back").prompt.startswith("GM")
    assert gm.ok("menu gm Cast List").prompt == "Cast list"
