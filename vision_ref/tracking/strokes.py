"""Telling a stroke from a hand that moves the white."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision_ref.domain.balls import CUE
from vision_ref.domain.plane import heading
from vision_ref.domain.shots import PUT_BACK_MM
from vision_ref.physics.bed import SLIDING_MM_S2
from vision_ref.shots.cushions import BESIDE, walls
from vision_ref.tracking.endings import Fate
from vision_ref.tracking.readings import Readings
from vision_ref.tracking.runs import PLAIN_SCORE
from vision_ref.tracking.stage import Stage
from vision_ref.tracking.touches import is_held
from vision_ref.tracking.trails import FREE_CROWDING, WAVER, Move, Rest, Trail

# A player settles to a stroke. A white that has only just come was brought by a hand.
_ADDRESS_S = 0.6
_ADDRESSED = (0.1, 0.4, _ADDRESS_S), (-12, -6, 1)
# Sooner than this after a stroke, a white that sets off again does so by its spin.
_SOONEST_AGAIN_S = 0.9
# A white that touches nothing and goes no further than this was nudged; in hand, it is often pushed as far as the
# first of these, and never beyond the second.
NUDGE_MM, _PUSHED_MM = 120.0, (250.0, 650.0)
# The least that some ball must be seen to roll by itself.
_ROLLED_MM = 6.0
_TOUCH_MM = 3.0
# A cue lies along this share of the way behind the white, or more.
_CUE_SHARE = 0.55
# The log odds from which the white's move is a stroke, and from which it may have been one.
PLAYED, MAY_BE_PLAYED = 1.0, -3.5
_NEARLY_AS_BRIGHT = 0.7
_PACK = 5


@dataclass(frozen=True, eq=False)
class Strike:
    """A move of the white that no other ball caused, and all that shows whether a cue or a hand did."""

    move: Move
    trails: list[Trail]
    stage: Stage
    # Its move is not the first of the segment to be taken for a stroke.
    follows: "Strike | None" = None

    @cached_property
    def moves(self) -> list[Move]:
        """Its own, and all that begin while some ball that it set going still rolls."""
        chain, until_s = [self.move], self.move.end_s
        others = (move for trail in self.trails for move in trail.moves if move is not self.move)
        for move in sorted(
            (m for m in others if m.seen_going_s > self.move.start_s or self._came_to(m)),
            key=lambda move: move.start_s,
        ):
            if move.start_s <= until_s + 0.1:
                chain.append(move)
                until_s = max(until_s, move.end_s)
        return chain

    def is_beside(self, other: Move) -> bool:
        """A ball that the white almost touches may be seen to leave before the white is."""
        is_near = abs(other.home.place - self.move.home.place) < BESIDE * self.stage.ball_mm
        return is_near and abs(other.seen_going_s - self.move.seen_going_s) < 0.5

    @cached_property
    def struck(self) -> list[Move]:
        """The moves of other balls that the white came to."""
        others = (move for move in self.moves if move.trail is not self.move.trail)
        went = (move for move in others if len(move.samples) > 1 or move.trail.ending.fate is Fate.POTTED)
        return list(filter(self._came_to, went))

    def _came_to(self, other: Move) -> bool:
        is_passed = self.move.passes(other.home.place, other.start_s - 0.15, other.seen_going_s + 0.05)
        return is_passed or self.is_beside(other)

    @cached_property
    def t_s(self) -> float:
        """Worked back from the first signs of its going, as a roll that ends at the speed that was then seen."""
        move, step_s, rolling_mm_s2 = self.move, self.stage.sight.step_s, self.stage.bed.physics.rolling_mm_s2
        away_mm = np.abs(move.places - move.home.place)
        first = int(np.argmax(away_mm > WAVER * self.stage.ball_mm))
        # A white that is hidden may have reached any ball that is seen to roll.
        sent = [m for m in self.moves[1:] if m in self.struck or m.free_mm > NUDGE_MM]
        early = [m for m in sent if m.start_s < move.times_s[first]]
        speeds = move.watched_mm_s[max(first - 1, 0) : first + 2], *(m.watched_mm_s[:3] for m in early)
        speed_mm_s = np.concatenate(speeds).max(initial=0)
        signs_s = np.array([move.times_s[first], *(m.seen_going_s for m in early)])
        ways_mm = np.abs([away_mm[first], *(abs(m.home.place - move.home.place) - self.stage.ball_mm for m in early)])
        rolled_s = (np.sqrt(speed_mm_s**2 + 2 * rolling_mm_s2 * ways_mm) - speed_mm_s) / rolling_mm_s2
        shown_s = min(move.seen_going_s, *(m.seen_going_s - step_s * self.is_beside(m) for m in sent), math.inf)
        # A player who is down on the shot strikes soon after the picture goes, but may hide the white long before.
        if self.stage.blind_why(move.start_s, move.start_s + 0.1):
            shown_s = min(shown_s, move.start_s + 0.45)
        return float(min(max((signs_s - rolled_s).min(), self._lain_s), shown_s))

    @property
    def _lain_s(self) -> float:
        """When it was last seen at home, which may be before the segment began."""
        is_earlier = self.move.start_s < self.stage.start_s
        return min(self.move.start_s, self.move.trail.ball.seen_s) if is_earlier else self.move.start_s

    @cached_property
    def lay_s(self) -> float:
        """Since a hand left it there."""
        trail = self.move.trail
        earlier = [move for move in trail.moves if move.start_s < self.move.start_s and move.steps_mm.sum() > 12]
        was_played = self.follows and earlier and earlier[-1] in self.follows.moves
        return math.inf if was_played else self.t_s - (earlier[-1].end_s if earlier else trail.ball.placed_s)

    @cached_property
    def crowding(self) -> float:
        return float(self.stage.sight.crowding([self.t_s - 0.11, self.t_s - 0.05], [self.move.home.place] * 2).min())

    @cached_property
    def cue(self) -> float:
        """The most that something long lay behind it, along any way that it may have set off."""
        home, sight = self.move.home.place, self.stage.sight
        return max(
            (sight.cue_behind(self.t_s + lag_s, home, way) for way in self._ways() for lag_s in (-0.05, 0.02, 0.07)),
            default=0,
        )

    @cached_property
    def held_mm(self) -> float:
        """How far it went in a grip. A struck ball is at its fastest at once, and a carried one gathers speed."""
        move = self.move
        steps_mm = move.watched_mm * (move.times_s[1:] < self.t_s + 0.7)
        speeds = steps_mm / np.diff(move.times_s)
        gathering = np.cumsum(speeds >= 0.5 * np.max(speeds, initial=0)) == 0
        gripped_mm = steps_mm[move.crowding[1:] > FREE_CROWDING].sum() - move.free_mm
        return float(max(steps_mm[gathering][:-1].sum(), gripped_mm))

    @cached_property
    def evidence(self) -> dict[str, float]:
        """Log odds for a stroke. A white that hits nothing is a foul if it was played, so that needs the most."""
        move, in_hand = self.move, self.stage.segment.white_in_hand and not self.follows
        has_hit = 6 if self.struck else 4 * (self._ends_at_a_ball and not in_hand)
        travel_mm = float(move.steps_mm.sum())
        is_short = float(np.interp(travel_mm, _PUSHED_MM, (1, 0))) if in_hand else travel_mm < NUDGE_MM
        rolled_mm = max(one.free_mm for one in self.moves)
        is_brought_back = move.places[-1].real < self.stage.table.kitchen_mm < move.home.place.real
        is_fetched = in_hand and (is_brought_back or is_held(move))
        is_back = bool(move.to) and abs(move.places[-1] - move.home.place) < PUT_BACK_MM
        has_flown = move.trail.ending.fate is Fate.OFF
        return {
            "hit": has_hit or -1 - 8 * is_short * move.trail.is_on_the_table - in_hand - 3 * (is_fetched or has_flown),
            "rolled": -4 * (rolled_mm < _ROLLED_MM)
            - 4 * (rolled_mm < self.stage.ball_mm)
            - 8 * (len(move.samples) == 1 and self.crowding > 0.5),
            "addressed": float(np.interp(self.lay_s, *_ADDRESSED)),
            "cue": self._is_watched * (3 * self.is_cued - 3 * (self.cue <= _CUE_SHARE)),
            "hand": -3 * (self.crowding > FREE_CROWDING and self._is_watched) - 7 * (self.held_mm > self.stage.ball_mm),
            "pack": -12 * self._is_in_a_pack,
            "put back": -12 * (is_back and not any(m.trail.ball.proven for m in self.struck)),
            "halted": -12 * self._is_over_too_soon,
        }

    @property
    def odds(self) -> float:
        return sum(self.evidence.values())

    @property
    def is_cued(self) -> bool:
        """Something long lay behind it, and no hand was on it."""
        return self.cue > _CUE_SHARE and self.crowding <= FREE_CROWDING

    @property
    def _is_watched(self) -> bool:
        """Otherwise it is not known in which pictures to look for the cue."""
        seen_s = np.array([one.t_s for run in self.move.trail.runs for one in run.samples if one.detection.score])
        unseen_s = self.move.seen_going_s - seen_s[seen_s < self.move.seen_going_s].max(initial=self._lain_s)
        return unseen_s < _ADDRESS_S and not self.stage.blind_why(self.t_s - 0.05, self.t_s + 0.05)

    @property
    def _ends_at_a_ball(self) -> bool:
        """It was rolled up to one, which may not have stirred enough to show."""
        move, reach_mm = self.move, self.stage.ball_mm + _TOUCH_MM
        others = [trail.lay_at(self.t_s) for trail in self.trails if trail is not move.trail and trail.is_on_the_table]
        return any(
            np.abs(move.places - at).min() < min(reach_mm, abs(move.home.place - at) - _ROLLED_MM) for at in others
        )

    @property
    def _is_over_too_soon(self) -> bool:
        """An arm that hides some balls and shows others makes them seem to move, but no roll ends so quickly."""
        ends_s = [move.end_s if move.to else math.inf for move in self.moves]
        travel_mm = max(float(move.steps_mm.sum()) for move in self.moves)
        return max(ends_s) - self.move.start_s < math.sqrt(2 * travel_mm / SLIDING_MM_S2)

    @property
    def _is_in_a_pack(self) -> bool:
        """A pale ball in a rack may pass for the white, and be slid about with the rest."""
        gaps = sorted(
            abs(trail.lay_at(self.move.start_s) - self.move.home.place) / self.stage.ball_mm for trail in self.trails
        )
        shifts = [move.places[-1] - move.home.place for move in self.moves]
        slid = sum(abs(shift - shifts[0]) < abs(shifts[0]) / 3 for shift in shifts)
        # The hand may hide the one that passes for the white, but no stroke sends five balls exactly the same way.
        far = [shift for shift in shifts if abs(shift) > self.stage.ball_mm]
        slid = max([slid, *(sum(abs(shift - other) < _ROLLED_MM for other in far) for shift in far)])
        return bool(
            slid >= _PACK or (len(gaps) > _PACK and gaps[2] < 1.6 and gaps[_PACK - 1] < 3 and self.cue < _CUE_SHARE)
        )

    def _ways(self) -> Iterator[complex]:
        """When it is first seen to move, it may already be on its way back from a ball or a cushion."""
        move, table, ball_mm = self.move, self.stage.table, self.stage.ball_mm
        home = move.home.place
        for one in self.struck[:2]:
            yield heading(
                one.home.place - ball_mm * heading(one.places[min(2, len(one.places) - 1)] - one.home.place) - home
            )
            yield heading(one.home.place - home)
        away = [place for place in move.places.tolist() if abs(place - home) > ball_mm / 8][:3]
        yield from (heading(place - home) for place in away)
        for place in away[1:2]:
            images = [wall.mirrored(place) for wall in walls(table, ball_mm)]
            yield from (heading(image - home) for image in images if abs(image - home) < 4 * abs(away[-1] - away[0]))


def strikes_in(readings: Readings, stage: Stage) -> list[Strike]:
    """In order. A pale ball that a cue sends off, while the supposed white lies still, is the white."""
    trails, strikes, played = readings.trails, list[Strike](), None
    white = next((trail for trail in trails if trail.id == CUE), None)
    pale = [trail for trail in trails if trail.moves and trail is not white and _is_palest(trail, trails)]
    moves = [move for trail in (*filter(None, [white]), *pale) for move in trail.moves]
    for move in sorted([*moves, *(_dead_stops(white, trails) if white else ())], key=lambda move: move.seen_going_s):
        strike = Strike(move, trails, stage, played)
        if (
            move.is_left_over
            or (played and move.seen_going_s < played.t_s + _SOONEST_AGAIN_S)
            or _was_knocked(strike, readings)
        ):
            continue
        if move.trail is not white and (played or not _stands_in(strike, white)):
            continue
        strikes.append(strike)
        played, white = (strike, move.trail) if strike.odds >= PLAYED else (played, white)
    return strikes


def _dead_stops(white: Trail, trails: list[Trail]) -> Iterator[Move]:
    """Played full at a ball that it almost touches, the white may not be seen to stir. So the cue must be."""
    stage = white.stage
    for move in (move for trail in trails if trail is not white for move in trail.moves[:1] if move.free_mm):
        index, home = white.index_at(move.start_s), white.lay_at(move.start_s)
        is_still = all(own.start_s > move.start_s + 0.5 or own.end_s < move.start_s - 0.5 for own in white.moves)
        if is_still and abs(move.home.place - home) < BESIDE * stage.ball_mm and index + 1 < len(white.samples):
            strike = Strike(Move(white, Rest(home, index, index), Rest(home, index + 1, index + 1)), trails, stage)
            if strike.is_cued:
                yield strike.move
                return


def _is_palest(trail: Trail, trails: list[Trail]) -> bool:
    """No other ball but the supposed white is paler, or much brighter: the black has no colour either."""
    palest, brightest = min(trail.ball.colour), max(trail.ball.colour) / _NEARLY_AS_BRIGHT
    others = (other.ball.colour for other in trails if other.id not in (CUE, ""))
    return all(min(colour) <= palest and max(colour) <= brightest for colour in others)


def _stands_in(strike: Strike, white: Trail | None) -> bool:
    """One that lay beside the white was hit by it, as a white can stop dead. And no cue reaches a ball in a pack."""
    near = [
        trail
        for trail in strike.trails
        if abs(trail.lay_at(strike.t_s - 0.1) - strike.move.home.place) < 1.4 * strike.stage.ball_mm
    ]
    lay_still = (
        white is None
        or (not white.is_on_the_table and white.seen_s < strike.t_s - _ADDRESS_S)
        or not (white in near or any(move.trail is white for move in strike.moves[:2]) or white.seen_s < strike.t_s)
    )
    return lay_still and len(near) <= 2 and strike.is_cued and strike.odds >= PLAYED


def _was_knocked(strike: Strike, readings: Readings) -> bool:
    """By a ball that was already rolling, even if it is none of the known ones."""
    move, t_s, stage = strike.move, strike.t_s, strike.stage
    rolling = (
        m for trail in strike.trails for m in trail.moves if trail is not move.trail and m.seen_going_s < t_s - 0.02
    )
    if any(
        m.free_mm > _ROLLED_MM
        and not strike.is_beside(m)
        and m.passes(move.home.place, move.start_s - 0.05, move.seen_going_s)
        for m in rolling
    ):
        return True
    strays = (one.run for one in readings.strays if one.score > PLAIN_SCORE and one.travel_mm > 3 * stage.ball_mm)
    return any(
        run.first.t_s < t_s - 0.1
        and abs(run.last.t_s - t_s) < 0.15
        and abs(run.last.place - move.home.place) < 1.3 * stage.ball_mm + 0.1 * abs(run.velocity_out or 0)
        for run in strays
    )
