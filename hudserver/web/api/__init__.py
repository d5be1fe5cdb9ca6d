"""The admin API. The `blueprint` of each module in `routes`, and of each feature's `api`, is found by itself."""

from flask import Flask
from flask.json.provider import DefaultJSONProvider

from hudserver.loader import load
from hudserver.web.api.errors import answer_error
from hudserver.web.api.openapi import AdminApi

__all__ = ["answer_error", "install"]


class _ReadableJson(DefaultJSONProvider):
    ensure_ascii = False
    sort_keys = False


def install(app: Flask) -> None:
    app.json = _ReadableJson(app)
    api = AdminApi(app)
    blueprints = [module.blueprint for module in load("api") if hasattr(module, "blueprint")]
    for blueprint in sorted(blueprints, key=lambda each: each.name):
        api.register_blueprint(blueprint)
    api.publish(app)
