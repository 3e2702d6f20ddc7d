"""Decoding on another core while the caller works."""

from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import ThreadPoolExecutor

from vision_ref.video.frame import Frame


def read_ahead(frames: Iterable[Frame], depth: int = 6) -> Generator[Frame, None, None]:
    """The same frames, with at most `depth` waiting. If you stop early, close this before closing their file."""
    source = iter(frames)

    def take() -> Frame | None:
        return next(source, None)

    pool = ThreadPoolExecutor(1, "read-ahead")
    try:
        waiting = deque(pool.submit(take) for _ in range(depth))
        while (frame := waiting.popleft().result()) is not None:
            waiting.append(pool.submit(take))
            yield frame
    finally:
        pool.shutdown(cancel_futures=True)
