"""Finding the system's Redis or Valkey, or saying how to install it."""

import os
import shutil
from pathlib import Path

from hudserver.runtime import StartError

_PROGRAMS = ("redis-server", "valkey-server")
_INSTALLERS = {
    "apt-get": "{sudo}apt-get install redis-server",
    "dnf": "{sudo}dnf install valkey",
    "pacman": "{sudo}pacman -S valkey",
    "apk": "{sudo}apk add redis",
    "brew": "brew install redis",
    "conda": "conda install -c conda-forge redis-server",
    "micromamba": "micromamba install -c conda-forge redis-server",
}


def find_program(preferred: str = "") -> Path:
    """`preferred` is the one that wrote the data, since recent Redis and Valkey differ in their files."""
    for name in sorted(_PROGRAMS, key=lambda name: name != preferred):
        if path := shutil.which(name):
            return Path(path).absolute()
    raise StartError(
        "hudserver keeps its data in Redis, and neither redis-server nor valkey-server is on PATH. "
        f"Install it with:\n\n    {_install_command()}\n\n"
        "Or set HUDSERVER_REDIS_URL to a Redis that you run. `hudserver demo` needs neither."
    )


def _install_command() -> str:
    usual = "brew" if os.uname().sysname == "Darwin" else "apt-get"
    installer = next(filter(shutil.which, _INSTALLERS), usual)
    return _INSTALLERS[installer].format(sudo="sudo " if os.geteuid() else "")
