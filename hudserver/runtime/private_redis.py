"""The durable Redis that hudserver runs for itself, reachable only through a socket in its folder.

Two locks guard the folder. The owner's lock belongs to the one hudserver process that may start Redis: a
server, or a command when no server runs. The Redis lock is inherited by Redis itself, so it stays taken for
as long as any Redis has the files open, even one whose owner was killed.
"""

import fcntl
import logging
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import redis

from hudserver import program
from hudserver.app import connect
from hudserver.config import Config
from hudserver.runtime import DataDamaged, StartError
from hudserver.runtime.child import Child
from hudserver.runtime.data_files import layout
from hudserver.runtime.data_files.damage import Damage, examine
from hudserver.runtime.data_files.mending import mend
from hudserver.runtime.lock import FileLock
from hudserver.runtime.redis_program import find_program
from hudserver.store.disk import DiskFull, looks_full, require_room

log = logging.getLogger(__name__)

POLL_SECONDS = 0.02
# Long enough for a large store to load or be written out on a slow disk.
PATIENCE_SECONDS = 600
STOP_GRACE_SECONDS = 60
# A server that was killed a moment ago may still hold its lock, and a new owner may not have signed it yet.
SECOND_SERVER_SECONDS = 1
# A server that is failing to start lets go of the folder within this time, even with a large store.
FAILING_SERVER_SECONDS = 20
NOTICE_AFTER_SECONDS = 2
MAX_SOCKET_PATH_BYTES = 103  # macOS; Linux allows 107
LOG_LINES_SHOWN = 6

_SOCKET = "redis.sock"
_SERVER, _COMMAND = "server", "command"


