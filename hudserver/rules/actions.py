"""The things that a character's state can keep it from doing."""

from enum import StrEnum


class Action(StrEnum):
    """Each value reads in a sentence, as in “Mojo is defeated and cannot fight”."""

    ROLL = "roll"
    FIGHT = "fight"
    CHOOSE_MOVE = "choose a move"
    CHALLENGE = "challenge"
    START_BATTLE = "start_battle"
    HELP = "help"
    OPERATE = "operate"
    BE_TREATED = "be treated"
    RECOVER = "recover"
    USE = "use"
    BE_AIDED = "be aided"
    TRADE = "trade"
    ADVANCE = "advance"
    TRANSFORM = "transform"
    REVERT = "revert"
    DIE = "die"
