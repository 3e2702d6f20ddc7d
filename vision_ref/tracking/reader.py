"""Scans in, observations out. The only thing decided picture by picture is where to cut a segment."""

import logging
import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from vision_ref.camera.calibration import Calibration
from vision_ref.domain.balls import CUE, Ball, BallSet
from vision_ref.domain.observations import Observation, Racked, Settled, Touched, Unseen
from vision_ref.domain.scans import Scan
from vision_ref.domain.segments import Known, Segment
from vision_ref.domain.shots import Shot
from vision_ref.physics.bed import learnt
from vision_ref.tracking.belief import LONGEST_BLIND_S, Belief
from vision_ref.tracking.explain import LEAD_IN_S, Explanation
from vision_ref.tracking.guess import guessed
from vision_ref.tracking.rack import rack_centre_share
from vision_ref.tracking.runs import REST_S
from vision_ref.tracking.stage import balls_at
from vision_ref.tracking.touches import placed

# How often a still table is explained, how soon one that had not settled is tried again, and how often one is tried
# on which something keeps moving, since that may be a spot of light.
_IDLE_S, _RETRY_S, _BUSY_S = 0.5, 0.06, 2.5
# A table that was wholly still when it was last explained, and has been since, is left for this long.
_STILL_S = 3.0
# A busy segment is slow to explain, so it waits this long for each of its runs.
_RUN_S = 0.002
# No shot rolls for longer, and no handling is waited for as long as the second.
_LONGEST_SHOT_S, _LONGEST_HANDLING_S = 30.0, 12.0
# An object ball has been hit once it is this far gone, and shows how after this long.
_SET_ROLLING_MM, _OPENING_S = 15.0, 0.2
_NEW_LAYOUT_MM = 8.0
_FAULT = "The referee had a fault in following the balls."
# So that a fault that keeps coming back does not fill the log.
_AFTER_A_FAULT_S = 1.0


