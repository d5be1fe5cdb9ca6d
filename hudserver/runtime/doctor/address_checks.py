"""Whether the public address suits a grid, and leads to this server."""

import http.client
import ssl
from contextlib import closing
from urllib.parse import urlsplit

from hudserver.runtime.doctor import Finding
from hudserver.services.hosting.hud_script import address_warning
from hudserver.services.hosting.monitoring import Probe

FETCH_SECONDS = 10
_MOST_BYTES = 200
_POINT_IT_HERE = "Correct HUDSERVER_PUBLIC_URL, or point its DNS name and proxy at this server."


def check_address_text(public_url: str) -> Finding:
    if warning := address_warning(public_url):
        text, _, fix = warning.rpartition(". ")
        return Finding("problem", f"{text}.", fix)
    return Finding("ok", f"{public_url} is a public HTTPS address.")


def check_address_answers(public_url: str, probe: Probe | None) -> Finding:
    """Without a probe, which needs a store that takes writes, any hudserver looks like this one."""
    try:
        status, body = _fetch(public_url, f"/healthz?probe={probe.name}" if probe else "/healthz")
    except ssl.SSLError as error:
        return Finding(
            "problem",
            f"{public_url} has no working HTTPS: {getattr(error, 'verify_message', error.reason)}.",
            "Give the proxy a current certificate for this name. Caddy needs ports 80 and 443 open to get one.",
        )
    except (OSError, http.client.HTTPException) as error:
        return Finding(
            "problem",
            f"{public_url} does not answer: {getattr(error, 'strerror', None) or type(error).__name__}.",
            "Check that hudserver and its proxy are running, and the DNS name and firewall. If this machine "
            "cannot reach its own public address, try that from another, and use --offline here.",
        )
    if 300 <= status < 400:
        return Finding(
            "problem",
            f"{public_url} redirects to another address, and HUDs need the final one.",
            "Set HUDSERVER_PUBLIC_URL to the address that it leads to.",
        )
    if status >= 500:
        return Finding(
            "problem",
            f"{public_url} answers {status}: the server behind it is down, or its store is.",
            "Start hudserver, and check that the proxy passes requests to HUDSERVER_PORT.",
        )
    if status != 200 or body.split()[:1] != [b"ok"]:
        return Finding("problem", f"{public_url} answers {status}, but not as hudserver.", _POINT_IT_HERE)
    if probe is None:
        return Finding("note", f"{public_url} answers, but which server that is could not be checked.")
    if body.split()[1:] != [probe.answer.encode()]:
        return Finding(
            "problem",
            f"{public_url} leads to a different server, which does not use this store.",
            f"{_POINT_IT_HERE} Check too that this command has the server's HUDSERVER_ settings.",
        )
    return Finding("ok", f"{public_url} answers, and leads to this store.")


def _fetch(public_url: str, path: str) -> tuple[int, bytes]:
    """Straight there, as a grid goes: through no proxy, and following no redirect."""
    address = urlsplit(public_url)
    connect = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
    with closing(connect(address.netloc, timeout=FETCH_SECONDS)) as connection:
        connection.request("GET", address.path + path)
        response = connection.getresponse()
        return response.status, response.read(_MOST_BYTES)
