"""The yardstick: a Flask route that does nothing, under the service's own gunicorn settings."""

import sys

from flask import Flask

from hudserver.runtime.web_server import WebServer

app = Flask(__name__)


@app.post("/hud/v1/main")
def nothing() -> str:
    return "end"


if __name__ == "__main__":
    WebServer(app, int(sys.argv[1]), workers=int(sys.argv[2])).run()
