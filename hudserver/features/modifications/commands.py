"""Modifying weapons, oneself or through a crafter."""

from hudserver.commands.arguments import clicking
from hudserver.commands.call import Call, Choice
from hudserver.commands.handlers.offers import on_accept
from hudserver.commands.registry import command
from hudserver.features.gear.commands.item_arguments import has_item, read_owned
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.features.modifications import service as modifications
from hudserver.features.modifications.rules import Modifications
from hudserver.rules.inventory import Owned
from hudserver.rules.names import label_of, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.services.offers import Offer
from hudserver.services.sheets import roster
from hudserver.text import duration


def _is_weapon(thing: Owned) -> bool:
    return thing.spec.weapon is not None


@command(
    "modifications",
    "Lists what can be done to weapons, with the parts, skill and time that each takes.",
    aliases=["mods"],
    needs=Modifications,
    menu="Gear/Mods",
    order=36,
)
def recipes(call: Call) -> None:
    call.done()
    for key in call.game.rules.need(Modifications).recipes:
        call.reply.tell(_entry(call.game.rules, key))


@command(
    "modify WEAPON MODIFICATION [by WHO FEE]",
    "Fits a modification from your own parts: yourself if you have the skill, or through a paid crafter.",
    needs=Modifications,
    confirm=True,
    menu="Gear/Modify",
    when=has_item(_is_weapon),
    order=36,
)
def modify(call: Call) -> None:
    game, sheet = call.game, call.game.own_sheet()
    rules, workshop = sheet.rules, sheet.rules.need(Modifications)
    thing = read_owned(call, sheet, "Modify which weapon?", _is_weapon, "to modify")
    choices = [
        Choice(key, workshop.label(key), recipe.effects(rules), hidden=bool(workshop.misfit(thing, key)))
        for key, recipe in workshop.recipes.items()
    ]
    key = call.choose(f"Fit what to {thing.label}?", choices, "modification")
    workshop.require_ready(sheet, thing, key)
    if not call.words and clicking(call):
        myself = [call.option("Myself", "myself")] if modifications.is_skilled(sheet, key) else []
        call.ask([_entry(rules, key), "Who does the work?"], [*myself, call.option("A crafter", "by")])
    if call.flag("myself", "by") == "by":
        skilled = [each for each in roster.within_reach(game) if modifications.is_skilled(each, key)]
        crafter = call.who("Which crafter?", skilled)
        fee = call.number(f"What do you offer {crafter.name}?", [0, *rules.need(Gear).amounts], "fee")
        call.done()
        call.reply.tell(f"Sent: {modifications.hire(game, sheet, thing.slot, key, crafter, fee).text}")
    else:
        call.done()
        call.reply.announce(modifications.modify(game, sheet, thing.slot, key))


@on_accept(modifications.JOB)
def take_job(call: Call, offer: Offer) -> None:
    call.done()
    call.reply.announce(modifications.accept(call.game, offer))


def _entry(rules: Ruleset, key: str) -> str:
    workshop = rules.need(Modifications)
    recipe = workshop.recipes[key]
    fits = listed([label_of(name) for name in recipe.fits], "or")
    return (
        f"{workshop.label(key)} ({'house, ' if recipe.house else ''}for {fits}): {recipe.effects(rules)}. "
        f"It takes {recipe.parts(rules)}, the {label_of(recipe.skill)} skill and {duration(recipe.seconds)}."
    )
