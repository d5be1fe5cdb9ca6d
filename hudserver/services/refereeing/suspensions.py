"""Keeping an avatar out of play, for a time or until it is reinstated."""

from hudserver.errors import Forbidden, Refusal
from hudserver.services import hooks
from hudserver.services.actor import GRANTABLE, Role
from hudserver.services.avatars import key_in, need_avatar
from hudserver.services.documents import AVATAR, SUSPENDED, Avatar, Suspension
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import DAY_SECONDS, Game
from hudserver.services.sheets.roster import find_player, find_who
from hudserver.store.events import Event
from hudserver.text import aside, checked, duration

_READ_FOR_A_MENU = 20

LONGEST_SECONDS = 3650 * DAY_SECONDS


event_kind("suspend", undo=None)
event_kind("reinstate", undo=None)


def suspend(game: Game, who: str, reason: str, seconds: int = 0) -> Event:
    """`seconds` of 0 lasts until it is lifted. Suspending again replaces the reason and the length."""
    avatar = _subject(game, who)
    reason = checked(reason, "reason")
    if not 0 <= seconds <= LONGEST_SECONDS:
        raise Refusal("A suspension can last up to ten years, or until it is lifted.", field="seconds")
    avatar.suspension = Suspension(reason, game.now, game.now + seconds if seconds else 0, game.actor_name)
    length = f"for {duration(seconds)}" if seconds else "until further notice"
    text = f"{game.actor_name} suspends {avatar.label}{aside(reason)} {length}"
    facts = {"avatar": avatar.key, "until": avatar.suspension.until}
    event = game.record("suspend", text, visibility="staff", reason=reason, facts=facts)
    game.notify(avatar.key, avatar.suspension.told(game.now))
    for take_out in hooks.on_suspension:
        take_out(game, avatar)
    return event


def lift(game: Game, who: str) -> Event:
    avatar = _subject(game, who)
    if avatar.suspended(game.now) is None:
        raise Refusal(f"{avatar.label} is not suspended.", field="avatar")
    avatar.suspension = None
    game.notify(avatar.key, "Your suspension has been lifted.")
    text = f"{game.actor_name} reinstates {avatar.label}"
    return game.record("reinstate", text, visibility="staff", facts={"avatar": avatar.key})


def listed(game: Game) -> list[Avatar]:
    """Those suspended now, in key order. Each has its `suspension`."""
    game.require(Role.GM)
    found: list[Avatar] = []
    after = ""
    while keys := game.tx.members(SUSPENDED, after=after):
        found += [each for each in game.tx.browse(AVATAR, keys) if each.suspended(game.now)]
        after = keys[-1]
    return found


def any_in_force(game: Game) -> bool:
    """For a menu, which must not read them all."""
    pages = game.tx.member_pages(SUSPENDED, size=_READ_FOR_A_MENU)
    return any(each.suspended(game.now) for keys in pages for each in game.tx.browse(AVATAR, keys))


def find(game: Game, who: str) -> Avatar:
    """By key, username or the name of one of its characters."""
    if not key_in(who) and not find_player(game, who) and (sheet := find_who(game, who)):
        if sheet.avatar is None:
            raise Refusal(f"{sheet.name} is an NPC, and has no avatar.", field="avatar")
        return game.avatar(sheet.avatar)
    return need_avatar(game, who)


def require_outranked(game: Game, avatar: Avatar) -> None:
    if avatar.key == game.actor.avatar:
        raise Forbidden("You cannot suspend or reinstate yourself.")
    if GRANTABLE.get(avatar.role or "", Role.PLAYER) >= game.role:
        raise Forbidden(f"You can only suspend someone with a lower role, and {avatar.label}'s is no lower.")


def _subject(game: Game, who: str) -> Avatar:
    game.require(Role.GM)
    avatar = find(game, who)
    require_outranked(game, avatar)
    return avatar
