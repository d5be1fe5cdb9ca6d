"""Bringing the rolls already stored under a new retention time."""

from hudserver.store.events import ALL, ROLLS
from hudserver.store.keys import Keys
from hudserver.store.store import Script, Store
from hudserver.store.timeline import Timeline
from hudserver.store.walking import names_under

_RETIME = Script("retention.lua")


def retime_rolls(store: Store, keys: Keys, now: int, oldest: int, seconds: int) -> None:
    """Deletes rolls from before `oldest`, and keeps the others for `seconds` from when they were made."""
    first_kept = Timeline(store, keys, ROLLS).expired_before(oldest, now)
    for topic in names_under(store, keys.topic(ROLLS, "")):
        names = [keys.topic(ROLLS, topic), keys.events(ROLLS)]
        while store.run(_RETIME, names, [now, first_kept, seconds, int(topic == ALL)]):
            pass
