"""Prints a new admin token unless there is one. Run before the first start, which would put it in a log."""

from hudserver.cli.common import open_store
from hudserver.services.access.operator import first_token

with open_store() as server:
    print(first_token(server) or "")