class PrivateRedis:
    """Use as a context manager, which stops Redis on the way out if it was started here."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self.folder = config.data_dir / "redis"
        self._log_path = self.folder / "redis.log"
        self._child: Child | None = None
        self._cleanup = ExitStack()
        try:
            config.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, exist_ok=True)
            self.folder.chmod(0o700)
            self._owner_lock = self._cleanup.enter_context(closing(FileLock(self.folder / "owner.lock")))
            self._redis_lock = self._cleanup.enter_context(closing(FileLock(self.folder / "redis.lock")))
        except OSError as error:
            raise StartError(
                f"Cannot keep data in {config.data_dir}: {error.strerror}. "
                "Set HUDSERVER_DATA_DIR to a folder of your own."
            ) from None
        socket_path = self._cleanup.enter_context(_short_path(self.folder / _SOCKET))
        self.url = f"unix://{quote(os.fsencode(socket_path))}"
        self._client = self._cleanup.enter_context(connect(self.url))

    def __enter__(self) -> "PrivateRedis":
        return self

    def __exit__(self, *_: object) -> None:
        with self._cleanup:
            if self._child:
                self._child.stop()

    def open_for_server(self) -> None:
        """Wait for a command that has the store, but not for another server."""
        for waited_seconds in _waiting(f"another hudserver command to finish with {self._config.data_dir}"):
            if self._owner_lock.try_to_take():
                break
            if self._owner_lock.read_note() == _SERVER and waited_seconds > SECOND_SERVER_SECONDS:
                raise StartError(
                    f"Another hudserver is already running on {self._config.data_dir}. "
                    "Stop it first, or give this one its own HUDSERVER_DATA_DIR."
                )
        self._take_over(_SERVER)
        self.start()

    def open_for_command(self) -> None:
        """Share a running server's Redis, or else start one."""
        for _ in _waiting(f"the store in {self._config.data_dir}"):
            if self._owner_lock.try_to_take():
                self._take_over(_COMMAND)
                self.start()
                return
            if self._owner_lock.read_note() == _SERVER:
                if self._answers():
                    return
                if looks_full(self.folder):
                    raise DiskFull(f"The disk of {self.folder}")

    def open_files(self) -> None:
        """Have the folder with no Redis running in it. A server that starts meanwhile waits."""
        for waited_seconds in _waiting(f"another hudserver to finish with {self._config.data_dir}"):
            if self._owner_lock.try_to_take():
                break
            is_server = self._owner_lock.read_note() == _SERVER
            if is_server and (waited_seconds > FAILING_SERVER_SECONDS or self._answers()):
                raise StartError(
                    f"hudserver is running on {self._config.data_dir}. Stop it first. Nothing was changed."
                )
        self._take_over(_COMMAND)

    def is_running(self) -> bool:
        return self._child is not None and self._child.is_running()

    def start(self) -> None:
        """Start Redis, or start it again, and return once it has loaded its data."""
        if self._child:
            self._child.stop()
        # A Redis that ended while compacting its files leaves this, which may be what filled the disk.
        for left_over in self.folder.glob("temp-rewriteaof-*.aof"):
            left_over.unlink()
        if self._child:
            # Redis ends when it cannot write a change. Started with no room, it would only end again.
            require_room(self.folder)
        if layout.listed(self.folder) and self._loads():
            return
        damage = examine(self.folder, checking_base=False)
        if damage and damage.unfinished:
            # Redis answers only once it has written a change, so nobody was shown this one.
            log.warning("%s", " ".join([*damage.faults, "That change was dropped.", *damage.outcome()]))
            mend(damage)
            if self._loads():
                return
        raise self._why_not_started(examine(self.folder))

    def _why_not_started(self, damage: Damage | None) -> StartError:
        if damage:
            return DataDamaged(
                f"Redis could not start, because the data in {self.folder} is damaged. "
                f"{' '.join(damage.faults)} To keep a copy, repair it and see what was lost, run: "
                f"{program.command('repair')}"
            )
        require_room(self.folder)
        last_words = self._log_path.read_text(errors="replace").splitlines()[-LOG_LINES_SHOWN:]
        return StartError("\n".join([f"Redis could not start. The end of {self._log_path}:", *last_words]))

    def _loads(self) -> bool:
        """Runs Redis, and waits until it answers or ends."""
        if self._child:
            self._child.stop()
        executable = find_program(preferred=self._redis_lock.read_note())
        try:
            self._log_path.touch(0o600)
            with self._log_path.open("wb") as log_file:
                self._child = Child(
                    [str(executable), *self._arguments()],
                    grace_seconds=STOP_GRACE_SECONDS,
                    cwd=self.folder,
                    # Redis 7.2 and later refuse to start under a locale that is not installed.
                    env={**os.environ, "LC_ALL": "C"},
                    stdout=log_file,
                    stderr=log_file,
                    pass_fds=[self._redis_lock.fd],
                    umask=0o077,
                )
        except OSError as error:
            require_room(self.folder)
            raise StartError(f"Cannot run {executable} in {self.folder}: {error.strerror}.") from None
        for _ in _waiting("Redis to load its data"):
            if self._answers():
                break
            if not self.is_running():
                return False
        if self._redis_lock.read_note() != executable.name:
            self._redis_lock.write_note(executable.name)
        return True

    def _take_over(self, owner: str) -> None:
        try:
            self._owner_lock.write_note(owner)
        except OSError:
            require_room(self.folder)
            raise
        for _ in _waiting(f"a Redis left running in {self.folder} to stop"):
            if self._redis_lock.try_to_take():
                break
            with suppress(redis.RedisError):
                self._client.shutdown()

    def _arguments(self) -> list[str]:
        options = {
            "port": "0",
            "unixsocket": _SOCKET,
            "unixsocketperm": "600",
            "appendonly": "yes",
            "appendfsync": self._config.fsync,
            # Redis would take a damaged length for the end of the file, and delete all that follows it.
            "aof-load-truncated": "no",
            "save": "",
            "maxmemory-policy": "noeviction",
            "loglevel": "warning",
        }
        return [word for name, value in options.items() for word in (f"--{name}", value)]

    def _answers(self) -> bool:
        try:
            # Unlike PING, this is answered by a Redis that is up but cannot write.
            self._client.dbsize()
        except redis.RedisError:
            return False
        return True


def _waiting(what: str) -> Iterator[float]:
    """Paces a polling loop, giving the seconds waited. It says so when the wait is long, and ends it."""
    started, said = time.monotonic(), False
    while (waited_seconds := time.monotonic() - started) < PATIENCE_SECONDS:
        yield waited_seconds
        if waited_seconds > NOTICE_AFTER_SECONDS and not said:
            log.info("Waiting for %s...", what)
            said = True
        time.sleep(POLL_SECONDS)
    raise StartError(f"Gave up waiting for {what}.")


@contextmanager
def _short_path(socket_path: Path) -> Iterator[Path]:
    """The socket's path or, where that is too long to connect to, a link to it in a private folder."""
    if len(os.fsencode(socket_path)) <= MAX_SOCKET_PATH_BYTES:
        yield socket_path
        return
    with tempfile.TemporaryDirectory(prefix="hudserver-", dir="/tmp") as folder:
        link = Path(folder, _SOCKET)
        link.symlink_to(socket_path)
        folder_fd = os.open(folder, os.O_RDONLY)
        try:
            # systemd's cleaner of old temporary files leaves a locked folder alone.
            fcntl.flock(folder_fd, fcntl.LOCK_SH)
            yield link
        finally:
            os.close(folder_fd)
