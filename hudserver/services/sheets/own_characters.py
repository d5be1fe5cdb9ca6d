"""An avatar's characters: adding one, listing, switching and retiring."""

from hudserver.errors import Refusal
from hudserver.rules.character import Character
from hudserver.rules.sheet import Sheet, is_living
from hudserver.services import hooks
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.store.events import Event

MOST_PER_AVATAR = 200


event_kind("switch", undo=None)


def admit(game: Game, character: Character) -> Sheet:
    """Enrols a character and makes it the one that its avatar plays. The caller records the event."""
    sheet = game.enrol(character)
    if character.avatar:
        owner = game.avatar(character.avatar)
        if len(owner.characters) >= MOST_PER_AVATAR:
            raise Refusal(f"An avatar can have at most {MOST_PER_AVATAR} characters.", field="avatar")
        owner.characters.append(character.id)
        owner.active = character.id
    return sheet


def every(game: Game) -> list[Sheet]:
    """For showing only."""
    return roster.browse(game, game.me.characters)


def living(game: Game) -> list[Sheet]:
    return [sheet for sheet in every(game) if is_living(sheet)]


def require_free_to_switch(game: Game) -> None:
    playing = game.sheet_of(game.me.key)
    if playing and is_living(playing):
        _require_out_of_scene(game, playing)


def switch(game: Game, sheet: Sheet) -> Event:
    _require_own_and_living(game, sheet)
    if game.me.active == sheet.id:
        raise Refusal(f"You already play {sheet.name}.")
    require_free_to_switch(game)
    game.me.active = sheet.id
    return game.record(
        "switch", f"{game.actor_name} now plays {sheet.name}", about=[sheet], visibility="private"
    )


def retire(game: Game, sheet: Sheet) -> Event:
    """The sheet and its history are kept, and what it owns stays with it."""
    _require_own_and_living(game, sheet)
    _require_out_of_scene(game, sheet)
    sheet.character.status = "retired"
    text = f"{sheet.name} is retired"
    if game.me.active == sheet.id:
        successor = next((each for each in reversed(living(game)) if each.id != sheet.id), None)
        game.me.active = successor.id if successor else None
        game.nudged.add(game.me.key)
        text += f". {game.actor_name} now plays {successor.name}" if successor else ""
    return game.record("retire", text, about=[sheet], visibility="private")


def hand_back(game: Game, sheet: Sheet) -> bool:
    """Switches its player back to a revived character. False if they now play another living one."""
    if sheet.avatar is None:
        return True
    playing = game.sheet_of(sheet.avatar)
    if playing is None or not is_living(playing):
        game.avatar(sheet.avatar).active = sheet.id
    return game.avatar(sheet.avatar).active == sheet.id


def _require_own_and_living(game: Game, sheet: Sheet) -> None:
    if not game.owns(sheet):
        raise Refusal(f"{sheet.name} is not your character.")
    if not is_living(sheet):
        raise Refusal(f"{sheet.name} is {sheet.character.status}.")


def _require_out_of_scene(game: Game, sheet: Sheet) -> None:
    if hooks.company_of(game, sheet):
        raise Refusal(f"{sheet.name} is in a scene. Leave it first, with “scene leave”.")
