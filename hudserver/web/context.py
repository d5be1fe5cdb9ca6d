"""The `Server` behind the application that is handling this request, and where the request came from."""

from flask import Flask, current_app, request

from hudserver.services.server import Server

_EXTENSION = "hudserver"


def attach_server(app: Flask, server: Server) -> None:
    app.extensions[_EXTENSION] = server


def current_server() -> Server:
    server: Server = current_app.extensions[_EXTENSION]
    return server


def client_address() -> str:
    return request.remote_addr or ""
