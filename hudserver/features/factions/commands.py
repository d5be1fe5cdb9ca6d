"""Factions: joining and leaving, promotion, officers and reputation."""

from hudserver.commands.arguments import has_character
from hudserver.commands.call import Call, Choice
from hudserver.commands.handlers.offers import on_accept
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.errors import Forbidden
from hudserver.features.factions.rules import Factions, Rank
from hudserver.features.factions.service import belonging as factions
from hudserver.rules.ruleset import Ruleset
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.services.sheets import roster


def _has_authority(game: Game) -> bool:
    return bool(factions.acts_for(game))


@command(
    "faction",
    "Shows your faction, your rank and what each rank takes.",
    needs=Factions,
    menu="Advance/Faction",
    when=has_character,
    order=55,
)
def show(call: Call) -> None:
    rules, sheet = call.game.rules, call.game.own_sheet()
    rule = rules.need(Factions)
    call.done()
    key = rule.of(sheet)
    if key is None:
        call.ask(f"{sheet.name} belongs to no faction.", [Option("Join", "faction join")])
    faction, rank = rule.list[key], sheet.character.profile.get("rank", "no rank yet")
    lines = [f"{sheet.name} belongs to {rule.label(key)}: {rank}, {sheet.reading(faction.reputation)}."]
    lines += [f"{each.label}: {_terms(rules, each)}" for each in faction.ranks]
    call.ask([*lines, "An officer or a GM offers promotions."], [Option("Leave", "faction leave")])


@command("faction join FACTION", "Joins a faction, with no rank.", needs=Factions, confirm=True)
def join(call: Call) -> None:
    sheet = call.game.own_sheet()
    faction = call.choose("Join which faction?", _choices(call.game), "faction")
    call.done()
    call.reply.announce(factions.join(call.game, sheet, faction))


@command(
    "faction leave [WHO]",
    "Leaves your faction, giving up rank and office. A GM can name anyone.",
    needs=Factions,
    confirm=True,
)
def leave(call: Call) -> None:
    game = call.game
    sheet = call.who("Who leaves?") if call.words else game.own_sheet()
    call.done()
    call.restate(f"faction leave {roster.reference(sheet)}")
    event = factions.leave(game, sheet)
    if call.step.typed or call.step.clicked:
        call.confirm(f"{event.text}?", "Any rank and office are lost, and nothing is paid back.")
    call.reply.announce(event)


@command(
    "promote WHO",
    "An officer or GM raises a member by one rank. Where it has a price, the member is asked first.",
    needs=Factions,
    confirm=True,
    menu="Advance/Promote",
    when=_has_authority,
    order=56,
)
def promote(call: Call) -> None:
    sheet = call.who("Promote whom?")
    call.done()
    outcome = factions.promote(call.game, sheet)
    if isinstance(outcome, Offer):
        call.reply.tell(f"Waiting for an answer: {outcome.text}")
    else:
        call.reply.announce(outcome)


@on_accept(factions.PROMOTION)
def accept_promotion(call: Call, offer: Offer) -> None:
    call.reply.announce(factions.accept_promotion(call.game, offer))


@command(
    "reputation WHO FACTION N REASON",
    "Moves reputation up or down: a GM with any faction, and an officer in small steps with their own.",
    aliases=["rep"],
    needs=Factions,
    confirm=True,
    menu="Advance/Reputation",
    when=_has_authority,
    order=56,
)
def reputation(call: Call) -> None:
    game = call.game
    rule, allowed = game.rules.need(Factions), factions.acts_for(game)
    if not allowed:
        raise Forbidden("Only a faction's officers and GMs can move reputation. Your own is on your sheet.")
    sheet = call.who("Whose reputation?")
    choices = _choices(game, allowed)
    if len(allowed) == 1 and not call.words:
        faction = allowed[0]
        call.restate(f"reputation {roster.reference(sheet)} {faction}")
    elif len(allowed) == 1:
        faction = call.match(choices) or allowed[0]
    else:
        faction = call.choose(f"{sheet.name}'s reputation with whom?", choices, "faction")
    steps = [rule.least_step, rule.most_step, -rule.least_step, -rule.most_step]
    step = call.number(f"Move {sheet.name}'s {rule.label(faction)} reputation by how much?", steps)
    reason = call.text(f"{step:+} for {sheet.name}: why?")
    call.reply.announce(factions.move_reputation(game, sheet, faction, step, reason))


@command(
    "faction manage WHO",
    "Opens the menu for a member's rank, office and membership.",
    role=Role.GM,
    needs=Factions,
    menu="GM/Sheets/Factions",
    order=85,
)
def manage(call: Call) -> None:
    rule, sheet = call.game.rules.need(Factions), call.who("Which member of a faction?")
    label, who = rule.label(factions.need_faction(call.game, sheet)), roster.reference(sheet)
    office = ("End office", "dismiss") if rule.office_of(sheet) else ("Make officer", "appoint")
    options = [
        Option("Promote", f"promote {who}", "one rank, on its terms"),
        Option("Set rank", f"faction rank {who}", "any rank, for free"),
        Option(office[0], f"officer {office[1]} {who}"),
        Option("Expel", f"faction leave {who}"),
    ]
    call.ask(f"{sheet.name}, {label}: {sheet.character.profile.get('rank', 'no rank')}", options)


@command(
    "faction rank WHO RANK",
    "Sets a member's rank, up or down, with no price or requirement.",
    role=Role.GM,
    needs=Factions,
)
def set_rank(call: Call) -> None:
    game, sheet = call.game, call.who("Whose rank?")
    ranks = game.rules.need(Factions).list[faction := factions.need_faction(game, sheet)].ranks
    call.unchanged(faction, f"{sheet.name} has changed faction since that menu opened.")
    choices = {str(number): rank.label for number, rank in enumerate(ranks, 1)}
    number = call.choose(f"Which rank for {sheet.name}?", choices, "rank")
    call.done()
    call.reply.announce(factions.set_rank(game, sheet, int(number) - 1))


@command(
    "officer appoint WHO",
    "Lets a member promote others and move reputation for their faction.",
    role=Role.GM,
    needs=Factions,
)
def appoint(call: Call) -> None:
    sheet = call.who("Appoint whom?")
    call.done()
    call.reply.announce(factions.set_office(call.game, sheet, serving=True))


@command("officer dismiss WHO", "Ends an officer's powers.", role=Role.GM, needs=Factions)
def dismiss(call: Call) -> None:
    sheet = call.who("Dismiss whom?")
    call.done()
    call.reply.announce(factions.set_office(call.game, sheet, serving=False))


def _choices(game: Game, shown: list[str] | None = None) -> list[Choice]:
    rule = game.rules.need(Factions)
    return [
        Choice(key, rule.label(key), aliases=[each.code], hidden=shown is not None and key not in shown)
        for key, each in rule.list.items()
    ]


def _terms(rules: Ruleset, rank: Rank) -> str:
    price = rules.amounts(rank.price) if any(rank.price.values()) else "free"
    return price if rank.reputation is None else f"{price}, with reputation {rank.reputation}"
