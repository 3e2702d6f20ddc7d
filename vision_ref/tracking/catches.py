"""A rolling ball that a hand stopped, turned or took."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from vision_ref.domain.balls import CUE
from vision_ref.domain.shots import Concern, ConcernKind
from vision_ref.domain.table import Pocket
from vision_ref.tracking.endings import Fate
from vision_ref.tracking.trails import FREE_CROWDING, Move, Trail, visitors

# A ball that is this fast still has two diameters to roll. Half the speed will do for one that is taken away.
_ROLLING_MM_S = 150.0
# A velocity is taken over this long. Spin changes it from one such spell to the next by more than this share.
_SPELL_S, _STEADY = 0.1, 0.2
# A hand that was there this long before the ball is only in the way of the camera.
_ARRIVING_S = 0.7
# It stays for these times after it has the ball, and hides the ball this long before it takes it.
_HOLDING_S, _REACHED_S = np.array([0.05, 0.15, 0.3]), 0.07
# A free ball keeps for this long to within a diameter, and this share of its way, of where it was heading.
_FORESEEN_S, _ASTRAY = 1.0, 0.4
# No ball sends another off so many times faster than itself.
_OUTRUN = 1.5


@dataclass(frozen=True)
class _Roll:
    """A ball in one of its pictures."""

    move: Move
    index: int
    velocity: complex

    @property
    def t_s(self) -> float:
        return float(self.move.times_s[self.index])

    @property
    def place(self) -> complex:
        return complex(self.move.places[self.index])


def catch_in(move: Move, trails: list[Trail]) -> Concern | None:
    """A hand comes to a rolling ball that then leaves its way, or to a white that is lost short of a pocket."""
    for roll in _rolls_into_a_hand(move):
        if _is_taken(roll, trails) or _goes_astray(roll, trails) or _is_outrun(roll, trails):
            place_mm, speed = (round(roll.place.real, 1), round(roll.place.imag, 1)), round(abs(roll.velocity))
            return Concern(
                ConcernKind.CAUGHT,
                roll.t_s,
                move.trail.id or None,
                places_mm=(place_mm,),
                pocket=_heading_for(roll),
                speeds_mm_s=(speed,),
            )
    return None


def _rolls_into_a_hand(move: Move) -> Iterator[_Roll]:
    times_s, places, sight = move.times_s, move.places, move.trail.stage.sight
    velocities = (places - np.interp(times_s - _SPELL_S, times_s, places)) / _SPELL_S
    is_rolling = (np.abs(velocities) > _ROLLING_MM_S / 2) & (np.append(0, move.watched_mm) > 0)
    indices = np.flatnonzero(is_rolling & (times_s > move.seen_going_s + 2 * _SPELL_S))
    ahead = places[indices, None] + velocities[indices, None] * np.array([0, _REACHED_S])
    lags_s = np.append(-_ARRIVING_S, _HOLDING_S)
    crowding = sight.crowding(times_s[indices, None, None] + lags_s, np.repeat(ahead[..., None], len(lags_s), -1))
    has_come = (crowding[..., 0] <= FREE_CROWDING) & (np.median(crowding[..., 1:], -1) > FREE_CROWDING)
    return (_Roll(move, index, complex(velocities[index])) for index in indices[has_come.any(1)].tolist())


def _is_taken(roll: _Roll, trails: list[Trail]) -> bool:
    """A hand often waits by the pocket for an object ball, so only the white is doubted for going out of sight."""
    move, trail, stage = roll.move, roll.move.trail, roll.move.trail.stage
    after_s = move.times_s - roll.t_s
    short_mm = (np.abs(stage.pockets.centres - roll.place) - stage.pockets.radii_mm).min()
    return bool(
        trail.id == CUE
        and move.to is None
        and trail.ending.fate in (Fate.POTTED, Fate.LIFTED)
        and not ((after_s > 0) & (after_s < 0.25)).any()
        and short_mm > stage.ball_mm + abs(roll.velocity) * stage.sight.step_s / 2
        and _ball_room_mm(trail, roll.t_s, roll.place, trails) > stage.ball_mm / 2
        and not visitors(trail, roll.place, trails, roll.t_s - 0.1, roll.t_s + 0.1)
    )


def _goes_astray(roll: _Roll, trails: list[Trail]) -> bool:
    """It was rolling with no spin, and is next seen far from its way, with no time to have met a cushion or a ball."""
    move, trail, stage, speed = roll.move, roll.move.trail, roll.move.trail.stage, abs(roll.velocity)
    first, second = np.interp(roll.t_s - _SPELL_S * np.array([2, 1]), move.times_s, move.places)
    if speed < _ROLLING_MM_S or abs((second - first) / _SPELL_S - roll.velocity) > _STEADY * speed:
        return False
    was_s, had_mm = roll.t_s, math.inf
    for sample in trail.samples[move.home.last + roll.index : trail.index_at(roll.t_s + _FORESEEN_S) + 1]:
        to_cushion_mm = stage.pockets.inset_mm(sample.place) - stage.ball_mm / 2
        error_mm = sample.detection.error_mm
        room_mm = min(to_cushion_mm, _ball_room_mm(trail, sample.t_s, sample.place, trails)) - 2 * error_mm
        if room_mm < 0 or had_mm + room_mm < speed * (sample.t_s - was_s):
            return False
        way = _way(roll, sample.t_s - roll.t_s)
        if abs(sample.place - roll.place - way) > stage.ball_mm + 2 * error_mm + _ASTRAY * abs(way):
            return not visitors(trail, roll.place, trails, roll.t_s - 0.1, sample.t_s)
        was_s, had_mm = sample.t_s, room_mm
    return False


def _is_outrun(roll: _Roll, trails: list[Trail]) -> bool:
    """It goes under the hand, and a ball that nothing else came near comes out faster than it could have sent it."""
    move, index = roll.move, roll.index
    if index + 1 == len(move.samples) or move.times_s[index + 1] - roll.t_s < 2 * _SPELL_S:
        return False
    back_s, least_mm_s = move.times_s[index + 1], _OUTRUN * _pace_mm_s(move, roll.t_s - 2 * _SPELL_S) + _ROLLING_MM_S
    return any(
        _pace_mm_s(other, other.seen_going_s) > least_mm_s
        and visitors(trail, other.home.place, trails, other.start_s - 0.15, other.seen_going_s) == [move]
        for trail in trails
        for other in trail.moves
        if trail is not move.trail and other.start_s < back_s and roll.t_s < other.seen_going_s
    )


def _pace_mm_s(move: Move, from_s: float) -> float:
    """Along its path, round any corner, over two spells."""
    gone_mm = np.append(0, np.cumsum(move.steps_mm))
    return float(np.ptp(np.interp([from_s, from_s + 2 * _SPELL_S], move.times_s, gone_mm))) / (2 * _SPELL_S)


def _ball_room_mm(trail: Trail, t_s: float, place: complex, trails: list[Trail]) -> float:
    others = (other for other in trails if other is not trail and (other.is_on_the_table or other.seen_s > t_s - 1))
    return min((abs(other.lay_at(t_s) - place) for other in others), default=math.inf) - trail.stage.ball_mm


def _way(roll: _Roll, after_s: float) -> complex:
    bed, velocity = roll.move.trail.stage.bed, np.array(roll.velocity)
    return complex(bed.rolled(velocity, np.minimum(after_s, bed.stopping_s(velocity))))


def _heading_for(roll: _Roll) -> Pocket | None:
    """The pocket that lay straight ahead, within its reach."""
    stage = roll.move.trail.stage
    for place in (roll.place + _way(roll, math.inf) * np.linspace(0, 1, 200) ** 2).tolist():
        pocket, away_mm = stage.table.nearest_pocket((place.real, place.imag))
        if away_mm < 1.2 * stage.ball_mm:
            return pocket
    return None
