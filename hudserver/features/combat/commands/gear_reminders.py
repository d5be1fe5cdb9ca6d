"""Weapons and armour that are carried but not ready: a reminder before a fight, and buttons during one."""

from typing import NoReturn

from hudserver.commands.call import Call, announce
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.features.gear.commands.item_arguments import exact, read_owned
from hudserver.features.gear.rules import equipment
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.gear.service import gear
from hudserver.features.scenes.commands.turn_menu import before_a_fight, may_act
from hudserver.rules.inventory import Owned
from hudserver.rules.names import listed
from hudserver.rules.sheet import Sheet


@before_a_fight
def reminder(sheet: Sheet) -> str:
    """For one who is about to fight. Empty where nothing is amiss."""
    names = [each.label for each in equipment.overlooked(sheet)]
    if not names or not sheet.rules.find(Gear):
        return ""
    return (
        f"{sheet.name} has not equipped {listed(names)}. "
        "Gear > Equip is free before the fight, and takes an action during it."
    )


def readying_options(sheet: Sheet) -> list[Option]:
    """For an attack's menu: a button for each weapon that must first be reloaded or equipped."""
    return [*_reload_options(sheet), *_equip_options(sheet)]


def ask_for_means(call: Call, sheet: Sheet, target: Sheet, ready: list[Option], *, spares: bool) -> NoReturn:
    """Reload takes an empty gun's first place in the menu, so that a click from habit does not pick Unarmed."""
    prompt = [f"Attack {target.name} with what?", *(f"{e.label} is empty." for e in equipment.emptied(sheet))]
    call.ask(prompt, [*_reload_options(sheet), *ready, *(_equip_options(sheet) if spares else [])])


def offers_reload(call: Call, sheet: Sheet, slot: str | None) -> bool:
    """Where the weapon that an attack names is empty, says so and offers to reload it."""
    gun = next((each for each in equipment.emptied(sheet) if each.slot == slot), None)
    if gun is None or not sheet.rules.find(Gear):
        return False
    options = [_reload_option(sheet, gun), Option("Something else", "turn")]
    # A typed attack that returned would be met with a confirmation, and there is nothing to confirm.
    if call.step.typed:
        call.ask(f"{gun.label} is empty.", options)
    call.reply.refused(f"{gun.label} is empty. Reload it, or attack with something else.")
    call.show(f"{gun.label} is empty.", options, "turn")
    return True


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


def _reload_options(sheet: Sheet) -> list[Option]:
    return [_reload_option(sheet, each) for each in equipment.emptied(sheet) if sheet.rules.find(Gear)]


def _reload_option(sheet: Sheet, gun: Owned) -> Option:
    price = gun.spec.weapon.ammo_price if gun.spec.weapon else {}
    cost = f"costs {sheet.rules.amounts(price)} and " if any(price.values()) else ""
    return Option(f"Reload {gun.label}", f"readying {exact(gun.slot)}", f"{cost}takes this turn")


def _equip_options(sheet: Sheet) -> list[Option]:
    spares = equipment.spare_weapons(sheet) if sheet.rules.find(Gear) else []
    return [Option(f"Equip {e.label}", f"readying {exact(e.slot)}", "takes this turn") for e in spares]
