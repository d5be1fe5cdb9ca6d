"""Backing up to bytes and restoring from them, and what a store holds, read without the code under test."""

import io

from hudserver.services.documents import CHARACTER, ROSTER, member_id
from hudserver.services.records import backups, restoring
from hudserver.store.log import EventFilter


def unwatched(_):
    pass


def backed_up(server, watcher=unwatched):
    return b"".join(backups.whole_server(server, watcher))


def restore(server, content, watcher=unwatched, replace=False):
    backup = restoring.checked(io.BytesIO(content), unwatched)
    restoring.whole_server(server, backup, watcher, replace=replace, first="main")


def bring_in(server, content, source, target, replace=False):
    backup = restoring.checked(io.BytesIO(content), unwatched)
    restoring.one_community(server, backup, source, target, unwatched, replace=replace, first="main")


def held(client, pattern="*"):
    """{key: (content, whether it expires)}, without documents' versions or what only a running store has."""
    read = {
        b"string": lambda key: client.get(key)[16 if b":doc:" in key else 0 :],
        b"list": lambda key: client.lrange(key, 0, -1),
        b"zset": lambda key: client.zrange(key, 0, -1),
        b"hash": client.hgetall,
        b"set": client.smembers,
    }
    keys = [key for key in client.scan_iter(pattern, 1000) if not key.endswith(b":watch")]
    return {key: (read[client.type(key)](key), client.pttl(key) > 0) for key in keys}


def stored_and_summed(game):
    """Each character's stored numbers, and the sums of their events, both without zeros."""
    characters = game.tx.browse(CHARACTER, [member_id(member) for member in game.tx.members(ROSTER)])
    stored = {(each.id, field): n for each in characters for field, n in each.values.items() if n}
    summed = dict.fromkeys(stored, 0)
    for event in game.log.every(EventFilter()):
        for change in event.changes:
            if (change.character, change.field) in stored:
                summed[change.character, change.field] += change.delta
    return stored, summed
