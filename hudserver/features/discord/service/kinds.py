"""What an admin can pick, and the words that each event is posted in. Nothing else decides what leaves."""

from collections.abc import Iterable
from dataclasses import dataclass

from hudserver.errors import Refusal
from hudserver.rules.names import listed
from hudserver.services.documents import CHARACTER
from hudserver.services.game import Game
from hudserver.store.events import Event
from hudserver.text import one_line, quoted


@dataclass(frozen=True)
class Choice:
    """`sends` tells the admin all that the choice lets out."""

    label: str
    heading: str
    sends: str
    event_kinds: tuple[str, ...] = ()


APPROVALS, ROLLS = "approvals", "rolls"
CHOICES = {
    APPROVALS: Choice(
        "Waiting approvals",
        "Waiting",
        "A character's name, and that it, a perk or an ability waits for a GM. Otherwise only its player and "
        "the staff know this, so use a staff channel. Nothing from the sheet is sent.",
    ),
    "awards": Choice(
        "Awards",
        "Award",
        "Public awards, gifts and grants: who gave what to whom, and the reason.",
        ("award", "give", "grant"),
    ),
    "announcements": Choice(
        "Announcements",
        "News",
        "Whatever is announced to every HUD.",
        ("announcement",),
    ),
    "missions": Choice("Missions", "Mission", "Who claims a mission, and its reward.", ("mission",)),
    "deaths": Choice(
        "Deaths and revivals",
        "Life and death",
        "The public result in which a character dies or is revived, with any dice in it.",
        ("death", "revive"),
    ),
    ROLLS: Choice(
        "Public rolls",
        "Roll",
        "Every public result with dice, and its comment. That includes attacks and whispered rolls, which "
        "only those nearby hear in-world. This can be a lot.",
    ),
}

# By an event's `awaits` fact.
_AWAITED = {
    "character": "{} awaits a GM's approval",
    "perk": "{} asks a GM for a perk",
    "ability": "{} has designed an ability, which awaits a GM",
}


def read_choices(typed: Iterable[str]) -> list[str]:
    names = {one_line(each).lower() for each in typed}
    if names - CHOICES.keys():
        # Not quoted back: it could be the address, pasted in the wrong place.
        raise Refusal(f"The kinds of event are {listed(list(CHOICES), 'and')}.", field="kinds")
    return [each for each in CHOICES if each in names]


def wording(game: Game, event: Event, picked: Iterable[str]) -> tuple[str, str] | None:
    """The heading and text to post, or None where the event is not to be posted."""
    if event.visibility != "public":
        text = _waiting(game, event) if APPROVALS in picked else None
        return (CHOICES[APPROVALS].heading, text) if text else None
    # An undo goes wherever what it undid goes, so that the channel is not left with a false award.
    undone = game.log.find(event.facts["undoes"]) if event.kind == "undo" else None
    for name in picked:
        if _belongs(undone or event, name):
            return "Undone" if undone else CHOICES[name].heading, event.text
    return None


def _belongs(event: Event, name: str) -> bool:
    if name == ROLLS:
        return bool(event.dice)
    if name == "deaths" and any(each.key == "status" and each.after == "dead" for each in event.edits):
        return True
    return name in CHOICES and event.kind in CHOICES[name].event_kinds


def _waiting(game: Game, event: Event) -> str | None:
    """Made from the name alone, since the event's own text lists what is on the sheet."""
    sentence = _AWAITED.get(event.facts.get("awaits", ""))
    found = game.tx.browse(CHARACTER, event.characters[:1]) if sentence else []
    return sentence.format(quoted(found[0].name)) if sentence and found else None
