"""Looting fallen NPCs."""

from collections.abc import Iterator

from hudserver.commands.call import Call, Choice
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.errors import NotFound, Refusal
from hudserver.features.looting import service as looting
from hudserver.rules.inventory import item_label
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.services.sheets import roster

_ALL = ("all", "everything")
# Starts a lot's key on a button, so that it is never read as the name of a copy that is still there.
_LOT_MARK = "lot:"


def _lies_about(game: Game) -> bool:
    sheet = game.playing()
    if sheet is None or looting.why_not(game, sheet):
        return False
    return any(map(looting.lots, looting.fallen(game, sheet)))


@command(
    "loot [NPC] [THING|ALL]",
    "Takes something from a defeated NPC in your scene, once the fight is over.",
    needs=looting.is_allowed,
    menu="Loot",
    when=_lies_about,
    order=5,
)
def loot(call: Call) -> None:
    game = call.game
    sheet = game.own_sheet()
    if reason := looting.why_not(game, sheet):
        raise Refusal(reason)
    fallen = [game.sheet(each.id) for each in looting.fallen(game, sheet)]
    named = _read_npc(call, sheet, fallen)
    bodies = [each for each in ([named] if named else fallen) if looting.lots(each)]
    if not bodies:
        raise Refusal(f"{named.name} has nothing left." if named else "No defeated NPC here has anything.")
    if not call.words:
        call.ask("Take what?", _options(bodies))
    everything = [(each, list(looting.lots(each))) for each in bodies]
    wanted = everything if call.flag(*_ALL) else [_read_lot(call, bodies)]
    call.done()
    call.reply.announce(looting.take(game, sheet, wanted))


def _read_npc(call: Call, sheet: Sheet, fallen: list[Sheet]) -> Sheet | None:
    """Tries the names of the fallen first, because `Call.who` does not usually find the dead."""
    if found := call.match(Choice(roster.reference(each), each.character.name) for each in fallen):
        return call.game.sheet(found.removeprefix("="))
    unread = call.words.text
    a_thing = call.flag(*_ALL) or call.match(choice for each in fallen for choice in _choices(each))
    call.words.text = unread
    if a_thing or not unread:
        return None
    try:
        npc = call.who("")
    except NotFound:
        call.words.text = unread
        return None
    looting.require_lootable(call.game, sheet, npc)
    return npc


def _read_lot(call: Call, bodies: list[Sheet]) -> tuple[Sheet, list[str]]:
    for npc in bodies:
        if found := call.match(_choices(npc)):
            return npc, [found.removeprefix(_LOT_MARK)]
    if call.words.text.startswith(_LOT_MARK):
        raise Refusal("That has been taken.")
    raise Refusal(f"There is no “{call.words.rest()[:40]}” to take.")


def _choices(npc: Sheet) -> Iterator[Choice]:
    rules = npc.rules
    for key, lot in looting.lots(npc).items():
        [label] = [item_label(rules, e.kind) for e in lot.items.values()] or map(rules.label, lot.balances)
        yield Choice(_LOT_MARK + key, label, lot.text(rules), [f"{label}s"])


def _options(bodies: list[Sheet]) -> list[Option]:
    """Items before money, and all on one list, so that any of them is one click away."""
    options = [
        Option(each.label, f"loot {roster.reference(npc)} {each.key}", f"{npc.name}'s {each.detail}")
        for npc in bodies
        for each in _choices(npc)
    ]
    options.sort(key=lambda each: _LOT_MARK + looting.BALANCE_MARK in each.command)
    whose = f"{roster.reference(bodies[0])} " if len(bodies) == 1 else ""
    return [Option("Everything", f"loot {whose}all"), *options] if len(options) > 1 else options
