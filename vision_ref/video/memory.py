"""Keeping picture-sized buffers in the process between frames."""

import ctypes
import sys
from functools import cache

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8
# The most that glibc allows, which holds a 4K picture.
_LARGEST_KEPT_BYTES = 32 << 20


@cache
def keep_freed_buffers() -> None:
    """glibc hands each freed picture back to the kernel, and faulting the next one in costs more than decoding it."""
    _tune_glibc(_MMAP_THRESHOLD, _LARGEST_KEPT_BYTES)
    _tune_glibc(_TRIM_THRESHOLD, 2 * _LARGEST_KEPT_BYTES)


def share_one_heap() -> None:
    """For threads not yet started. With a heap each, what one has freed is no use to the others: 50 MB at 1080p."""
    _tune_glibc(_ARENA_MAX, 1)


def _tune_glibc(option: int, value: int) -> None:
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(option, value)
