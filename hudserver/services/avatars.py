"""Avatars: their names, and finding one from what was typed."""

import re

from hudserver.errors import NotFound
from hudserver.services.codes import avatar_key
from hudserver.services.documents import AVATAR, USERNAME, Avatar
from hudserver.services.game import Game
from hudserver.text import NAME_LENGTH, one_line

_SEEN_GRAIN_SECONDS = 3600
# What the grid sends while it has not yet looked a name up.
_UNKNOWN_NAME = re.compile(
    r"[(?\s]*(loading\.*|waiting|hippos|nobody|unknown user\w*)?[)?(\s]*", re.IGNORECASE
)
# A viewer's profile or mention link, on any grid, alone or in brackets with a label.
_KEY_LINK = re.compile(
    r"(\[)?<?[a-z-]+://[^\s/]*/(?:app/agent|resident)/([0-9a-f-]{36})(?:[/?]\S*?)?>?(?(1)(?: [^\[\]]*)?\])",
    re.IGNORECASE,
)
_USERNAME_LINK = re.compile(r"(?:https?://my\.secondlife\.com/|[@＠])([\w.]+)/?", re.IGNORECASE)


def key_in(typed: str) -> str | None:
    """An avatar key, alone or in a link."""
    link = _KEY_LINK.fullmatch(typed.strip())
    return avatar_key(link[2] if link else typed)


def username_of(name: str) -> str:
    """“Ann Resident”, “ann” and “Ann.Resident” are one username; so are “Bo Lee” and “bo.lee”."""
    return re.sub(r"[\s.]+", ".", name.strip().casefold()).removesuffix(".resident")


def note_visit(game: Game, name: str, hud_version: int) -> None:
    """Keeps the acting avatar's record current, writing only when something is new."""
    me = game.me
    if name != me.name:
        name = one_line(name)[:NAME_LENGTH]
        if name != me.name and not _UNKNOWN_NAME.fullmatch(name):
            if me.name and game.tx.get(USERNAME, username_of(me.name)) == me.key:
                game.tx.delete(USERNAME, username_of(me.name))
            me.name = name
            game.tx.put(USERNAME, username_of(name), me.key)
    me.hud_version = hud_version or me.hud_version
    if game.now - me.seen >= _SEEN_GRAIN_SECONDS:
        me.seen = game.now


def find_avatar(game: Game, typed: str) -> Avatar | None:
    """By key, link or username, among those that the community knows."""
    name = link[1] if (link := _USERNAME_LINK.fullmatch(typed.strip())) else one_line(typed)
    key = key_in(typed) or game.tx.get(USERNAME, username_of(name[:NAME_LENGTH]))
    return game.tx.get(AVATAR, key) if key else None


def need_avatar(game: Game, typed: str) -> Avatar:
    """A key works before its avatar has ever connected."""
    if key := key_in(typed):
        return game.avatar(key)
    avatar = find_avatar(game, typed)
    if avatar is None:
        raise NotFound(
            f"No avatar called {one_line(typed)[:NAME_LENGTH]} has worn the HUD here yet. "
            "Have them wear it once, or give their key.",
            field="avatar",
        )
    return avatar
