"""Reading WHO where an avatar is meant, who needs no character."""

from collections.abc import Sequence

from hudserver.commands.call import OTHER, Call
from hudserver.commands.menus import Option
from hudserver.errors import NotFound
from hudserver.rules.sheet import Sheet
from hudserver.services.avatars import key_in
from hudserver.services.documents import AVATAR, Avatar
from hudserver.services.game import Game
from hudserver.services.sheets import roster

_TYPING = "Type a username or a character's name."
_MOST_WORDS = 6


def read_avatar(call: Call, prompt: str, among: Sequence[Avatar] | None = None) -> Avatar:
    """The menu offers `among`, or else the avatars in chat range. A key works before its avatar has connected."""
    game = call.game
    if not call.words:
        # Only those in sight have their characters named, which their titlers do anyway.
        near = among is None
        if among is None:
            among = game.tx.browse(AVATAR, [key for key in game.near if key != game.me.key])
        if not among:
            call.ask_for_words([prompt, _TYPING])
        options = [call.option(each.label, each.key, _playing(game, each) if near else "") for each in among]
        call.ask(prompt, [*options, Option(OTHER, call.step.text, asks=f"{prompt} {_TYPING}")])
    for phrase, left in call.words.phrases(_MOST_WORDS):
        # The longest name counts, so that “Ann Lee” is never taken for the avatar Ann.
        if avatar := _find(game, phrase):
            call.words.text = left
            return avatar
    return _player_of(game, call.who(prompt))


def _find(game: Game, typed: str) -> Avatar | None:
    if avatar := game.avatar(key) if (key := key_in(typed)) else roster.find_player(game, typed):
        return avatar
    # A retired or dead character's name may be the only one by which its player is known.
    sheet = roster.find_who(game, typed) or roster.find_who(game, typed, lambda each: bool(each.avatar))
    return _player_of(game, sheet) if sheet else None


def _player_of(game: Game, sheet: Sheet) -> Avatar:
    if sheet.avatar is None:
        raise NotFound(f"{sheet.name} is an NPC, and has no avatar.")
    return game.avatar(sheet.avatar)


def _playing(game: Game, avatar: Avatar) -> str:
    names = [each.name for each in roster.browse(game, [avatar.active] if avatar.active else [])]
    return f"plays {names[0]}" if names and names[0] != avatar.label else ""
