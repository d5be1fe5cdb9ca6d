"""Comas and their treatment, a player's own healing, and objects."""

from hudserver.commands.call import Call, announce
from hudserver.commands.registry import command
from hudserver.features.coma import service as coma
from hudserver.features.coma.rules import Coma, is_sinking
from hudserver.features.health.commands.health import AMOUNTS
from hudserver.features.scenes.commands.scenes import my_scene
from hudserver.features.scenes.commands.turn_menu import turn_action
from hudserver.rules.actions import Action
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.sheets import roster


def _sinking_in_scene(game: Game) -> list[Sheet]:
    scene = my_scene(game)
    others = [game.sheet(each) for each in (scene.members if scene else ()) if each != game.playing_id]
    return [each for each in others if is_sinking(each)]


def _sinking_nearby(game: Game) -> list[Sheet]:
    """In chat range or in the actor's scene."""
    near = filter(is_sinking, roster.within_reach(game))
    return list({each.id: each for each in (*near, *_sinking_in_scene(game))}.values())


def _is_medic(game: Game) -> bool:
    sheet = game.playing()
    rule = sheet.rules.find(Coma) if sheet else None
    return bool(sheet and rule and not sheet.barred(Action.ROLL) and any(map(sheet.value, rule.skills)))


def _can_treat(game: Game) -> bool:
    return _is_medic(game) and bool(_sinking_nearby(game))


@command(
    "treat WHO [SKILL]",
    "Rolls a medical skill to stop the hourly loss of someone in a coma. One try each game hour.",
    needs=Coma,
    confirm=True,
    menu="Health/Treat",
    when=_can_treat,
    order=42,
)
def treat(call: Call) -> None:
    game = call.game
    medic = game.own_sheet()
    patient = call.who("Treat whom?", () if call.words else _sinking_nearby(game))
    skills = {key: medic.rules.label(key) for key in medic.rules.need(Coma).skills}
    skill = call.choose("With which skill?", skills, "medical skill") if call.words else None
    call.done()
    announce(call, coma.treat(game, medic, patient, skill))


@command(
    "stabilise WHO",
    "Marks someone in a coma as treated, which stops the hourly loss.",
    aliases=["stabilize"],
    role=Role.GM,
    needs=Coma,
    menu="GM/Table/Stabilise",
    order=72,
)
def stabilise(call: Call) -> None:
    patient = call.who("Who has been treated?", () if call.words else _sinking_nearby(call.game))
    call.done()
    call.reply.announce(coma.mark_treated(call.game, patient))


def _has_self_healing(rules: Ruleset) -> bool:
    rule = rules.find(Coma)
    return rule is not None and rule.self_healing


def _can_mend(game: Game) -> bool:
    sheet = game.playing()
    rule = sheet.rules.find(Coma) if sheet else None
    if sheet is None or rule is None or sheet.barred(Action.RECOVER):
        return False
    return sheet.value(rule.pool) < sheet.maximum(rule.pool)


@command(
    "mend N",
    "Enters healing that your character has had in play. Everyone near hears it.",
    needs=_has_self_healing,
    confirm=True,
    menu="Health/Mend",
    when=_can_mend,
    order=41,
)
def mend(call: Call) -> None:
    sheet = call.game.own_sheet()
    amount = call.number(f"How much does {sheet.name} heal?", AMOUNTS)
    call.done()
    call.reply.announce(coma.mend(call.game, sheet, amount))


@command(
    "object N NAME",
    "Places an object that can take N damage, such as “object 20 Oak door”. “hurt” and “heal” work on it.",
    role=Role.GM,
    needs=Coma,
    menu="GM/Table/Object",
    order=86,
)
def place(call: Call) -> None:
    points = call.number("How much damage can the object take?", (5, 10, 20, 50, 100))
    call.reply.announce(coma.place_object(call.game, call.text("What is it called?"), points))


turn_action(
    "Treat",
    "treat",
    order=25,
    takes=Action.ROLL,
    when=lambda game, _: _is_medic(game) and bool(_sinking_in_scene(game)),
)
