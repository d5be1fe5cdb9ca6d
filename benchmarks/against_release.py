"""This checkout's rate as a ratio to the release's: python -m benchmarks.against_release [ROUNDS]. Needs wrk."""

import os
import statistics
import subprocess
import sys
from pathlib import Path

from benchmarks.rig import Players, playing
from benchmarks.throughput import MEASURES, file_of_requests, rate
from tests.processes import ROOT

RELEASE = "4003eb8"


def installed_release() -> Path:
    """The release's files, in which its own script has installed the packages that it was released with."""
    folder = Path(sys.prefix) / f"release-{RELEASE}"
    if not (folder / "scripts").exists():
        folder.mkdir(exist_ok=True)
        files = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=files, cwd=folder, check=True)
    subprocess.run(
        [folder / "scripts/hudserver", "--version"], cwd=folder, check=True, stdout=subprocess.DEVNULL
    )
    return folder


def one_round(sides: list[Players], command: str, number: int) -> list[float]:
    """Each side's rate. They take turns at going first, and nothing is prepared between their two runs."""
    with file_of_requests(sides[0], command) as first, file_of_requests(sides[1], command) as second:
        runs = list(zip(sides, (first, second), strict=True))
        order = runs[::-1] if number % 2 else runs
        rates = {side: rate(side.service.url, file, all_results=True) for side, file in order}
    return [rates[side] for side in sides]


def main(rounds: int) -> None:
    # The release must not import this checkout's code.
    os.environ.pop("PYTHONPATH", None)
    folder = installed_release()
    program = [folder / ".venv/bin/python", "-m", "hudserver"]
    for command, fsync in MEASURES:
        with playing(fsync) as ours, playing(fsync, program=program, cwd=folder) as released:
            _warm_up, *measured = [one_round([ours, released], command, n) for n in range(rounds + 1)]
        low, ratio, high = statistics.quantiles([now / then for now, then in measured])
        now, then = (statistics.median(each) for each in zip(*measured, strict=True))
        print(
            f"{command}, {fsync}: {ratio:.2f} times the release (quartiles {low:.2f}-{high:.2f}), "
            f"{now:,.0f} against {then:,.0f} requests/s"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 40)
