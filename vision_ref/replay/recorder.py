"""Recording every shot, unseen stretch and raised touch, off the tracker's thread."""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import av
import numpy as np

from vision_ref.analysis.pipeline import Pipeline
from vision_ref.camera.calibration import Calibration
from vision_ref.domain.errors import InputError
from vision_ref.domain.observations import Observation, Unseen
from vision_ref.domain.segments import Segment
from vision_ref.domain.shots import Shot
from vision_ref.referee.listener import Listener
from vision_ref.referee.news import Snapshot
from vision_ref.referee.session import Session
from vision_ref.replay.footage import expire_footage
from vision_ref.replay.moments import clip_start_s
from vision_ref.store.clips import ClipStore
from vision_ref.store.journal import Record
from vision_ref.store.schema.entries import ShotEntry, TouchEntry, UnseenEntry
from vision_ref.store.segments import save_segment
from vision_ref.store.settings import FootageSettings
from vision_ref.video.captures import Capture
from vision_ref.video.crop import Crop
from vision_ref.video.frame import Frame
from vision_ref.video.ring_buffer import Cut
from vision_ref.video.taping import PRE_ROLL_S, Taping

# A clip shows the rails and pockets, and no more of the room. The crop stands while the table's edge stays inside it.
_MARGIN_MM, _LEAST_MARGIN_MM = 160.0, 100.0
# A clip runs on to the frame that its shot was ruled on, so that it can be judged again, but no longer than this.
_POST_ROLL_S = 3.0
# The frame at the very start of the pre-roll is wanted too, however slow the camera.
_LONGEST_FRAME_S = 0.1
_EXPIRY_INTERVAL_S = 60.0
_MISSED_NOTICE_S = 30.0


class Recorder(Listener):
    """`patient` makes the source wait where frames would be left out, which suits a file read at full speed.

    A source that is `slowed` is recorded at the speed of life.
    """

    def __init__(self, data: Path, settings: FootageSettings, patient: bool = False, slowed: float = 1) -> None:
        self._data, self.settings, self._patient, self._slowed = data, settings, patient, slowed
        self._store = ClipStore(data)
        self._disk = ThreadPoolExecutor(1, "clips")
        self._taping: Taping | None = None
        self._calibration: Calibration | None = None
        # Of the shots that are about to be recorded.
        self._segments: list[Segment | None] = []
        self._now_s = 0.0
        self._expired_s = -math.inf
        self._save_problem: str | None = None
        self._expiry_problem: str | None = None

    def on_frame(
        self, frame: Frame, observations: Sequence[Observation], pipeline: Pipeline, match_id: int | None
    ) -> None:
        self._now_s = frame.t_s
        if observations:
            self._segments = [pipeline.segment_of(seen) for seen in observations if isinstance(seen, Shot)]
        if not self.settings.record or pipeline.calibration is None:
            return
        if pipeline.calibration is not self._calibration:
            self._calibration = pipeline.calibration
            # A new tape would lose the shot so far.
            if not (
                self._taping and (pipeline.in_shot or any(isinstance(seen, Shot | Unseen) for seen in observations))
            ):
                self._fit_crop(pipeline.calibration)
        if self._taping and frame.pixels.size_px == self._calibration.camera.size_px:
            self._taping.feed(frame.but(t_s=frame.t_s / self._slowed), pipeline.in_shot)

    def on_doze(self, captures: Sequence[Capture]) -> None:
        if self._taping and self._calibration and captures[0].upright.size_px == self._calibration.camera.size_px:
            self._taping.hold(captures)

    def on_record(self, record: Record, session: Session) -> None:
        if (span_s := _span_s(record)) and self.settings.record and self._taping and self._calibration:
            start_s, end_s = (t_s / self._slowed for t_s in span_s)
            cut = self._taping.cut(start_s - PRE_ROLL_S - _LONGEST_FRAME_S, end_s + _POST_ROLL_S)
            segment = self._segments.pop(0) if self._segments and isinstance(record.entry, ShotEntry) else None
            self._disk.submit(self._save, record, segment, cut, self._taping.crop, self._calibration)

    def on_state(self, snapshot: Snapshot, notices: Sequence[str]) -> None:
        """Footage expires whether or not there is a camera."""
        if time.monotonic() - self._expired_s > _EXPIRY_INTERVAL_S:
            self._expired_s = time.monotonic()
            self._disk.submit(self._expire)

    def notice(self) -> str | None:
        if self._taping and self._taping.error:
            return f"Replays are not being recorded ({self._taping.error}). Refereeing goes on."
        if self._taping and self._now_s - self._taping.last_missed_s < _MISSED_NOTICE_S:
            return "This computer is too busy to record every frame, so replays may skip. Refereeing goes on."
        return self._save_problem or self._expiry_problem

    def close(self) -> None:
        self._disk.shutdown()
        if self._taping:
            self._taping.close()

    def _fit_crop(self, calibration: Calibration) -> None:
        old = self._taping
        if old is None or not old.crop.holds(_table_crop(calibration, _LEAST_MARGIN_MM), calibration.camera.size_px):
            self._taping = Taping(_table_crop(calibration, _MARGIN_MM), self._patient)
            if old:
                self._disk.submit(old.close)

    def _save(
        self,
        record: Record,
        segment: Segment | None,
        wait: Callable[[], Cut | None],
        crop: Crop,
        calibration: Calibration,
    ) -> None:
        try:
            if cut := wait():
                self._store.save(record.match, record.id, cut.mp4(), cut.times_s, crop, calibration)
                if segment:
                    save_segment(self._store.evidence_path(record.match, record.id), segment)
            self._save_problem = None
        except (OSError, av.FFmpegError) as error:
            self._save_problem = (
                f"Replays are not being recorded ({error.strerror}): see `vision-ref footage`. Refereeing goes on."
            )
        self._expire()

    def _expire(self) -> None:
        try:
            expire_footage(self._data, self.settings)
            self._expiry_problem = None
        except (OSError, InputError) as error:
            self._expiry_problem = f"Old footage cannot be deleted: {error}"


def _span_s(record: Record) -> tuple[float, float] | None:
    entry = record.entry
    if isinstance(entry, ShotEntry):
        return clip_start_s(entry.shot["start_s"], record.ruling), entry.shot["end_s"]
    if isinstance(entry, TouchEntry) and entry.touches:
        return max(touch.t_s for touch in entry.touches), entry.t_s
    return (entry.start_s, entry.end_s) if isinstance(entry, UnseenEntry) else None


def _table_crop(calibration: Calibration, margin_mm: float) -> Crop:
    """Round a grid of points, since a wide lens bows the table's sides out beyond its corners."""
    table = calibration.table
    along_mm, across_mm = (np.linspace(-margin_mm, side + margin_mm, 9) for side in (table.length_mm, table.width_mm))
    points_mm = np.stack(np.meshgrid(along_mm, across_mm), -1).reshape(-1, 2)
    return Crop.around(calibration.ball_px(points_mm), calibration.camera.size_px)
