import pytest

from hudserver.dice.source import ScriptedDice, ScriptError
from hudserver.errors import HudError, Refusal


def test_scripted_dice_show_their_faces_in_order():
    dice = ScriptedDice("d100:51 D10:7")
    dice.load("d6:1")
    assert [dice.roll(100), dice.roll(10), dice.roll(6)] == [51, 7, 1]
    dice.finish()


def test_a_missing_die_is_an_error():
    with pytest.raises(ScriptError, match="no scripted die is left"):
        ScriptedDice().roll(6)


def test_a_die_of_the_wrong_kind_is_an_error():
    with pytest.raises(ScriptError, match=r"A d6 was rolled.*d20:3"):
        ScriptedDice("d20:3").roll(6)


def test_an_unused_die_is_an_error_and_does_not_reach_the_next_script():
    dice = ScriptedDice("d20:3")
    with pytest.raises(ScriptError, match="never rolled: d20:3"):
        dice.finish()
    dice.load("d6:2")
    assert dice.roll(6) == 2


@pytest.mark.parametrize("script", ["d6:7", "d6:0", "d0:0", "d6", "6:1", "d6:-1"])
def test_an_impossible_die_is_an_error_at_load(script):
    with pytest.raises(ScriptError):
        ScriptedDice(script)


def test_a_script_error_cannot_pass_for_a_refusal():
    assert issubclass(ScriptError, HudError)
    assert not issubclass(ScriptError, Refusal)
