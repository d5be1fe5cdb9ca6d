"""Prints what is wrong with the settings, if anything, before an install or upgrade acts on them.

The installed version runs it, and that may be an older one. So it uses only the public Python API.
"""

import os
import re
import sys

from redis.exceptions import RedisClusterException, RedisError

from hudserver.app import connect
from hudserver.config import Config, load_config
from hudserver.errors import HudError, Refusal

LOWEST_PORT = 1024


def check_host_service(config: Config) -> None:
    if config.port < LOWEST_PORT:
        raise Refusal(f"HUDSERVER_PORT must be {LOWEST_PORT} or more, since hudserver does not run as root.")
    nearest = next(each for each in (config.data_dir, *config.data_dir.parents) if os.access(each, os.F_OK))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise Refusal("HUDSERVER_DATA_DIR must be left unset, or be a folder that hudserver can write to.")
    if config.redis_url:
        try:
            connect(config.redis_url).ping()
        except (RedisError, RedisClusterException, OSError) as error:
            # Its message can hold the password.
            cause = type(error).__name__
            raise Refusal(f"The Redis in HUDSERVER_REDIS_URL cannot be used ({cause}).") from None


def check() -> None:
    config, in_container = load_config(), "IN_CONTAINER" in os.environ
    if not re.fullmatch("([1-9][0-9]{0,3})?", os.environ.get("HUDSERVER_KEEP_BACKUPS", "")):
        raise Refusal("HUDSERVER_KEEP_BACKUPS must be a whole number from 1 to 9999.")
    if config.host not in ("0.0.0.0", "::") and (
        in_container or config.host not in ("127.0.0.1", "localhost")
    ):
        raise Refusal("HUDSERVER_HOST must be left unset, or Caddy cannot reach hudserver.")
    # In a container, the Compose file chooses the port and the Redis.
    if not in_container:
        check_host_service(config)


try:
    check()
except HudError as problem:
    print(problem)
    sys.exit(1)
