"""Reconciling a shot's balls with what else was seen: strays at rest, strays that fell into pockets, and phantoms."""

import math
from dataclasses import dataclass, field, replace
from itertools import pairwise

from vision_ref.domain.balls import CUE
from vision_ref.track.fates import Fate, State, fate_of
from vision_ref.track.follower import BOUNCE_OUT_S, Follower
from vision_ref.track.ledger import Examiner, Ledger
from vision_ref.track.pockets import Pockets
from vision_ref.track.scans import Scan
from vision_ref.track.stock import find_newcomers
from vision_ref.track.tracks import Track

# The most that a stray may differ from a lost ball and be taken for it: in looks at rest, and in colour at speed.
_UNLIKE, _OTHER_COLOUR = 6.0, 4.0
_SUNK_SCORE = 0.5
# In diameters: the most that half hiding shifts a ball, how near another must pass to hit it, and an arm's cover.
_WAVER, _REACH, _HIDDEN_REACH = 0.2, 1.5, 8.0
_HIDDEN_S = 0.15
_IN_SIGHT_MM_S = 700.0


@dataclass
class Accounts:
    # Where each ball rested at the strike, and that frame.
    stood: dict[Track, complex]
    at_strike: Scan
    follower: Follower
    ledger: Ledger
    pockets: Pockets
    _sunk: dict[Track, None] = field(default_factory=dict)
    # When each lost ball was last being waited for, under an arm.
    awaited_s: dict[Track, float] = field(default_factory=dict)

    def fate(self, ball: Track, scan: Scan) -> Fate:
        """What the picture says, less what the rest of the shot makes unlikely."""
        fate = fate_of(ball, scan, self.pockets)
        if fate.state in (State.POTTED, State.MISSING) and self._only_faded(ball, fate, scan):
            return Fate(State.COVERED, self.at_strike.t_s, self.stood[ball])
        slow = fate.state is State.POTTED and ball.pace_mm_s < _IN_SIGHT_MM_S
        if slow and not (self.pockets.swallowed(ball) or self.was_awaited(ball)):
            # It should have been seen as far as the lip. A sleeve of the cloth's colour may be over it.
            return replace(fate, sure=False)
        return fate

    def was_awaited(self, ball: Track) -> bool:
        """And has not been seen since."""
        return self.awaited_s.get(ball, -math.inf) > ball.seen_s

    def note_strays(self) -> None:
        """A ball too fast to follow may still show for a frame or two as it reaches a pocket."""
        for stray in self.follower.strays:
            if stray.born_s > self.at_strike.t_s and stray.last.score > _SUNK_SCORE and self.pockets.swallowed(stray):
                self._sunk[stray] = None

    def drop_phantoms(self, scan: Scan) -> None:
        """A knuckle that passed for a ball goes off with the hand, though no ball has come near it."""
        for ball in [ball for ball in self.stood if not ball.proven and ball.id != CUE]:
            stood = self.stood[ball]
            vanished = ball.seen_s < scan.t_s - 0.3 and scan.hiding(stood) < 0.3
            if vanished or abs(ball.place - stood) > scan.ball_mm / 2:
                ball.proven = self._was_reached(ball)
                if not ball.proven:
                    del self.stood[ball]
                    self.follower.tracks.remove(ball)

    def settle(self, scan: Scan, examiner: Examiner) -> list[Track]:
        """Gives the balls at rest that none of the shot's could be."""
        newcomers = find_newcomers(self.follower.strays, scan, self.pockets, self.ledger, examiner)
        for stray in newcomers:
            self._place(stray, scan)
        self.drop_phantoms(scan)
        for ball in self.stood:
            fate = fate_of(ball, scan, self.pockets)
            if not fate.sure and fate.state is not State.AWAITED and (sunk := self._sunk_like(ball, scan)):
                ball.absorb(sunk)
                del self._sunk[sunk]
        return [stray for stray in self.follower.strays if stray in newcomers]

    def _was_reached(self, ball: Track) -> bool:
        runs = [other.since(self.at_strike.t_s) for other in self.stood if other.proven or other.id == CUE]
        steps = [(a.place, b.place) for run in runs for a, b in pairwise(run) if a.t_s < ball.rested_until_s + 0.3]
        return any(a != b and abs(a - self.stood[ball]) < _REACH * self.pockets.ball_mm + abs(b - a) for a, b in steps)

    def _only_faded(self, ball: Track, fate: Fate, scan: Scan) -> bool:
        """A ball that goes out of sight where it stood, with nothing to move it, is under a hand or was a glint."""
        stood = self.stood[ball]
        if ball.id == CUE or abs(ball.place - stood) > _WAVER * scan.ball_mm:
            return False
        # A hanging ball may drop by itself. Beyond the cushions' line there is no cloth to tell by.
        dropped = fate.pocket and self.pockets.inset_mm(stood) > 0 and scan.hiding(stood) < 0.4
        return not dropped and not self._may_have_been_hit(ball, scan)

    def _may_have_been_hit(self, ball: Track, scan: Scan) -> bool:
        stood = self.stood[ball]
        for other in self.stood.keys() - {ball}:
            run = [(sample.t_s, sample.place) for sample in other.since(self.at_strike.t_s)]
            run.append((scan.t_s, fate_of(other, scan, self.pockets).place))
            for (from_s, start), (to_s, end) in pairwise(run):
                reach_mm = scan.ball_mm * (_HIDDEN_REACH if to_s - from_s > _HIDDEN_S else _REACH) + abs(end - start)
                moving = abs(end - start) > other.noise_mm or from_s > other.rested_until_s
                if moving and to_s > ball.seen_s - 2 * _HIDDEN_S and abs(start - stood) < reach_mm:
                    return True
        return False

    def _place(self, stray: Track, scan: Scan) -> None:
        """A ball at rest that no track claims is a lost one, or was under the player from the start."""
        never_moved = abs(stray.samples[0].place - stray.place) < 0.3 * scan.ball_mm
        if never_moved and self.at_strike.hiding(stray.place) > 0.5 and not self._lost_near(stray, scan):
            if ball_id := self.ledger.spare_id(stray, [*self.stood]):
                stray.id, self.stood[stray] = ball_id, stray.steady_place
            return
        lost = [ball for ball in self.stood if self._may_be(ball, stray, scan)]
        unlike = {ball: self.ledger.unlikeness(ball.memory, stray.evidence) for ball in lost}
        if lost and unlike[owner := min(unlike, key=unlike.__getitem__)] < _UNLIKE:
            self.follower.merge(owner, stray)

    def _lost_near(self, stray: Track, scan: Scan) -> bool:
        """A lost ball may have stopped under the player, or where the rack stood."""
        lost = (ball for ball in self.stood if self._may_be(ball, stray, scan))
        return any(abs(fate_of(ball, scan, self.pockets).place - stray.place) < 4 * scan.ball_mm for ball in lost)

    def _may_be(self, ball: Track, stray: Track, scan: Scan) -> bool:
        fate = self.fate(ball, scan)
        if fate.state is State.POTTED and fate.sure and not self.was_awaited(ball):
            # Later than this, it is a hand that has brought the ball back.
            return fate.t_s - 0.3 < stray.born_s < fate.t_s + BOUNCE_OUT_S
        return ball.seen_s < scan.t_s and fate.state is not State.COVERED

    def _sunk_like(self, ball: Track, scan: Scan) -> Track | None:
        later = [stray for stray in self._sunk if not stray.id and stray.born_s >= ball.seen_s]
        costs = {stray: self.follower.colour_cost(ball, stray, scan) for stray in later if not self._is_echo(stray)}
        return min((stray for stray in costs if costs[stray] < _OTHER_COLOUR), key=costs.__getitem__, default=None)

    def _is_echo(self, stray: Track) -> bool:
        """Was it only a ball already potted there, rattling about in the pocket?"""
        pocket = self.pockets.swallowed(stray)
        if pocket is None or self.pockets.mouth_at(stray.samples[0].place) is None:
            return pocket is None
        if any(self.pockets.mouth_at(old.place) is pocket for old in self.at_strike.sightings):
            return True
        return any(self.pockets.swallowed(ball) is pocket for ball in self.stood)
