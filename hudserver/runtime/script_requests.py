"""A short way through the web server, for an ordinary request from a script.

gunicorn's way suits any request and any reply, and costs about as much as the roll does. Whatever is slow,
malformed or unusual is left to it, so nothing is ever refused here.
"""

import re
import select
import socket
import sys
import time
from functools import lru_cache
from io import BytesIO
from typing import Any
from wsgiref.handlers import format_date_time
from wsgiref.types import WSGIApplication, WSGIEnvironment

from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser

from hudserver.web.hud import prefix_of

# How long a thread waits for more bytes before it hands the connection back to gunicorn.
WAIT_MILLISECONDS = 20
# A proxy sends the headers and the body apart.
_MOST_PIECES = 3
_PIECE_BYTES = 8000
_MOST_HEADERS = 60
_FIRST_LINE = re.compile(rb"POST ([\w/-]{1,200}) HTTP/1\.1\r\n")
# With an underscore, a header could pass for one of the grid's own.
_HEADER_NAME = re.compile(rb"(?i)(?!expect|transfer-encoding)[a-z0-9-]{1,60}")
_ALWAYS = {
    "REQUEST_METHOD": "POST",
    "SCRIPT_NAME": "",
    "QUERY_STRING": "",
    "SERVER_PROTOCOL": "HTTP/1.1",
    "wsgi.version": (1, 0),
    "wsgi.url_scheme": "http",
    "wsgi.errors": sys.stderr,
    "wsgi.multithread": True,
    "wsgi.multiprocess": True,
    "wsgi.run_once": False,
}


class _Request:
    """httptools calls the methods whose names start with `on_`."""

    def __init__(self) -> None:
        self.headers: list[tuple[bytes, bytes]] = []
        self.body = b""
        self.begun = self.ended = 0

    def on_message_begin(self) -> None:
        self.begun += 1

    def on_header(self, name: bytes, value: bytes) -> None:
        self.headers.append((name, value))

    def on_body(self, body: bytes) -> None:
        self.body += body

    def on_message_complete(self) -> None:
        self.ended += 1


class ScriptConnection:
    """`unread` holds whatever has been received and not answered."""

    def __init__(self, client: socket.socket, peer: tuple[str, int], own: tuple[str, int]) -> None:
        self.unread = b""
        self._client = client
        self._arrival = select.poll()
        self._arrival.register(client, select.POLLIN)
        self._environ = {**_ALWAYS, "REMOTE_ADDR": peer[0], "SERVER_NAME": own[0], "SERVER_PORT": str(own[1])}

    def next_request(self) -> WSGIEnvironment | None:
        """None unless one ordinary request arrives soon, with nothing after it."""
        piece = self._receive()
        line = _FIRST_LINE.match(piece)
        if line is None or not prefix_of(path := line[1].decode()):
            return None
        request = _Request()
        parser = HttpRequestParser(request)
        try:
            parser.feed_data(piece)
            for _ in range(_MOST_PIECES - 1):
                if request.ended or not (piece := self._receive()):
                    break
                parser.feed_data(piece)
        except (HttpParserError, HttpParserUpgrade):
            return None
        headers = {_key(name): value.rstrip(b" \t").decode("latin-1") for name, value in request.headers}
        whole = request.begun == request.ended == 1
        if not whole or "" in headers or not len(headers) == len(request.headers) <= _MOST_HEADERS:
            return None
        self.unread = b""
        return {**self._environ, **headers, "PATH_INFO": path, "wsgi.input": BytesIO(request.body)}

    def answer(self, application: WSGIApplication, environ: WSGIEnvironment, *, keep_open: bool) -> None:
        """A script's endpoint always gives its reply's length, and headers that hold nothing of the request."""
        head: list[str] = []

        def start_response(status: str, headers: list[tuple[str, str]], *_: object) -> Any:
            head.append(f"HTTP/1.1 {status}\r\nDate: {_date(int(time.time()))}")
            head.extend(map(": ".join, headers))

        body = b"".join(application(environ, start_response))
        head.append("Connection: keep-alive\r\n\r\n" if keep_open else "Connection: close\r\n\r\n")
        self._client.sendall("\r\n".join(head).encode() + body)

    def _receive(self) -> bytes:
        piece = self._client.recv(_PIECE_BYTES) if self._arrival.poll(WAIT_MILLISECONDS) else b""
        self.unread += piece
        return piece


@lru_cache(maxsize=256)
def _key(header: bytes) -> str:
    """A header's key in a WSGI environment, or "" for one that is left to gunicorn."""
    if not _HEADER_NAME.fullmatch(header):
        return ""
    key = header.decode().upper().replace("-", "_")
    return key if key in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{key}"


_date = lru_cache(maxsize=1)(format_date_time)
