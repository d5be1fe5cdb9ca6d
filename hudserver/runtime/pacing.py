"""Pages give way to HUDs.

Anyone can reload a public page, and one page can cost as much as fifty rolls. So while people are playing, a worker
spends only a share of its time on pages, and further ones wait their turn.
"""

import mmap
import threading
import time
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from hudserver.web.api.resource import PREFIX as API_PREFIX
from hudserver.web.hud import prefix_of

SHARE = 0.2
# People count as playing for this long after a script's request.
PLAYING_SECONDS = 5
# The share of this much time can be saved up, so that ordinary browsing never waits.
SAVED_SECONDS = 1
# A dry run or an export is rare, and must not hold every other page up afterwards.
MOST_CHARGED_SECONDS = 0.2
# Each holds a thread, and most threads are to stay free for scripts.
MOST_WAITING = 64

# The API's calls need a token, which the owner can revoke.
_NOT_PAGES = (f"{API_PREFIX}/communities", "/healthz", "/metrics")
_BUSY = b"The server is busy with other pages. Try again in a moment.\n"


class PacedPages:
    """Make it before the workers are forked, so that each sees the play that the others serve."""

    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        self._playing_until = memoryview(mmap.mmap(-1, 8)).cast("d")
        self._lock = threading.Lock()
        self._places = threading.Semaphore(MOST_WAITING)
        self._next_turn = 0.0
        self._usual_seconds = 0.0

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path, now = environ["PATH_INFO"], time.monotonic()
        if prefix_of(path):
            self._playing_until[0] = now + PLAYING_SECONDS
        elif now < self._playing_until[0] and not path.startswith(_NOT_PAGES):
            return self._in_turn(environ, start_response, now)
        return self._application(environ, start_response)

    def _in_turn(
        self, environ: WSGIEnvironment, start_response: StartResponse, now: float
    ) -> Iterable[bytes]:
        if not self._places.acquire(blocking=False):
            headers = [("Content-Type", "text/plain; charset=utf-8"), ("Retry-After", "5")]
            start_response("503 Service Unavailable", headers)
            return [_BUSY]
        # A turn is booked at the usual cost, so that those who wait do not all start together.
        with self._lock:
            turn, booked = max(self._next_turn, now - SAVED_SECONDS), self._usual_seconds
            self._next_turn = turn + booked / SHARE
        if turn > now:
            time.sleep(turn - now)
        self._places.release()
        started = time.thread_time()
        try:
            return self._application(environ, start_response)
        finally:
            spent = min(time.thread_time() - started, MOST_CHARGED_SECONDS)
            with self._lock:
                self._next_turn += (spent - booked) / SHARE
                self._usual_seconds += (spent - self._usual_seconds) / 4
