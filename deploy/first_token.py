"""Prints a new admin token unless there is one. Run before the first start, which would put it in a log."""

import sys

from hudserver.cli.common import open_store
from hudserver.errors import HudError
from hudserver.services.access.operator import first_token

try:
    with open_store() as server:
        print(first_token(server) or "")
except HudError as problem:
    sys.exit(str(problem))
