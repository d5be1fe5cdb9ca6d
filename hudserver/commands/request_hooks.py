"""The points at which a feature takes part in a HUD's request, whatever its command does."""

from collections.abc import Callable

from hudserver.commands.reply import Reply
from hudserver.loader import Hook
from hudserver.services.game import Game

# Called on every sync, even a visitor's or a suspended avatar's, before the hover text is drawn.
on_check_in = Hook[Callable[[Game, Reply], None]]("commands")

# Called after a command that the wearer typed or clicked, unless it was refused. This is on every roll's path.
on_wearers_action = Hook[Callable[[Game], None]]("commands")
