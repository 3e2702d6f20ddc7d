"""Giving frames that arrived in a burst the times at which they were taken."""

from collections import deque
from statistics import median

from vision_ref.video.frame import Frame

# In frames. A longer wait may be the start of a burst, and frames closer than the shorter came together.
_LATE, _TOGETHER = 1.4, 0.25
# No camera takes two pictures this close together, so it tells a burst before the camera's rate is known.
_SHORTEST_S = 0.002
# A dozing camera is looked at seldom, but takes its pictures as often as ever.
_USUAL_S = 1 / 30
_LONGEST_BURST = 12
_STEPS_KEPT = 31


class Spacing:
    """A frame that comes late waits for the next, which shows whether the time before it was a gap or a burst."""

    def __init__(self) -> None:
        self._held: list[Frame] = []
        self._steps_s: deque[float] = deque(maxlen=_STEPS_KEPT)
        self._given_s: float | None = None

    def feed(self, frame: Frame) -> list[Frame]:
        step_s = median(self._steps_s) if self._steps_s else 0.0
        together_s = max(_TOGETHER * min(step_s, _USUAL_S), _SHORTEST_S)
        if 0 < len(self._held) < _LONGEST_BURST and frame.t_s - self._held[-1].t_s < together_s:
            self._held.append(frame)
            return []
        earlier = self.flush()
        self._held.append(frame)
        is_late = self._given_s is not None and frame.t_s - self._given_s > _LATE * step_s
        return earlier if is_late else earlier + self.flush()

    def flush(self) -> list[Frame]:
        frames, self._held = self._held, []
        if len(frames) > 1 and self._given_s is not None:
            frames = self._spread(frames, self._given_s)
        for frame in frames:
            if self._given_s is not None:
                self._steps_s.append(frame.t_s - self._given_s)
            self._given_s = frame.t_s
        return frames

    def _spread(self, burst: list[Frame], given_s: float) -> list[Frame]:
        """At the camera's own rate, ending less than a frame before they came."""
        even_s = (burst[-1].t_s - given_s) / len(burst)
        step_s = min(median(self._steps_s or [even_s]), even_s)
        start_s = max(given_s, burst[-1].t_s - (len(burst) + 1) * step_s)
        return [frame.but(t_s=start_s + count * step_s) for count, frame in enumerate(burst, 1)]
