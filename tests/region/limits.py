"""Where the two platforms differ, and the error for going past what either allows."""

from dataclasses import dataclass

NULL_KEY = "00000000-0000-0000-0000-000000000000"


class PlatformError(AssertionError):
    """The platform would have raised a script error, cut text or throttled."""


@dataclass(frozen=True)
class Platform:
    name: str
    shard: str
    chat_bytes: int
    listens: int
    http_timeout_seconds: int
    load_url_sleep_seconds: float
    text_box_sleep_seconds: float
    linkset_data_bytes: int
    timeout_status: int
    script_bytes: int

    def __str__(self):
        return self.name


SECOND_LIFE = Platform("second-life", "Production", 1024, 65, 60, 0.1, 0, 131072, 499, 65536)
OPENSIM = Platform("opensim", "OpenSim", 1023, 64, 30, 1, 1, 32768, 0, 1048576)
PLATFORMS = (SECOND_LIFE, OPENSIM)


def require(condition, problem):
    if not condition:
        raise PlatformError(problem)


def require_bytes(what, text, most, least=0):
    size = len(text.encode())
    require(least <= size <= most, f"{what} takes {least}-{most} bytes, not {size}: {text[:80]!r}")


class Window:
    """At most so many of something in any span of seconds."""

    def __init__(self, what, most, seconds):
        self.what, self.most, self.seconds = what, most, seconds
        self.times = []

    def count(self, now):
        self.times = [*(at for at in self.times if at > now - self.seconds), now]
        require(len(self.times) <= self.most, f"throttled: over {self.most} {self.what} in {self.seconds} s")


class Bucket:
    """A steady rate with a burst, as OpenSim meters requests."""

    def __init__(self, what, per_second, burst):
        self.what, self.per_second, self.burst = what, per_second, burst
        self.tokens, self.at = burst, 0

    def count(self, now):
        self.tokens = min(self.burst, self.tokens + (now - self.at) * self.per_second) - 1
        self.at = now
        require(self.tokens >= 0, f"throttled: {self.what} past a burst of {self.burst}")
