"""Explaining a segment: the first shot in it, or else the handling, and the balls that it leaves."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from vision_ref.camera.calibration import Calibration
from vision_ref.checking.checker import objections
from vision_ref.domain.balls import CUE
from vision_ref.domain.observations import Contacted, Observation, Unseen
from vision_ref.domain.segments import Known, Segment
from vision_ref.domain.shots import Concern, Shot
from vision_ref.shots.cut_off import doubted_where_cut_off
from vision_ref.shots.doubting import doubted
from vision_ref.shots.interpret import early_word, interpret
from vision_ref.shots.unwatched import FOUND_S
from vision_ref.tracking.belief import Belief
from vision_ref.tracking.drafting import Draft
from vision_ref.tracking.endings import Fate
from vision_ref.tracking.handling import handled
from vision_ref.tracking.layout import layout_at
from vision_ref.tracking.readings import Readings
from vision_ref.tracking.stage import Stage
from vision_ref.tracking.strokes import PLAYED, Strike, strikes_in
from vision_ref.tracking.touches import lasting, placed, touches_before
from vision_ref.tracking.trails import Trail, visitors

# Long enough for a ball to bounce out of a pocket, and for a blurred one to be found again.
_POT_WAIT_S, _LOST_WAIT_S = 0.2, 0.6
# How long to wait for a ball that matters to be uncovered or put back, and for one between shots.
_PATIENCE_S, _IDLE_PATIENCE_S = 10.0, 4.0
# The next segment starts this long before its strike, or before the last one was cut, to show what led up to it.
LEAD_IN_S = 0.2
_FIRST_PICTURES_S, _ROLLING_MM = 0.085, 5.0


@dataclass(frozen=True)
class Conclusion:
    """The next segment starts at `cut_s`, with the balls `after`."""

    observations: list[Observation]
    after: tuple[Known, ...]
    cut_s: float


class Explanation:
    def __init__(self, segment: Segment, calibration: Calibration, belief: Belief | None = None) -> None:
        self._stage = stage = Stage(segment, calibration, belief)
        self._readings = Readings(stage)
        self._strikes = strikes_in(self._readings, stage)
        played = [strike for strike in self._strikes if strike.odds >= PLAYED and not self._was_under_way(strike)]
        self._draft: Draft | None = None
        if played:
            self._draft = Draft(played[0], self._readings, stage, *(one.t_s for one in played[1:2]))
            self._declare(played[0].move.trail)

    @property
    def has_a_stroke(self) -> bool:
        return self._draft is not None

    @cached_property
    def is_settled(self) -> bool:
        """Whether later pictures are no longer worth waiting for."""
        stage, draft = self._stage, self._draft
        if draft and draft.next_s < stage.now_s:
            return True
        if stage.belief.is_stalled or stage.blind_why(stage.now_s - FOUND_S, stage.now_s + 1):
            return False
        if any(map(self._is_awaited, self._readings.trails)):
            return False
        open_ = (rival.endings for rival in (draft.rivals if draft else ()))
        hidden = (
            trail for endings in open_ for trail in endings if Fate.HIDDEN in (trail.ending.fate, endings[trail].fate)
        )
        return all(stage.now_s - max(trail.seen_s, self._strikes[0].t_s) > _PATIENCE_S for trail in hidden)

    def opening(self) -> Contacted | None:
        """The first hit of a shot that is still rolling, if it is plain."""
        stage = self._stage
        return early_word(self._draft.opening(), stage.table, stage.ball_mm) if self._draft else None

    def outcome(self) -> Conclusion:
        stage, draft, trails = self._stage, self._draft, self._readings.trails
        until_s = draft.until_s if draft else stage.now_s
        cut_s = next((s.t_s for s in reversed(stage.belief.scans) if s.t_s <= until_s - LEAD_IN_S), stage.start_s)
        if draft is None:
            return Conclusion(
                [*handled(trails, self._strikes, until_s + 1e-6, stage)], layout_at(cut_s, trails, stage), cut_s
            )
        cut_s = max(cut_s, stage.scan_at(min(draft.strike.move.seen_going_s, until_s)).t_s)
        earlier = handled(trails, self._strikes, self._stroke_s, stage)
        return Conclusion([*earlier, self._read(draft)], layout_at(cut_s, trails, stage, draft.moves), cut_s)

    def touches(self) -> tuple[Concern, ...]:
        """Since the last shot, and up to this one's stroke if there is one."""
        stage, trails = self._stage, self._readings.trails
        touches = [*stage.segment.touches, *touches_before(self._stroke_s, trails)]
        return lasting(touches, layout_at(min(self._stroke_s, stage.now_s), trails, stage)) if touches else ()

    @property
    def _stroke_s(self) -> float:
        """Whatever moved before this is no part of a shot."""
        return min(self._draft.strike.t_s, self._draft.strike.move.start_s) if self._draft else math.inf

    def _read(self, draft: Draft) -> Shot | Unseen:
        stage, evidence = self._stage, draft.whole()
        shot = doubted_where_cut_off(interpret(evidence, stage.table, stage.ball_mm), stage.calibration)
        if long := next(filter(draft.may_hide_a_stroke, evidence.blind), None):
            return _unseen(shot, min(shot.start_s, long.start_s), max(draft.until_s, long.end_s), long.why)
        seen = replace(stage.segment, scans=tuple(scan for scan in stage.belief.scans if scan.t_s <= draft.until_s))
        for one in objections(shot, seen, stage.table, stage.ball_mm):
            if one.ball is None:
                return _unseen(shot, shot.start_s, draft.until_s, one.why)
            shot = doubted(shot, one.ball, one.t_s, one.why)
        return replace(shot, concerns=placed(self.touches()) * (not shot.is_break) + shot.concerns)

    def _was_under_way(self, strike: Strike) -> bool:
        """A white that leaves in the first picture may have been struck long before, unless the rack still stands."""
        is_first = self._stage.segment.opens and strike.move.seen_going_s < self._stage.start_s + _FIRST_PICTURES_S
        return is_first and not Draft(strike, self._readings, self._stage).is_break

    def _declare(self, white: Trail) -> None:
        for trail in self._readings.trails:
            trail.id = CUE if trail is white else "" if trail.id == CUE else trail.id

    def _is_awaited(self, trail: Trail) -> bool:
        ending, draft, now_s = trail.ending, self._draft, self._stage.now_s
        move, unseen_s = trail.open_move, now_s - trail.seen_s
        is_played = bool(draft and move in draft.strike.moves)
        others_moved = any(other.moves for other in self._readings.trails)
        if ending.fate is Fate.IN_SIGHT:
            # Until the cue has gone from over the white, nothing shows whether it stirred too.
            is_veiled = trail.id == CUE and others_moved and 0 < now_s - trail.samples[-1].t_s < _IDLE_PATIENCE_S
            is_rolling = move is not None and (is_played or trail.id == CUE or move.free_mm > _ROLLING_MM)
            return is_rolling or (is_veiled and not draft)
        if ending.fate is Fate.POTTED and (ending.seen or draft):
            return now_s - ending.t_s < _POT_WAIT_S or (not ending.seen and unseen_s < _LOST_WAIT_S / 2)
        if ending.fate is not Fate.HIDDEN:
            # A white that is not in hand may only have been taken to be cleaned.
            is_wanted_back = trail.id == CUE and not (draft or self._stage.segment.white_in_hand)
            return unseen_s < (_PATIENCE_S if is_wanted_back else _LOST_WAIT_S * (1 + 3 * is_played))
        if draft:
            passed = visitors(trail, ending.place, [draft.strike.move.trail], max(trail.seen_s, draft.strike.t_s))
            return unseen_s < _PATIENCE_S and (is_played or bool(passed))
        is_overdue = self._stage.sight.clearness(now_s, ending.place) > 0.5
        is_passed = visitors(trail, ending.place, self._readings.trails, trail.seen_s)
        return unseen_s < _IDLE_PATIENCE_S and bool(is_overdue or is_passed or (trail.id == CUE and others_moved))


def _unseen(shot: Shot, start_s: float, end_s: float, why: str) -> Unseen:
    return Unseen(start_s, end_s, why, shot.before, shot.after if shot.finished else ())
