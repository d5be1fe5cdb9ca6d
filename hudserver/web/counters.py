"""Request counts in memory that forked workers share.

Each worker adds to a row of its own, so no lock crosses processes. A dead worker's row keeps its counts, and
its replacement carries on in it.
"""

import mmap
import threading
from bisect import bisect_left
from dataclasses import dataclass

ROUTE_CLASSES = ("hud", "api", "page", "static", "health", "metrics")
_CODES = (200, 201, 204, 302, 303, 304, 400, 401, 403, 404, 405, 409, 413, 415, 422, 429, 500, 503)
STATUSES = (*map(str, _CODES), "other")
BUCKET_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0)

# A row holds the count of faults and then, for each route class: statuses, buckets, the rest, and seconds.
_FIRST_BUCKET = len(STATUSES)
_SECONDS = _FIRST_BUCKET + len(BUCKET_SECONDS) + 1
_CLASS_CELLS = _SECONDS + 1
_ROW_CELLS = 1 + len(ROUTE_CLASSES) * _CLASS_CELLS
_CLASS_START = {name: 1 + number * _CLASS_CELLS for number, name in enumerate(ROUTE_CLASSES)}
_STATUS_CELL = {code: number for number, code in enumerate(_CODES)}
_OTHER_STATUS = len(_CODES)
_CELL_BYTES = 8


@dataclass(frozen=True)
class Totals:
    """`by_bucket` has one more entry than BUCKET_SECONDS, for slower requests, and is not cumulative."""

    by_status: list[float]
    by_bucket: list[float]
    seconds: float


class Counters:
    def __init__(self, rows: int = 1) -> None:
        self.rows = rows
        self._cells = memoryview(mmap.mmap(-1, rows * _ROW_CELLS * _CELL_BYTES)).cast("d")
        self.use_row(0)

    def use_row(self, row: int) -> None:
        self._row = self._cells[row * _ROW_CELLS : (row + 1) * _ROW_CELLS]
        self._threads = threading.Lock()

    def count_request(self, route_class: str, status: int, seconds: float) -> None:
        row, start = self._row, _CLASS_START[route_class]
        with self._threads:
            row[start + _STATUS_CELL.get(status, _OTHER_STATUS)] += 1
            row[start + _FIRST_BUCKET + bisect_left(BUCKET_SECONDS, seconds)] += 1
            row[start + _SECONDS] += seconds

    def count_fault(self) -> None:
        with self._threads:
            self._row[0] += 1

    def faults(self) -> float:
        return self._sum(0)

    def totals(self, route_class: str) -> Totals:
        cells = [self._sum(_CLASS_START[route_class] + cell) for cell in range(_CLASS_CELLS)]
        return Totals(cells[:_FIRST_BUCKET], cells[_FIRST_BUCKET:_SECONDS], cells[_SECONDS])

    def _sum(self, cell: int) -> float:
        return sum(self._cells[cell::_ROW_CELLS])
