"""The texts of a profile that a player may go on changing."""

from hudserver.errors import Refusal
from hudserver.features.creation.rules.mechanic import plan_of
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.store.events import Event
from hudserver.text import checked, checked_paragraphs


def write_profile(game: Game, sheet: Sheet, key: str, text: str, *, append: bool = False) -> Event:
    """Empty text clears the entry."""
    game.require_control(sheet)
    field = plan_of(sheet.rules).editable().get(key)
    if field is None:
        raise Refusal("That cannot be changed once a character is made.")
    if sheet.character.status != "active":
        raise Refusal(f"{sheet.name} is {sheet.states()[0]}.")
    profile, what = sheet.character.profile, field.label.lower()
    check = checked_paragraphs if field.prose else checked
    text = check(
        f"{profile.get(key, '')} {text}" if append else text, what, field.maximum, required=field.required
    )
    if text == profile.get(key, ""):
        raise Refusal(f"That would not change the {what}.")
    if text:
        profile[key] = text
    else:
        del profile[key]
    return game.record("profile", f"{sheet.name}'s {what} is changed", about=[sheet], visibility="private")
