"""Factions: joining and leaving, invitations, promotion, leaders and reputation."""

from hudserver.commands.arguments import has_character
from hudserver.commands.call import Call, Choice
from hudserver.commands.handlers.navigation import unused_words
from hudserver.commands.handlers.offers import on_accept
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.errors import Forbidden, Refusal
from hudserver.features.factions.rules import Factions, Rank
from hudserver.features.factions.service import belonging as factions
from hudserver.features.factions.service import directory
from hudserver.features.factions.service.directory import FactionRecord
from hudserver.rules.ruleset import Ruleset
from hudserver.services.actor import Role
from hudserver.services.game import Game
from hudserver.services.offers import Offer
from hudserver.services.sheets import roster
from hudserver.text import counted

_MOST_LISTED = 100


def has_factions(game: Game) -> bool:
    return bool(directory.every(game))


@unused_words
def _until_one_is_founded(game: Game) -> list[str]:
    if has_factions(game):
        return []
    # A GM founds the first with `faction create`.
    return ["factions", "promote", "reputation", "officer", *(["faction"] if game.role < Role.GM else [])]


def _has_authority(game: Game) -> bool:
    return bool(factions.acts_for(game))


def _with_reputation(game: Game) -> list[str]:
    return [key for key in factions.acts_for(game) if key in game.rules.need(Factions).list]


def read_faction(call: Call, prompt: str, shown: list[str] | None = None) -> FactionRecord:
    """The menu offers those whose keys are in `shown`, or else all."""
    if not has_factions(call.game):
        raise Refusal("There are no factions here yet. A GM can found one with “faction create”.")
    return directory.need(call.game, call.choose(prompt, _choices(call.game, shown), "faction"))


@command(
    "faction",
    "Shows your faction, your rank and what each rank takes.",
    menu="Advance/Faction",
    when=lambda game: has_character(game) and has_factions(game),
    order=55,
)
def show(call: Call) -> None:
    game, sheet = call.game, call.game.own_sheet()
    call.done()
    faction = directory.faction_of(game, sheet)
    if faction is None:
        if not any(each.open for each in directory.every(game)):
            call.reply.tell(f"{sheet.name} belongs to no faction, and none is open to all.")
            return
        call.ask(f"{sheet.name} belongs to no faction.", [Option("Join", "faction join")])
    standing = [sheet.character.profile.get("rank", "no rank yet")]
    standing += [sheet.reading(faction.reputation)] if faction.reputation else []
    options = [Option("Leave", "faction leave"), Option("Roster", "faction roster")]
    if directory.is_leader(sheet):
        standing.append("a leader")
        options += [Option("Invite", "faction invite"), Option("Promote", "promote")]
        options += [Option("Demote", "faction demote"), Option("Expel", "faction expel")]
    lines = [f"{sheet.name} belongs to {faction.label}: {', '.join(standing)}."]
    if faction.from_rules:
        lines += [f"{each.label}: {_terms(game.rules, each)}" for each in faction.ranks]
        lines.append("An officer or a GM offers promotions.")
    elif faction.ranks:
        lines.append(f"Ranks, from the lowest: {', '.join(each.label for each in faction.ranks)}.")
    call.ask(lines, options)


@command("faction join FACTION", "Joins a faction that is open to all.", confirm=True)
def join(call: Call) -> None:
    game, sheet = call.game, call.game.own_sheet()
    faction = read_faction(call, "Join which faction?", [e.key for e in directory.every(game) if e.open])
    call.done()
    call.reply.announce(factions.join(game, sheet, faction.key))


@command("faction roster [FACTION]", "Lists your faction's members by rank. A GM can name any faction.")
def list_members(call: Call) -> None:
    game, own = call.game, call.game.playing()
    faction = directory.faction_of(game, own) if own and not call.words else None
    faction = faction or read_faction(call, "Which faction's members?")
    call.done()
    sheets = factions.roster_of(game, faction)
    call.reply.tell(f"{faction.label} has {counted(len(sheets), 'member')}.")
    ranks: dict[str, list[str]] = {}
    for sheet in sheets[:_MOST_LISTED]:
        name = sheet.name + (" (leader)" if directory.is_leader(sheet) else "")
        ranks.setdefault(directory.membership_in(faction, sheet).rank or "No rank", []).append(name)
    for rank, names in ranks.items():
        call.reply.tell(f"{rank}: {', '.join(names)}")
    if len(sheets) > _MOST_LISTED:
        call.reply.tell(f"Those are the first {_MOST_LISTED}. The Factions page lists them all.")


