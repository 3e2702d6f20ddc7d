"""One shot, from its strike until every ball is accounted for."""

import math
from dataclasses import dataclass, field
from itertools import pairwise

from vision_ref.domain.balls import CUE
from vision_ref.domain.events import Event, EventKind
from vision_ref.domain.shots import BallPath, Concern, ConcernKind, FirstHit, PathPoint, Shot
from vision_ref.track.fates import Fate, State, fate_of
from vision_ref.track.follower import Follower
from vision_ref.track.ledger import Examiner, Ledger
from vision_ref.track.pockets import Pockets
from vision_ref.track.rack import rack_centre_share
from vision_ref.track.scans import Scan
from vision_ref.track.stock import find_newcomers
from vision_ref.track.strike import Strike
from vision_ref.track.tracks import Track

# How long to wait for an arm to uncover a ball, and the longest that any shot rolls.
_PATIENCE_S, _LONGEST_S = 10.0, 30.0
# How much better another pairing must look before ids are swapped. In a break they often are.
_SWAP_COST, _BREAK_SWAP_COST = 5.0, 1.5
_LEAD_IN_S = 0.15
_SET_ROLLING_MM, _OPENING_S = 15.0, 0.2


@dataclass
class Play:
    """Gives a draft `Shot`: layouts, a path for every ball, and the balls that left. `shots` adds the rest."""

    strike: Strike
    # Where each ball rested at the strike, and that frame.
    stood: dict[Track, complex]
    at_strike: Scan
    follower: Follower
    ledger: Ledger
    pockets: Pockets
    concerns: list[Concern] = field(default_factory=list)
    _first_move_s: float = math.inf
    _opening_given: bool = False

    @property
    def white(self) -> Track:
        return next(ball for ball in self.stood if ball.id == CUE)

    def has_moved(self, ball: Track) -> bool:
        return abs(ball.steady_place - self.stood[ball]) > 2 * ball.noise_mm or not ball.resting

    def is_over(self, scan: Scan) -> bool:
        if scan.t_s - self.strike.t_s > _LONGEST_S:
            return True
        self._drop_phantoms(scan)
        if any(b.seen_s == scan.t_s and not b.resting and self.pockets.in_play(b.place) for b in self.stood):
            return False
        fates = {ball: fate_of(ball, scan, self.pockets) for ball in self.stood}
        if any(fate.state is State.ROLLING for fate in fates.values()):
            return False
        absent = [ball for ball, fate in fates.items() if fate.state not in (State.RESTING, State.COVERED)]
        if absent and any(self._rolling_stray(stray, scan) for stray in self.follower.strays):
            return False
        awaited = [ball for ball, fate in fates.items() if self._is_awaited(ball, fate)]
        return all(scan.t_s - max(ball.seen_s, self.strike.t_s) > _PATIENCE_S for ball in awaited)

    def opening_draft(self, scan: Scan) -> Shot | None:
        if self._opening_given:
            return None
        if any(abs(ball.place - stood) > _SET_ROLLING_MM for ball, stood in self.stood.items() if ball.id != CUE):
            self._first_move_s = min(self._first_move_s, scan.t_s)
        self._opening_given = scan.t_s - self._first_move_s >= _OPENING_S
        return self._so_far(scan) if self._opening_given else None

    def _so_far(self, scan: Scan) -> Shot:
        before = self.ledger.balls(self.stood)
        is_break = rack_centre_share(before, self.pockets.table, self.pockets.ball_mm) is not None
        paths = tuple(self._path(ball) for ball in self.stood)
        hit = FirstHit(None, sure=False)
        return Shot(self.strike.t_s, scan.t_s, before, (), hit, (), tuple(self.concerns), paths, is_break, False)

    def close(self, scan: Scan, examiner: Examiner) -> Shot:
        for ball in self.stood:
            if self.has_moved(ball):
                self.ledger.turn_page(ball)
        self._settle_accounts(scan, examiner)
        draft = self._so_far(scan)
        fates = {ball: fate_of(ball, scan, self.pockets) for ball in self.stood}
        self._correct_ids(fates, scan, examiner, draft.is_break)
        events, concerns, after = [], list(draft.concerns), {}
        for ball, fate in fates.items():
            ball_id = ball.id or ""
            if (
                fate.state is State.ROLLING
                and (pocket := self.pockets.swallowed(ball))
                and self._is_falling(ball, scan)
            ):
                fate = Fate(State.POTTED, ball.seen_s, ball.place, pocket)
            if fate.state in (State.POTTED, State.OFF):
                kind = EventKind.POT if fate.state is State.POTTED else EventKind.OFF_TABLE
                events.append(Event(kind, fate.t_s, (ball_id,), fate.pocket, sure=fate.sure))
            if fate.state is State.MISSING or (fate.state is State.AWAITED and fate.pocket):
                concerns.append(Concern(ConcernKind.UNACCOUNTED, ball.seen_s, ball_id))
            if fate.state in (State.POTTED, State.OFF, State.MISSING):
                self.follower.tracks.remove(ball)
            else:
                after[ball] = fate.place
        finished = all(fate.state is not State.ROLLING for fate in fates.values())
        end_s = min(max(self.strike.t_s, *(fate.t_s for fate in fates.values())), scan.t_s) if finished else scan.t_s
        return Shot(
            draft.start_s, end_s, draft.before, self.ledger.balls(after), draft.first_hit, tuple(events), tuple(concerns),
            draft.paths, draft.is_break, finished,
        )  # fmt: skip

    def _is_falling(self, ball: Track, scan: Scan) -> bool:
        return ball.seen_s < scan.t_s - 0.1 or not self.pockets.in_play(ball.place)

    def _rolling_stray(self, stray: Track, scan: Scan) -> bool:
        young = stray.seen_s == scan.t_s and not stray.resting and len(stray.samples) > 2
        return young and self.pockets.inset_mm(stray.place) > 0 and scan.crowding(stray.place) < 0.2

    def _is_awaited(self, ball: Track, fate: Fate) -> bool:
        """A ball that was covered where it stood matters only if the white came by meanwhile."""
        if fate.state is not State.COVERED:
            return fate.state is State.AWAITED
        passing = self.white.since(max(ball.seen_s, self.strike.t_s))
        return ball is not self.white and any(abs(s.place - ball.place) < 2 * self.pockets.ball_mm for s in passing)

    def _settle_accounts(self, scan: Scan, examiner: Examiner) -> None:
        """Balls at rest that no track claims are lost ones, or were under the player from the start."""
        for stray in find_newcomers(self.follower.strays, scan, self.pockets, self.ledger, examiner):
            never_moved = abs(stray.samples[0].place - stray.place) < 0.3 * self.pockets.ball_mm
            was_hidden = never_moved and self.at_strike.hiding(stray.place) > 0.5
            lost = [ball for ball in self.stood if self._may_be(ball, stray, scan, was_hidden)]
            look = stray.evidence
            owner = min(lost, key=lambda ball: self.ledger.unlikeness(ball.memory, look), default=None)
            if owner and self.ledger.unlikeness(owner.memory, look) < 6:
                self.follower.merge(owner, stray)
            elif was_hidden and (ball_id := self.ledger.spare_id(stray, [*self.stood])):
                stray.id, self.stood[stray] = ball_id, stray.steady_place
        self._drop_phantoms(scan)

    def _may_be(self, ball: Track, stray: Track, scan: Scan, was_hidden: bool) -> bool:
        fate = fate_of(ball, scan, self.pockets)
        if ball.seen_s == scan.t_s and self.pockets.in_play(ball.place):
            return False
        if fate.state is State.POTTED:
            # Later than this, it is a hand that has brought the ball back.
            return not was_hidden and fate.t_s - 0.3 < stray.born_s < fate.t_s + 0.7
        return fate.state is not State.COVERED and not was_hidden

    def _drop_phantoms(self, scan: Scan) -> None:
        """A knuckle that passed for a ball goes off with the hand, though no ball has come near it."""
        for ball in [ball for ball in self.stood if not ball.proven and ball.id != CUE]:
            stood, reach_mm = self.stood[ball], 1.5 * self.pockets.ball_mm
            gone = abs(ball.place - stood) > reach_mm / 3 or (ball.seen_s < scan.t_s - 0.3 and scan.hiding(stood) < 0.3)
            if not gone or self.at_strike.crowding(stood) == 0:
                continue
            runs = [other.since(self.strike.t_s) for other in self.stood if other.proven or other.id == CUE]
            steps = [step for run in runs for step in pairwise(run) if step[0].t_s < ball.rested_until_s + 0.3]
            if any(abs(a.place - stood) < reach_mm + abs(b.place - a.place) and a.place != b.place for a, b in steps):
                ball.proven = True
            else:
                del self.stood[ball]
                self.follower.tracks.remove(ball)

    def _correct_ids(self, fates: dict[Track, Fate], scan: Scan, examiner: Examiner, is_break: bool) -> None:
        moved = [ball for ball in fates if ball.look is None]
        visible = [b for b in moved if b.seen_s == scan.t_s and b.pace_mm_s < 500 and self.pockets.in_play(b.place)]
        self.ledger.examine(visible, examiner)
        origins = self.ledger.reconcile(moved, _BREAK_SWAP_COST if is_break else _SWAP_COST)
        for ball, ball_id, memory in [(ball, origin.id, origin.memory) for ball, origin in origins.items()]:
            ball.id, ball.memory = ball_id, memory

    def _path(self, ball: Track) -> BallPath:
        start, start_s = self.stood[ball], self.strike.t_s - _LEAD_IN_S
        points = [PathPoint(start_s, start.real, start.imag, seen=False)]
        for t_s, sighting in ball.since(start_s + 0.02):
            points.append(PathPoint(t_s + sighting.lag_s, sighting.place.real, sighting.place.imag))
        return BallPath(ball.id or "", tuple(points))
