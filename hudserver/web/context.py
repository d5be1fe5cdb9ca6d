"""The `Server` behind the application that is handling this request."""

from flask import Flask, current_app

from hudserver.services.server import Server

_EXTENSION = "hudserver"


def attach_server(app: Flask, server: Server) -> None:
    app.extensions[_EXTENSION] = server


def current_server() -> Server:
    server: Server = current_app.extensions[_EXTENSION]
    return server
