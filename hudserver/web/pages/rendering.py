"""A template as a response that can load and run nothing but the server's own files."""

from flask import Response, g, render_template

from hudserver.services.codes import new_id
from hudserver.web.pages import browser

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def page(template: str, /, **context: object) -> Response:
    g.form_token, g.new_form_id = browser.form_token, new_id
    return Response(render_template(template, note=browser.take_note(), **context), headers=HEADERS)
