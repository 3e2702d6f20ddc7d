"""One shot, from its strike until every ball is accounted for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from vision_ref.domain.balls import CUE
from vision_ref.domain.events import Event, EventKind
from vision_ref.domain.shots import BallPath, Concern, ConcernKind, FirstHit, PathPoint, Shot
from vision_ref.track.accounts import Accounts
from vision_ref.track.audit import NUDGE_MM
from vision_ref.track.fates import Fate, State
from vision_ref.track.ledger import Examiner
from vision_ref.track.matching import WORST_COLOUR, colour_cost
from vision_ref.track.rack import rack_centre_share
from vision_ref.track.scans import PLAIN_SCORE, Scan
from vision_ref.track.strike import Strike
from vision_ref.track.tracks import SHARP_MM_S, Track

# How long to wait for an arm to uncover a ball, and the longest that any shot rolls.
_PATIENCE_S, _LONGEST_S = 10.0, 30.0
# When the arm has gone, a ball that lay under it needs this long to be seen at rest.
_UNCOVER_S = 0.5
# With nothing getting anywhere for this long, a shot is over.
# Nor does a ball knock a white that has lain for the second.
_QUIET_S, _STOPPED_S = 1.0, 4.0
_ARM_CROWDING = 0.15
# How much better another pairing must look before ids are swapped. In a break, or across lost frames, they often are.
_SWAP_COST, _EASY_SWAP_COST = 5.0, 1.5
# A white in hand is rolled into place with the cue, for as far as this.
_IN_HAND_NUDGE_MM = 450.0
_LEAD_IN_S = 0.15
_PACK = 5
# After a longer gap in its detections, the white's track may have gone on with another ball.
_WHITE_GAP_S = 0.09
# An object ball has been hit once it is this far gone, and shows how after this long.
_SET_ROLLING_MM, _OPENING_S = 15.0, 0.2
_EXITS = {State.POTTED: EventKind.POT, State.OFF: EventKind.OFF_TABLE}


@dataclass
class ShotInPlay:
    """Gives a draft `Shot`: layouts, a path for every ball, and the balls that left. `shots` adds the rest."""

    strike: Strike
    accounts: Accounts
    concerns: tuple[Concern, ...] = ()
    _rolled_s: float = 0.0
    _first_move_s: float = math.inf
    _opening_given: bool = False
    _stopped: tuple[float, complex] | None = None

    def __post_init__(self) -> None:
        self.stood, self._pockets, self._ledger = self.accounts.stood, self.accounts.pockets, self.accounts.ledger
        self.white = next(ball for ball in self.stood if ball.id == CUE)
        self._whereabouts, self._white_colour = self.accounts.whereabouts, self.white.colour

    def has_moved(self, ball: Track) -> bool:
        return abs(ball.steady_place - self.stood[ball]) > 2 * ball.noise_mm or not ball.resting

    @property
    def has_moved_others(self) -> bool:
        others = (ball for ball in self.stood if ball is not self.white and ball.seen_s > self.strike.t_s)
        return any(map(self.has_moved, others))

    @property
    def may_have_been_a_stroke(self) -> bool:
        """A white that goes far with no hand near was not handled, even if no cue was made out."""
        went_far = abs(self.white.steady_place - self.stood[self.white]) > _IN_HAND_NUDGE_MM
        untouched = self.strike.is_by_a_cue or (self.strike.is_addressed and self.strike.crowding == 0)
        return (self.has_moved_others and self.has_moved(self.white)) or (went_far and untouched)

    @property
    def _slid_as_one(self) -> bool:
        """A triangle is being put on its spot, and a pale ball in it passed for the white."""
        shifts = [ball.steady_place - place for ball, place in self.stood.items()]
        own, alike_mm = self.white.steady_place - self.stood[self.white], self._pockets.ball_mm / 3
        return abs(own) > 2 * alike_mm and sum(abs(shift - own) < alike_mm for shift in shifts) >= _PACK

    def was_a_stroke(self, scan: Scan, white_in_hand: bool) -> bool:
        """A white that moves no other ball is a foul if it was played, so that needs the most evidence."""
        if (
            self.white.seen_s == scan.t_s
            and not self.has_moved(self.white)
            and self.white.rested_from_s < self.strike.t_s
        ):
            return False
        if self.has_moved_others:
            return not self._slid_as_one and (
                self.strike.is_addressed or (bool(self.strike.cued) and self.strike.crowding == 0)
            )
        run = self.white.since(self.strike.t_s)
        travel_mm = sum(abs(b.place - a.place) for a, b in pairwise(run) if abs(b.place - a.place) > 0.5)
        nudged = travel_mm < (_IN_HAND_NUDGE_MM if white_in_hand else NUDGE_MM)
        # From the rail a hand shows no more than a cue does, and a white in hand is likelier to be rolled than missed.
        is_cued = self.strike.is_by_a_cue and (bool(self.strike.cued) or not white_in_hand)
        return is_cued and (not nudged or self._pockets.swallowed(self.white) is not None)

    def is_over(self, scan: Scan) -> bool:
        if scan.t_s - self.strike.t_s > _LONGEST_S:
            return True
        self.accounts.note_strays()
        self.accounts.drop_phantoms(scan)
        lost = {ball: self._whereabouts.fate(ball, scan) for ball in self.stood if ball.seen_s < scan.t_s}
        self._whereabouts.awaited_s |= {ball: scan.t_s for ball, fate in lost.items() if self._is_awaited(ball, fate)}
        self._whereabouts.note(lost, scan.t_s)
        if self._has_white_stopped_for_good(scan):
            self._stopped = self._stopped or (scan.t_s, self.white.steady_place)
        if any(self._is_on_its_way(track, scan) for track in self.accounts.follower.tracks):
            self._rolled_s = scan.t_s
        if scan.t_s - max(self._rolled_s, self.strike.t_s) < _QUIET_S and self._is_any_astir(lost, scan):
            return False
        if self.white.resting:
            self._stopped = self._stopped or (scan.t_s, self.white.steady_place)
        return not any(self._may_yet_be_uncovered(ball, scan.t_s) for ball in lost)

    def _has_white_stopped_for_good(self, scan: Scan) -> bool:
        """Spots of light keep a shot open as a rolling ball would, but they cannot knock the white."""
        if not self.white.resting:
            return False
        has_run = self.white.rested_from_s > self.strike.t_s
        is_alone = has_run and not any(self._is_on_its_way(ball, scan) for ball in self.stood)
        return self.white.seen_s - self.white.rested_from_s > (_QUIET_S if is_alone else _STOPPED_S)

    def _is_on_its_way(self, track: Track, scan: Scan) -> bool:
        """A poorly seen ball never rests, for its measured centre wanders. But it gets nowhere."""
        if track.resting or track.seen_s < scan.t_s or not (track.id or track.last.score > PLAIN_SCORE):
            return False
        return abs(track.place - track.since(scan.t_s - _QUIET_S / 2)[0].place) > 4 * track.noise_mm

    def _is_any_astir(self, lost: dict[Track, Fate], scan: Scan) -> bool:
        if any(not (ball in lost or ball.resting) and self._pockets.left_at(ball) is None for ball in self.stood):
            return True
        fates = [lost.get(ball) or self._whereabouts.fate(ball, scan) for ball in self.stood]
        if any(fate.state is State.ROLLING for fate in fates):
            return True
        absent = any(fate.state not in (State.RESTING, State.COVERED) for fate in fates)
        return absent and any(self._is_rolling_free(stray, scan) for stray in self.accounts.follower.strays)

    def replayed_s(self, shot: Shot) -> float | None:
        """When the balls had stopped, if the white has moved again while a hidden one was being waited for."""
        if self._stopped is None:
            return None
        t_s, place = self._stopped
        stayed = any(abs(complex(*ball.position_mm) - place) < self._pockets.ball_mm for ball in shot.after)
        return None if stayed else t_s

    def opening_draft(self, scan: Scan) -> Shot | None:
        if self._opening_given:
            return None
        if any(abs(ball.place - stood) > _SET_ROLLING_MM for ball, stood in self.stood.items() if ball.id != CUE):
            self._first_move_s = min(self._first_move_s, scan.t_s)
        self._opening_given = scan.t_s - self._first_move_s >= _OPENING_S
        return self._so_far(scan) if self._opening_given else None

    def close(self, scan: Scan, examiner: Examiner) -> Shot:
        for ball in self.stood:
            if self.has_moved(ball) or self._whereabouts.fate(ball, scan).state not in (State.RESTING, State.COVERED):
                self._ledger.turn_page(ball)
        strangers = self.accounts.settle(scan, examiner)
        nameless = [Concern(ConcernKind.UNACCOUNTED, t_s) for t_s in self.accounts.nameless_hits_s(self.white, scan)]
        draft = self._so_far(scan)
        fates = {ball: self._last_word(ball, scan) for ball in self.stood}
        # A ball may have been out of sight since before the strike.
        fates = {ball: replace(fate, t_s=max(fate.t_s, self.strike.t_s)) for ball, fate in fates.items()}
        if strangers and any(fate.state is State.MISSING for fate in fates.values()):
            # One ball too many and one too few: a track has changed balls, and it may be one that left.
            fates = {ball: replace(fate, sure=False) for ball, fate in fates.items()}
        elif strangers:
            fates = {ball: replace(fate, sure=fate.sure and fate.seen) for ball, fate in fates.items()}
        self._correct_ids(scan, examiner, draft.is_break or bool(scan.blind_between(self.strike.t_s, scan.t_s)))
        staying = {ball: fate.place for ball, fate in fates.items() if fate.state not in (*_EXITS, State.MISSING)}
        for ball in fates.keys() - staying.keys():
            self.accounts.follower.tracks.remove(ball)
        quiet = scan.t_s - max(self._rolled_s, self.strike.t_s) >= _QUIET_S
        finished = quiet or all(fate.state is not State.ROLLING for fate in fates.values())
        return replace(
            draft,
            end_s=min(max(fate.t_s for fate in fates.values()), scan.t_s) if finished else scan.t_s,
            after=self._ledger.balls(staying),
            events=tuple(_exit(ball, fate) for ball, fate in fates.items() if fate.state in _EXITS),
            concerns=(*self.concerns, *_doubts(fates), *nameless),
            finished=finished,
        )

    def _so_far(self, scan: Scan) -> Shot:
        before = self._ledger.balls(self.stood)
        is_break = rack_centre_share(before, self._pockets.table, self._pockets.ball_mm) is not None
        moved = (ball for ball in self.stood if self.has_moved(ball) or ball.seen_s < scan.t_s)
        aliases = tuple(alias for ball in moved for alias in self._ledger.aliases(ball, [*self.stood]))
        paths, hit = tuple(map(self._path, self.stood)), FirstHit(None, sure=False)
        return Shot(
            self.strike.t_s,
            scan.t_s,
            before,
            (),
            hit,
            (),
            self.concerns,
            paths,
            is_break,
            finished=False,
            aliases=aliases,
        )

    def _last_word(self, ball: Track, scan: Scan) -> Fate:
        """There is no more time to see whether a falling ball bounces out."""
        fate, pocket = self._whereabouts.fate(ball, scan), self._pockets.swallowed(ball)
        falling = ball.seen_s < scan.t_s - 0.1 or self._pockets.left_at(ball) is not None
        if fate.state is State.ROLLING and pocket and falling:
            fate = Fate(State.POTTED, ball.seen_s, ball.place, pocket)
        if (
            fate.state in (State.COVERED, State.AWAITED)
            and self.has_moved(ball)
            and not self._is_hidden(ball, fate, scan)
        ):
            fate = Fate(State.MISSING, ball.seen_s, ball.place, sure=False)
        rolled_into_the_dark = fate.state is State.ROLLING and scan.blind_between(ball.seen_s, math.inf)
        if rolled_into_the_dark or (ball in self._whereabouts.gone and fate.state not in _EXITS):
            fate = replace(fate, sure=False, seen=False)
        if not fate.seen and self._is_glimpsed_near(fate.place, scan):
            fate = replace(fate, sure=False)
        if ball is self.white and fate.state in _EXITS:
            # A white that was lost where it lay may have gone any way.
            set_off = fate.seen or abs(ball.place - self.stood[ball]) > scan.ball_mm / 2
            return replace(fate, sure=fate.sure and set_off and self._was_still_white(scan))
        return fate

    def _is_glimpsed_near(self, place: complex, scan: Scan) -> bool:
        """Half behind a cushion, a ball is seen too poorly to be known again, but well enough not to be down."""
        lately = (stray for stray in self.accounts.follower.strays if stray.seen_s > scan.t_s - _UNCOVER_S)
        on_the_bed = (stray for stray in lately if not self._pockets.is_over_a_hole(stray.place))
        return any(abs(stray.place - place) < 2 * scan.ball_mm for stray in on_the_bed)

    def _is_hidden(self, ball: Track, fate: Fate, scan: Scan) -> bool:
        """With nothing reaching over it, what was followed was no ball. And one lost in the jaws may have dropped."""
        if scan.t_s - ball.seen_s <= _UNCOVER_S:
            return True
        under_an_arm = fate.state is State.AWAITED or scan.crowding(fate.place) >= _ARM_CROWDING
        return under_an_arm and self._pockets.mouth_at(ball.place) is None

    def _was_still_white(self, scan: Scan) -> bool:
        """Since it was last hidden. What comes out from under an arm may be the ball that the white hit there."""
        for earlier, later in reversed(list(pairwise(self.white.samples))):
            speed_mm_s = abs(later.place - earlier.place) / (later.t_s - earlier.t_s)
            unlike = colour_cost(self._white_colour, later.detection.colour, scan.cloth.colour, speed_mm_s, False)
            if unlike < WORST_COLOUR or later.t_s - earlier.t_s > _WHITE_GAP_S:
                return unlike < WORST_COLOUR
        return True

    def _is_rolling_free(self, stray: Track, scan: Scan) -> bool:
        young = stray.seen_s == scan.t_s and not stray.resting and len(stray.samples) > 2 and stray.last.score > 0.5
        return young and not self._pockets.is_over_a_hole(stray.place) and scan.crowding(stray.place) < 0.2

    def _is_awaited(self, ball: Track, fate: Fate) -> bool:
        """A ball that was covered where it stood matters only if the white came by meanwhile."""
        if fate.state is not State.COVERED:
            return fate.state is State.AWAITED
        passing = self.white.since(max(ball.seen_s, self.strike.t_s))
        return ball is not self.white and any(abs(s.place - ball.place) < 2 * self._pockets.ball_mm for s in passing)

    def _may_yet_be_uncovered(self, ball: Track, t_s: float) -> bool:
        lately = self._whereabouts.was_awaited(ball) and t_s - self._whereabouts.awaited_s[ball] < _UNCOVER_S
        return lately and t_s - max(ball.seen_s, self.strike.t_s) <= _PATIENCE_S

    def _correct_ids(self, scan: Scan, examiner: Examiner, easily: bool) -> None:
        moved = [ball for ball in self.stood if ball.look is None]
        sharp = [ball for ball in moved if ball.seen_s == scan.t_s and ball.pace_mm_s < SHARP_MM_S]
        self._ledger.examine([ball for ball in sharp if self._pockets.left_at(ball) is None], examiner)
        origins = self._ledger.reconcile(moved, _EASY_SWAP_COST if easily else _SWAP_COST)
        for ball, ball_id, memory in [(ball, origin.id, origin.memory) for ball, origin in origins.items()]:
            ball.id, ball.memory = ball_id, memory

    def _path(self, ball: Track) -> BallPath:
        start, start_s = (
            self.stood[ball],
            min(self.strike.t_s, self.accounts.at_strike.t_s + _LEAD_IN_S / 2) - _LEAD_IN_S,
        )
        points = [PathPoint(start_s, start.real, start.imag, seen=False)]
        for t_s, detection in ball.since(start_s + 0.02):
            points.append(PathPoint(t_s + detection.lag_s, detection.place.real, detection.place.imag))
        return BallPath(ball.id or "", tuple(points))


def _exit(ball: Track, fate: Fate) -> Event:
    return Event(_EXITS[fate.state], fate.t_s, (ball.id or "",), fate.pocket, sure=fate.sure)


def _doubts(fates: dict[Track, Fate]) -> Iterator[Concern]:
    for ball, fate in fates.items():
        if fate.is_unaccounted or fate.may_have_flown:
            kind = ConcernKind.UNACCOUNTED if fate.is_unaccounted else ConcernKind.OVER_POCKET
            yield Concern(kind, ball.seen_s, ball.id)
