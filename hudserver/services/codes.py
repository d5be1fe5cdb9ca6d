"""Receipts, ids and secrets, drawn from the operating system's generator."""

import hashlib
import hmac
import os
import re

from hudserver.errors import Refusal

# No I, L, O or U: a code is read off a screen and typed, and should not spell words.
_ALPHABET = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_FROM_BYTES = _ALPHABET * 8
_AS_TYPED = str.maketrans("ILO", "110", "#＃- ")
_AVATAR_KEY = re.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")

NULL_KEY = "00000000-0000-0000-0000-000000000000"


def new_code(length: int = 8) -> str:
    """Five bits a character."""
    return os.urandom(length).translate(_FROM_BYTES).decode()


def new_id() -> str:
    return new_code(10).lower()


def new_secret() -> str:
    return os.urandom(32).hex()


def as_issued(typed: str) -> str:
    """A receipt or pairing code without the differences that typing brings."""
    return typed.upper().translate(_AS_TYPED)


def digest(secret: str) -> str:
    """For storing random secrets, which are too long to guess and so need no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), expected.encode())


def signature(key: str, body: bytes) -> str:
    inner = hashlib.sha256(b"%b|%b" % (key.encode(), body)).hexdigest()
    return hashlib.sha256(f"{key}:{inner}".encode()).hexdigest()


def avatar_key(text: str) -> str | None:
    key = text.strip().lower()
    return key if _AVATAR_KEY.fullmatch(key) and key != NULL_KEY else None


def need_avatar_key(text: str) -> str:
    key = avatar_key(text)
    if key is None:
        raise Refusal("An avatar key looks like 11111111-1111-4111-8111-111111111111.", field="avatar")
    return key
