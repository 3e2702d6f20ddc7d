"""Holding on to a few frames until a shot's paths are known and can label them."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from vision_ref.camera.calibration import Calibration
from vision_ref.dataset.layout import Place, places_at
from vision_ref.domain.balls import Ball
from vision_ref.domain.observations import Observation, Racked, Settled
from vision_ref.domain.shots import Shot
from vision_ref.video.frame import Frame

# A strike is recognised up to 0.7 s late, so that much is always at hand.
_RECENT, _GAP_S = 6, 0.14
# Balls slow down, so the gap grows with the time since the strike: ten frames reach over eight seconds.
_MOST_IN_SHOT, _GAP_GROWTH = 10, 0.5
# The layout is known from just before the strike, when the cue and the bridge hand are in view.
_LEAD_IN_S = 0.25
# Racking reports a new layout for every ball put down.
_LAYOUT_EVERY_S = 5.0
_MOST_TIMES = 15_000


@dataclass(frozen=True)
class Batch:
    """The frames of one shot, or the one frame of a layout at rest."""

    frames: tuple[Frame, ...]
    calibration: Calibration
    shot: Shot | None = None
    balls: tuple[Ball, ...] = ()
    # The time of every frame of the shot, kept or not.
    frames_s: tuple[float, ...] = ()

    def places(self, frame: Frame) -> list[Place]:
        return places_at(self.shot, frame.t_s) if self.shot else [Place(b.id, b.position_mm) for b in self.balls]


class Candidates:
    """Frames are referred to, not copied, and never more than sixteen at once."""

    def __init__(self) -> None:
        self._recent: deque[Frame] = deque(maxlen=_RECENT)
        self._in_shot: list[Frame] = []
        self._times_s: deque[float] = deque(maxlen=_MOST_TIMES)
        self._layout_s = -math.inf

    def feed(
        self, frame: Frame, observations: Sequence[Observation], calibration: Calibration | None, in_shot: bool
    ) -> list[Batch]:
        self._hold(frame, in_shot)
        batches = [b for seen in observations if calibration and (b := self._batch(frame, seen, calibration))]
        if not in_shot or any(batch.shot for batch in batches):
            self._in_shot.clear()
        return batches

    def _hold(self, frame: Frame, in_shot: bool) -> None:
        if not self._times_s or frame.t_s > self._times_s[-1]:
            self._times_s.append(frame.t_s)
        held = self._in_shot or self._recent
        rolled_s = frame.t_s - self._in_shot[0].t_s if self._in_shot else 0.0
        if held and frame.t_s - held[-1].t_s < max(_GAP_S, _GAP_GROWTH * rolled_s):
            return
        if not in_shot and not self._in_shot:
            self._recent.append(frame)
        elif len(self._in_shot) < _MOST_IN_SHOT:
            self._in_shot.append(frame)

    def _batch(self, frame: Frame, seen: Observation, calibration: Calibration) -> Batch | None:
        if isinstance(seen, Shot):
            first_s, last_s = seen.start_s - _LEAD_IN_S, frame.t_s if seen.finished else seen.end_s
            frames = {f.t_s: f for f in (*self._recent, *self._in_shot, frame) if first_s <= f.t_s <= last_s}
            times_s = tuple(round(t_s, 4) for t_s in self._times_s if first_s <= t_s <= seen.end_s)
            return Batch(tuple(frames.values()), calibration, seen, frames_s=times_s)
        due = frame.t_s - self._layout_s >= _LAYOUT_EVERY_S
        if isinstance(seen, Racked) or (isinstance(seen, Settled) and (due or not seen.balls)):
            self._layout_s = frame.t_s
            return Batch((frame,), calibration, balls=seen.balls)
        return None
