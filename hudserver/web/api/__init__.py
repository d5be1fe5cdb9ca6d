"""The admin API. Every module in `routes` has a `blueprint`, and is found without being listed."""

import importlib
import pkgutil

from flask import Flask
from flask.json.provider import DefaultJSONProvider

from hudserver.web.api import routes
from hudserver.web.api.errors import answer_error
from hudserver.web.api.openapi import AdminApi

__all__ = ["answer_error", "install"]


class _ReadableJson(DefaultJSONProvider):
    ensure_ascii = False
    sort_keys = False


def install(app: Flask) -> None:
    app.json = _ReadableJson(app)
    api = AdminApi(app)
    for module in pkgutil.iter_modules(routes.__path__):
        api.register_blueprint(importlib.import_module(f"{routes.__name__}.{module.name}").blueprint)
    api.publish(app)
