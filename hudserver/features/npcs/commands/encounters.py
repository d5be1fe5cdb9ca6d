"""Setting players against new NPCs."""

from hudserver.commands.call import Ask, Call, announce
from hudserver.commands.handlers.offers import on_accept, on_decline
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.commands.words import Words, number_in
from hudserver.errors import Refusal
from hudserver.features.awards.commands.awardees import read_awardees
from hudserver.features.combat import service as combat
from hudserver.features.npcs.commands.npcs import COUNTS, read_template
from hudserver.features.npcs.service import encounters, npcs
from hudserver.features.scenes.commands.scenes import read_scene
from hudserver.features.scenes.commands.turn_menu import advice_for
from hudserver.features.scenes.rules.fights import FightRules, fight_rules
from hudserver.features.scenes.service.fights import can_start
from hudserver.features.scenes.service.scenes import need_scene
from hudserver.rules.sheet import Sheet, names_of
from hudserver.services.actor import Role
from hudserver.services.offers import Offer
from hudserver.services.sheets import roster

_AUTO, _MANUAL = "auto", "manual"


@command(
    "encounter WHO|NEAR|SCENE N TEMPLATE [AUTO]",
    "Sets players against new NPCs: encounter near 2 guards and 1 thug. With auto they fight by themselves.",
    role=Role.GM,
    needs=FightRules,
)
def encounter(call: Call) -> None:
    game = call.game
    asked, leave_out = _read_players(call)
    reasons = {sheet.id: encounters.why_not(game, sheet) for sheet in asked}
    players = [sheet for sheet in asked if not reasons[sheet.id]]
    if not players:
        raise Refusal(next(filter(None, reasons.values()), "Nobody else with a character is there."))
    groups = [_read_group(call, f"How many NPCs against {names_of(players)}?", leave_out)]
    while call.flag("and", "+", "&"):
        groups.append(_read_group(call, "How many more NPCs?"))
    if not call.words and call.step.clicked and not call.step.confirmed:
        ways = [call.option("I play them", _MANUAL), call.option("More NPCs…", "and")]
        alone = [call.option("By themselves", _AUTO)] if combat.has_attacks(game.rules) else []
        call.ask("Who takes the NPCs' turns? Your answer asks the players to fight.", [*alone, *ways])
    automatic = call.flag(_AUTO, _MANUAL) == _AUTO
    call.done()
    call.reply.announce(encounters.propose(game, players, groups, automatic=automatic))
    if left_out := list(filter(None, reasons.values())):
        call.reply.tell(f"Left out: {' '.join(left_out)}")
    call.reply.tell("The fight starts when all have answered. GM > NPCs > Start now does not wait.")


@command(
    "encounter start [WHO]",
    "Starts an encounter with those who have accepted it. The others can still join.",
    role=Role.GM,
    needs=FightRules,
)
def start(call: Call) -> None:
    game = call.game
    scene = read_scene(call, lambda each: can_start(game, each), "No player has accepted a fight.")
    call.done()
    announce(call, encounters.start(game, scene))


@command(
    "npc add WHO N TEMPLATE [AUTO]",
    "Makes NPCs and puts them into the scene that WHO is in, and into its fight if one is running.",
    role=Role.GM,
)
def add(call: Call) -> None:
    game = call.game
    member = call.who("Add NPCs to whose scene?")
    scene = need_scene(game, member)
    key, count = _read_group(call, "How many NPCs?")
    automatic = call.flag(_AUTO, _MANUAL) == _AUTO
    call.done()
    made, event = npcs.spawn(game, key, count)
    announce(call, [event, *npcs.join_scene(game, made, member)])
    if automatic:
        call.reply.announce(npcs.set_automatic(game, made, wanted=True))
    if scene.fight:
        side = npcs.usual_side(game, made[0]) if fight_rules(member.rules).has_sides else ""
        announce(call, npcs.join_fight(game, made, side))


@on_accept(encounters.ENCOUNTER, advice_for)
def accept(call: Call, offer: Offer) -> None:
    call.done()
    announce(call, encounters.accept(call.game, offer))


@on_decline(encounters.ENCOUNTER)
def decline(call: Call, offer: Offer) -> None:
    announce(call, encounters.start_if_answered(call.game, offer))


def _read_players(call: Call) -> tuple[list[Sheet], Option | None]:
    if not call.words:
        near = [each for each in roster.nearby(call.game) if not encounters.why_not(call.game, each)]
        if not near:
            raise Refusal("Nobody in chat range has a character that is free to fight.")
        each_alone = [call.option(each.character.name, roster.reference(each)) for each in near]
        call.ask("Whom will the NPCs fight?", [call.option("Everyone near", "near"), *each_alone])
    chosen = read_awardees(call, "")
    return chosen.sheets, chosen.leave_out


def _read_group(call: Call, prompt: str, extra: Option | None = None) -> tuple[str, int]:
    """“2 guards”, “guard 2” or “guard”."""
    if call.words and not _number_is_next(call):
        key = read_template(call)
        return key, call.number("") if _number_is_next(call) else 1
    try:
        count = call.number(prompt, COUNTS, "number")
    except Ask as ask:
        ask.menu.options += [extra] if extra else []
        raise
    return read_template(call), count


def _number_is_next(call: Call) -> bool:
    return number_in(Words(call.words.text).take()) is not None
