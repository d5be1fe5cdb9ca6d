"""Using and listing powers."""

from hudserver.commands.arguments import read_terms
from hudserver.commands.call import Call, Choice, announce
from hudserver.commands.dice_arguments import read_comment
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.features.careers.rules.powers import Powers
from hudserver.features.careers.rules.professions import Professions
from hudserver.features.careers.service import powers
from hudserver.features.scenes.commands.turn_menu import turn_action
from hudserver.rules.actions import Action
from hudserver.rules.names import listed
from hudserver.services.game import Game


def _knows_one(game: Game) -> bool:
    sheet = game.playing()
    rule = sheet.rules.find(Powers) if sheet else None
    return bool(sheet and rule and rule.known(sheet))


@command(
    "cast POWER [+N | -N] [COMMENT]",
    "Pays for a spell or other power and rolls it. A failure costs the same.",
    needs=Powers,
    confirm=True,
    menu="Cast",
    when=_knows_one,
    order=12,
)
def cast(call: Call) -> None:
    sheet = call.game.own_sheet()
    rules, rule = sheet.rules, sheet.rules.need(Powers)
    known = rule.known(sheet)
    if not known:
        raise Refusal(f"{sheet.name} knows no powers. “powers” lists them, and “train” buys one.")
    choices = [
        Choice(key, rules.label(key), f"{sheet.value(key)}%, costs {each.cost}", hidden=key not in known)
        for key, each in rule.list.items()
    ]
    key = call.choose(f"Use which? {sheet.reading(rule.pool)}.", choices, "power")
    terms = read_terms(call, rules, named=False)
    if terms.difficulty or terms.advantage or terms.target is not None:
        raise Refusal("A power is rolled against your score in it. Use +N or -N to make it easier or harder.")
    modifier = sum(amount for _, amount in terms.modifiers)
    announce(call, powers.cast(call.game, sheet, key, modifier, read_comment(call)))


@command(
    "powers",
    "Lists the powers, with their costs and requirements.",
    needs=Powers,
    menu="More/Powers",
    order=91,
)
def catalogue(call: Call) -> None:
    call.done()
    rules = call.game.rules
    rule = rules.need(Powers)
    for key, power in rule.list.items():
        needs = [f"{rules.label(name)} {n}" for name, n in power.requires.items()]
        if power.professions:
            needs.append(listed(map(rules.need(Professions).label, power.professions), "or"))
        parts = [
            f"{rules.label(key)} costs {rules.amounts({rule.pool: power.cost})}.",
            power.text,
            f"Needs {listed(needs)}." if needs else "",
            "House content." if power.house else "",
        ]
        call.reply.tell(" ".join(filter(None, parts)))


turn_action("Cast", "cast", order=20, takes=Action.ROLL, when=lambda game, _: _knows_one(game))
