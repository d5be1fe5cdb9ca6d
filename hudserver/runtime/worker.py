"""gunicorn's threaded worker, with a short way for scripts and limits on how long a client can hold a thread.

The stock worker waits for ever for the rest of a request, and waits for a closing client on the one thread
that accepts everybody else.
"""

import signal
import socket
import time
from contextlib import suppress
from typing import Any

from gunicorn.arbiter import Arbiter
from gunicorn.workers.gthread import ThreadWorker

from hudserver.runtime.script_requests import ScriptConnection

REPLY_SECONDS = 600
STOPPING_SECONDS = 1
LINGER_SECONDS = 1

_STOP_SIGNALS = (signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)


class CarefulArbiter(Arbiter):  # type: ignore[misc]
    """Holds stop signals back from a new worker until it has its own handlers.

    The handlers that it inherits would swallow one, and it would keep the port until it was killed.
    """

    def spawn_worker(self) -> Any:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, _STOP_SIGNALS)
        try:
            return super().spawn_worker()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


class BoundedWorker(ThreadWorker):  # type: ignore[misc]
    """A request has gunicorn's `timeout` to arrive, and REPLY_SECONDS for its reply to be taken."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._busy_since: dict[socket.socket, float] = {}
        # The other threads are kept for connections that wait their turn.
        self._most_staying = self.cfg.threads // 2
        self._next_sweep = 0.0
        self._quitting = False

    def init_signals(self) -> None:
        super().init_signals()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOP_SIGNALS)

    def handle_quit(self, *signal_and_frame: Any) -> None:
        """Ctrl-C on the demo comes twice, from the terminal and from gunicorn. The second would spoil the exit."""
        if not self._quitting:
            self._quitting = True
            super().handle_quit(*signal_and_frame)

    def handle(self, conn: Any) -> Any:
        self._busy_since[conn.sock] = time.monotonic()
        try:
            keep_open = self._answer_scripts(conn)
            if keep_open is None:
                keep_open = super().handle(conn)
                if not keep_open:
                    _linger(conn.sock)
            return keep_open
        except OSError:
            return False
        except Exception:
            self.log.exception("A script's request failed")
            return False
        finally:
            del self._busy_since[conn.sock]

    def _answer_scripts(self, conn: Any) -> bool | None:
        """Gives whether the connection stays open, or None if gunicorn is to read the next request.

        A thread stays with a busy connection, because handing it back and forth costs a third of a roll.
        """
        if conn.parser and conn.parser.unreader.buf.getvalue():
            return None
        conn.sock.setblocking(True)
        scripts, answered = ScriptConnection(conn.sock, conn.client, conn.server), None
        while environ := scripts.next_request():
            wanted = "close" not in environ.get("HTTP_CONNECTION", "").lower()
            keep_open = wanted and self.alive and len(self.keepalived_conns) < self.max_keepalived
            scripts.answer(self.wsgi, environ, keep_open=keep_open)
            if not keep_open:
                # All of the request has been read, so there is no need to linger.
                conn.sock.shutdown(socket.SHUT_RDWR)
                return False
            answered, self._busy_since[conn.sock] = True, time.monotonic()
            if len(self._busy_since) > self._most_staying:
                break
        if answered or scripts.unread:
            conn.init()
            conn.parser.unreader.unread(scripts.unread)
        return None if scripts.unread else answered

    def murder_pending(self) -> None:
        """gunicorn calls this on every turn of its loop, at least once a second."""
        super().murder_pending()
        if not self.alive:
            # Frees the port for a new server while the last requests finish.
            self.set_accept_enabled(False)
            for listener in self.sockets:
                listener.close()
        now = time.monotonic()
        if now < self._next_sweep:
            return
        self._next_sweep = now + 0.5
        arrival_seconds = self.cfg.timeout if self.alive else STOPPING_SECONDS
        for client, since in self._busy_since.copy().items():
            if now - since > arrival_seconds:
                # Shutting the reading side wakes a thread that waits for bytes and lets a reply carry on.
                with suppress(OSError):
                    client.shutdown(socket.SHUT_RDWR if now - since > REPLY_SECONDS else socket.SHUT_RD)


def _linger(client: socket.socket) -> None:
    """Let the client read the reply before closing: closing on unread bytes would reset the connection."""
    deadline = time.monotonic() + LINGER_SECONDS
    with suppress(OSError):
        client.shutdown(socket.SHUT_WR)
        client.settimeout(LINGER_SECONDS)
        while client.recv(65536) and time.monotonic() < deadline:
            pass
    with suppress(OSError):
        client.shutdown(socket.SHUT_RD)
