"""Strictly rising times from zero, out of the stamps that containers really carry."""

import heapq
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

# A stamp further back than this is a clock that restarted (joined recordings), not a reordered picture.
_RESTART_S = 2.0


def true_times(stamped: Iterable[tuple[float | None, T]], period_s: float, window: int) -> Iterator[tuple[float, T]]:
    """Pictures keep their order; stamps up to `window` places astray are sorted. `period_s` stands in for lost ones."""
    first_s, last_s = None, -period_s
    for stamp_s, picture in _sorted(_continuous(stamped, period_s), window):
        first_s = stamp_s if first_s is None else first_s
        # Half a period for a repeated stamp, so that the true ones after it still fit.
        last_s = stamp_s - first_s if stamp_s - first_s > last_s else last_s + period_s / 2
        yield last_s, picture


def _continuous(stamped: Iterable[tuple[float | None, T]], period_s: float) -> Iterator[tuple[float, T]]:
    latest_s, offset_s = -period_s, None
    for stamp_s, picture in stamped:
        if stamp_s is not None and (offset_s is None or stamp_s + offset_s < latest_s - _RESTART_S):
            offset_s = latest_s + period_s - stamp_s
        t_s = latest_s + period_s if stamp_s is None or offset_s is None else stamp_s + offset_s
        latest_s = max(latest_s, t_s)
        yield t_s, picture


def _sorted(stamped: Iterable[tuple[float, T]], window: int) -> Iterator[tuple[float, T]]:
    stamps_s: list[float] = []
    pictures: deque[T] = deque()
    for stamp_s, picture in stamped:
        heapq.heappush(stamps_s, stamp_s)
        pictures.append(picture)
        if len(pictures) > window:
            yield heapq.heappop(stamps_s), pictures.popleft()
    while pictures:
        yield heapq.heappop(stamps_s), pictures.popleft()
