"""Scans in, observations out, on the file's own clock. It is the half of the pipeline that sees no picture."""

from collections.abc import Sequence
from dataclasses import replace

from vision_ref.analysis.setup import Setup
from vision_ref.camera.calibration import Calibration
from vision_ref.domain.balls import Ball
from vision_ref.domain.observations import Expectation, Observation, Racked
from vision_ref.domain.scans import Scan
from vision_ref.domain.segments import Segment
from vision_ref.domain.shots import NOT_SAID, Shot
from vision_ref.domain.slow_motion import in_file_time
from vision_ref.tracking.rack import rack_centre_share
from vision_ref.tracking.reader import Reader


class Observer:
    """It reads nothing until it is given a calibration, nor after a rack has shown that one to be end for end."""

    def __init__(self, setup: Setup) -> None:
        self.expectation = Expectation()
        self._setup, self._on = setup, setup.on
        self._reader: Reader | None = None

    @property
    def balls(self) -> tuple[Ball, ...]:
        return self._reader.balls if self._reader else ()

    @property
    def in_shot(self) -> bool:
        return self._reader is not None and self._reader.in_shot

    def segment_of(self, shot: Shot) -> Segment | None:
        read, shot = self._reader.read if self._reader else (), replace(shot, on=None)
        return next((segment for given, segment in read if in_file_time(given, self._setup.slowed) == shot), None)

    def calibrate(self, calibration: Calibration) -> None:
        self._reader = self._reader or Reader(calibration, self._setup.balls)
        self._reader.calibration = calibration

    def read(self, scan: Scan) -> list[Observation]:
        if (reader := self._reader) is None:
            return []
        reader.white_in_hand = self.expectation.white_in_hand
        seen = reader.feed(scan)
        if (share := rack_share(seen, reader.calibration)) and share < 0.5:
            self._reader = None
            return seen
        return [self._given(one, reader.calibration) for one in seen]

    def finish(self) -> list[Observation]:
        reader = self._reader
        return [self._given(one, reader.calibration) for one in reader.finish()] if reader else []

    def _given(self, seen: Observation, calibration: Calibration) -> Observation:
        """A person's word is about the first shot alone, but the lack of one hangs over them all."""
        if isinstance(seen, Shot) and self._on:
            seen, self._on = replace(seen, on=self._on), NOT_SAID
        return in_file_time(seen, self._setup.slowed)


def rack_share(seen: Sequence[Observation], calibration: Calibration) -> float | None:
    """How far down the table the last rack among these stood."""
    rack = next((one for one in reversed(seen) if isinstance(one, Racked)), None)
    return rack_centre_share(rack.balls, calibration.table, calibration.ball_mm) if rack else None
