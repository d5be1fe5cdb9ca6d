"""Patterns in the ledger that may mean farming. Each has an innocent reading too, so nothing acts on them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, product
from typing import Literal, get_args

import msgspec

from hudserver.features.awards.rules import Awards
from hudserver.features.battles.rules import stakes
from hudserver.features.charts.service.activity import first_moment, read_kinds
from hudserver.features.gear.rules.goods import Goods
from hudserver.features.gear.rules.worth import counts, price_of, worth_of
from hudserver.features.gear.service.gains import gains
from hudserver.features.objects.rules.goods import balances_of
from hudserver.rules.ruleset import Ruleset
from hudserver.services.actor import Role
from hudserver.services.documents import CHARACTER
from hudserver.services.game import DAY_SECONDS, Game
from hudserver.services.refereeing.oversight import avatar_names
from hudserver.store.events import Event
from hudserver.text import counted

PatternKind = Literal["fights", "transfers", "characters", "company", "objects"]

# How often something must happen before it is shown.
LEAST: Mapping[PatternKind, int] = {"fights": 3, "transfers": 3, "characters": 3, "company": 5, "objects": 50}
MOST_OF_A_KIND = 20
_NEW_FOR_SECONDS = 7 * DAY_SECONDS
_MOST_RECEIPTS = 3
# Goods go one way if less than this share of their worth comes back.
_RETURNED_SHARE = 0.25
# Of an avatar's payments for roleplay, the share that must be earned alone with one other.
_ALONE_SHARE = 0.8
_KINDS_READ = ("undo", "create", "fight", "transfer", "give", "pay", "object")


@dataclass(frozen=True)
class Pattern:
    """`receipts` are those of the latest events. Where goods move, the first of `avatars` gave them."""

    kind: PatternKind
    avatars: list[str]
    count: int
    text: str
    receipts: list[str]


@dataclass(frozen=True)
class Patterns:
    """With `cut`, there was too much to read, and `since` is later than was asked for."""

    items: list[Pattern]
    since: int
    cut: bool


@dataclass(frozen=True)
class _Found:
    """`words` has a {} for each avatar, and `detail` follows it."""

    kind: PatternKind
    avatars: tuple[str, ...]
    events: list[Event]
    words: str
    detail: str = ""


@dataclass(frozen=True)
class _Move:
    event: Event
    giver: str
    taker: str
    balances: Mapping[str, int]
    items: Mapping[str, int]


def find(game: Game, days: int) -> Patterns:
    """By kind, and then the most frequent first."""
    game.require(Role.GM)
    since = first_moment(game, days)
    read, cut = read_kinds(game, _KINDS_READ, since)
    undone = {event.facts.get("undoes") for event in read["undo"]}
    events = {
        kind: [event for event in each if event.receipt not in undone and event.time >= (cut or since)]
        for kind, each in read.items()
    }
    players, rules = _players(game, (event for each in events.values() for event in each)), game.current_rules
    # A character that is new as the period begins was made before it.
    made = read_kinds(game, ["create"], since - _NEW_FOR_SECONDS)[0]["create"]
    born = {each: event.time for event in made for each in event.characters}
    moves = [
        move for kind in ("transfer", "give", "fight") for e in events[kind] for move in _moves(rules, e)
    ]
    found = [
        *_repeated_fights(events["fight"], players),
        *_one_way(rules, moves, players, born),
        *_many_characters(events["create"], players),
        *_sole_company(events["pay"], players),
        *_busy_objects(rules, events["object"]),
    ]
    found.sort(key=lambda each: -len(each.events))
    shown = [
        each
        for kind in get_args(PatternKind)
        for each in [f for f in found if f.kind == kind][:MOST_OF_A_KIND]
    ]
    names = avatar_names(game, (key for each in shown for key in each.avatars))
    return Patterns([_pattern(each, names) for each in shown], cut or since, cut is not None)


def _pattern(found: _Found, names: Mapping[str, str]) -> Pattern:
    text = found.words.format(*(names.get(key, "Someone") for key in found.avatars)) + found.detail
    latest = sorted(found.events, key=lambda event: -event.time)[:_MOST_RECEIPTS]
    return Pattern(found.kind, list(found.avatars), len(found.events), text, [e.receipt for e in latest])


def _players(game: Game, events: Iterable[Event]) -> dict[str, str]:
    """The avatar of each character that the events name. NPCs are left out."""
    ids: set[str] = set()
    for event in events:
        ids.update(event.characters, *event.facts.get("sides", ()))
        ids.add(event.facts.get("alone_with", ""))
    return {each.id: each.avatar for each in game.tx.browse(CHARACTER, sorted(ids - {""})) if each.avatar}


def _repeated_fights(events: list[Event], players: Mapping[str, str]) -> Iterator[_Found]:
    by_pair: dict[tuple[str, ...], list[Event]] = defaultdict(list)
    for event in events:
        sides = [{players[each] for each in side if each in players} for side in event.facts.get("sides", ())]
        pairs = {tuple(sorted(pair)) for two in combinations(sides, 2) for pair in product(*two)}
        for pair in sorted(pairs) if event.facts.get("winner") else ():
            by_pair[pair].append(event)
    for pair, fights in by_pair.items():
        if len(fights) >= LEAST["fights"]:
            yield _Found("fights", pair, fights, f"{{}} and {{}} fought each other {len(fights):,} times")


def _moves(rules: Ruleset, event: Event) -> Iterator[_Move]:
    """What passed from one character to another: by a payment, a trade, a gift or a lost wager."""
    if event.kind == "fight":
        yield from _lost_stakes(event)
        return
    awards = rules.find(Awards)
    keys = {*balances_of(rules), awards and awards.pool}
    if event.kind == "give":
        giver, *takers = event.characters
        ways = [(giver, each) for each in takers]
    else:
        # Loot comes from NPCs, however many there are.
        first, *others = event.characters
        ways = [way for each in others for way in ((first, each), (each, first))]
    for giver, taker in ways:
        numbers, items = gains(event, taker)
        balances = {key: amount for key, amount in numbers.items() if amount > 0 and key in keys}
        if (items := +Counter(items)) or balances:
            yield _Move(event, giver, taker, balances, items)


def _lost_stakes(event: Event) -> Iterator[_Move]:
    for giver, taker in event.facts.get("stakes_lost", {}).items():
        for edit in event.edits:
            if edit.character == giver and edit.key.startswith(stakes.STAKE) and edit.before:
                goods = msgspec.json.decode(edit.before["details"]["goods"], type=Goods)
                yield _Move(event, giver, taker, goods.balances, counts(goods.items))


def _one_way(
    rules: Ruleset, moves: list[_Move], players: Mapping[str, str], born: Mapping[str, int]
) -> Iterator[_Found]:
    by_pair: dict[tuple[str, str], list[_Move]] = defaultdict(list)
    for move in moves:
        if move.giver in players and move.taker in players:
            by_pair[players[move.giver], players[move.taker]].append(move)
    for (giver, taker), sent in by_pair.items():
        worth, back = _worth(rules, sent), _worth(rules, by_pair.get((taker, giver), []))
        if back.total() > worth.total() * _RETURNED_SHARE:
            continue
        new = {m.giver for m in sent if m.giver in born and m.event.time - born[m.giver] < _NEW_FOR_SECONDS}
        if new or len(sent) >= LEAST["transfers"]:
            detail = f" {_goods_text(rules, sent)} in {counted(len(sent), 'transfer')}, with little or nothing back"
            detail += f", from {counted(len(new), 'character')} under a week old" if new else ""
            yield _Found("transfers", (giver, taker), [each.event for each in sent], "{} passed {}", detail)


def _worth(rules: Ruleset, moves: list[_Move]) -> Counter[str]:
    return sum((worth_of(rules, each.balances, each.items) for each in moves), Counter())


def _goods_text(rules: Ruleset, moves: list[_Move]) -> str:
    unpriced = sum(n for each in moves for kind, n in each.items.items() if not price_of(rules, kind))
    worth = _worth(rules, moves)
    parts = [f"goods worth {rules.amounts(worth)}"] if worth else []
    return " and ".join(parts + [counted(unpriced, "unpriced item")] * bool(unpriced)) or "goods"


def _many_characters(events: list[Event], players: Mapping[str, str]) -> Iterator[_Found]:
    by_avatar: dict[str, list[Event]] = defaultdict(list)
    for event in events:
        if event.actor and event.actor in map(players.get, event.characters):
            by_avatar[event.actor].append(event)
    for avatar, made in by_avatar.items():
        if len(made) >= LEAST["characters"]:
            yield _Found("characters", (avatar,), made, f"{{}} made {len(made):,} characters")


def _sole_company(events: list[Event], players: Mapping[str, str]) -> Iterator[_Found]:
    paid = Counter(event.actor for event in events if event.facts.get("source") == "roleplay")
    by_pair: dict[tuple[str, str], list[Event]] = defaultdict(list)
    for event in events:
        if event.actor and (other := players.get(event.facts.get("alone_with", ""))):
            by_pair[event.actor, other].append(event)
    for pair, alone in by_pair.items():
        if len(alone) >= max(LEAST["company"], paid[pair[0]] * _ALONE_SHARE):
            words = f"{{}} was alone with {{}} for {len(alone):,} of {paid[pair[0]]:,} payments for roleplay"
            yield _Found("company", pair, alone, words)


def _busy_objects(rules: Ruleset, events: list[Event]) -> Iterator[_Found]:
    keys = balances_of(rules)
    by_avatar: dict[str, list[Event]] = defaultdict(list)
    for event in events:
        if event.actor and event.characters:
            numbers, items = gains(event, event.characters[0])
            if +worth_of(rules, {key: numbers.get(key, 0) for key in keys}, items):
                by_avatar[event.actor].append(event)
    for avatar, uses in by_avatar.items():
        if len(uses) >= LEAST["objects"]:
            yield _Found("objects", (avatar,), uses, f"{{}} gained from objects {len(uses):,} times")
