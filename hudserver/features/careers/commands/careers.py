"""Training, professions and the division of experience."""

from hudserver.commands.arguments import clicking, has_character
from hudserver.commands.call import Call, Choice
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.features.careers.rules.professions import Professions, experience, held, shortfall
from hudserver.features.careers.rules.training import Training
from hudserver.features.careers.service import careers
from hudserver.services.game import Game

_EVENLY = "evenly"


def _has_points(game: Game) -> bool:
    sheet = game.playing()
    training = sheet.rules.find(Training) if sheet else None
    return bool(sheet and training and any(sheet.permanent(key) > 0 for key in training.budgets.values()))


@command(
    "train NAME N",
    "Spends points left over from creation on a skill or power, one for one.",
    needs=Training,
    confirm=True,
    menu="Character/Train",
    when=_has_points,
    order=60,
)
def train(call: Call) -> None:
    sheet = call.game.own_sheet()
    rules, training = sheet.rules, sheet.rules.need(Training)
    choices = [
        Choice(rule.key, rule.label, aliases=rule.aliases, hidden=not training.room(sheet, rule.key))
        for group in training.budgets
        for rule in rules.in_group(group)
    ]
    left = ", ".join(map(sheet.reading, training.budgets.values()))
    key = call.choose(f"Train what? {left}.", choices, "skill or power")
    room = training.room(sheet, key)
    amounts = [n for n in (1, 5, 10, 25, 50, room) if 0 < n <= room]
    points = call.number(f"{sheet.reading(key)}: add how many points?", amounts, "number of points")
    call.done()
    event = careers.train(call.game, sheet, key, points)
    if clicking(call):
        call.confirm(f"Spend {points:,} on {rules.label(key)}?")
    call.reply.announce(event)


@command(
    "profession NAME",
    "Takes up another profession, if your character meets its requirements.",
    needs=Professions,
    confirm=True,
    menu="Character/Profession",
    when=has_character,
    order=60,
)
def take_up(call: Call) -> None:
    sheet = call.game.own_sheet()
    rule = sheet.rules.need(Professions)
    choices = [
        Choice(
            key,
            rule.label(key),
            rule.unmet(sheet, key) or shortfall(sheet, "It", each.skills) or each.text,
            hidden=key in held(sheet),
        )
        for key, each in rule.list.items()
    ]
    key = call.choose("Take up which profession?", choices, "profession")
    call.done()
    event = careers.take_up(call.game, sheet, key)
    if clicking(call):
        call.confirm(f"Take up {rule.label(key)}?")
    call.reply.announce(event)


def _has_experience(game: Game) -> bool:
    sheet = game.playing()
    rule = sheet.rules.find(Professions) if sheet else None
    return bool(sheet and rule and held(sheet) and sheet.permanent(rule.balance) > 0)


@command(
    "allocate (PROFESSION N | evenly)",
    "Puts banked experience into one of your professions, or divides it evenly among them.",
    needs=Professions,
    confirm=True,
    menu="Character/Experience",
    when=_has_experience,
    order=60,
)
def allocate(call: Call) -> None:
    sheet = call.game.own_sheet()
    rule, mine = sheet.rules.need(Professions), held(sheet)
    if not mine:
        raise Refusal(f"{sheet.name} has no profession yet, so the experience stays banked.")
    choices = [Choice(key, rule.label(key), rule.standing(sheet, key)) for key in mine]
    choices.append(Choice(_EVENLY, "Evenly", hidden=len(mine) < 2))
    key = call.choose(f"{sheet.reading(rule.balance)}: into which?", choices, "profession of yours")
    if key == _EVENLY:
        shares = careers.even_shares(sheet)
    else:
        banked, to_level = (
            sheet.permanent(rule.balance),
            rule.cost(key) - experience(mine[key]) % rule.cost(key),
        )
        amounts = sorted(n for n in (100, 500, to_level, banked) if 0 < n <= banked)
        shares = {key: call.number(f"How much? The next level takes {to_level:,}.", amounts)}
    call.done()
    event = careers.allocate(call.game, sheet, shares)
    if clicking(call):
        call.confirm(
            "Allocate this for good?", ", ".join(f"{rule.label(k)} {n:,}" for k, n in shares.items())
        )
    call.reply.announce(event)
