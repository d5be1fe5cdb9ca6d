"""Backup and restore of a large community, by the real commands: python -m benchmarks.backup [CHARACTERS]

There are twenty rolls for each character, and Redis keeps nothing on disk.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.scale import community

ROLLS_EACH = 20
# The process's own peak. The figure that a parent is given counts the parent's memory too.
_MEASURED = """
import atexit, re, runpy
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]))
runpy.run_module("hudserver", run_name="__main__")
"""


def main(characters: int = 5000) -> None:
    with community(characters, characters * ROLLS_EACH) as table, tempfile.TemporaryDirectory() as folder:
        client, file = table.server.store.client, Path(folder, "all.backup")
        url = f"unix://{client.connection_pool.connection_kwargs['path']}"
        client.config_set("slowlog-log-slower-than", 100)
        client.config_set("slowlog-max-len", 100_000)
        for command in (["backup", str(file)], ["restore", str(file), "--replace"]):
            client.slowlog_reset()
            start = time.perf_counter()
            output = subprocess.check_output(
                [sys.executable, "-c", _MEASURED, *command],
                env=os.environ | {"HUDSERVER_REDIS_URL": url},
                stderr=subprocess.DEVNULL,
            )
            seconds, peak_mb = time.perf_counter() - start, int(output.split()[-1]) / 1024
            longest_ms = max(each["duration"] for each in client.slowlog_get(100_000)) / 1000
            print(f"{command[0]}: {seconds:.1f} s, {peak_mb:.0f} MB, longest Redis call {longest_ms:.1f} ms")
        assert client.hlen("hud:{main}:rolls") == characters * ROLLS_EACH
        print(f"file: {file.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
