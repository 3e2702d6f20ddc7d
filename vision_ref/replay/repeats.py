"""Frames of a clip that only show the one before again, as television and some cameras make them."""

from contextlib import suppress
from functools import lru_cache
from itertools import islice, pairwise
from pathlib import Path

from vision_ref.domain.errors import InputError
from vision_ref.video.reader import VideoFile
from vision_ref.video.slowed import are_alike, glance


def repeats_among(video: Path, suspects: tuple[int, ...]) -> frozenset[int]:
    """Decodes nothing unless there are suspects. A clip that cannot be read has none."""
    with suppress(OSError, InputError):
        return _repeats(video, video.stat().st_mtime_ns, suspects) if suspects else frozenset()
    return frozenset()


@lru_cache(maxsize=64)
def _repeats(path: Path, _saved_ns: int, suspects: tuple[int, ...]) -> frozenset[int]:
    with VideoFile(path) as video:
        glances = (glance(frame) for frame in islice(video, suspects[0] - 1, suspects[-1] + 1))
        pairs = enumerate(pairwise(glances), suspects[0])
        return frozenset(index for index, pair in pairs if index in suspects and are_alike(*pair))