@command("faction invite WHO [FACTION]", "A leader or GM invites a character to join.", confirm=True)
def invite(call: Call) -> None:
    game, allowed = call.game, factions.acts_for(call.game)
    if not allowed and has_factions(game):
        raise Forbidden("Only a faction's leaders and GMs can invite.")
    sheet = call.who("Invite whom?")
    if len(allowed) == 1 and not call.words:
        faction = directory.need(game, allowed[0])
    else:
        faction = read_faction(call, f"Invite {sheet.name} to which faction?", allowed)
    call.done()
    call.reply.tell(f"Waiting for an answer: {factions.invite(game, sheet, faction).text}")


@on_accept(factions.INVITATION)
def accept_invitation(call: Call, offer: Offer) -> None:
    call.reply.announce(factions.accept_invitation(call.game, offer))


@command("faction add FACTION WHO", "Puts a character in a faction without asking.", role=Role.GM)
def add(call: Call) -> None:
    faction = read_faction(call, "Add a member to which faction?")
    sheet = call.who(f"Who joins {faction.label}?")
    call.done()
    call.reply.announce(factions.add(call.game, sheet, faction))


@command("faction expel WHO", "A leader or GM puts a member out.", confirm=True)
def expel(call: Call) -> None:
    sheet = call.who("Expel whom?")
    call.words.text = f"{roster.reference(sheet)} {call.words.text}".rstrip()
    leave(call)


@command(
    "faction demote WHO", "A leader or GM lowers a member by one rank.", aliases=["demote"], confirm=True
)
def demote(call: Call) -> None:
    sheet = call.who("Demote whom?")
    call.done()
    call.reply.announce(factions.demote(call.game, sheet))


@command(
    "faction leave [WHO]",
    "Leaves your faction, giving up rank and office. A GM can name anyone.",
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
    "A leader or GM raises a member by one rank. Where it has a price, the member is asked first.",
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
    when=lambda game: bool(_with_reputation(game)),
    order=56,
)
def reputation(call: Call) -> None:
    game = call.game
    rule, allowed = game.rules.need(Factions), _with_reputation(game)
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
    menu="GM/Sheets/Factions",
    when=has_factions,
    order=85,
)
def manage(call: Call) -> None:
    sheet = call.who("Which member of a faction?")
    faction, who = factions.own_faction(call.game, sheet), roster.reference(sheet)
    appoint = "Make officer" if faction.from_rules else "Make leader"
    office = ("End office", "dismiss") if directory.is_leader(sheet) else (appoint, "appoint")
    options = [
        Option("Promote", f"promote {who}", "one rank, on its terms"),
        Option("Set rank", f"faction rank {who}", "any rank, for free"),
        Option(office[0], f"officer {office[1]} {who}"),
        Option("Expel", f"faction leave {who}"),
    ]
    call.ask(f"{sheet.name}, {faction.label}: {sheet.character.profile.get('rank', 'no rank')}", options)


@command(
    "faction rank WHO RANK",
    "Sets a member's rank, up or down, with no price or requirement.",
    role=Role.GM,
)
def set_rank(call: Call) -> None:
    game, sheet = call.game, call.who("Whose rank?")
    faction = factions.own_faction(game, sheet)
    ranks = faction.ranks
    state = " ".join([faction.key, *(each.label for each in ranks)])
    call.unchanged(state, f"{sheet.name} has changed faction, or its ranks have, since that menu opened.")
    choices = {str(number): rank.label for number, rank in enumerate(ranks, 1)}
    number = call.choose(f"Which rank for {sheet.name}?", choices, "rank")
    call.done()
    call.reply.announce(factions.set_rank(game, sheet, int(number) - 1))


@command(
    "officer appoint WHO",
    "Makes a member a leader of their faction, who can invite, promote, demote, expel and move reputation.",
    aliases=["leader appoint"],
    role=Role.GM,
)
def appoint(call: Call) -> None:
    sheet = call.who("Appoint whom?")
    call.done()
    call.reply.announce(factions.set_office(call.game, sheet, serving=True))


@command("officer dismiss WHO", "Ends a leader's powers.", aliases=["leader dismiss"], role=Role.GM)
def dismiss(call: Call) -> None:
    sheet = call.who("Dismiss whom?")
    call.done()
    call.reply.announce(factions.set_office(call.game, sheet, serving=False))


def _choices(game: Game, shown: list[str] | None = None) -> list[Choice]:
    return [
        Choice(
            each.key,
            each.label,
            aliases=[*each.names, *(f"the {name}" for name in each.names)],
            hidden=shown is not None and each.key not in shown,
        )
        for each in directory.every(game)
    ]


def _terms(rules: Ruleset, rank: Rank) -> str:
    price = rules.amounts(rank.price) if any(rank.price.values()) else "free"
    return price if rank.reputation is None else f"{price}, with reputation {rank.reputation}"
