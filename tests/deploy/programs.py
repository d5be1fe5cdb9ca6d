"""The outside programs that these tests need, and small scripts in place of those that they may not run."""

import os
import shutil
import subprocess

import pytest

from tests.processes import ROOT

DEPLOY = ROOT / "deploy"


def program(name):
    if not (path := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"This test needs {name}.")
    return path


def run(*command, **options):
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300, **options
    )


def write_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def caddy_environment(folder, hostnames, upstream="127.0.0.1:8000"):
    return {"HOME": str(folder), "HUDSERVER_HOSTNAMES": hostnames, "HUDSERVER_UPSTREAM": upstream}
