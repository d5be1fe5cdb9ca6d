"""The main menu and help."""

from collections.abc import Callable, Iterable

from hudserver.commands.call import Call
from hudserver.commands.menus import Option
from hudserver.commands.registry import command, offered, take_command
from hudserver.errors import Refusal
from hudserver.loader import Hook
from hudserver.rules.names import fold
from hudserver.services.earshot import NearUnknown
from hudserver.services.game import Game

# Gives the first words of commands that the community has no use for yet, which `help` leaves off its list.
unused_words = Hook[Callable[[Game], Iterable[str]]]("commands")


@command("menu [SECTION]", "Opens the menu, as touching the HUD does.", order=90)
def menu(call: Call) -> None:
    game = call.game
    wanted = fold(call.words.rest().replace("/", " "))
    options: dict[str, Option] = {}
    title = game.rules.name
    unsure = set()
    for each in offered(game):
        *places, label = each.menu.split("/")
        if depth := _depth(places, wanted) if wanted else 0:
            title = places[depth - 1]
        elif wanted or not each.menu:
            continue
        is_section = depth < len(places)
        label = f"{places[depth]}…" if is_section else label
        try:
            if label not in options and (each.when is None or each.when(game)):
                opens = f"menu {'/'.join(places[: depth + 1])}" if is_section else each.name
                options[label] = Option(label, opens)
        except NearUnknown:
            unsure.add(label)
    # The HUD is asked who is near only where a button depends on nothing else.
    if unsure - options.keys():
        raise NearUnknown
    if not options:
        raise Refusal("There is nothing for you in that menu now.")
    sheet = game.playing()
    heading = f"{title}: {sheet.name}{' (NPC)' if game.npc else ''}" if sheet else title
    call.ask(heading, list(options.values()))


@command("cancel")
def cancel(call: Call) -> None:
    call.reply.tell("Nothing was done.")


@command(
    "help [COMMAND]",
    "Lists the commands, or explains one.",
    aliases=["?", "commands"],
    menu="More/Help",
    order=95,
)
def help_(call: Call) -> None:
    game = call.game
    channel = f"/{game.settings.channel}"
    known = [each for each in offered(game) if each.help]
    if not call.words:
        call.reply.tell(f"Touch the HUD for the menu, or type {channel} and a command.")
        words = {each.usage.partition(" ")[0] for each in known}
        words -= {word for unused in unused_words for word in unused(game)}
        call.reply.tell(f"Commands: {', '.join(sorted(words))}.")
        call.reply.tell(
            f"“{channel} help roll” explains one. Leave a command's details out, and it asks for them."
        )
        return
    family = [each for each in known if each.usage.partition(" ")[0] == fold(call.words.text)]
    for each in family or [take_command(call.words, game.rules)]:
        role = f" Needs the {each.role.label} role." if each.role else ""
        call.reply.tell(f"Type {channel} {each.usage}: {each.help or 'The HUD sends this by itself.'}{role}")


def _depth(places: list[str], wanted: str) -> int:
    """How many of a command's sections the folded words name. 0 if they name others."""
    return next((n for n in range(1, len(places) + 1) if fold(" ".join(places[:n])) == wanted), 0)
