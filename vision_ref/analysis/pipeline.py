"""Frames in, observations out: the one pipeline that `analyse`, `run` and `demo` share."""

import math
from dataclasses import replace
from functools import partial

from vision_ref.analysis.calibrating import calibration_for
from vision_ref.analysis.fit_check import FitCheck
from vision_ref.analysis.observer import Observer, rack_share
from vision_ref.analysis.setup import Setup
from vision_ref.arrays import Floats
from vision_ref.calibrate.viewpoint import Viewpoint
from vision_ref.camera.calibration import Calibration
from vision_ref.detect.network import Network
from vision_ref.domain.balls import Ball
from vision_ref.domain.observations import Expectation, Observation, Sight
from vision_ref.domain.scans import Scan
from vision_ref.domain.segments import Segment
from vision_ref.domain.shots import Shot
from vision_ref.imaging.follower import steadied
from vision_ref.imaging.scanner import Scanner
from vision_ref.tracking.belief import LONGEST_BLIND_S, LOST
from vision_ref.video.frame import Frame
from vision_ref.video.spacing import Spacing


class Pipeline:
    """If it `keeps_first_view`, a moved camera is only followed, and `calibration` goes on fitting steadied frames."""

    def __init__(
        self,
        setup: Setup,
        calibration: Calibration | None = None,
        *,
        keeps_first_view: bool = False,
        observer: Observer | None = None,
    ) -> None:
        self.view = Viewpoint(partial(calibration_for, setup), calibration, keeps_first_view=keeps_first_view)
        self._spacing = Spacing()
        self._setup = setup
        self._network = Network(setup.model)
        self.fit_check = FitCheck(self._network)
        self._scanner: Scanner | None = None
        self._observer = observer or Observer(setup)
        self._scan, self._seen_s = Scan(0.0), -math.inf
        self._shift: Floats | None = None
        self._is_sound = True

    @property
    def calibration(self) -> Calibration | None:
        return self.view.calibration

    @property
    def problem(self) -> str | None:
        """Why nothing can be seen at present."""
        return self.view.problem or (self._scan.fault if self._is_long_blind(self._scan.t_s) else None)

    @property
    def balls(self) -> tuple[Ball, ...]:
        return self._observer.balls

    @property
    def in_shot(self) -> bool:
        return self._observer.in_shot

    @property
    def region(self) -> tuple[slice, slice] | None:
        """The rows and columns of the picture in which a stir must be looked for."""
        return self._scanner.region if self._scanner else None

    def segment_of(self, shot: Shot) -> Segment | None:
        """What a shot that has just been given was read from."""
        return self._observer.segment_of(shot)

    def expect(self, expectation: Expectation) -> None:
        self._observer.expectation = expectation

    def interrupt(self, why: str) -> None:
        """Frames have stopped coming, for a reason that the pictures cannot show."""
        self._read(Scan(self._scan.t_s, fault=why))

    def feed(self, frame: Frame) -> list[Observation]:
        problem, calibration = self.problem, self.calibration
        frame = frame.but(t_s=frame.t_s / self._setup.slowed)
        frame = self.view.followed(frame, is_idle=lambda: self._is_sound and not self.in_shot)
        self._shift = frame.shift
        if self.calibration is not calibration:
            # A frame that was waiting belongs to the old view.
            self._scanner, self._spacing = None, Spacing()
        return self._taken(self._spacing.feed(frame), problem, frame.t_s)

    def finish(self) -> list[Observation]:
        """The frames have run out: gives the shot that was still rolling, or the stretch that was not seen."""
        seen = self._taken(self._spacing.flush(), self.problem, self._scan.t_s)
        return seen + self._observer.finish()

    def steadied(self, frame: Frame) -> Frame:
        """The frame that was last fed, in the pixels that `calibration` knows."""
        return steadied(frame.but(shift=self._shift))

    def _taken(self, frames: list[Frame], problem: str | None, t_s: float) -> list[Observation]:
        """`problem` is the one that was last told."""
        seen = [one for frame in frames for one in self._perceive(frame)]
        return seen if problem == self.problem else [Sight(t_s * self._setup.slowed, self.problem), *seen]

    def _perceive(self, frame: Frame) -> list[Observation]:
        calibration = self.calibration
        if calibration is None or self.view.problem:
            self._scanner, self._is_sound = None, True
            return self._read(Scan(frame.t_s, fault=self.view.problem or LOST))
        if self._scanner is None or (self._scanner.has_begun and self._is_long_blind(frame.t_s)):
            self._scanner = Scanner(calibration, self._setup.balls, self._network)
            self._observer.calibrate(calibration)
        scan = self._scanner.scan(frame)
        # A blank, torn or grey picture says nothing of where the camera points.
        self._is_sound = scan.fault == frame.fault and not scan.colourless
        if seen := self._read(scan):
            self.fit_check.watch(seen, frame, calibration)
        return self._perceive(frame) if self._turn_to_rack(seen, calibration) else seen

    def _read(self, scan: Scan) -> list[Observation]:
        self._scan, self._seen_s = scan, self._seen_s if scan.fault else scan.t_s
        return self._observer.read(scan)

    def _is_long_blind(self, t_s: float) -> bool:
        return t_s - self._seen_s > LONGEST_BLIND_S

    def _turn_to_rack(self, seen: list[Observation], calibration: Calibration) -> bool:
        """A rack stands at the foot. True if that turns the table round, so that the frame must be read again."""
        share = rack_share(seen, calibration)
        if not share:
            return False
        self.view.calibration = replace(calibration, head_known=True)
        if share < 0.5:
            self.view.calibration, self._scanner = self.view.calibration.turned(), None
        return share < 0.5
