"""Keeping the answer to a request for its repeats, sealed so that the store alone cannot read it.

`secret` is something that only the sender knows. Both the answer's name in the store and its seal come from it.
"""

import base64
import hmac
import time
import zlib
from contextlib import suppress

from cryptography.fernet import Fernet, InvalidToken

from hudserver.errors import AlreadyExists, StoreAway
from hudserver.store import keys
from hudserver.store.store import Store

KEPT_SECONDS = 900
WAIT_SECONDS = 20
# A claim outlives its request only if the process dies.
_CLAIM_SECONDS = 300
_CLAIMED = b"claimed"


def claim(store: Store, secret: bytes) -> bytes | None:
    """None for the first copy, which must then `keep` or `release`. Any other waits for the first one's answer."""
    name, give_up = _name(secret), time.monotonic() + WAIT_SECONDS
    while not store.call("SET", name, _CLAIMED, "NX", "EX", _CLAIM_SECONDS):
        stored = store.call("GET", name)
        if stored and stored != _CLAIMED:
            return _opened(secret, stored)
        if time.monotonic() > give_up:
            raise AlreadyExists("That is still being done. Reload this page in a minute to see the result.")
        time.sleep(0.05)
    return None


def keep(store: Store, secret: bytes, answer: bytes) -> None:
    # The work is done, so a store that has gone away must not cost the first copy its answer.
    with suppress(StoreAway):
        store.call("SET", _name(secret), _sealed(secret, answer), "EX", KEPT_SECONDS)


def release(store: Store, secret: bytes) -> None:
    with suppress(StoreAway):
        store.call("DEL", _name(secret))


def _derived(secret: bytes, purpose: bytes) -> bytes:
    return hmac.digest(secret, purpose, "sha256")


def _name(secret: bytes) -> str:
    return keys.FIRST_ANSWER + _derived(secret, b"name").hex()


def _cipher(secret: bytes) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(_derived(secret, b"seal")))


def _sealed(secret: bytes, answer: bytes) -> bytes:
    return _cipher(secret).encrypt(zlib.compress(answer))


def _opened(secret: bytes, stored: bytes) -> bytes:
    try:
        return zlib.decompress(_cipher(secret).decrypt(stored))
    except InvalidToken:
        raise AlreadyExists("That was done already, but its answer cannot be read.") from None