class Reader:
    def __init__(self, calibration: Calibration, balls: BallSet) -> None:
        self.calibration = calibration
        self.white_in_hand = False
        # The latest shots, each with the segment that it was read from.
        self.read: deque[tuple[Shot, Segment]] = deque(maxlen=3)
        self.in_shot = False
        self._segment = Segment(balls, ())
        self._reported: dict[str, complex] | None = None
        self._racked, self._rolled_s, self._still_s = False, -math.inf, -math.inf
        # The stretch that a fault cost, until the balls are next seen at rest.
        self._lost: Unseen | None = None
        self._guess: dict[str, complex] = {}
        self._drawn: tuple[dict[str, complex], tuple[Ball, ...]] = {}, ()
        self._wait_s, self._opening_s = _IDLE_S, math.inf
        self._begin([])

    @property
    def known(self) -> tuple[Known, ...]:
        return self._segment.before

    @property
    def balls(self) -> tuple[Ball, ...]:
        """Where they seem to be in the latest picture."""
        for scan in self._belief.scans[-1:]:
            self._guess = guessed(self._guess, self.known, scan, self._segment.balls.is_patterned)
        # Asked for on every frame, and mostly the same.
        if self._guess != self._drawn[0]:
            self._drawn = self._guess, balls_at(self._guess, self._segment, self.calibration)
        return self._drawn[1]

    def feed(self, scan: Scan) -> list[Observation]:
        if self._lost and scan.t_s - self._lost.end_s < _AFTER_A_FAULT_S:
            return []
        # Of a spell of faults only the last is kept, so that a night in the dark takes no memory.
        if scan.fault and self._scans and self._scans[-1].fault:
            self._scans.pop()
        self._scans.append(scan)
        self._belief.add(scan)
        if scan.fault:
            return []
        self._rolled_s = scan.t_s if self._belief.is_rolling else self._rolled_s
        is_busy = scan.t_s - self._rolled_s < REST_S or self._belief.is_creeping
        # The first try comes as soon as all is still.
        self._wait_s = 0.0 if is_busy else self._wait_s
        self._note_departures(scan)
        due_s = min(self._opening_s, self._tried_s + (_BUSY_S if is_busy else self._wait_s))
        return self._guarded(self._explained) if scan.t_s >= due_s else []

    def finish(self) -> list[Observation]:
        """The scans have run out, so what has changed is reported without waiting for rest."""
        seen = self._guarded(self._finished) if self._belief.scans else []
        return seen + ([self._lost] if self._lost else [])

    def _finished(self) -> list[Observation]:
        explanation = self._explanation()
        seen = self._cut(explanation)
        if explanation.has_a_stroke and not any(isinstance(one, Unseen) for one in seen[-1:]):
            return seen + self._finished()
        last = (spell for spell in self._belief.blind if spell.end_s == self._scans[-1].t_s and not seen)
        long = (spell for spell in last if spell.end_s - spell.start_s > LONGEST_BLIND_S)
        return seen + [Unseen(spell.start_s, spell.end_s, spell.why, self._lying()) for spell in long]

    def _guarded(self, read: Callable[[], list[Observation]]) -> list[Observation]:
        """A fault in reading one segment costs that segment, and no more."""
        start_s, now_s = self._scans[0].t_s, self._scans[-1].t_s
        try:
            return read()
        except Exception:
            logging.getLogger(__name__).exception("%s It was at %.1f s.", _FAULT, now_s)
            self._lost = replace(self._lost or Unseen(start_s, now_s, _FAULT, self._lying()), end_s=now_s)
            self._segment = replace(self._segment, before=(), opens=True, touches=())
            self._begin([])
            return []

    def _begin(self, scans: list[Scan]) -> None:
        self._scans, self._belief = (
            scans,
            Belief(self.calibration.table, self.calibration.ball_mm, self._segment.balls.is_patterned),
        )
        for scan in scans:
            self._belief.add(scan)
        self._tried_s = scans[-1].t_s if scans else -math.inf
        self._wait_s, self._opening_s, self.in_shot = _IDLE_S, math.inf, False
        self._at_home, self._has_spoken = list(self.known), False
        self._guess = self._segment.places

    def _note_departures(self, scan: Scan) -> None:
        """The quick guess: a shot is on once the white has gone and a ball rolls, and has opened once another has."""
        if not self._belief.rolling or self._has_spoken:
            return
        places = [detection.place for detection in scan.detections]
        left = [b for b in self._at_home if all(abs(b.place - place) > _SET_ROLLING_MM for place in places)]
        self._at_home = [ball for ball in self._at_home if ball not in left]
        self.in_shot |= any(ball.id == CUE for ball in left)
        if self.in_shot and any(ball.id != CUE for ball in left):
            self._opening_s = min(self._opening_s, scan.t_s + _OPENING_S - 0.05)

    def _explanation(self) -> Explanation:
        self._segment = replace(self._segment, scans=tuple(self._scans), white_in_hand=self.white_in_hand)
        return Explanation(self._segment, self.calibration, self._belief)

    def _explained(self) -> list[Observation]:
        t_s, is_still = self._scans[-1].t_s, self._belief.is_still
        if is_still and t_s - self._still_s < _STILL_S:
            self._begin([scan for scan in self._scans if scan.t_s >= t_s - LEAD_IN_S])
            return []
        explanation, age_s = self._explanation(), t_s - self._belief.scans[0].t_s
        age_s -= sum(spell.end_s - spell.start_s for spell in self._belief.blind)
        is_opening = t_s >= self._opening_s
        self._tried_s, self._opening_s = t_s, math.inf if is_opening else self._opening_s
        self._wait_s = max(min(1.5 * self._wait_s, _IDLE_S / 2), _RETRY_S, _RUN_S * len(self._belief.runs.all))
        self._still_s = t_s if is_still and explanation.is_settled else -math.inf
        self.in_shot |= explanation.has_a_stroke
        longest_s = _LONGEST_SHOT_S if explanation.has_a_stroke else _LONGEST_HANDLING_S
        if explanation.is_settled or age_s > longest_s:
            return self._cut(explanation)
        word = explanation.opening() if is_opening else None
        self._has_spoken |= word is not None
        return [word] if word else []

    def _cut(self, explanation: Explanation) -> list[Observation]:
        outcome, segment = explanation.outcome(), self._segment
        seen, physics = outcome.observations, segment.physics
        for shot in (one for one in seen if isinstance(one, Shot)):
            self.read.append((shot, segment))
            physics, self._racked = learnt(physics, shot, self.calibration.table), False
            self._reported = {ball.id: complex(*ball.position_mm) for ball in shot.after}
        opens = segment.opens and outcome.cut_s == self._belief.scans[0].t_s
        touches = () if any(isinstance(one, Shot | Unseen) for one in seen) else explanation.touches()
        self._segment = replace(segment, scans=(), before=outcome.after, physics=physics, opens=opens, touches=touches)
        self._begin([scan for scan in self._scans if scan.t_s >= outcome.cut_s])
        is_at_rest = not (explanation.has_a_stroke or any(ball.rolling for ball in outcome.after))
        news = self._news(self._tried_s) if is_at_rest else []
        was, now = ({touch.ball for touch in placed(each)} for each in (segment.touches, touches))
        news += [Touched(self._tried_s, placed(touches), self._lying())] if was != now and not seen else []
        return (self._after_a_fault(self._lost, seen, segment, is_at_rest) if self._lost else seen) + news

    def _after_a_fault(
        self, lost: Unseen, seen: list[Observation], segment: Segment, is_at_rest: bool
    ) -> list[Observation]:
        """The stretch that it cost ends when the balls are next at rest, or else where a shot is read."""
        seen = [one for one in seen if not isinstance(one, Unseen)]
        if is_at_rest:
            self._lost, seen = None, [replace(lost, end_s=self._tried_s, after=self._lying()), *seen]
        elif seen:
            self._lost, seen = None, [replace(lost, end_s=segment.scans[0].t_s), *seen]
        return seen

    def _lying(self) -> tuple[Ball, ...]:
        return balls_at(self._segment.places, self._segment, self.calibration)

    def _news(self, t_s: float) -> list[Observation]:
        """The layout, if it is not the one that was last reported."""
        places, was = self._segment.places, self._reported
        if (
            was is not None
            and was.keys() == places.keys()
            and all(abs(places[b] - was[b]) <= _NEW_LAYOUT_MM for b in was)
        ):
            return []
        self._reported, balls = places, self._lying()
        is_new_rack = (
            not self._racked and rack_centre_share(balls, self.calibration.table, self.calibration.ball_mm) is not None
        )
        self._racked |= is_new_rack
        return [(Racked if is_new_rack else Settled)(t_s, balls)]
