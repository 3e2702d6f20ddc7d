"""The loop that takes frames through the pipeline to the referee and the outputs, and knows when it is blind."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

from vision_ref.analysis.calibrating import facing_as
from vision_ref.analysis.pipeline import Pipeline
from vision_ref.analysis.setup import Setup
from vision_ref.camera.calibration import Calibration
from vision_ref.camera.files import load_calibration
from vision_ref.domain.balls import Ball
from vision_ref.domain.errors import InputError
from vision_ref.domain.observations import Observation, Sight
from vision_ref.domain.shots import Shot
from vision_ref.live.capture import Arrival, Delivery, Ended, Feed, Lost, NoFeed
from vision_ref.live.metrics import Meter
from vision_ref.live.outputs import Outputs
from vision_ref.live.standby import Standby
from vision_ref.live.table_search import TableSearch
from vision_ref.live.watchdog import FROZEN, SLOW, STALLED, Watchdog
from vision_ref.referee.service import Referee
from vision_ref.referee.vision import Status, Vision
from vision_ref.video.frame import Frame
from vision_ref.video.memory import return_spare_memory

_POLL_S = 0.2
# Long enough for a network to hiccup and catch up with every frame intact.
_SILENT_S = 1.0
# A frozen camera often comes back when it is opened again.
_REOPEN_FROZEN_S = 20.0
# In the middle of a frame, a table that goes dark is news to the players for this long.
_BEFORE_STANDBY_S = 10.0
_OVERLOADED = "The computer cannot keep up with the camera: choose a smaller picture or a lower frame rate."
_FAULT = "The tracker had a fault, and is starting again."


class Glimpse(NamedTuple):
    frame: Frame
    calibration: Calibration
    balls: tuple[Ball, ...]


class CameraLoop:
    """`watch` runs on one thread; any other may look, and change the feed or the fit between frames."""

    def __init__(self, feed: Feed, setup: Setup, referee: Referee, outputs: Outputs) -> None:
        self.feed, self.meter = feed, Meter()
        self.setup = replace(setup, balls=referee.session.terms.ball_set)
        self.frame: Frame | None = None
        self.calibration: Calibration | None = None
        self._referee, self._outputs = referee, outputs
        self._pipeline = Pipeline(self.setup)
        self._before_restart = referee.last_calibration()
        self._balls: tuple[Ball, ...] = ()
        self._watchdog, self._standby = Watchdog(), Standby()
        self._view_problem: str | None = None
        # Why no frames are reaching the pipeline.
        self._lost: str | None = None
        self._search = TableSearch(self.setup)
        self._turn, self._next_turn = threading.Lock(), threading.Lock()
        self._heard_s = time.monotonic()
        self._reopened_s = 0.0
        self._dropped = 0

    def latest(self) -> Glimpse | None:
        frame, calibration = self.frame, self.calibration
        return Glimpse(frame, calibration, self._balls) if frame and calibration else None

    @property
    def is_showing(self) -> bool:
        """Whether `frame` is the table as it is now. A recording's last frame stands."""
        stale = self.feed.live and (self._lost == FROZEN or time.monotonic() - self._heard_s > 2 * _SILENT_S)
        return self.frame is not None and not stale

    @contextmanager
    def between_frames(self) -> Iterator[None]:
        """The second lock keeps a busy loop from taking every turn itself."""
        with self._next_turn:
            self._turn.acquire()
        try:
            yield
        finally:
            self._turn.release()

    def recalibrate(self, calibration: Calibration | None, setup: Setup) -> None:
        """With no calibration, the table is looked for."""
        with self.between_frames():
            self.setup = replace(setup, balls=self.setup.balls)
            self._start_afresh(calibration)

    def switch_feed(self, feed: Feed, *, same_view: bool = False) -> None:
        with self.between_frames():
            self._before_restart = (self.calibration or self._before_restart) if same_view else None
            old, self.feed, self.frame = self.feed, feed, None
            self._watchdog, self._lost = Watchdog(), None
            self._start_afresh(None)
        # A camera can be open only once.
        old.close()
        feed.follow(old)
        feed.start()

    def watch(self, stop: threading.Event) -> bool:
        """Until it is stopped, or the recording ends, which gives True."""
        self.feed.start()
        while not stop.is_set():
            delivery = (feed := self.feed).take(_POLL_S)
            with self.between_frames():
                if feed is self.feed and self._on_delivery(delivery):
                    return True
        return False

    def _on_delivery(self, delivery: Delivery | None) -> bool:
        match delivery:
            case Arrival():
                self._on_arrival(delivery)
            case Lost(reason):
                self._lose(reason)
            case Ended(error):
                self._on_end(error)
            case None if self._has_stalled():
                self._lose(STALLED)
        return isinstance(delivery, Ended)

    def _has_stalled(self) -> bool:
        watching = self.feed.live and self.frame is not None and self._lost is None
        return watching and time.monotonic() - self._heard_s > _SILENT_S

    def _on_arrival(self, arrival: Arrival) -> None:
        self.frame, self._heard_s = arrival.frame, time.monotonic()
        if self._is_fit(arrival.frame, arrival.skipped_s):
            if arrival.dozed:
                self._outputs.tell(lambda listener: listener.on_doze(arrival.dozed))
            self._look(arrival)
        self.feed.doze.region = None if self.feed.is_sampled or self._pipeline.in_shot else self._pipeline.region
        self.meter.count_frame(now_s := time.monotonic(), now_s - arrival.at_s, len(arrival.skipped_s))

    def _is_fit(self, frame: Frame, skipped_s: Sequence[float]) -> bool:
        """A recording's pace and its repeats are its own, and `analyse` takes them too."""
        dropped, self._dropped = self.feed.dropped > self._dropped, self.feed.dropped
        problem = self._watchdog.problem(frame, skipped_s) if self.feed.live else None
        if problem:
            self._lose(_OVERLOADED if dropped or self._lost == _OVERLOADED else problem)
        if min(self._watchdog.frozen_for_s, frame.t_s - self._reopened_s) > _REOPEN_FROZEN_S:
            self._reopened_s = frame.t_s
            self.feed.reopen()
        return problem is None

    def _lose(self, reason: str) -> None:
        self._lost = reason
        self._pipeline.interrupt(reason)
        # A camera slows down in the dark, and a still picture of a cover may repeat exactly.
        closed = self._closed(reason) if reason in (FROZEN, SLOW) else None
        self._see(closed or Vision(Status.BLIND, reason, self.calibration))

    def _look(self, arrival: Arrival) -> None:
        self._follow_changes()
        if self.calibration is None and self.feed.live and not self._has_found(arrival.frame):
            return
        self._pipeline.expect(self._referee.expectation)
        try:
            observations = self._pipeline.feed(arrival.frame)
        except Exception as error:
            self._on_fault(error)
            return
        self._lost = None
        self._balls = tuple(self._pipeline.balls)
        self.calibration = self._pipeline.calibration
        if self._must_turn_back():
            return
        self._report(arrival.frame, observations)
        for shot in (seen for seen in observations if isinstance(seen, Shot)):
            self.meter.count_ruling(time.monotonic() - arrival.at_s + arrival.frame.t_s - shot.end_s)

    def _has_found(self, frame: Frame) -> bool:
        if found := self._search.found:
            self._start_afresh(found)
        else:
            self._search.offer(frame.image)
            self._lost, problem = None, self._search.problem
            self._see(self._closed(problem) or Vision(Status.BLIND if problem else Status.STARTING, problem))
        return found is not None

    def _must_turn_back(self) -> bool:
        """After a restart there may be no rack to show the head end, and nominated pockets depend on it."""
        if self.calibration is None or self._before_restart is None:
            return False
        # A saved fit has had the last word. One that was only found goes by markings, which a rack outweighs.
        found = self.calibration if self.setup.calibration else replace(self.calibration, head_known=False)
        facing, self._before_restart = facing_as(self._before_restart, found), None
        if changed := facing is not found:
            self._start_afresh(facing)
        return changed

    def _follow_changes(self) -> None:
        """A new match may be played with other balls."""
        if (balls := self._referee.session.terms.ball_set) is not self.setup.balls:
            self.setup = replace(self.setup, balls=balls)
            self._start_afresh(self.calibration)

    def _start_afresh(self, calibration: Calibration | None) -> None:
        self.calibration, self._search = calibration, TableSearch(self.setup)
        self._pipeline, self._view_problem = Pipeline(self.setup, calibration), None
        if self._referee.vision.status is not Status.ENDED:
            self._see(Vision(Status.NONE if isinstance(self.feed, NoFeed) else Status.STARTING, None, calibration))

    def _on_fault(self, error: Exception) -> None:
        if isinstance(error, InputError):
            if not self.feed.live:
                raise error
            self._lose(str(error))
            return
        logging.getLogger(__name__).error(_FAULT, exc_info=error)
        self._start_afresh(self.calibration)
        self._lose(_FAULT)

    def _report(self, frame: Frame, observations: Sequence[Observation]) -> None:
        referee = self._referee
        if self.calibration:
            observations = self._standby.without_the_cover(observations, frame, self.calibration)
        referee.prepare_for(observations)
        self._outputs.tell(lambda listener: listener.on_frame(frame, observations, self._pipeline, referee.match_id))
        for observation in observations:
            if isinstance(observation, Sight):
                self._view_problem = observation.problem
            referee.see(self._vision())
            referee.observe(observation)
            self._outputs.announce()
            if isinstance(observation, Shot):
                return_spare_memory()
        self._see(self._vision())

    def _see(self, vision: Vision) -> None:
        before = self._referee.vision
        self._referee.see(vision)
        if (before.status, before.in_shot) != (vision.status, vision.in_shot):
            self._outputs.announce()

    def _vision(self) -> Vision:
        if self._view_problem:
            blind = Vision(Status.BLIND, self._view_problem, self.calibration, self._pipeline.in_shot)
            return self._closed(self._view_problem) or blind
        if self.frame and self.calibration:
            self._standby.watching(self.frame, self.calibration, has_balls=bool(self._balls))
        status = Status.WATCHING if self.calibration else Status.STARTING
        return Vision(status, None, self.calibration, self._pipeline.in_shot)

    def _closed(self, problem: str | None) -> Vision | None:
        """How things stand, if the table cannot be seen because it is dark or covered."""
        standby, frame = self._standby, self.frame
        if frame:
            standby.blind(frame, self._last_known)
        if not (frame and standby.why):
            return None
        if self._referee.session.is_under_way and abs(frame.t_s - standby.since_s) < _BEFORE_STANDBY_S:
            return Vision(Status.BLIND, standby.reworded(problem or standby.why), self.calibration, is_closed=True)
        return Vision(Status.STANDBY, None, self.calibration, is_closed=True)

    def _last_known(self) -> Calibration | None:
        """A table that starts under its cover has only its saved fit to go by."""
        if known := self.calibration or self._before_restart:
            return known
        with suppress(InputError):
            return load_calibration(self.setup.calibration) if self.setup.calibration else None
        return None

    def _on_end(self, error: Exception | None) -> None:
        if error:
            raise error
        if self.frame:
            self._report(self.frame, self._pipeline.finish())
        problem = self._lost or self._view_problem
        self._see(Vision(Status.ENDED, problem and self._standby.reworded(problem), self.calibration))
