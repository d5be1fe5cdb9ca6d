"""The gear commands that take an action, offered on the turn prompt whenever the Gear menu has them."""

from hudserver.commands.registry import offered
from hudserver.features.scenes.commands.turn_menu import turn_action
from hudserver.rules.actions import Action
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game


def _declare(label: str, name: str, order: int) -> None:
    def on_menu(game: Game, _: Sheet) -> bool:
        return any(each.name == name and (each.when is None or each.when(game)) for each in offered(game))

    turn_action(label, name, order=order, when=on_menu, takes=Action.USE)


_declare("Reload", "reload", 30)
_declare("Use item", "use", 31)
_declare("Equip", "equip", 32)
