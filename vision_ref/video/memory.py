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
    _call_glibc("mallopt", _MMAP_THRESHOLD, _LARGEST_KEPT_BYTES)
    _call_glibc("mallopt", _TRIM_THRESHOLD, 2 * _LARGEST_KEPT_BYTES)


def share_one_heap() -> None:
    """For threads not yet started. With a heap each, what one has freed is no use to the others: 50 MB at 1080p."""
    _call_glibc("mallopt", _ARENA_MAX, 1)


def return_spare_memory() -> None:
    """A moment's backlog of pictures would otherwise be kept for good, as holes in the heap."""
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
