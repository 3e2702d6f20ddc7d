"""Whether a video is slowed, going by how its balls roll to a stop."""

import math
from collections import defaultdict, deque
from collections.abc import Sequence
from functools import partial
from statistics import median

from vision_ref.analysis.pace_changes import PaceChange, first_pace_change, without_doubtful_speed
from vision_ref.domain.balls import Ball
from vision_ref.domain.shots import Shot

# Cloths run from about half this to twice it, which is still a factor of only 1.4 in time.
_ROLLING_MM_S2 = 120.0
# A ball is timed between these distances from where it stops.
_FAR_MM, _NEAR_MM = 100.0, 16.0
_STEP_MM, _STRAIGHT = 4.0, 0.93
# In seconds of life. A ball that has not gone a step in this long has stopped.
_STOPPED_S = 0.5
# A slowdown of two cannot be told from a fast cloth.
_LEAST_TOLD = 2.6
_ENOUGH_STOPS = 15
_FAR_OFF = 3


class Pace:
    """It needs no shot to have been found, since a slowed strike may not look like one."""

    def __init__(self) -> None:
        self._trails: dict[str, deque[tuple[float, complex]]] = defaultdict(partial(deque, maxlen=60))
        self._slowdowns: list[float] = []
        self._timed: dict[str, float | None] = {}
        self._change: PaceChange | None = None

    @property
    def seen(self) -> set[str]:
        return set(self._trails)

    @property
    def has_seen_enough(self) -> bool:
        return len(self._slowdowns) >= _ENOUGH_STOPS

    @property
    def moved(self) -> bool:
        return any(abs(trail[-1][1] - trail[0][1]) > _NEAR_MM for trail in self._trails.values())

    @property
    def slowed(self) -> int | None:
        """A power of two; None until a ball has been seen to roll to a stop."""
        if not self._slowdowns:
            return None
        found = median(self._slowdowns)
        return 2 ** round(math.log2(found)) if found > _LEAST_TOLD else 1

    @property
    def varies(self) -> bool:
        """Two balls or more stopped at one speed of play, and two or more at another."""
        found = sorted(self._slowdowns)
        return len(found) >= 4 and found[-2] > _LEAST_TOLD * max(found[1], 1)

    @property
    def warning(self) -> str | None:
        if not (self._change or self.varies):
            return None
        when = f"at about {self._change.t_s:.1f} s" if self._change else "between shots"
        return (
            f"The video's speed changes {when}, as a phone's slow motion does, so the speeds on one side of that are "
            "wrong: slow the whole of it in the phone's editor, or trim it to one speed."
        )

    def other_slowdown(self, tagged: int | None, given: float) -> int | None:
        """Rolling is only a rough guide, so it speaks up only against a figure that is far off."""
        if tagged:
            return tagged if tagged != round(given) else None
        rolled = self.slowed
        return rolled if rolled and not 1 / _FAR_OFF < rolled / given < _FAR_OFF else None

    def checked(self, shot: Shot) -> Shot:
        """Without its speed, if the video changes its own during the shot."""
        change = first_pace_change(shot)
        self._change = self._change or change
        return without_doubtful_speed(shot, change)

    def watch(self, t_s: float, balls: Sequence[Ball]) -> None:
        """`t_s` is the file's own time."""
        for ball in balls:
            trail, place = self._trails[ball.id], complex(ball.x_mm, ball.y_mm)
            if not trail or abs(place - trail[-1][1]) > _STEP_MM:
                trail.append((t_s, place))
                self._timed[ball.id] = _slowdown(trail)
            elif (slowdown := self._timed[ball.id]) and t_s - trail[-1][0] > _STOPPED_S * slowdown:
                self._slowdowns.append(slowdown)
                self._timed[ball.id] = None


def _slowdown(trail: Sequence[tuple[float, complex]]) -> float | None:
    """If the ball has now stopped. Under even braking, the time left goes as the root of the distance left."""
    rest, run_mm, near = trail[-1][1], 0.0, None
    for index in reversed(range(len(trail) - 1)):
        (t_s, place), (_, later) = trail[index], trail[index + 1]
        run_mm, left_mm = run_mm + abs(later - place), abs(rest - place)
        if left_mm < _STRAIGHT * run_mm or abs(later - place) > _NEAR_MM:
            return None
        if near is None and left_mm >= _NEAR_MM:
            near = t_s, left_mm
        elif near and left_mm >= _FAR_MM:
            return (near[0] - t_s) / (math.sqrt(2 / _ROLLING_MM_S2) * (math.sqrt(left_mm) - math.sqrt(near[1])))
    return None
