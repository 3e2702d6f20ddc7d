"""Frames in, observations out: the one pipeline that `analyse`, `run` and `demo` share."""

import logging
import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from vision_ref.analysis.calibrating import calibration_for
from vision_ref.analysis.fit_check import FitCheck
from vision_ref.analysis.perception import Perception
from vision_ref.analysis.setup import Setup
from vision_ref.calibrate.watch import ViewWatch
from vision_ref.camera.calibration import Calibration
from vision_ref.detect.network import Network
from vision_ref.domain.balls import Ball
from vision_ref.domain.errors import InputError
from vision_ref.domain.evidence import Evidence
from vision_ref.domain.observations import Expectation, Observation, Racked, Sight
from vision_ref.domain.shots import NOT_SAID, Shot
from vision_ref.domain.slow_motion import in_file_time
from vision_ref.track.audit import Audit
from vision_ref.track.rack import rack_centre_share
from vision_ref.track.sight import LONGEST_BLIND_S, LOST, Eyesight
from vision_ref.video.frame import Frame
from vision_ref.video.spacing import Spacing

# Looking for a table is slow, so a picture without one is tried again only this often.
_SEARCH_EVERY_S = 1.0
_CHECK_EVERY_S, _RECHECK_S, _CHECK_SETTLED_S = 3.0, 0.5, 12.0
# Somebody walking under the camera blocks the view for a moment, and that stops nothing.
_DOUBTS_TO_STOP = 3
# So that a fault that keeps coming back does not fill the log.
_AFTER_A_FAULT_S = 1.0
_FAULT = "The referee had a fault in following the balls."


