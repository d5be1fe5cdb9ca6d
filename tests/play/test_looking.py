"""A HUD that sends no keys with a click is asked who is near, and reports its memory."""

import pytest

from hudserver.runtime.doctor.examination import check_hud_memory
from hudserver.services.hosting import setting_up

NEW = {"hud": 2, "near": None}


@pytest.fixture
def gm(table):
    return table.gm()


def look(gm, command="award near 3 a good night", **fields):
    (token,) = gm.ok(command, **NEW, **fields).last("look")
    return token


def test_the_command_waits_for_the_last_page_and_runs_once(table, gm):
    ann, bob = table.player("Ann"), table.player("Bob")
    token = look(gm)
    assert gm.ok(f"around {token} 0 {gm.key} 150 {ann.key} more", **NEW).lines == []
    assert "Bob and Ann" in gm.ok(f"around {token} 20 {bob.key}", **NEW).said
    assert "carried out" in gm.do(f"around {token} 20 {bob.key}", **NEW).refused
    assert (ann.value("prestige"), bob.value("prestige")) == (3, 3)


def test_a_typed_command_still_takes_its_click(table, gm):
    ann = table.player("Ann")
    assert "Yes" in gm.ok(f"around {look(gm, via='chat')} 10 {ann.key}", **NEW).labels
    assert ann.value("prestige") == 0


def test_a_list_that_is_typed_garbled_or_anothers_does_nothing(table, gm):
    ann = table.player("Ann")
    token = look(gm)
    assert gm.do(f"around {token} 10 {ann.key}", via="chat", **NEW).refused
    assert "could not be read" in gm.do(f"around {token} ten {ann.key}", **NEW).refused
    assert ann.do(f"around {token} 10 {ann.key}", **NEW).refused
    assert ann.value("prestige") == 0


@pytest.mark.parametrize("command", ["roll hacking", "roll 2d6 near the door", "menu", "sheet", "sync"])
def test_an_ordinary_command_does_not_ask(table, command):
    assert not table.player("Ann", medical=50).ok(command, **NEW).all("look")


@pytest.mark.parametrize("command", ["award Ann 5 good", "call Ann tech", "heal Ann 1"])
def test_a_command_that_names_its_target_does_not_ask(table, gm, command):
    table.player("Ann", health=5)
    assert not gm.ok(command, **NEW).all("look")


def test_asking_after_a_roll_is_a_fault_and_not_a_second_roll(table):
    def use_case(game):
        game.known_near = None
        game.dice.roll(6)
        return game.near

    with pytest.raises(RuntimeError, match="roll these dice again"):
        table.run(use_case)


def test_the_lowest_free_memory_reaches_the_set_up_page_and_the_doctor(table):
    ann = table.avatar("Ann")
    assert list(check_hud_memory(table.server, ["main"])) == []
    for free in (20_000, 12_345, 30_000):
        ann.ok("sync", free=free, **NEW)
    assert table.run(setting_up.progress).memory.free_bytes == 12_345
    (finding,) = check_hud_memory(table.server, ["main"])
    assert finding.verdict == "ok" and "12,345 of 65,536 bytes" in finding.text
    ann.ok("sync", free=900, **NEW)
    (finding,) = check_hud_memory(table.server, ["main"])
    assert finding.verdict == "problem" and "900" in finding.text
