"""A community's export, as a form's file."""

import io

from hudserver.services.actor import OPERATOR
from hudserver.services.records import backups


def exported(server, community="main"):
    return io.BytesIO(b"".join(backups.one_community(server, community, OPERATOR))), f"{community}.backup"
