"""What the turn prompt and the help add where a roll is an action."""

from hudserver.commands.call import Call
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.features.action_turns.rules import ActionTurns
from hudserver.features.scenes.commands.turn_menu import turn_action
from hudserver.rules.actions import Action


@command(
    "combat",
    "This game has no combat procedure: the server keeps turns and counts actions, and the table decides the rest.",
    needs=ActionTurns,
    menu="More/Combat",
    order=94,
)
def combat(call: Call) -> None:
    call.done()
    if note := call.game.rules.need(ActionTurns).note:
        call.reply.tell(note)
    call.reply.tell(
        "For turns, gather in a scene, each choose Join fight, then Start fight. On your turn a test, a power "
        "or an item uses one action. Plain dice are free, and a test out of turn is marked as such."
    )


@command("attack", needs=ActionTurns)
def attack(call: Call) -> None:
    raise Refusal(
        f"{call.game.rules.name} has no “attack” command. Roll a skill, agree on what happens, and whoever "
        "is hurt chooses Health > Take damage. “combat” explains turns."
    )


turn_action(
    "Roll",
    "test",
    order=10,
    takes=Action.ROLL,
    when=lambda _, sheet: sheet.rules.find(ActionTurns) is not None,
)
