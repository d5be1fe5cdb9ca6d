"""What the browser brings with a request: its session, its form token and the note from its last action."""

import re
from collections.abc import Callable
from urllib.parse import quote, unquote

from flask import Response, after_this_request, g, make_response, request
from flask.typing import ResponseReturnValue
from msgspec.structs import replace
from werkzeug.exceptions import BadRequest

from hudserver.services.access import sessions
from hudserver.services.access.sessions import Session
from hudserver.services.actor import Actor
from hudserver.services.codes import digest, new_secret, same
from hudserver.text import shortened
from hudserver.web.context import current_server

FORM_BYTES = 512 * 1024
_SESSION_COOKIE = "hud_session"
_NOTE_COOKIE = "hud_note"
_NOTE_BYTES = 900
_FORM_ID = re.compile("[0-9a-z]{10}")

# Its name, its value and how many seconds it lasts.
Cookie = tuple[str, str, int]


def session() -> Session:
    if "session" not in g:
        g.session = sessions.load(current_server(), request.cookies.get(_SESSION_COOKIE, ""))
    found: Session = g.session
    return found


def start(new: Session) -> None:
    g.session, g.cookie = new, sessions.replace(current_server(), session_cookie(), new)
    set_cookie(_SESSION_COOKIE, g.cookie, sessions.SESSION_SECONDS)


def sign_in(community: str, new: sessions.SignIn) -> None:
    start(replace(session(), sign_ins=session().sign_ins | {community: new}))


def stay_signed_in(community: str, change: Callable[[], ResponseReturnValue]) -> Response:
    """For a change that ends the sign-ins made with a secret or key. That of the admin who makes it carries on."""
    was_signed_in = actor_in(community).avatar is not None
    response = make_response(change())
    if was_signed_in and response.status_code < 400:
        sign_in(community, sessions.renewed(current_server(), community, session().sign_ins[community]))
    return response


def actor_in(community: str) -> Actor:
    return sessions.actor_in(current_server(), session(), community)


def site_actor() -> Actor:
    return sessions.site_actor(current_server(), session())


def form_token() -> str:
    """Another site can make the browser send its cookie, but cannot read it to work this out.

    Signing in or out does not change it, so a form that is open in another tab still works.
    """
    return digest(f"form:{sessions.browser_of(session_cookie())}")


def form_id() -> str:
    """What tells this form from every other that was shown, or empty if it has none."""
    given = request.form.get("once", "")
    return given if _FORM_ID.fullmatch(given) else ""


def check_form() -> None:
    if request.method not in ("GET", "HEAD", "OPTIONS"):
        request.max_form_memory_size = FORM_BYTES
        request.max_content_length = request.max_content_length or FORM_BYTES
        # A site on a neighbouring subdomain could have planted the cookie, and so know the token.
        from_elsewhere = request.headers.get("Sec-Fetch-Site") in ("same-site", "cross-site")
        if from_elsewhere or not same(request.form.get("csrf", ""), form_token()):
            raise BadRequest(
                "This form is out of date, or came from another site. Reload the page and try again."
            )


def leave_note(text: str) -> None:
    """Shown once, on the next page."""
    set_cookie(_NOTE_COOKIE, quote(shortened(text, _NOTE_BYTES)), 60)


def take_note() -> str:
    note = unquote(request.cookies.get(_NOTE_COOKIE, ""))
    if note:
        set_cookie(_NOTE_COOKIE, "", 0)
    return note


def session_cookie() -> str:
    if "cookie" not in g:
        g.cookie = request.cookies.get(_SESSION_COOKIE)
        if not g.cookie:
            g.cookie = new_secret()
            set_cookie(_SESSION_COOKIE, g.cookie, sessions.SESSION_SECONDS)
    return str(g.cookie)


def cookies_set() -> list[Cookie]:
    """Those that this request has set so far."""
    cookies: list[Cookie] = g.setdefault("cookies_set", [])
    return cookies


def set_cookie(name: str, value: str, seconds: int) -> None:
    cookies_set().append((name, value, seconds))
    after_this_request(lambda response: put_cookie(response, name, value, seconds))


def put_cookie(response: Response, name: str, value: str, seconds: int) -> Response:
    # Behind the HTTPS proxy the request itself is plain HTTP. On the server's own address it must still work.
    secure = f"{current_server().public_url}/".startswith(f"https://{request.host}/")
    response.set_cookie(name, value, seconds, secure=secure, httponly=True, samesite="Lax")
    return response
