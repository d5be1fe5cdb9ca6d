"""GMs founding and changing factions, and naming one as a group."""

from hudserver.commands.call import Call
from hudserver.commands.groups import GroupKind, group_kind
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.commands.words import literal
from hudserver.features.factions.commands.belonging import has_factions, read_faction
from hudserver.features.factions.service import directory, founding
from hudserver.features.factions.service.directory import FactionRecord
from hudserver.services.actor import Role


@command(
    "factions",
    "Opens the menu for founding factions and changing them.",
    role=Role.GM,
    menu="GM/Manage/Factions",
    when=has_factions,
    order=88,
)
def overview(call: Call) -> None:
    if not call.words:
        options = [call.option(each.label, literal(each.key)) for each in directory.every(call.game)]
        call.ask("Factions", [Option("New faction", "faction create"), *options])
    faction = read_faction(call, "")
    call.done()
    key = literal(faction.key)
    options = [Option("Roster", f"faction roster {key}"), Option("Add member", f"faction add {key}")]
    options.append(Option("Member…", "faction manage", "rank, leadership or expulsion"))
    if not faction.from_rules:
        door = ("By invitation", "close") if faction.open else ("Open to all", "open")
        options += [Option("Ranks", f"faction ranks {key}"), Option(door[0], f"faction {door[1]} {key}")]
        options += [Option("Rename", f"faction rename {key}"), Option("Disband", f"faction disband {key}")]
    call.ask(
        [f"{faction.label}: {'open to all' if faction.open else 'by invitation'}", _ranks(faction)], options
    )


@command("faction create NAME", "Founds a faction, which is joined by invitation.", role=Role.GM)
def create(call: Call) -> None:
    event = founding.create(call.game, call.text("What is the new faction called?"))
    call.reply.announce(event)
    call.reply.then(f"factions {event.facts['faction']}")


@command(
    "faction ranks FACTION RANK, RANK...",
    "Sets a faction's ranks, from the lowest up: faction ranks Watch Recruit, Guard, Captain.",
    role=Role.GM,
)
def ranks(call: Call) -> None:
    faction = _read_founded(call, "Whose ranks?")
    typed = call.text([_ranks(faction), "Type all the ranks, from the lowest up, with commas between."])
    call.reply.announce(founding.change(call.game, faction, ranks=founding.ranks_in(typed)))


@command("faction rename FACTION NAME", "Gives a faction a new name.", role=Role.GM)
def rename(call: Call) -> None:
    faction = _read_founded(call, "Rename which faction?")
    name = call.text(f"What is the new name of {faction.label}?")
    call.reply.announce(founding.change(call.game, faction, name=name))


@command("faction open FACTION", "Lets anyone join a faction.", role=Role.GM)
def open_to_all(call: Call) -> None:
    faction = _read_founded(call, "Open which faction to all?")
    call.done()
    call.reply.announce(founding.change(call.game, faction, open=True))


@command("faction close FACTION", "Makes joining a faction take an invitation.", role=Role.GM)
def close(call: Call) -> None:
    faction = _read_founded(call, "Which faction is to take an invitation?")
    call.done()
    call.reply.announce(founding.change(call.game, faction, open=False))


@command("faction disband FACTION", "Ends a faction. Its members lose their ranks.", role=Role.GM)
def disband(call: Call) -> None:
    faction = _read_founded(call, "Disband which faction?")
    call.done()
    if call.step.typed or call.step.clicked:
        call.confirm(f"Disband {faction.label}?", "Its members lose their ranks. This cannot be undone.")
    call.reply.announce(founding.disband(call.game, faction))


def _read_founded(call: Call, prompt: str) -> FactionRecord:
    faction = read_faction(call, prompt, [each.key for each in directory.founded(call.game)])
    founding.require_founded(call.game, faction)
    return faction


def _ranks(faction: FactionRecord) -> str:
    return f"Ranks: {', '.join(each.label for each in faction.ranks) or 'none yet'}."


def _players_in(call: Call) -> list[str]:
    game, faction = call.game, read_faction(call, "Which faction?")
    players = [(each.id, each.avatar) for each in directory.members(game, faction.key) if each.avatar]
    return [each for each, avatar in players if not game.avatar(avatar).suspended(game.now)]


group_kind(
    GroupKind(
        "faction",
        "A faction",
        has_factions,
        _players_in,
        lambda game, words: bool(directory.find(game, words)),
    )
)
