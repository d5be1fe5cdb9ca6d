"""Suspending and reinstating avatars."""

import re

from hudserver.commands.call import OTHER, Call
from hudserver.commands.menus import Option
from hudserver.commands.registry import command
from hudserver.errors import NotFound, Refusal
from hudserver.services.actor import Role
from hudserver.services.avatars import find_avatar, key_in
from hudserver.services.documents import Avatar
from hudserver.services.game import DAY_SECONDS, PASSIVE_KINDS
from hudserver.services.refereeing import suspensions
from hudserver.text import duration, quoted

_UNIT_SECONDS = {"m": 60, "h": 3600, "d": DAY_SECONDS, "w": 7 * DAY_SECONDS}
_LENGTH = re.compile(
    r"(?:for )?([0-9]{1,9}) ?(m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)[,:]?(?: |$)", re.IGNORECASE
)
_NEARLY_A_LENGTH = re.compile(r"(?:for )?[-+]?\.?\d", re.IGNORECASE)
_NO_END = "indefinitely"
_LENGTHS = {
    "1 hour": "1h",
    "1 day": "1d",
    "3 days": "3d",
    "1 week": "1w",
    "30 days": "30d",
    "No end": _NO_END,
}


@command(
    "suspend WHO [LENGTH] REASON",
    "Keeps an avatar out of play, for a time or until reinstated: suspend ann 3d griefing.",
    role=Role.GM,
    menu="GM/Manage/Suspend",
    order=88,
)
def suspend(call: Call) -> None:
    game = call.game
    avatar = _read_avatar(
        call, "Suspend whom?", [game.avatar(key) for key in game.near if key != game.me.key]
    )
    suspensions.require_outranked(game, avatar)
    seconds = _read_length(call)
    reason = call.text(f"Why is {avatar.label} suspended? They will be shown this.")
    earlier = len(game.tx.events)
    suspensions.suspend(game, avatar.key, reason, seconds)
    for each in game.tx.events[earlier:]:
        if each.kind not in PASSIVE_KINDS:
            call.reply.announce(each)
    if call.step.clicked:
        length = f"for {duration(seconds)}" if seconds else "until further notice"
        call.confirm(f"Suspend {avatar.label} {length}?")


@command(
    "reinstate WHO",
    "Lifts a suspension.",
    aliases=["unsuspend"],
    role=Role.GM,
    menu="GM/Manage/Reinstate",
    when=suspensions.any_in_force,
    order=88,
)
def reinstate(call: Call) -> None:
    avatar = _read_avatar(call, "Reinstate whom?", [] if call.words else suspensions.listed(call.game))
    call.done()
    call.reply.announce(suspensions.lift(call.game, avatar.key))


@command("suspensions", "Lists who is suspended, why and for how long.", role=Role.GM)
def list_suspended(call: Call) -> None:
    call.done()
    game, lines = call.game, []
    for avatar in suspensions.listed(game):
        if found := avatar.suspension:
            left = f"{duration(found.until - game.now)} left" if found.until else "no end"
            lines.append(f"{avatar.label}: {quoted(found.reason)}, by {found.by}, {left}")
    for line in lines or ["Nobody is suspended."]:
        call.reply.tell(line)


def _read_avatar(call: Call, prompt: str, among: list[Avatar]) -> Avatar:
    """An avatar needs no character for this, so `Call.who` comes last."""
    if not call.words:
        other = Option(OTHER, call.step.text, asks=f"{prompt} Type a username or a character's name.")
        call.ask(prompt, [*(call.option(each.label, each.key) for each in among), other])
    for phrase, left in call.words.phrases(2):
        if key_in(phrase) or find_avatar(call.game, phrase):
            call.words.text = left
            return suspensions.find(call.game, phrase)
    sheet = call.who(prompt)
    if sheet.avatar is None:
        raise NotFound(f"{sheet.name} is an NPC, and has no avatar.")
    return call.game.avatar(sheet.avatar)


def _read_length(call: Call) -> int:
    if not call.words and call.step.clicked:
        call.ask("For how long?", [call.option(label, word) for label, word in _LENGTHS.items()])
    if call.flag(_NO_END):
        return 0
    if (found := _LENGTH.match(call.words.text)) and int(found[1]):
        call.words.text = call.words.text[found.end() :]
        return int(found[1]) * _UNIT_SECONDS[found[2][0].lower()]
    # Taken for the reason, a misread length would make the suspension endless.
    if _NEARLY_A_LENGTH.match(call.words.text):
        raise Refusal(
            "Give a length such as 30m, 12h, 3d or 2w. A reason that starts with a number goes in quotes."
        )
    return 0
