"""How much one roll may ask for."""

from hudserver.errors import Refusal

# In all the repeats together, before any is rerolled or added by an explosion or by advantage.
MAX_DICE = 100
MAX_SIDES = 1_000_000
MAX_TERMS = 10
MAX_PARTS = 50
MAX_NESTING = 10
MAX_REPEATS = 20
# How many dice one die can add by exploding.
MAX_EXPLOSIONS = 20
MAX_CONSTANT = 1_000_000
MAX_TOTAL = 10**12
MAX_TEXT_CHARACTERS = 200
MAX_LABEL_CHARACTERS = 30
MAX_OUTCOMES = 10_000
MAX_WORKING_BYTES = 300


class BadDice(Refusal):
    """The text is not dice, or asks for more than the limits allow."""


def too_many_dice() -> BadDice:
    return BadDice(f"That is too many dice. The most is {MAX_DICE}.")


def too_many_sides() -> BadDice:
    return BadDice(f"A die can have at most {MAX_SIDES:,} sides.")


def too_long() -> BadDice:
    return BadDice(f"That roll is too long. The most is {MAX_TEXT_CHARACTERS} characters.")


def checked_constant(constant: int) -> int:
    if abs(constant) > MAX_CONSTANT:
        raise BadDice(f"A roll can add or take away at most {MAX_CONSTANT:,}.")
    return constant
