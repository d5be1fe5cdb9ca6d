"""Missions: a GM sets the reward, and each player claims it once, on trust and in sight of staff."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

import msgspec

from hudserver.errors import AlreadyExists, Forbidden, NotFound, Refusal
from hudserver.features.awards.rules import Awards
from hudserver.features.awards.service import allowances
from hudserver.features.awards.service.awards import LARGEST_AWARD, destination
from hudserver.features.missions.rules import CLAIMED, Missions, has_claimed
from hudserver.rules.character import Character, Item
from hudserver.rules.inventory import item_label, put_item
from hudserver.rules.names import did_you_mean, fold, key_of, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet, require_active
from hudserver.services import personal_data
from hudserver.services.access.roles import notify_staff
from hudserver.services.actor import Role
from hudserver.services.codes import new_id
from hudserver.services.documents import CHARACTER, member_id
from hudserver.services.event_kinds import Undo, event_kind
from hudserver.services.game import Game
from hudserver.services.redaction import Redactor
from hudserver.store.documents import IndexEntry, Kind
from hudserver.store.events import Event
from hudserver.text import NAME_LENGTH, checked, quoted

# Indexes. A member is a folded title, a tab and the mission's id.
OPEN = "missions_open"
CLOSED = "missions_closed"

MOST_OPEN = 100
MOST_REWARDS = 10
MOST_OF_AN_ITEM = 100

OncePer = Literal["avatar", "character"]


event_kind("mission", undo=Undo("mission claim", favours="nobody"))


class Mission(msgspec.Struct, omit_defaults=True):
    """`author` is an avatar, or None for the operator."""

    id: str
    title: str
    created: int
    author: str | None = None
    briefing: str = ""
    values: dict[str, int] = {}
    items: dict[str, int] = {}
    open: bool = True
    once_per: OncePer = "avatar"


def _indexes(mission: Mission) -> Iterator[IndexEntry]:
    yield OPEN if mission.open else CLOSED, f"{fold(mission.title)}\t{mission.id}"


MISSION = Kind("mission", Mission, indexes=_indexes)


def create(
    game: Game,
    title: str,
    values: Mapping[str, int],
    items: Mapping[str, int],
    briefing: str = "",
    once_per: OncePer = "avatar",
) -> tuple[Mission, Event]:
    game.require(Role.GM)
    mission = Mission(new_id(), free_title(game, title), game.now, game.actor.avatar, once_per=once_per)
    mission.briefing = checked(briefing, "briefing", required=False)
    mission.values, mission.items = checked_reward(game.rules, values, items)
    if not values and not items:
        raise Refusal("A mission needs a reward, such as 50 of a balance or 1 of an item.", field="values")
    allowances.require_within_cap(game, _awarded(game, mission), "values")
    if mission.author and 0 < (cap := game.settings.daily_award_cap) < _awarded(game, mission):
        raise Refusal(f"Each claim counts toward your daily {cap:,}, and this pays more.", field="values")
    game.tx.add(MISSION, mission.id, mission)
    deed = f"opens the mission {quoted(mission.title)}: {terms_text(game.rules, mission)}"
    return mission, _record(game, mission, "open", deed)


def free_title(game: Game, title: str) -> str:
    """The title, if a new mission can be opened under it."""
    title = checked(title, "title", NAME_LENGTH)
    if not fold(title):
        raise Refusal("A title cannot be made of dashes and spaces alone.", field="title")
    if game.tx.members(OPEN, prefix=f"{fold(title)}\t", limit=1):
        raise AlreadyExists("An open mission already has that title.", field="title")
    if game.tx.count(OPEN) >= MOST_OPEN:
        raise Refusal(f"At most {MOST_OPEN} missions can be open. Close one first.")
    return title


def checked_reward(
    rules: Ruleset, values: Mapping[str, int], items: Mapping[str, int]
) -> tuple[dict[str, int], dict[str, int]]:
    """The balances and the items by their keys, however they were spelt."""
    if len(values) + len(items) > MOST_REWARDS:
        raise Refusal(f"A mission can have at most {MOST_REWARDS} rewards.", field="values")
    balances = rules.need(Missions).balances
    paid: dict[str, int] = {}
    handed: dict[str, int] = {}
    for typed, amount in values.items():
        key = rules.need_value(typed, field=f"values.{typed}")
        if key not in balances:
            can = listed([*map(rules.label, balances), "items"])
            raise Refusal(f"A mission can pay {can}, but not {rules.label(key)}.", field=f"values.{typed}")
        _add(paid, key, amount, LARGEST_AWARD, rules.label(key), f"values.{typed}")
    for typed, amount in items.items():
        if (key := key_of(typed)) not in rules.spec.items:
            hint = did_you_mean(typed, list(rules.spec.items))
            raise Refusal(f"There is no item “{typed[:40]}”.{hint}", field=f"items.{typed}")
        _add(handed, key, amount, MOST_OF_AN_ITEM, item_label(rules, key), f"items.{typed}")
    return paid, handed


def close(game: Game, mission_id: str) -> tuple[Mission, Event]:
    game.require(Role.GM)
    mission = _need_open(game, mission_id)
    mission.open = False
    return mission, _record(game, mission, "close", f"closes the mission {quoted(mission.title)} to claims")


def claim(game: Game, sheet: Sheet, mission_id: str) -> Event:
    game.require_control(sheet)
    require_active(sheet)
    rules, rule, mission = sheet.rules, game.rules.need(Missions), _need_open(game, mission_id)
    if obstacle := why_not(game, sheet, mission):
        raise obstacle
    awards = game.rules.find(Awards)
    paid: dict[str, int] = {}
    for key, amount in mission.values.items():
        into = destination(game, sheet) if awards and key == awards.balance else key
        paid[into] = paid.get(into, 0) + amount
        sheet.add(into, amount)
    for kind, count in mission.items.items():
        put_item(sheet, Item(kind, count))
    open_ids = [member_id(member) for member in game.tx.members(OPEN, limit=10 * MOST_OPEN)]
    rule.mark(sheet, mission.id, mission.title, game.now, open_ids)
    reward = reward_text(rules, paid, mission.items)
    text = rules.say(CLAIMED, name=sheet.name, title=quoted(mission.title), reward=reward)
    facts = {"mission": mission.id, "action": "claim"}
    facts |= allowances.charge(game, mission.author, _awarded(game, mission))
    event = game.record("mission", text, about=[sheet], reason=mission.title, facts=facts)
    notify_staff(game, event.text, receipt=event.receipt, least=Role.INSPIRED)
    return event


def characters_of(game: Game, sheet: Sheet) -> list[Character]:
    """All that its player has had, even the retired and the dead, since each bears the marks of its claims."""
    return game.tx.browse(CHARACTER, game.avatar(sheet.avatar).characters if sheet.avatar else [])


def claimant(sheet: Sheet, mission: Mission, characters: Sequence[Character]) -> Character | None:
    """The one whose claim counts as this character's. `characters` are from `characters_of`."""
    counted = [sheet.character, *(characters if mission.once_per == "avatar" else ())]
    return next((each for each in counted if has_claimed(each, mission.id)), None)


