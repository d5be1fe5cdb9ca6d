"""What may be said about an error without giving a secret away."""

import re
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from hudserver.config import Config

HIDDEN = "[hidden]"
MOST_FRAMES = 30
MOST_CAUSES = 5

_PASSWORDS = re.compile(r"://[^:/]*:(.+)@|[?&]\w*password=([^&]+)")
# Redis quotes the arguments of a command that it refuses. Every secret made here is 64 hex digits.
_QUOTED_OR_SECRET = re.compile(
    r"(?<=with args beginning with: ).*|(?<=\().*(?=\) of pipeline)|(?<=://)[^/\s]*(?=@)|[0-9a-f]{32,}",
    re.DOTALL,
)


def redactor(config: Config) -> Callable[[str], str]:
    """For text from Redis and its client, which can repeat what they were given."""
    passwords = [each for found in _PASSWORDS.findall(config.redis_url or "") for each in found]
    given = {*passwords, *map(unquote, passwords)}
    longest_first = sorted(given - {""}, key=len, reverse=True)

    def redact(text: str) -> str:
        for secret in longest_first:
            # Whole words only, or a short password would be cut out of ordinary ones.
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", HIDDEN, text)
        return _QUOTED_OR_SECRET.sub(HIDDEN, text)

    return redact


def described(error: BaseException | None) -> list[dict[str, Any]]:
    """An exception and its causes by type and place. Their messages can quote any input, so they stay out."""
    chain: list[dict[str, Any]] = []
    while error and len(chain) < MOST_CAUSES:
        frames = [
            f"{'/'.join(Path(frame.f_code.co_filename).parts[-3:])}:{line} in {frame.f_code.co_name}"
            for frame, line in traceback.walk_tb(error.__traceback__)
        ]
        chain.append({"type": type(error).__name__, "frames": frames[-MOST_FRAMES:]})
        if isinstance(error, OSError) and error.errno:
            chain[-1]["errno"] = error.errno
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return chain