class Pipeline:
    def __init__(self, setup: Setup, calibration: Calibration | None = None) -> None:
        self.calibration = calibration
        self._view_problem: str | None = None
        self._spacing, self._sight = Spacing(), Eyesight()
        self._audit = Audit(self._sight)
        self._now_s = 0.0
        self._setup = setup
        self._network = Network(setup.model)
        self.fit_check = FitCheck(self._network)
        self._perception: Perception | None = None
        self._expectation = Expectation()
        self._on = setup.on
        self._watch: ViewWatch | None = None
        self._checked_s = self._faulted_s = -math.inf
        self._doubts = 0

    @property
    def problem(self) -> str | None:
        """Why nothing can be seen at present."""
        return self._view_problem or (self._sight.problem if self._is_long_blind else None)

    @property
    def balls(self) -> tuple[Ball, ...]:
        return self._perception.tracker.balls if self._perception else ()

    @property
    def in_shot(self) -> bool:
        return self._perception is not None and self._perception.tracker.in_shot

    @property
    def region(self) -> tuple[slice, slice] | None:
        """The rows and columns of the picture that are being watched."""
        return self._perception.scanner.region if self._perception else None

    def evidence_of(self, shot: Shot) -> Evidence | None:
        """What a shot that has just been given was read from."""
        read = self._perception.read if self._perception else ()
        shot = replace(shot, on=None)
        return next((evidence for given, evidence in read if in_file_time(given, self._setup.slowed) == shot), None)

    def expect(self, expectation: Expectation) -> None:
        self._expectation = expectation

    def interrupt(self, why: str) -> None:
        """Frames have stopped coming, for a reason that the pictures cannot show."""
        self._sight.problem = why

    def prepare(self, frame: Frame) -> Frame:
        """Saves `feed` some work and changes no result. It alone may be called from another thread."""
        if perception := self._perception:
            perception.scanner.first_pass.prepare(frame.image)
        return frame

    def feed(self, frame: Frame) -> list[Observation]:
        frames = self._spacing.feed(replace(frame, t_s=frame.t_s / self._setup.slowed))
        return [self._given(seen) for spaced in frames for seen in self._take(spaced)]

    def finish(self) -> list[Observation]:
        """The frames have run out: gives the shot that was still rolling, or the stretch that was not seen."""
        seen = [seen for spaced in self._spacing.flush() for seen in self._take(spaced)]
        if self._perception:
            seen += self._guarded(partial(self._perception.finish, self._now_s))
        if self._sight.seen_s is not None and self.problem:
            self._audit.give_up(self._sight.seen_s, self.problem)
        return [self._given(one) for one in seen + self._audit.close(self._now_s, ())]

    def _given(self, seen: Observation) -> Observation:
        """A person's word is about the first shot alone, but the lack of one hangs over them all."""
        if isinstance(seen, Shot) and self._on:
            seen, self._on = replace(seen, on=self._on), NOT_SAID
        return in_file_time(seen, self._setup.slowed)

    def _take(self, frame: Frame) -> list[Observation]:
        problem, self._now_s = self.problem, frame.t_s
        self._mind_the_view(frame)
        seen = self._perceive(frame)
        return seen if problem == self.problem else [Sight(frame.t_s, self.problem), *seen]

    def _perceive(self, frame: Frame) -> list[Observation]:
        if self.calibration is None or self._view_problem or self._now_s - self._faulted_s < _AFTER_A_FAULT_S:
            self._sight.problem = self._view_problem or _FAULT
            return []
        if self._is_long_blind and self._perception and self._perception.tracker.has_begun:
            self._start_afresh(self._sight.problem or LOST)
        if self._perception is None:
            self._perception = Perception(self.calibration, self._setup, self._network, self._sight, self._audit)
        self._perception.tracker.expectation = self._expectation
        seen = self._guarded(partial(self._perception.feed, frame))
        self.fit_check.watch(seen, frame.image, self.calibration)
        return self._perceive(frame) if self._turn_to_rack(seen, self.calibration) else seen

    @property
    def _is_long_blind(self) -> bool:
        return self._sight.seen_s is None or self._now_s - self._sight.seen_s > LONGEST_BLIND_S

    def _guarded(self, perceive: Callable[[], list[Observation]]) -> list[Observation]:
        """A fault in reading one shot costs that shot, and no more."""
        began_s = self._perception and self._perception.tracker.strike_s
        try:
            return perceive()
        except Exception:
            logging.getLogger(__name__).exception("%s It was at %.1f s.", _FAULT, self._now_s)
            self._audit.give_up(began_s or self._now_s, _FAULT)
            self._perception, self._faulted_s = None, self._now_s
            return []

    def _start_afresh(self, why: str) -> None:
        if self._perception and (began_s := self._perception.tracker.strike_s) is not None:
            self._audit.give_up(began_s, why)
        self._perception = None

    def _mind_the_view(self, frame: Frame) -> None:
        if self.calibration and self.calibration.camera.size_px != frame.image.shape[1::-1]:
            self._adopt(self._rescaled(self.calibration, frame))
        if self.calibration is None:
            self._search(frame)
        elif not frame.fault and (not self._perception or (self._perception.tracker.is_idle and self._sight.is_clear)):
            self._check_view(frame, self.calibration)

    def _search(self, frame: Frame) -> None:
        if abs(frame.t_s - self._checked_s) >= _SEARCH_EVERY_S:
            self._checked_s = frame.t_s
            try:
                self._adopt(calibration_for(self._setup, frame.image))
            except InputError as error:
                self._view_problem = str(error)
            else:
                self._check_view(frame, self.calibration)

    def _check_view(self, frame: Frame, calibration: Calibration | None) -> None:
        if calibration and self._watch is None:
            self._watch, self._checked_s = ViewWatch(calibration, frame.image), frame.t_s
        is_settled = self._perception and self._perception.tracker.is_settled
        wait_s = _RECHECK_S if self._doubts else _CHECK_SETTLED_S if is_settled else _CHECK_EVERY_S
        if self._watch is None or calibration is None or abs(frame.t_s - self._checked_s) < wait_s:
            return
        view, self._checked_s = self._watch.check(frame.image), frame.t_s
        self._doubts = 0 if view.calibration else self._doubts + 1
        if view.calibration and (view.moved or self._view_problem):
            self.calibration = replace(view.calibration, head_known=calibration.head_known)
            self._view_problem = self._perception = None
        elif self._doubts >= _DOUBTS_TO_STOP:
            self._view_problem, self._perception = view.problem, None

    def _rescaled(self, calibration: Calibration, frame: Frame) -> Calibration | None:
        try:
            return calibration.scaled_to((frame.image.shape[1], frame.image.shape[0]))
        except InputError:
            return None

    def _adopt(self, calibration: Calibration | None) -> None:
        self._start_afresh(LOST)
        self.calibration, self._view_problem, self._watch = calibration, None, None

    def _turn_to_rack(self, seen: list[Observation], calibration: Calibration) -> bool:
        """A rack stands at the foot. True if that turns the table round, so that the frame must be read again."""
        rack = next((observation for observation in seen if isinstance(observation, Racked)), None)
        share = rack and rack_centre_share(rack.balls, calibration.table, calibration.ball_mm)
        if not share:
            return False
        self.calibration = replace(calibration, head_known=True)
        if share < 0.5:
            self._adopt(self.calibration.turned())
            self._audit = Audit(self._sight)
        return share < 0.5
