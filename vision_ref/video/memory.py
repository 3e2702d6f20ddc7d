"""Keeping picture-sized buffers in the process between frames."""

import ctypes
import sys
from functools import cache

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3
# The most that glibc allows, which holds a 4K picture.
_LARGEST_KEPT_BYTES = 32 << 20


@cache
def keep_freed_buffers() -> None:
    """glibc hands each freed picture back to the kernel, and faulting the next one in costs more than decoding it."""
    mallopt = getattr(ctypes.CDLL(None), "mallopt", None) if sys.platform == "linux" else None
    if mallopt is not None:
        mallopt(_MMAP_THRESHOLD, _LARGEST_KEPT_BYTES)
        mallopt(_TRIM_THRESHOLD, 2 * _LARGEST_KEPT_BYTES)
