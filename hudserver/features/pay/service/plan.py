"""What a community pays for. It is one document, which every sync reads and which seldom changes."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from hudserver.errors import Refusal
from hudserver.features.awards.rules import Awards
from hudserver.features.awards.service.awards import LARGEST_AWARD
from hudserver.rules.names import fold
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Bounds, Reader
from hudserver.services import personal_data
from hudserver.services.actor import Role
from hudserver.services.documents import COMMUNITY_ID
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.redaction import Redactor
from hudserver.store.documents import Kind
from hudserver.store.events import Event
from hudserver.text import counted, one_line

T = TypeVar("T")

Amount = Annotated[int, Bounds(0, LARGEST_AWARD)]
Cap = Annotated[int, Bounds(0, 1_000_000)]
Name = Annotated[str, Bounds(1, 64)]
Word = Annotated[str, Bounds(maximum=100)]

event_kind("pay_plan", undo=None)


class Rates(msgspec.Struct, kw_only=True):
    """docs/owners/pay.md describes each key here and below. An empty `value` is what GMs award."""

    regions: Annotated[list[Name], Bounds(maximum=50)] = []
    value: Word = ""
    amount: Amount = 0
    minutes: Annotated[int, Bounds(15, 1440)] = 60
    post_amount: Amount = 0
    posts: Annotated[int, Bounds(1, 1000)] = 10
    weekly_cap: Cap = 0
    event_weekly_cap: Cap = 0
    stipend_weekly_cap: Cap = 0
    others: Annotated[int, Bounds(1, 20)] = 1
    metres: Annotated[int, Bounds(0, 1000)] = 20
    idle_minutes: Annotated[int, Bounds(5, 240)] = 20
    moving_minutes: Annotated[int, Bounds(0, 1440)] = 120

    def covers(self, region: str) -> bool:
        return fold(region) in map(fold, self.regions)


class Stipend(msgspec.Struct, kw_only=True):
    name: Name
    amount: Annotated[str, Bounds(1, 200)]
    value: Word = ""
    every: Literal["week", "day"] = "week"
    faction: Word = ""
    rank: Word = ""
    most: Annotated[int, Bounds(1, LARGEST_AWARD)] = LARGEST_AWARD


class Gathering(msgspec.Struct, kw_only=True):
    """A scheduled event. In the code, “event” is kept for what the ledger holds."""

    title: Name
    # As 2027-01-15 20:00 in the community's zone, so that a weekly one keeps its hour when the clocks change.
    starts: Annotated[str, Bounds(1, 40)]
    region: Name
    minutes: Annotated[int, Bounds(10, 1440)] = 120
    weekly: bool = False
    place: Word = ""
    position: Annotated[list[int], Bounds(maximum=3)] = []
    metres: Annotated[int, Bounds(5, 1000)] = 40
    award: Amount = 0
    value: Word = ""
    # 0 is half of its length.
    stay_minutes: Annotated[int, Bounds(0, 1440)] = 0
    id: str = ""
    # The avatars who have set its terms.
    hosts: list[str] = []
    # The start that was last announced, and whether it had come by then.
    announced_start: int = 0
    announced_begun: bool = False

    @property
    def stay_seconds(self) -> int:
        return self.stay_minutes * 60 or self.minutes * 30


class Plan(msgspec.Struct):
    rates: Rates = msgspec.field(default_factory=Rates)
    stipends: list[Stipend] = []
    gatherings: list[Gathering] = []


def _scrub(game: Game, _: str, redactor: Redactor) -> None:
    for each in plan_to_change(game).gatherings:
        each.hosts = [key for key in each.hosts if key != redactor.traces.avatar]
        each.title, each.place = (redactor.text(text, involved=False) for text in (each.title, each.place))


PLAN: Kind[Plan] = personal_data.shared(Kind("pay_plan", Plan), _scrub)


def is_on(game: Game) -> bool:
    return game.settings.pay


def require_on(game: Game) -> None:
    if not is_on(game):
        raise Refusal("Pay and scheduled events are off here. An admin can turn on “pay” in Settings.")


def plan_of(game: Game) -> Plan:
    """For reading only. Anyone may read it."""
    return game.tx.get(PLAN, COMMUNITY_ID) or Plan()


def plan_to_change(game: Game) -> Plan:
    return game.tx.put(PLAN, COMMUNITY_ID, plan_of(game))


def read(shape: type[T], data: Mapping[str, Any]) -> T:
    """Checks each key against its limits. One that is None takes its default."""
    reader = Reader({})
    result: T = reader.read(shape, {key: each for key, each in data.items() if each is not None}, "")
    if reader.mistakes:
        raise Refusal(" ".join(map(str, reader.mistakes[:5])), field=reader.mistakes[0].key)
    return result


def paid_in(rules: Ruleset, value: str) -> str | None:
    """The value that pay goes into, or None where these rules have no such value."""
    if value:
        return value if value in rules.values else None
    awards = rules.find(Awards)
    return awards.balance if awards else None


def checked_value(rules: Ruleset, typed: str) -> str:
    if not typed.strip():
        if paid_in(rules, "") is None:
            raise Refusal(f"{rules.name} has no awards, so choose what to pay in.", field="value")
        return ""
    key = rules.need_value(typed, field="value")
    if key not in payable(rules):
        raise Refusal(f"{rules.label(key)} is not a balance, so nobody can be paid in it.", field="value")
    return key


def payable(rules: Ruleset) -> list[str]:
    fixed = (each for each in rules.values.values() if not (each.formula or each.test))
    return [each.key for each in fixed if each.key not in rules.pools]


def amount_text(rules: Ruleset, value: str, amount: int | str) -> str:
    key = paid_in(rules, value)
    number = f"{amount:,}" if isinstance(amount, int) else amount
    return f"{number} {rules.label(key)}" if key else f"nothing, as the rules have no {value or 'awards'} now"


def set_rates(game: Game, changes: Mapping[str, Any]) -> Event:
    """Only an admin can, since pay is not counted against the caps on GMs' awards."""
    game.require(Role.ADMIN)
    plan, rules = plan_to_change(game), game.current_rules
    rates = read(Rates, msgspec.structs.asdict(plan.rates) | dict(changes))
    rates.regions = list({fold(each): one_line(each) for each in rates.regions if fold(each)}.values())
    paying = rates.amount or rates.post_amount
    if paying or rates.value:
        rates.value = checked_value(rules, rates.value)
    if paying and not rates.regions:
        raise Refusal("Name at least one region, or there is nowhere to earn this.", field="regions")
    if paying and not rates.weekly_cap:
        raise Refusal("Give a weekly cap: the most that one avatar can earn this way.", field="weekly_cap")
    plan.rates = rates
    where = f" Regions: {', '.join(rates.regions) or 'none'}"
    text = f"{game.actor_name} sets the pay. {rates_text(rules, rates)}{where}"
    return game.record("pay_plan", text, visibility="staff", facts=msgspec.structs.asdict(rates))


def rates_text(rules: Ruleset, rates: Rates) -> str:
    ways = [
        (rates.amount, counted(rates.minutes, "minute")),
        (rates.post_amount, counted(rates.posts, "post")),
    ]
    parts = [f"{amount_text(rules, rates.value, amount)} for every {unit}" for amount, unit in ways if amount]
    if not parts:
        return "Time and posts are not paid."
    return f"Roleplay in company earns {' and '.join(parts)}, up to {rates.weekly_cap:,} a week."
