"""Scanning, tracking and reading shots, for one calibration."""

from collections import deque
from collections.abc import Sequence
from functools import partial

from vision_ref.analysis.cut_off import doubted_where_cut_off
from vision_ref.analysis.setup import Setup
from vision_ref.arrays import Floats, Image
from vision_ref.camera.calibration import Calibration
from vision_ref.detect.network import BALL_PX, Network
from vision_ref.detect.survey import Surveyor
from vision_ref.domain.balls import Ball
from vision_ref.domain.evidence import Evidence
from vision_ref.domain.observations import Observation, Racked
from vision_ref.domain.shots import Shot
from vision_ref.shots.interpret import early_word, interpret
from vision_ref.track.audit import Audit
from vision_ref.track.ledger import Examiner
from vision_ref.track.picture import brightened
from vision_ref.track.scanner import Scanner
from vision_ref.track.scans import Scan
from vision_ref.track.sight import Eyesight
from vision_ref.track.tracker import Tracker
from vision_ref.video.frame import Frame


class Perception:
    def __init__(self, calibration: Calibration, setup: Setup, network: Network, sight: Eyesight, audit: Audit) -> None:
        self._calibration, self._sight = calibration, sight
        self.scanner = Scanner(calibration, network.locate, BALL_PX)
        self._surveyor = Surveyor(calibration, setup.balls, network)
        self.tracker = Tracker(calibration, setup.balls, self._surveyor.name, audit)
        # The latest shots with what they were read from. One frame can end two.
        self.read: deque[tuple[Shot, Evidence]] = deque(maxlen=2)
        self._examiner: Examiner | None = None
        self._lesson: tuple[Image, list[Ball]] | None = None

    def feed(self, frame: Frame) -> list[Observation]:
        self._learn()
        scan = self._sight.admit(frame.t_s, frame.fault or self.scanner.scan(frame), self.tracker.longest_freeze_s)
        if scan is None:
            return []
        self._examiner = partial(_examine, self._surveyor, frame.image, self.scanner.gain, scan.colourless)
        seen = self.tracker.update(scan, self._examiner)
        layouts = [one.balls for one in seen if isinstance(one, Racked)]
        layouts += [one.draft.after for one in seen if isinstance(one, Evidence) and one.draft.finished]
        for layout in layouts:
            if self.scanner.gain == 1 and not scan.colourless:
                self._lesson = frame.image, [ball for ball in layout if _in_the_open(ball, scan)]
        return self._interpreted(seen) + self._early_word()

    def finish(self, t_s: float) -> list[Observation]:
        if not self._examiner:
            return []
        return self._interpreted(self.tracker.last_look(self._examiner, self._sight.spells_until(t_s)))

    def _learn(self) -> None:
        """How the balls look in the rack, or where a shot left them. It waits a frame, so that the ruling need not."""
        if self._lesson:
            lesson, self._lesson = self._lesson, None
            self._surveyor.learn(*lesson)

    def _interpreted(self, seen: Sequence[Observation | Evidence]) -> list[Observation]:
        return [self._read(one) if isinstance(one, Evidence) else one for one in seen]

    def _read(self, evidence: Evidence) -> Observation:
        shot = interpret(evidence, self._calibration.table, self._calibration.ball_mm)
        shot = doubted_where_cut_off(shot, self._calibration)
        self.read.append((shot, evidence))
        self.tracker.bed.learn(shot)
        return shot

    def _early_word(self) -> list[Observation]:
        opening = self.tracker.opening()
        word = opening and early_word(opening, self._calibration.table, self._calibration.ball_mm)
        return [word] if word else []


def _examine(surveyor: Surveyor, image: Image, gain: float, colourless: bool, centres_px: Floats) -> Floats:
    """A grey picture shows that something is a ball, but not which.

    As a method it would tie a `Perception` to itself, and one that was replaced would keep its pictures for minutes.
    """
    rows = surveyor.evidence(brightened(image, gain), centres_px)
    return rows.max(1, keepdims=True).repeat(rows.shape[1], 1) if colourless else rows


def _in_the_open(ball: Ball, scan: Scan) -> bool:
    place = complex(*ball.position_mm)
    return any(abs(detection.place - place) < 5 for detection in scan.detections) and scan.crowding(place) == 0
