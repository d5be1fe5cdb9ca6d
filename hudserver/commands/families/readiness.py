"""Weapons and armour that are carried but not ready: a reminder before a fight, and buttons during one."""

from hudserver.commands.call import Call
from hudserver.commands.item_arguments import exact, read_owned
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.commands.turn_menu import announce, may_act
from hudserver.rules import equipment
from hudserver.rules.inventory import Owned
from hudserver.rules.mechanics.gear import Gear
from hudserver.rules.names import listed
from hudserver.rules.sheet import Sheet
from hudserver.services.economy import gear


def reminder(sheet: Sheet) -> str:
    """For one who is about to fight. Empty where nothing is amiss."""
    names = [each.label for each in equipment.overlooked(sheet)]
    if not names or not sheet.rules.find(Gear):
        return ""
    return (
        f"{sheet.name} has not equipped {listed(names)}. "
        "Gear > Equip is free before the fight, and takes an action during it."
    )


def remind(call: Call, sheet: Sheet) -> None:
    if text := reminder(sheet):
        call.reply.tell(text)


def readying_options(sheet: Sheet) -> list[Option]:
    """For an attack's menu: a button for each weapon that must first be reloaded or equipped."""
    if not sheet.rules.find(Gear):
        return []
    ways = [(f"Reload {each.label}", each, _reloading(sheet, each)) for each in equipment.emptied(sheet)]
    ways += [(f"Equip {each.label}", each, "") for each in equipment.spare_weapons(sheet)]
    return [
        Option(label, f"readying {exact(each.slot)}", f"{price}takes this turn")
        for label, each, price in ways
    ]


@command("readying WEAPON", needs=Gear, confirm=True)
def ready(call: Call) -> None:
    sheet = call.game.own_sheet()
    if may_act(call, sheet):
        thing = read_owned(call, sheet, "Ready what?", lambda each: each.spec.weapon, "to ready")
        call.done()
        act = gear.reload if thing.item.equipped else gear.equip
        announce(call, act(call.game, sheet, thing.slot))
        if call.step.typed:
            call.confirm(f"Use this turn to {'reload' if act is gear.reload else 'equip'} {thing.label}?")


def _reloading(sheet: Sheet, thing: Owned) -> str:
    price = thing.spec.weapon.ammo_price if thing.spec.weapon else {}
    return f"costs {sheet.rules.amounts(price)} and " if any(price.values()) else ""
