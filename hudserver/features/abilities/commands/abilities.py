"""Using and learning abilities, and GMs giving or taking them."""

from hudserver.commands.arguments import clicking, has_character
from hudserver.commands.call import Call, Choice
from hudserver.commands.dice_arguments import NO_MODIFIERS, read_comment
from hudserver.commands.registry import command
from hudserver.errors import Refusal
from hudserver.features.abilities.rules.custom_ability import APPROVED, design_of
from hudserver.features.abilities.rules.learning import Learning
from hudserver.features.abilities.rules.mechanic import Abilities
from hudserver.features.abilities.service import abilities, custom_abilities
from hudserver.rules.actions import Action
from hudserver.rules.names import listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.text import duration


@command(
    "abilities [all]",
    "Lists your abilities and weapons with their figures, or the whole catalogue.",
    needs=Abilities,
    menu="Character/Abilities",
    when=has_character,
    order=61,
)
def show(call: Call) -> None:
    everything = call.flag("all")
    call.done()
    if everything:
        for key in call.game.rules.need(Abilities).catalogue:
            call.reply.tell(_entry(call.game.rules, key))
        return
    sheet = call.game.own_sheet()
    for move in sheet.rules.need(Abilities).moves(sheet):
        call.reply.tell(f"{move.label}: {move.text(sheet.rules)}")
    if (design := design_of(sheet)) and design.status != APPROVED:
        call.reply.tell(f"Not approved yet: {custom_abilities.summary(sheet, design)}")


@command(
    "ability use NAME [WHO] [COMMENT]",
    "Uses an ability outside a fight, and pays its cost. An attack is rolled, and hurts nobody.",
    needs=Abilities,
    confirm=True,
    menu="Use ability",
    when=has_character,
    order=12,
)
def use(call: Call) -> None:
    sheet = target = call.game.own_sheet()
    rule = sheet.rules.need(Abilities)
    moves = {move.key: move for move in rule.moves(sheet)}
    choices = [
        Choice(key, move.label, move.text(sheet.rules), hidden=bool(rule.why_not(sheet, move)))
        for key, move in moves.items()
    ]
    move = moves[call.choose("Use which?", choices, "ability of yours")]
    if move.on_others and (call.words or clicking(call)) and not call.flag("me", "self"):
        target = call.who(f"Use {move.label} on whom?", extra=[call.option("Myself", "me")])
    call.reply.announce(abilities.use(call.game, sheet, move, target, read_comment(call, NO_MODIFIERS)))


def _is_learning(game: Game) -> bool:
    sheet = game.playing()
    learning = sheet.rules.find(Learning) if sheet else None
    return bool(sheet and learning and learning.subject(sheet))


@command(
    "learn [ABILITY]",
    "Starts learning an ability. Until that is done, your character can only spar or defend.",
    needs=Learning,
    confirm=True,
    menu="Character/Learn",
    when=lambda game: has_character(game) and not _is_learning(game),
    order=61,
)
def learn(call: Call) -> None:
    sheet = call.game.own_sheet()
    sheet.require_able(Action.ADVANCE)
    rules, learning = sheet.rules, sheet.rules.need(Learning)
    within_reach = [key for key in rules.need(Abilities).catalogue if not learning.why_not(sheet, key)]
    if not within_reach and not call.words:
        raise Refusal(f"{sheet.name} can learn nothing yet. “abilities all” shows what each one needs.")
    key = _read_ability(call, sheet, "Learn which?", within_reach)
    event = abilities.learn(call.game, sheet, key)
    if (seconds := learning.seconds(sheet)) and (call.step.clicked or call.step.typed):
        call.confirm(_entry(rules, key), f"For {duration(seconds)}, {sheet.name} can only spar. Start?")
    call.reply.announce(event)


@command(
    "learn stop",
    "Gives up what you are learning. The time spent is lost.",
    needs=Learning,
    confirm=True,
    menu="Character/Stop study",
    when=_is_learning,
    order=61,
)
def stop(call: Call) -> None:
    call.done()
    event = abilities.stop_learning(call.game, call.game.own_sheet())
    if call.step.clicked:
        call.confirm("Give up learning? The time spent is lost.")
    call.reply.announce(event)


@command(
    "ability grant WHO NAME",
    "Teaches an ability at once, whatever it requires.",
    role=Role.GM,
    needs=Abilities,
    menu="GM/Sheets/Teach",
    order=81,
)
def grant(call: Call) -> None:
    sheet = call.who("Teach whom?")
    rule = sheet.rules.need(Abilities)
    key = _read_ability(call, sheet, "Teach which?", list(rule.catalogue.keys() - rule.known(sheet)))
    call.reply.announce(abilities.grant(call.game, sheet, key))


@command(
    "ability remove WHO NAME",
    "Takes a learned ability away.",
    role=Role.GM,
    needs=Abilities,
    menu="GM/Sheets/Unteach",
    order=81,
)
def remove(call: Call) -> None:
    sheet = call.who("Who loses an ability?")
    rule = sheet.rules.need(Abilities)
    key = _read_ability(call, sheet, "Which?", [key for key in rule.known(sheet) if key not in rule.innate])
    call.reply.announce(abilities.remove(call.game, sheet, key))


def _read_ability(call: Call, sheet: Sheet, prompt: str, shown: list[str]) -> str:
    rule = sheet.rules.need(Abilities)
    choices = [
        Choice(key, rule.label(key), rule.move(key).text(sheet.rules), hidden=key not in shown)
        for key in rule.catalogue
    ]
    key = call.choose(prompt, choices, "ability")
    call.done()
    return key


def _entry(rules: Ruleset, key: str) -> str:
    rule = rules.need(Abilities)
    ability = rule.catalogue[key]
    notes = [rule.kind_label(ability.kind), *ability.tags, *(["house"] if ability.house else [])]
    needs = [f"{rules.label(name)} {least}" for name, least in ability.requires.items()]
    needs += map(rule.label, ability.after)
    if ability.races:
        needs.append("the kind " + listed([rules.spec.races[r].label or r for r in ability.races], "or"))
    text = f"{rule.label(key)} ({', '.join(notes)}): {rule.move(key).text(rules)}. {ability.text}".rstrip()
    return f"{text} Needs {listed(needs)}." if needs else text
