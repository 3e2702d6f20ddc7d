"""From scans to shots: waits for a strike, follows the balls to rest, and takes stock in between."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from vision_ref.camera.calibration import Calibration
from vision_ref.domain.balls import CUE, Ball, BallSet
from vision_ref.domain.evidence import Blind, Evidence
from vision_ref.domain.observations import Expectation, Observation, Racked, Settled
from vision_ref.domain.shots import Concern, ConcernKind, Shot
from vision_ref.track.accounts import Accounts
from vision_ref.track.audit import MISSED, UNDER_WAY, Audit
from vision_ref.track.follower import Follower
from vision_ref.track.foreshortening import Foreshortening
from vision_ref.track.ledger import Examiner, Ledger, Namer
from vision_ref.track.matching import Matcher
from vision_ref.track.play import ShotInPlay
from vision_ref.track.pockets import Pockets
from vision_ref.track.rack import rack_centre_share
from vision_ref.track.scans import Scan
from vision_ref.track.sight import LONGEST_BLIND_S
from vision_ref.track.stock import Stock
from vision_ref.track.strike import DECIDE_S, find_strike, has_rolled, lay_beside, was_already_rolling, was_knocked
from vision_ref.track.tracks import Track

_HISTORY_S = 2 * DECIDE_S + LONGEST_BLIND_S
# After a blind spell, the balls need this long to be found again before any is given up.
_RECOVERY_S = 0.4
# The end of a shot is awaited more keenly than a change between shots.
_CHECK_EVERY_S, _CHECK_PLAY_EVERY_S = 0.045, 0.025
_STILL_ROLLING_MM_S = 30.0
# A white that has lain this long is no longer part of the last shot, whatever else is still awaited.
_NEXT_SHOT_S = 2.0
_NEW_LAYOUT_MM = 8.0
# A ball this fast does not stop between two frames. With none, a still picture is a cue's pause or a repeated frame.
_UNSTOPPABLE_MM_S, _CUE_PAUSE_S, _REPEAT_S = 150.0, 0.45, 0.07


class Tracker:
    """Its shots are drafts, with paths and pots but no contacts: see `shots.interpret`."""

    def __init__(self, calibration: Calibration, ball_set: BallSet, name: Namer, audit: Audit) -> None:
        self._audit = audit
        self.expectation = Expectation()
        ball_mm = calibration.ball_mm
        self._pockets = Pockets(calibration)
        self.bed = self._pockets.bed
        self._ledger = Ledger(calibration, ball_set, name)
        matcher = Matcher(self.bed, ball_mm, patterned=ball_set.is_patterned)
        self._follower = Follower(matcher, self._pockets, Foreshortening(calibration))
        self._stock = Stock(self._follower, self._ledger, self._pockets)
        self._scans: deque[Scan] = deque()
        self._rests: deque[dict[Track, complex]] = deque()
        self._play: ShotInPlay | None = None
        self._reported: tuple[Ball, ...] | None = None
        self._racked = False
        self._white_left_at: complex | None = None
        self._checked_s = self._closed_s = -math.inf

    @property
    def balls(self) -> tuple[Ball, ...]:
        return self._stock.balls

    @property
    def in_shot(self) -> bool:
        return self._play is not None

    @property
    def is_idle(self) -> bool:
        """No shot is under way, nor may one just have begun."""
        return not self._play and not (self._scans and self._white_has_just_left(self._scans[-1]))

    @property
    def is_settled(self) -> bool:
        return self.has_begun and self._scans[-1].is_settled

    @property
    def has_begun(self) -> bool:
        return bool(self._scans)

    @property
    def strike_s(self) -> float | None:
        return self._play.strike.t_s if self._play else None

    @property
    def longest_freeze_s(self) -> float:
        """How long a picture that has stopped dead is not to be believed."""
        if not self._play:
            return _CUE_PAUSE_S
        seen = (ball for ball in self._play.stood if ball.seen_s == self._scans[-1].t_s)
        rolling = any(b.pace_mm_s > _UNSTOPPABLE_MM_S and self._pockets.mouth_at(b.place) is None for b in seen)
        return math.inf if rolling else _REPEAT_S

    def opening(self) -> Evidence | None:
        """The shot so far, once: when an object ball has rolled for long enough to show how it was hit."""
        draft = self._play and self._play.opening_draft(self._scans[-1])
        return self._evidence(draft) if draft else None

    def update(self, scan: Scan, examiner: Examiner) -> list[Observation | Evidence]:
        self._follower.update(scan, self.in_shot, lambda track: examiner(np.array([track.last.pixel]))[0])
        if not self._scans:
            for track in self._follower.tracks:
                track.assume_rest()
        self._remember(scan)
        seen = self._watch_for_strike(scan, examiner)
        recovering = scan.blind_between(scan.t_s - _RECOVERY_S, scan.t_s)
        if not recovering and scan.t_s - self._checked_s >= (_CHECK_PLAY_EVERY_S if self._play else _CHECK_EVERY_S):
            self._checked_s = scan.t_s
            if not self._play:
                seen += self._take_stock(scan, examiner)
            elif self._play.is_over(scan):
                seen += self._finish(examiner)
        return seen

    def _finish(self, examiner: Examiner) -> list[Observation | Evidence]:
        play, self._play = self._play, None
        if not play:
            return []
        handled = not play.was_a_stroke(self._scans[-1], self.expectation.white_in_hand)
        shot = play.close(self._scans[-1], examiner)
        self._stock.accept()
        self._closed_s = self._scans[-1].t_s
        if handled:
            if play.may_have_been_a_stroke:
                self._audit.give_up(play.strike.t_s, MISSED)
            return []
        self._reported, self._racked = shot.after, False
        self._audit.accept(self._closed_s, shot.after)
        self._white_left_at = play.white.steady_place
        if (stopped_s := play.replayed_s(shot)) is not None:
            self._audit.give_up(stopped_s, MISSED)
            shot = replace(shot, events=tuple(replace(e, sure=e.sure and e.t_s < stopped_s) for e in shot.events))
        return [self._evidence(shot)]

    def last_look(self, examiner: Examiner, blind: tuple[Blind, ...]) -> list[Observation | Evidence]:
        """The frames have run out, so what has changed is reported without waiting for rest."""
        self._scans[-1] = replace(self._scans[-1], blind=blind)
        shots = self._finish(examiner)
        return [*shots, *self._audit.review(self._scans[-1].t_s, self.balls, (), self.expectation.white_in_hand)]

    def _evidence(self, draft: Shot) -> Evidence:
        return Evidence(draft, self._scans[-1].blind_between(draft.start_s - _CUE_PAUSE_S, math.inf))

    def _remember(self, scan: Scan) -> None:
        self._scans.append(scan)
        self._rests.append({ball: ball.steady_place for ball in self._follower.balls})
        while scan.t_s - self._scans[0].t_s > _HISTORY_S:
            self._scans.popleft()
            self._rests.popleft()

    def _watch_for_strike(self, scan: Scan, examiner: Examiner) -> list[Observation | Evidence]:
        balls = self._follower.balls
        white = self._cued_ball(balls, scan) or next((ball for ball in balls if ball.id == CUE), None)
        if white is None or white.rest is None or (self._play and white.rested_until_s < self._play.strike.t_s + 0.5):
            return []
        others = [ball for ball in balls if ball is not white]
        strike = find_strike(white, [] if self._play else others, self._scans)
        if strike is None or (self._play and not (strike.cued or strike.lay_s > _NEXT_SHOT_S)):
            return []
        # Between shots a stray counts too, if it has rolled too far to be a cue's tip.
        rolled = [t for t in self._follower.tracks if t is not white and has_rolled(t, strike.t_s, scan)]
        if was_knocked(white, others if self._play else rolled, strike.t_s, scan.ball_mm):
            return []
        if not self._play and strike.t_s < self._closed_s - 0.3:
            return []
        if self._white_left_at and abs(white.rest - self._white_left_at) < self._pockets.ball_mm / 2:
            strike = replace(strike, lay_s=strike.t_s - self._closed_s + white.rested_until_s - white.rested_from_s)
        index = max((i for i, past in enumerate(self._scans) if past.t_s <= strike.t_s), default=0)
        rests = self._rests[index] or self._rests[min(index + 1, len(self._rests) - 1)]
        # A rack that still stands shows that the white has hit nothing yet.
        if was_already_rolling(white) and not self._is_racked(self._ledger.balls(rests)):
            self._audit.give_up(white.born_s, UNDER_WAY)
            return []
        rolling = [ball for ball in others if self._play and self._rolled_at(ball, strike.t_s)]
        earlier = self._finish(examiner)
        stood = {ball: rests.get(ball, ball.rest or ball.place) for ball in self._follower.balls} | {white: white.rest}
        if white.id == CUE and white in self._follower.tracks:
            concerns = tuple(Concern(ConcernKind.BALLS_MOVING, strike.t_s, ball.id) for ball in rolling[:1] if earlier)
            accounts = Accounts(stood, self._scans[index], self._follower, self._ledger, self._pockets)
            self._play = ShotInPlay(strike, accounts, concerns)
            before = self._ledger.balls(stood)
            earlier += self._audit.review(strike.t_s, before, (), self.expectation.white_in_hand)
        return earlier

    def _cued_ball(self, balls: list[Track], scan: Scan) -> Track | None:
        """A pale ball that a cue sends off while the supposed white lies still is the white: renames it."""
        if self._play or any(ball.id == CUE and not (ball.resting and ball.seen_s == scan.t_s) for ball in balls):
            return None
        pale = [ball for ball in balls if not ball.resting and self._ledger.may_be_white(ball, balls)]
        whites = [ball.place for ball in balls if ball.id == CUE]
        # One that lay beside it was hit by it: a white can stop dead.
        pale = [ball for ball in pale if not any(lay_beside(ball, place, scan.ball_mm) for place in whites)]
        # No cue reaches a ball in a pack, which a hand may slide about.
        pale = [ball for ball in pale if sum(lay_beside(b, ball.rest or 0j, scan.ball_mm) for b in balls) <= 2]
        for ball in pale + [stray for stray in self._follower.strays if stray.spare_at and not stray.resting]:
            strike = find_strike(ball, [], self._scans)
            if strike and strike.is_by_a_cue and strike.cued:
                self._ledger.declare_white(ball, balls)
                return ball
        return None

    def _rolled_at(self, ball: Track, t_s: float) -> bool:
        run = [sample for sample in ball.since(t_s - 0.25) if sample.t_s <= t_s]
        if len(run) < 3 or t_s - run[-1].t_s > 0.07 or not self._pockets.in_play(run[-1].place):
            return False
        halves = (run[0], run[len(run) // 2]), (run[len(run) // 2], run[-1])
        return all(
            abs(b.place - a.place) > max(_STILL_ROLLING_MM_S * (b.t_s - a.t_s), ball.noise_mm) for a, b in halves
        )

    def _take_stock(self, scan: Scan, examiner: Examiner) -> list[Observation | Evidence]:
        for track in self._follower.tracks:
            track.forget_before(scan.t_s - _HISTORY_S)
        if self._white_has_just_left(scan):
            # It may just have been struck: leave the names as they are.
            return []
        seen: list[Observation | Evidence] = [*self._stock.take(scan, examiner)]
        balls = self._follower.balls
        for track in self._follower.tracks:
            if track.seen_s == scan.t_s and track.pace_mm_s > _UNSTOPPABLE_MM_S and scan.shows_plainly(track.last):
                self._audit.note_stir(track.rested_until_s if track.rest else track.born_s)
        if not all(ball.resting for ball in balls):
            return seen
        if seen:
            self._audit.accept(scan.t_s, self.balls)
        hidden = [ball.id or "" for ball in balls if ball.seen_s < scan.t_s]
        seen += self._audit.review(scan.t_s, self.balls, hidden, self.expectation.white_in_hand)
        if self._is_new_layout(balls):
            self._reported = self.balls
            racked = self._is_racked(self._reported)
            seen.append((Racked if racked and not self._racked else Settled)(scan.t_s, self._reported))
            if racked and not self._racked:
                self._audit.accept(scan.t_s, self._reported)
            self._racked |= racked
        return seen

    def _is_racked(self, balls: tuple[Ball, ...]) -> bool:
        return rack_centre_share(balls, self._pockets.table, self._pockets.ball_mm) is not None

    def _white_has_just_left(self, scan: Scan) -> bool:
        return any(ball.id == CUE and 0 < scan.t_s - ball.rested_until_s < DECIDE_S for ball in self._follower.balls)

    def _is_new_layout(self, balls: list[Track]) -> bool:
        if self._reported is None or len(balls) != len(self._reported):
            return True
        known = {ball.id: complex(*ball.position_mm) for ball in self._reported}
        return any(abs(ball.steady_place - known.get(ball.id or "", math.inf)) > _NEW_LAYOUT_MM for ball in balls)
