"""Keeping the list of balls true between shots, while hands take them away and put them down."""

import math

from vision_ref.domain.balls import CUE, Ball
from vision_ref.domain.observations import Dropped
from vision_ref.track.follower import Follower
from vision_ref.track.ledger import SOME_BALL_FIT, Examiner, Ledger
from vision_ref.track.pockets import Pockets
from vision_ref.track.scans import PLAIN_SCORE, Scan
from vision_ref.track.strike import DECIDE_S
from vision_ref.track.tracks import Track

_EXAMINE_EVERY_S = 1.0
# A detection with a hand or a shirt around it may be part of them.
_BALL_SCORE, _CROWDED, _BURIED = 0.5, 0.3, 0.6
_BALL_FIT, _CLOSE_FIT = math.log(0.03), math.log(0.4)
_MOVED_MM = 12.0
# Shade that lasts longer than a player stays down on a shot is the table's own.
_LONGEST_AIM_S = 20.0
# In diameters between centres, allowing for error.
_NO_ROOM = 0.7


def find_newcomers(
    strays: list[Track], scan: Scan, pockets: Pockets, ledger: Ledger, examiner: Examiner
) -> list[Track]:
    """Strays at rest on the bed that look like balls of the set; with a hand near, very like them."""
    resting = [s for s in strays if s.resting and s.seen_s == scan.t_s and s.last.score >= _BALL_SCORE]
    resting = [stray for stray in resting if not stray.is_spare and not _is_wedged(stray, scan)]
    crowding = {stray: scan.crowding(stray.place) for stray in resting if not pockets.is_over_a_hole(stray.place)}
    likely = [s for s, share in crowding.items() if share < (_BURIED if s.last.score > PLAIN_SCORE else _CROWDED)]
    likely = [s for i, s in enumerate(likely) if all(abs(s.place - o.place) > 0.5 * scan.ball_mm for o in likely[:i])]
    ledger.examine(likely, examiner)
    return [stray for stray in likely if stray.best_fit > (_BALL_FIT if crowding[stray] < _CROWDED else _CLOSE_FIT)]


def _is_wedged(track: Track, scan: Scan) -> bool:
    """Parts of two racked balls can pass for a third, where there is no room for one."""
    near = [other for other in scan.detections if abs(other.place - track.place) < _NO_ROOM * scan.ball_mm]
    return sum(other is not track.last and other.score > PLAIN_SCORE for other in near) > 1


class Stock:
    def __init__(self, follower: Follower, ledger: Ledger, pockets: Pockets) -> None:
        self._follower, self._ledger, self._pockets = follower, ledger, pockets
        self._examined_s = -_EXAMINE_EVERY_S
        self._examined_at: dict[Track, complex] = {}
        self._layout: list[tuple[str | None, complex]] = []
        self._balls: tuple[Ball, ...] = ()

    @property
    def balls(self) -> tuple[Ball, ...]:
        places = {ball: ball.steady_place for ball in self._follower.balls}
        layout = [(ball.id, place) for ball, place in places.items()]
        # Asked for on every frame, and mostly the same.
        if layout != self._layout:
            self._layout, self._balls = layout, self._ledger.balls(places)
        return self._balls

    def accept(self) -> None:
        """The balls have been examined where they now lie."""
        self._examined_at = {ball: ball.steady_place for ball in self._follower.balls}

    def take(self, scan: Scan, examiner: Examiner) -> list[Dropped]:
        gone = [ball for ball in self._follower.balls if self._is_gone(ball, scan)]
        dropped = [drop for ball in gone if (drop := self._drop(ball, scan))]
        self._remove(gone)
        newcomers = find_newcomers(self._follower.strays, scan, self._pockets, self._ledger, examiner)
        seen = [ball for ball in self._follower.balls if ball.seen_s == scan.t_s and ball.resting]
        moved = [ball for ball in seen if abs(ball.place - self._examined_at.get(ball, ball.place)) > _MOVED_MM]
        if newcomers or moved or (scan.t_s - self._examined_s >= _EXAMINE_EVERY_S and not scan.is_settled):
            for ball in moved:
                # A hand may have put another ball down in its place.
                ball.look = ball.memory = None
            clear = [ball for ball in seen if ball.look is None or scan.crowding(ball.place) < _CROWDED]
            self._ledger.examine(clear, examiner)
            for ball in clear + newcomers:
                if ball.best_fit > SOME_BALL_FIT and scan.shows_plainly(ball.last):
                    # One that was put down by hand may have been followed with the fingers' colour.
                    ball.proven, ball.colour = True, ball.last.colour
            self._examined_s = scan.t_s
            self._examined_at |= {ball: ball.place for ball in clear + newcomers}
            self._rename(scan, newcomers)
        return dropped

    def _rename(self, scan: Scan, newcomers: list[Track]) -> None:
        if newcomers:
            unseen = [ball for ball in self._follower.balls if ball.seen_s < scan.t_s]
            seen = [ball for ball in self._follower.balls if ball not in unseen]
            covered = [b for b in unseen if any(abs(b.place - n.place) < 0.8 * scan.ball_mm for n in newcomers)]
            self._remove(covered)
            self._remove(self._ledger.displaced([ball for ball in unseen if ball not in covered], seen + newcomers))
        self._ledger.rename(self._follower.balls + newcomers)

    def _is_gone(self, ball: Track, scan: Scan) -> bool:
        if ball.seen_s == scan.t_s:
            return ball.resting and (self._pockets.left_at(ball) is not None or _is_wedged(ball, scan))
        if scan.t_s - ball.seen_s < DECIDE_S:
            return False
        carried_off = abs(ball.place - self._examined_at.get(ball, ball.place)) > scan.ball_mm
        others = (other for other in self._follower.balls if other.seen_s == scan.t_s and other.resting)
        displaced = any(abs(other.place - ball.place) < 0.5 * scan.ball_mm for other in others)
        if carried_off or displaced or not self._pockets.in_play(ball.place):
            return True
        # The white is not waited for, as it may have been struck meanwhile, with nothing to say when.
        may_be_under_a_sleeve = ball.id != CUE and scan.t_s - ball.seen_s < _LONGEST_AIM_S
        return scan.hiding(ball.place) < 0.3 and not (may_be_under_a_sleeve and scan.is_shaded(ball.place))

    def _drop(self, ball: Track, scan: Scan) -> Dropped | None:
        """It hung in the jaws, and was seen to roll in with no hand near."""
        stood = self._examined_at.get(ball)
        pocket = self._pockets.swallowed(ball)
        if not ball.id or not pocket or stood is None or self._pockets.mouth_at(stood) is not pocket:
            return None
        inwards_mm = self._pockets.past_lip_mm(ball.place, pocket) - self._pockets.past_lip_mm(stood, pocket)
        untouched = scan.crowding(stood - 0.7 * scan.ball_mm * self._pockets.outwards(pocket)) < 0.4
        return Dropped(ball.seen_s, ball.id, pocket) if inwards_mm > 2 * ball.noise_mm and untouched else None

    def _remove(self, balls: list[Track]) -> None:
        for ball in balls:
            self._follower.tracks.remove(ball)
            self._examined_at.pop(ball, None)
