"""Slow-motion files: what their tags say, and which of their frames are worth reading."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from statistics import median

import cv2

from vision_ref.arrays import Image
from vision_ref.video.frame import Frame

# The rate that the camera really ran at, as Android writes it.
_CAPTURE_TAG = "com.android.capture.fps"
# An ordinary video has that tag too, with up to 60, and falls short of it in dim light. Slow motion is filmed at 100 or
# more, and is saved to play at 60 or less.
_SLOW_MOTION_FPS, _FASTEST_PLAYED_FPS = 90, 61
# In seconds of life. More than about 120 frames a second show nothing new, and no camera takes fewer than 20.
_SHORTEST_STEP_S, _LONGEST_STEP_S = 1 / 130, 1 / 20
# In grey levels, at a quarter of the size: more than packing the same picture twice makes.
_CHANGE_LEVEL = 14
_STEPS_KEPT = 15


def tagged_slowdown(tags: Mapping[str, str], fps: float | None) -> int | None:
    """How many times slower than life the file plays, if it says that it is slowed."""
    try:
        filmed_fps = float(tags[_CAPTURE_TAG])
        slowed = round(filmed_fps / (fps or 0))
    except (KeyError, ValueError, ArithmeticError):
        return None
    return slowed if slowed > 1 and filmed_fps > _SLOW_MOTION_FPS and (fps or 0) < _FASTEST_PLAYED_FPS else None


def thinned(frames: Iterable[Frame], slowed: float) -> Iterator[Frame]:
    """Editors slow a video by showing each frame several times. Only the first showing has its true time.

    On a still table repeats cannot be told, so frames go on being given at the pace at which they last changed.
    """
    if slowed == 1:
        yield from frames
        return
    steps_s: deque[float] = deque(maxlen=_STEPS_KEPT)
    earlier: Image | None = None
    last_s = given_s = changed_s = -1.0
    for frame in frames:
        t_s, small = frame.t_s / slowed, glance(frame)
        changed = earlier is None or not are_alike(small, earlier)
        if changed:
            steps_s += [t_s - changed_s] * (t_s - changed_s < _LONGEST_STEP_S)
            changed_s = t_s
        is_due = t_s - given_s + (t_s - last_s) / 2 > median(steps_s or [_LONGEST_STEP_S])
        if (changed or is_due) and t_s - given_s > _SHORTEST_STEP_S:
            given_s = t_s
            yield frame
        earlier, last_s = small, t_s


def are_alike(one: Image, other: Image) -> bool:
    """Whether two glances are of the same picture, or of a table on which nothing moves."""
    return cv2.norm(one, other, cv2.NORM_INF) <= _CHANGE_LEVEL


def glance(frame: Frame) -> Image:
    return frame.pixels.halved().halved().image
