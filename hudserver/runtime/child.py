"""A child process that does not outlive this one."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

# `read` returns when the pipe closes, which the kernel does however this process dies.
_WATCHDOG = 'read -r _; kill -s TERM "$1"'


class Child:
    """Runs in a session of its own, so that Ctrl-C reaches only the parent, which stops things in order."""

    def __init__(self, command: Sequence[str], *, grace_seconds: float, **popen_options: Any) -> None:
        self._grace_seconds = grace_seconds
        self._process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, start_new_session=True, **popen_options
        )
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, "watchdog", str(self._process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def is_running(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        """End it and whatever it forked. Safe to call twice, and on one that has died."""
        if self._watchdog.returncode is not None:
            return
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(self._grace_seconds)
        # macOS answers PermissionError for a group that holds only zombies.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._watchdog.kill()
        self._watchdog.communicate()
