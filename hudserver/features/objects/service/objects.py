"""Staff making, changing and revoking objects."""

from collections.abc import Mapping
from contextlib import suppress

from hudserver.errors import NotFound, Refusal
from hudserver.features.objects.rules.settings import SETTINGS, behaviour_of, read, shown, standard
from hudserver.features.objects.service import documents, membership, profit, using
from hudserver.features.objects.service.documents import BY_NAME, MOST, OBJECT, WorldObject
from hudserver.features.objects.service.kinds import ObjectKind, need_kind
from hudserver.rules.names import fold
from hudserver.rules.sheet import default_sheet
from hudserver.services.actor import Role
from hudserver.services.codes import new_id, new_secret
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.permissions import require_giveable
from hudserver.store.events import Event
from hudserver.text import NAME_LENGTH, checked, quoted

SET_UP = event_kind("object_setup", undo=None)
# A GM gains nothing by changing these, so mending a typo does not keep them from using the object.
_MERE_WORDS = {"says", "fail_says"}


def every(game: Game) -> list[WorldObject]:
    """In name order."""
    game.require(Role.GM)
    return documents.stored(game)


def need(game: Game, object_id: str) -> WorldObject:
    game.require(Role.GM)
    thing = documents.get(game, object_id.strip().lower())
    if thing is None:
        raise NotFound("There is no such object.", field="object")
    return thing


def create(
    game: Game, name: str, kind_name: str, settings: Mapping[str, str] | None = None
) -> tuple[WorldObject, Event]:
    """`settings` are laid over those that the kind starts with."""
    game.require(Role.GM)
    kind = need_kind(kind_name)
    game.require(kind.role)
    if game.tx.count(BY_NAME) >= MOST:
        raise Refusal(f"A community can have at most {MOST} objects. Revoke one first.")
    thing = WorldObject(new_id(), checked_name(name), kind.key, new_secret(), game.now)
    thing.issued_in = game.community.id
    _apply(game, thing, {**_starting(game, kind), **(settings or {})})
    game.tx.add(OBJECT, thing.id, thing)
    deed = ": ".join(filter(None, [f"sets up the {title(thing)}", summary(thing)]))
    return thing, record(game, thing, "create", deed)


def change(game: Game, object_id: str, settings: Mapping[str, str], *, name: str | None = None) -> Event:
    """Changes only the settings that are given. Empty text clears one."""
    thing = need(game, object_id)
    game.require(kind_of(thing).role)
    before, called = dict(thing.settings), title(thing)
    said = []
    if name is not None and checked_name(name) != thing.name:
        thing.name = checked_name(name)
        said.append(f"name {quoted(thing.name)}")
    _apply(game, thing, settings)
    said += [_reading(thing, key) for key in SETTINGS if before.get(key) != thing.settings.get(key)]
    return record(game, thing, "change", f"changes the {called}: {', '.join(said) or 'all is as it was'}")


def restock(game: Game, object_id: str) -> Event:
    thing = need(game, object_id)
    if "stock" not in thing.settings:
        raise Refusal(f"The {title(thing)} has no stock to run out of.")
    _require_uncapped(game, thing.settings)
    thing.taken = thing.taken_since = 0
    thing.restocked_by, thing.restocked_at = game.actor.avatar, game.now
    return record(game, thing, "restock", f"restocks the {title(thing)}")


def revoke(game: Game, object_id: str) -> Event:
    thing = need(game, object_id)
    game.require(kind_of(thing).role)
    game.tx.delete(OBJECT, thing.id)
    return record(game, thing, "revoke", f"revokes the {title(thing)}")


def kind_of(thing: WorldObject) -> ObjectKind:
    return need_kind(thing.kind)


def title(thing: WorldObject) -> str:
    """For example: door “Vault”."""
    return f"{kind_of(thing).label.lower()} {quoted(thing.name)}"


def summary(thing: WorldObject) -> str:
    """Its settings, as in “test hacking, fail cooldown 5 minutes”."""
    return ", ".join(_reading(thing, key) for key in SETTINGS if key in thing.settings)


def fault(game: Game, thing: WorldObject) -> str:
    """Why it cannot be used under the rules as they are now, if it cannot."""
    try:
        _check_whole(game, thing)
    except Refusal as refusal:
        return str(refusal)
    return ""


def checked_name(name: str) -> str:
    name = checked(name, "name", NAME_LENGTH)
    if not fold(name):
        raise Refusal("A name cannot be made of dashes and spaces alone.", field="name")
    return name


def record(game: Game, thing: WorldObject, action: str, deed: str) -> Event:
    facts = {"object": thing.id, "action": action}
    return game.record(SET_UP, f"{game.actor_name} {deed}", visibility="staff", facts=facts)


def _apply(game: Game, thing: WorldObject, settings: Mapping[str, str]) -> None:
    """A setting that later rules have broken does not stop another from being changed."""
    was_broken, before, kept = fault(game, thing), thing.settings, dict(thing.settings)
    for key, typed in settings.items():
        if typed == kept.get(key, ""):
            continue
        if not kind_of(thing).defaults:
            raise Refusal(f"A {kind_of(thing).label.lower()} has no such setting.", field=key)
        kept[key] = standard(game.rules, key, typed)
    if "faction" in settings and not kept.get("faction") and not settings.get("rank"):
        kept["rank"] = ""
    if {"faction", "rank"} & settings.keys():
        kept["faction"], kept["rank"] = membership.settled(
            game, kept.get("faction", ""), kept.get("rank", "")
        )
    thing.settings = {key: kept[key] for key in SETTINGS if kept.get(key)}
    changed = {key for key in SETTINGS if before.get(key) != thing.settings.get(key)}
    if changed:
        _require_uncapped(game, thing.settings)
    for key in changed - _MERE_WORDS:
        thing.authors.pop(key, None)
        if game.actor.avatar:
            thing.authors[key] = game.actor.avatar
    if not was_broken:
        _check_whole(game, thing)
        if changed.intersection(profit.TERMS):
            profit.require_no_endless_gain(game, thing, behaviour_of(game.rules, thing.settings))


def _require_uncapped(game: Game, settings: Mapping[str, str]) -> None:
    """Any change counts: lifting a cooldown, a price or a stock gives as much as raising the amount."""
    balances: list[str] = []
    for key in ("gives", "fail_gives", "sells"):
        # One that later rules have broken gives nothing.
        with suppress(Refusal):
            entries = read(game.rules, key, settings[key]) if key in settings else []
            balances += [balance for entry in entries for balance in entry.goods.balances]
    for balance in balances:
        require_giveable(game, balance)


def _starting(game: Game, kind: ObjectKind) -> dict[str, str]:
    """A kind's settings, without a wage that the actor may not give."""
    settings = dict(kind.defaults(game.rules)) if kind.defaults else {}
    try:
        _require_uncapped(game, settings)
    except Refusal:
        settings.pop("gives", None)
    return settings


def _check_whole(game: Game, thing: WorldObject) -> None:
    rule = behaviour_of(game.rules, thing.settings)
    membership.settled(game, rule.faction, rule.rank)
    if rule.test:
        using.attempt_at(thing, rule, default_sheet(game.rules))


def _reading(thing: WorldObject, key: str) -> str:
    text = thing.settings.get(key)
    return f"{SETTINGS[key].label.lower()} {shown(key, text) if text else 'none'}"
