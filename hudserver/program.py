"""How hudserver is run on this machine, for hints that name a command."""

import os
from pathlib import PurePath


def command(arguments: str) -> str:
    """Spelt the way that this process was started, since a checkout's `hudserver` is not on the PATH."""
    return f"{_program()} {arguments}"


def public_command(arguments: str) -> str:
    """For pages, which must not show where the checkout is. It works from the checkout's folder."""
    program = PurePath(_program())
    return f"scripts/{program.name} {arguments}" if _program() != program.name else command(arguments)


def _program() -> str:
    return os.environ.get("HUDSERVER_COMMAND", "hudserver")
