"""A player's own ability: designing it, and a GM's answer."""

from dataclasses import replace

from hudserver.errors import NotFound, Refusal
from hudserver.features.abilities.rules.custom_ability import (
    APPROVED,
    NO_DAMAGE,
    RETURNED,
    Design,
    design_of,
    has_design_waiting,
    keep,
)
from hudserver.features.abilities.rules.mechanic import Abilities
from hudserver.rules.names import fold, key_of
from hudserver.rules.schema import MAX_KEY_CHARACTERS
from hudserver.rules.sheet import Sheet, is_living
from hudserver.services.access.roles import notify_staff
from hudserver.services.documents import roster_member
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.permissions import require_gm_over
from hudserver.services.sheets.shortlists import Shortlist
from hudserver.store.events import Event
from hudserver.text import NAME_LENGTH, aside, checked, quoted

MOST_LISTED = 50
LARGEST_COST = 1000


event_kind("design", undo=None, names_trait=True)

AWAITING_A_GM = Shortlist("waiting_designs", has_design_waiting, events=("design", "create", "resubmit"))


def why_not_design(sheet: Sheet) -> str | None:
    abilities, design = sheet.rules.need(Abilities), design_of(sheet)
    if design and design.status == APPROVED:
        return f"{quoted(design.name)} is approved. A GM must reject it before it can change."
    if not is_living(sheet):
        return f"{sheet.name} is {sheet.character.status}."
    return None if abilities.custom else f"{sheet.rules.name} has no abilities of players' own design."


def submit(game: Game, sheet: Sheet, name: str, kind: str, damage: str, attribute: str, text: str) -> Event:
    game.require_control(sheet)
    if reason := why_not_design(sheet):
        raise Refusal(reason)
    abilities, name = sheet.rules.need(Abilities), checked(name, "name", NAME_LENGTH)
    if not fold(name) or abilities.named(name):
        raise Refusal(f"{quoted(name)} cannot be its name: it needs one that is not in the catalogue.")
    design = Design(name, checked(text, "effect"), kind, damage, attribute, abilities.kinds[kind].custom_cost)
    keep(sheet, design)
    said = f"{sheet.name} designs {summary(sheet, design)}. It awaits a GM"
    event = game.record("design", said, about=[sheet], visibility="private", facts={"awaits": "ability"})
    notify_staff(game, f"{said}. See GM > Rewards > Designs.", receipt=event.receipt)
    return event


def summary(sheet: Sheet, design: Design) -> str:
    move = sheet.rules.need(Abilities).designed(sheet.rules, design)
    figures = move.text(sheet.rules) if move else "no longer possible under these rules"
    tags = "".join(f", tagged {tag}" for tag in design.tags)
    return f"{quoted(design.name)}{aside(design.text)}: {figures}{tags}"


def waiting(game: Game) -> list[Sheet]:
    """The first in name order. Any other can be reviewed by name."""
    first = sorted(AWAITING_A_GM.every(game), key=roster_member)[:MOST_LISTED]
    return [game.listed(each) for each in first]


def need_design(sheet: Sheet) -> Design:
    design = design_of(sheet)
    if design is None:
        raise NotFound(f"{sheet.name} has not designed an ability.")
    return design


def approve(
    game: Game, sheet: Sheet, damage: str | None = None, cost: int | None = None, tag: str | None = None
) -> Event:
    """A GM may set other dice, another cost or a tag, then or later."""
    require_gm_over(game, sheet)
    abilities, before = sheet.rules.need(Abilities), need_design(sheet)
    design = replace(before, status=APPROVED, damage=damage or before.damage)
    if abilities.designed(sheet.rules, design) is None:
        raise Refusal("That design is no longer possible under these rules. Reject it.")
    if cost is not None:
        if not 0 <= cost <= LARGEST_COST:
            raise Refusal(f"The cost must be from 0 to {LARGEST_COST:,}.", field="cost")
        if cost and not abilities.kinds[design.kind].pool:
            raise Refusal(f"{abilities.kind_label(design.kind)} abilities are free.", field="cost")
        design = replace(design, cost=cost)
    if tag is not None:
        tag = key_of(checked(tag, "tag", MAX_KEY_CHARACTERS))
        design = replace(design, tags=() if tag in ("", NO_DAMAGE) else (tag,))
    if design == before:
        raise Refusal(f"{quoted(design.name)} is already approved.")
    keep(sheet, design)
    text = f"{game.actor_name} approves {sheet.name}'s ability {summary(sheet, design)}"
    return game.record("design", text, about=[sheet], visibility="private")


def reject(game: Game, sheet: Sheet, note: str) -> Event:
    require_gm_over(game, sheet)
    design, note = need_design(sheet), checked(note, "note")
    if design.status == RETURNED:
        raise Refusal(f"{quoted(design.name)} has already been sent back.")
    keep(sheet, replace(design, status=RETURNED))
    text = (
        f"{game.actor_name} sends back {sheet.name}'s ability {quoted(design.name)}{aside(note)}. "
        "Its player can choose Character, then Design"
    )
    return game.record("design", text, about=[sheet], visibility="private", reason=note)
