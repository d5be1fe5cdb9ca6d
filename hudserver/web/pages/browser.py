"""What the browser brings with a request: its session, its form token and the note from its last action."""

from urllib.parse import quote, unquote

from flask import Response, after_this_request, g, request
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


def session() -> Session:
    if "session" not in g:
        g.session = sessions.load(current_server(), request.cookies.get(_SESSION_COOKIE, ""))
    found: Session = g.session
    return found


def start(new: Session) -> None:
    g.session, g.cookie = new, sessions.replace(current_server(), _cookie(), new)
    _set(_SESSION_COOKIE, g.cookie, sessions.SESSION_SECONDS)


def actor_in(community: str) -> Actor:
    return sessions.actor_in(current_server(), session(), community)


def site_actor() -> Actor:
    return sessions.site_actor(current_server(), session())


def form_token() -> str:
    """Another site can make the browser send its cookie, but cannot read it to work this out."""
    return digest(f"form:{_cookie()}")


def check_form() -> None:
    if request.method not in ("GET", "HEAD", "OPTIONS"):
        request.max_content_length = request.max_form_memory_size = FORM_BYTES
        if not same(request.form.get("csrf", ""), form_token()):
            raise BadRequest(
                "This form is out of date, or came from another site. Reload the page and try again."
            )


def leave_note(text: str) -> None:
    """Shown once, on the next page."""
    _set(_NOTE_COOKIE, quote(shortened(text, _NOTE_BYTES)), 60)


def take_note() -> str:
    note = unquote(request.cookies.get(_NOTE_COOKIE, ""))
    if note:
        _set(_NOTE_COOKIE, "", 0)
    return note


def _cookie() -> str:
    if "cookie" not in g:
        g.cookie = request.cookies.get(_SESSION_COOKIE)
        if not g.cookie:
            g.cookie = new_secret()
            _set(_SESSION_COOKIE, g.cookie, sessions.SESSION_SECONDS)
    return str(g.cookie)


def _set(name: str, value: str, seconds: int) -> None:
    # Behind the HTTPS proxy the request itself is plain HTTP. On the server's own address it must still work.
    secure = f"{current_server().public_url}/".startswith(f"https://{request.host}/")

    @after_this_request
    def add(response: Response) -> Response:
        response.set_cookie(name, value, seconds, secure=secure, httponly=True, samesite="Lax")
        return response