def why_not(
    game: Game, sheet: Sheet, mission: Mission, characters: Sequence[Character] | None = None
) -> Refusal | None:
    """What stops this character from claiming an open mission. Give `characters` when asking about several."""
    if earlier := claimant(sheet, mission, characters_of(game, sheet) if characters is None else characters):
        if earlier.id == sheet.id:
            return Refusal(f"{sheet.name} has already claimed that mission.")
        return Refusal(f"You have already claimed that mission, as {earlier.name}. It pays each player once.")
    if mission.author and mission.author == game.actor.avatar and not game.settings.staff_favour_self:
        return Forbidden("You wrote that mission, so your own characters cannot claim it.")
    gone = [key for key in mission.values if key not in sheet.rules.values]
    if gone := gone + [kind for kind in mission.items if kind not in sheet.rules.spec.items]:
        return Refusal(
            f"That mission pays {sheet.rules.label(gone[0])}, which the rules no longer have. Tell a GM."
        )
    if (left := allowances.left(game, mission.author)) is not None and left < _awarded(game, mission):
        return Refusal(
            f"That mission pays {_awarded(game, mission):,} from its GM's daily allowance, "
            f"which has {left:,} left. Claim it in {allowances.wait(game)}."
        )
    return None


def page(
    game: Game, *, closed: bool = False, after: str = "", limit: int = 2 * MOST_OPEN
) -> tuple[list[Mission], str | None]:
    """Missions in title order, and the `after` of the next page. Anyone may read the open ones."""
    if closed:
        game.require(Role.GM)
    members = game.tx.members(CLOSED if closed else OPEN, after=after, limit=limit + 1)
    found = game.tx.browse(MISSION, [member_id(member) for member in members[:limit]])
    return found, members[limit - 1] if len(members) > limit else None


def reward_text(rules: Ruleset, values: Mapping[str, int], items: Mapping[str, int]) -> str:
    paid = [f"{amount:,} {rules.label(key)}" for key, amount in values.items()]
    return listed([*paid, *(f"{count:,} {item_label(rules, kind)}" for kind, count in items.items())])


def terms_text(rules: Ruleset, mission: Mission) -> str:
    each = ", for each character" if mission.once_per == "character" else ""
    return reward_text(rules, mission.values, mission.items) + each


def _awarded(game: Game, mission: Mission) -> int:
    """The part of the reward that counts toward its author's caps."""
    return sum(amount for key, amount in mission.values.items() if allowances.is_capped(game, key))


def _add(reward: dict[str, int], key: str, amount: int, most: int, label: str, field: str) -> None:
    if key in reward:
        raise Refusal(f"{label} is in the reward twice.", field=field)
    if not 1 <= amount <= most:
        raise Refusal(f"A reward of {label} must be from 1 to {most:,}.", field=field)
    reward[key] = amount


def _need_open(game: Game, mission_id: str) -> Mission:
    mission = game.tx.get(MISSION, mission_id) if mission_id.isascii() and mission_id.isalnum() else None
    if mission is None:
        raise NotFound("There is no such mission.", field="mission")
    if not mission.open:
        raise Refusal("That mission is closed.", field="mission")
    return mission


def _record(game: Game, mission: Mission, action: str, deed: str) -> Event:
    facts = {"mission": mission.id, "action": action}
    return game.record("mission", f"{game.actor_name} {deed}", visibility="staff", facts=facts)


def _unsign(game: Game, mission_id: str, redactor: Redactor) -> None:
    mission = game.tx.get(MISSION, mission_id)
    if mission and mission.author == redactor.traces.avatar:
        mission.author = None


personal_data.shared(MISSION, _unsign)
