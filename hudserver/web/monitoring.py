"""/healthz, and /metrics in Prometheus's text format."""

from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from itertools import accumulate

from flask import Flask, Response, request

from hudserver.errors import StoreAway
from hudserver.services.access import guesses, operator
from hudserver.services.codes import same
from hudserver.services.hosting import monitoring
from hudserver.services.server import Server
from hudserver.store.disk import DiskFull
from hudserver.web.context import client_address
from hudserver.web.counters import BUCKET_SECONDS, ROUTE_CLASSES, STATUSES, Counters

_PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8"
_STORE_AWAY = "The store is not available.\n"


def install(app: Flask, server: Server, counters: Counters, metrics_token: str | None) -> None:
    @app.get("/healthz")
    def healthz() -> Response:
        try:
            monitoring.require_ready(server)
            answer = monitoring.probe_answer(server, request.args.get("probe", ""))
        except StoreAway as away:
            app.logger.warning("%s", away)
            # Any other cause can hold the store's address, so it goes to the log alone.
            return _plain(f"{away}\n" if isinstance(away, DiskFull) else _STORE_AWAY, 503)
        return _plain(f"ok {answer}\n" if answer else "ok\n", 200)

    @app.get("/metrics")
    def metrics() -> Response:
        scheme, _, sent = request.headers.get("Authorization", "").strip().partition(" ")
        token = sent.strip() if scheme.lower() == "bearer" else ""

        def find() -> bool | None:
            # The metrics token is tried first, because it can be checked while the store is away.
            return same(token, metrics_token or "") or operator.is_operator(server, token) or None

        try:
            admitted = bool(token) and guesses.judge_token(server, token, client_address(), find)
        except guesses.TooManyGuesses as slowed:
            refusal = _plain(f"{slowed}\n", 429)
            refusal.headers["Retry-After"] = str(slowed.wait_seconds)
            return refusal
        except StoreAway:
            return _plain(_STORE_AWAY, 503)
        if not admitted:
            refusal = _plain("Send the metrics or admin token as “Authorization: Bearer TOKEN”.\n", 401)
            refusal.headers["WWW-Authenticate"] = "Bearer"
            return refusal
        lines = [*_request_lines(counters), *_store_lines(server)]
        return _plain("".join(f"{line}\n" for line in lines), 200, _PROMETHEUS_TEXT)


def _plain(text: str, status: int, content_type: str = "text/plain; charset=utf-8") -> Response:
    return Response(text, status, {"Cache-Control": "no-store"}, content_type=content_type)


def _heading(name: str, kind: str, meaning: str) -> Iterator[str]:
    yield f"# HELP hudserver_{name} {meaning}"
    yield f"# TYPE hudserver_{name} {kind}"


def _single(name: str, meaning: str, value: float, kind: str = "gauge", labels: str = "") -> Iterator[str]:
    yield from _heading(name, kind, meaning)
    yield f"hudserver_{name}{labels} {value:.0f}"


def _request_lines(counters: Counters) -> Iterator[str]:
    yield from _single(
        "build_info", "The version running.", 1, labels=f'{{version="{version("hudserver")}"}}'
    )
    yield from _single("faults_total", "Errors logged while serving.", counters.faults(), "counter")
    totals = {route: counters.totals(route) for route in ROUTE_CLASSES}
    yield from _heading("requests_total", "counter", "Requests answered.")
    for route, total in totals.items():
        for status, count in zip(STATUSES, total.by_status, strict=True):
            yield f'hudserver_requests_total{{route="{route}",status="{status}"}} {count:.0f}'
    yield from _heading("request_duration_seconds", "histogram", "Time until the reply starts.")
    for route, total in totals.items():
        for limit, count in zip((*BUCKET_SECONDS, "+Inf"), accumulate(total.by_bucket), strict=True):
            yield f'hudserver_request_duration_seconds_bucket{{route="{route}",le="{limit}"}} {count:.0f}'
        yield f'hudserver_request_duration_seconds_sum{{route="{route}"}} {total.seconds:.6f}'
        yield f'hudserver_request_duration_seconds_count{{route="{route}"}} {sum(total.by_bucket):.0f}'


def _store_lines(server: Server) -> Iterator[str]:
    census, backup_age = None, None
    with suppress(StoreAway):
        server.store.ping()
        census, backup_age = monitoring.census(server), monitoring.backup_age_seconds(server)
    yield from _single("store_up", "Whether the store takes writes.", census is not None)
    if backup_age is not None:
        yield from _single("last_backup_age_seconds", "Time since a backup last finished.", backup_age)
    if census:
        yield from _single("communities", "Communities.", census.communities)
        yield from _single("characters", "Characters of every status, with NPCs.", census.characters)
        yield from _single("characters_pending", "Characters that wait for approval.", census.pending)
        yield from _single("avatars", "Avatars known, counted once in each community.", census.avatars)
