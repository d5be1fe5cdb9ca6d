"""How a script's request reaches a server, and the ways in which that goes wrong."""

import http.client
from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlsplit

from werkzeug.test import Client

LATENCY_SECONDS = 0.1


@dataclass(frozen=True)
class Request:
    method: str
    url: str
    headers: dict
    body: bytes
    at_seconds: float

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode(), keep_blank_values=True))


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes = b""
    content_type: str = "text/plain; charset=utf-8"
    seconds: float = LATENCY_SECONDS


def over_socket(request):
    address = urlsplit(request.url)
    assert address.scheme == "http", f"tests use plain HTTP, not {request.url}"
    assert address.hostname in ("127.0.0.1", "localhost", "::1"), f"tests stay on loopback, not {request.url}"
    connection = http.client.HTTPConnection(address.hostname, address.port, timeout=30)
    try:
        target = address._replace(scheme="", netloc="").geturl()
        connection.request(request.method, target, request.body, request.headers)
        answer = connection.getresponse()
        return Response(answer.status, answer.read(), answer.getheader("Content-Type", ""))
    except (OSError, http.client.HTTPException):
        return Response(499)
    finally:
        connection.close()


def over_wsgi(app):
    """A transport that calls a Flask app in this process."""
    client = Client(app, use_cookies=False)

    def transport(request):
        answer = client.open(request.url, method=request.method, headers=request.headers, data=request.body)
        return Response(answer.status_code, answer.data, answer.content_type or "")

    return transport


@dataclass(frozen=True)
class Drop:
    """The reply is lost and the platform times out. If `silent`, no event comes at all."""

    reaches_server: bool = True
    silent: bool = False

    def __call__(self, request, transport):
        if self.reaches_server:
            transport(request)
        return None if self.silent else Response(499, seconds=float("inf"))


@dataclass(frozen=True)
class Cut:
    """The server acts, but the end of its reply is missing."""

    lost_bytes: int = 5

    def __call__(self, request, transport):
        response = transport(request)
        return replace(response, body=response.body[: -self.lost_bytes])


@dataclass(frozen=True)
class Status:
    """Something in between answers, such as a proxy."""

    status: int
    body: str = ""
    content_type: str = "text/html"
    reaches_server: bool = False

    def __call__(self, request, transport):
        if self.reaches_server:
            transport(request)
        return Response(self.status, self.body.encode(), self.content_type)


@dataclass(frozen=True)
class Delay:
    seconds: float

    def __call__(self, request, transport):
        return replace(transport(request), seconds=self.seconds)
