"""Telling a stroke from a hand that moves a ball."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vision_ref.domain.plane import heading
from vision_ref.track.scans import PLAIN_SCORE, Scan
from vision_ref.track.tracks import Sample, Track

# A stroke shows itself within this time of the white's first visible move.
DECIDE_S = 0.7
_SOFTEST_MM_S, _SPRUNG_MM_S = 110.0, 700.0
_LEAST_TRAVEL_MM = 20.0
# Of both, for the ball that a white is rolled up to.
_ROLL_UP_SHARE = 0.5
# A cue covers a sixteenth or two of the ring around a ball; a hand covers more.
_FREE_CROWDING = 0.13
_ADDRESS_S, _FOLLOW_S = 0.6, 0.2
# A ball that stays within the noise for this long is slower than the softest stroke.
_SEEN_LYING_S = 0.03
# A cue fills about this share of a coarse cell.
_CUE_FILLS = 0.5
# In diameters between centres. A white that stops at a ball so near has hardly been seen to move.
_BESIDE = 1.4
# The least share of its speed.
_KEPT_AT_A_CUSHION = 0.7
# A white that comes straight back seems to set off this much later than it was struck.
_THERE_AND_BACK_S = 0.11


@dataclass(frozen=True)
class Strike:
    """The white setting off by itself, and what shows whether a cue or a hand did that."""

    t_s: float
    # How long the white had lain there, and the share of the ring around it that something reached into.
    lay_s: float
    crowding: float
    # Whether something long lay behind it, along the way that it went. None if the rail is too near to tell.
    cued: bool | None

    @property
    def is_addressed(self) -> bool:
        """A player settles to a stroke. A white that has only just come was brought by a hand."""
        return self.lay_s >= _ADDRESS_S

    @property
    def is_by_a_cue(self) -> bool:
        return self.is_addressed and self.crowding <= _FREE_CROWDING and self.cued is not False


def find_strike(white: Track, others: Sequence[Track], scans: Sequence[Scan]) -> Strike | None:
    """`scans` is the recent past, up to now."""
    now = scans[-1]
    if white.rest is None or (white.resting and white.seen_s == now.t_s):
        return None
    moves = _moves(white)
    if moves and now.t_s - moves[0].t_s > DECIDE_S:
        return None
    neighbours_left_s = _neighbours_left_s(white.rest, others, scans) if moves else []
    if not (neighbours_left_s or _rolls_free(white, scans) or _stopped_dead(white, others, scans)):
        since = [ball for ball in others if ball.rested_until_s > white.rested_until_s - 0.05]
        rollers = [ball for ball in since if _rolls_free(ball, scans)]
        if not rollers:
            return _roll_up(white, moves, since, scans)
        if white.seen_s == now.t_s and not moves:
            return None
        if not moves:
            first = min(rollers, key=lambda ball: _departure_s(ball, _moves(ball)))
            t_s = max(white.rested_until_s, _departure_s(first, _moves(first)) - 0.2)
            return _strike(white, t_s, heading(first.place - white.rest), scans)
    t_s = min([_departure_s(white, moves), *neighbours_left_s])
    return _strike(white, t_s, heading(moves[min(1, len(moves) - 1)].place - white.rest), scans)


def _roll_up(white: Track, moves: list[Sample], others: Sequence[Track], scans: Sequence[Scan]) -> Strike | None:
    """Gentler than any stroke that touches nothing, so the cue must be seen, and the ball beside the white go on."""
    rest = white.rest or white.place
    near = (ball for ball in others if lay_beside(ball, rest, 2 * scans[-1].ball_mm))
    if not moves or not any(_rolls_free(ball, scans, _ROLL_UP_SHARE) for ball in near):
        return None
    strike = _strike(white, _departure_s(white, moves), heading(white.place - rest), scans)
    return strike if strike.is_by_a_cue else None


def was_already_rolling(white: Track) -> bool:
    """Balls are taken to rest in the first picture. One that leaves at once may have been struck long before."""
    return white.rested_until_s - white.born_s < _SEEN_LYING_S


def was_knocked(white: Track, others: Sequence[Track], t_s: float, ball_mm: float) -> bool:
    """Whether a ball that was already rolling came up to the white as it set off."""
    rest = white.rest or white.place
    for ball in others:
        near = [sample for sample in ball.since(t_s - 0.15) if sample.t_s < t_s + 0.1]
        for one, other in pairwise(near):
            step_mm = abs(other.place - one.place)
            if step_mm > 1 and one.t_s < t_s and abs(one.place - rest) < 1.3 * ball_mm + 2 * step_mm:
                return True
    return False


def has_rolled(track: Track, strike_s: float, scan: Scan) -> bool:
    """Plainly seen over a good way, and from before the strike. It may have stopped since."""
    plain = [sample for sample in track.since(scan.t_s - 2 * DECIDE_S) if sample.detection.score > PLAIN_SCORE]
    if len(plain) <= 5 or abs(plain[-1].place - plain[0].place) <= 3 * scan.ball_mm:
        return False
    by_s = min(strike_s, scan.t_s - DECIDE_S / 2)
    return any(sample.t_s < by_s and abs(sample.place - plain[0].place) > scan.ball_mm / 2 for sample in plain)


def lay_beside(ball: Track, place: complex, ball_mm: float) -> bool:
    return ball.rest is not None and abs(ball.rest - place) < _BESIDE * ball_mm


def _neighbours_left_s(rest: complex, others: Sequence[Track], scans: Sequence[Scan]) -> list[float]:
    """Played full at a ball that it almost touches, the white may hardly stir until its spin takes it on."""
    near = (ball for ball in others if lay_beside(ball, rest, scans[-1].ball_mm))
    return [ball.rested_until_s for ball in near if _rolls_free(ball, scans)]


def _strike(white: Track, t_s: float, direction: complex, scans: Sequence[Scan]) -> Strike:
    rest = white.rest or white.place
    before = _scan_at(t_s - 0.05, scans)
    after = next((scan for scan in scans if scan.t_s > t_s), scans[-1])
    lay_s = white.rested_until_s - white.rested_from_s
    if any(_cue_behind(rest, way, after) for way in _ways_by_a_cushion(white, after)):
        return Strike(t_s, lay_s, _scan_at(t_s - _THERE_AND_BACK_S, scans).crowding(rest), True)
    cued = [_cue_behind(rest, direction, scan) for scan in (before, after)]
    if None not in cued:
        return Strike(t_s, lay_s, before.crowding(rest), any(cued))
    # A hand on the rail does not show either, until it follows the white out over the cloth.
    # A white that is not seen then may be under that hand.
    places = {sample.t_s: sample.place for sample in white.since(t_s)}
    following = [scan.crowding(places.get(scan.t_s, rest)) for scan in scans if t_s <= scan.t_s < t_s + _FOLLOW_S]
    return Strike(t_s, lay_s, max([before.crowding(rest), *following]), None)


def _scan_at(t_s: float, scans: Sequence[Scan]) -> Scan:
    return next((scan for scan in reversed(scans) if scan.t_s <= t_s), scans[0])


def _ways_by_a_cushion(white: Track, scan: Scan) -> list[complex]:
    """Played into a cushion close by, the white is on its way back when it is first seen to move."""
    moves = _moves(white)[:3]
    if len(moves) < 2 or white.rest is None:
        return []
    reach_mm = max(_speeds_mm_s(moves)) / _KEPT_AT_A_CUSHION * (moves[1].t_s - white.rested_until_s)
    ways = (image - white.rest for image in scan.cloth.mirrored_in_cushions(moves[1].place))
    return [heading(way) for way in ways if abs(way) < reach_mm]


def _cue_behind(rest: complex, direction: complex, scan: Scan) -> bool | None:
    places = rest - direction * scan.ball_mm * (np.linspace(1.5, 5, 8)[:, None] + 1j * np.linspace(-0.5, 0.5, 5))
    places = places[scan.cloth.on_bed(places[:, 2])]
    if len(places) < 2:
        return None
    return bool(scan.cloth.covered(scan.coarse, places.ravel(), _CUE_FILLS).reshape(places.shape).any(1).mean() > 0.7)


def _moves(ball: Track) -> list[Sample]:
    """Its samples since it left its rest for good; the cue's tip can shift a resting ball's centre a little."""
    moves = ball.since(ball.rested_until_s + 1e-6)
    assert ball.rest is not None
    gone = next((i for i, sample in enumerate(moves) if abs(sample.place - ball.rest) > 3 * ball.noise_mm), len(moves))
    return moves[gone:]


def _speeds_mm_s(moves: list[Sample]) -> list[float]:
    return [abs(b.place - a.place) / max(b.t_s - a.t_s, 1e-3) for a, b in pairwise(moves)]


def _rolls_free(ball: Track, scans: Sequence[Scan], share: float = 1.0) -> bool:
    softest_mm_s, least_mm = share * _SOFTEST_MM_S, share * _LEAST_TRAVEL_MM
    if ball.rest is None or ball.resting or ball.seen_s != scans[-1].t_s:
        return False
    moves = _moves(ball)
    if len(moves) < 3 or scans[-1].t_s - moves[0].t_s > DECIDE_S or abs(ball.place - ball.rest) < least_mm:
        return False
    speeds = _speeds_mm_s(moves)
    # A struck ball is at its fastest at once; a carried one gathers speed.
    near = sum(abs(sample.place - ball.rest) < scans[-1].ball_mm / 2 for sample in moves)
    if max(speeds[: max(near + 1, 2)]) < max(softest_mm_s, 0.5 * max(speeds)) or min(speeds[-2:]) < 0.3 * softest_mm_s:
        return False
    places = {sample.t_s: sample.place for sample in moves[-2:]}
    return all(scan.crowding(places[scan.t_s]) <= _FREE_CROWDING for scan in list(scans)[-3:] if scan.t_s in places)


def _stopped_dead(white: Track, others: Sequence[Track], scans: Sequence[Scan]) -> bool:
    """A stop shot at a close ball can be over in two frames: the white has sprung to where that ball lay."""
    now, moves = scans[-1], _moves(white)
    if len(moves) < 3 or white.seen_s != now.t_s or white.rest is None:
        return False
    first_mm_s = abs(moves[0].place - white.rest) / (moves[0].t_s - white.rested_until_s)
    if max(first_mm_s, *_speeds_mm_s(moves[:2])) < _SPRUNG_MM_S or now.crowding(white.place) > _FREE_CROWDING:
        return False
    return any(
        ball.rest is not None
        and white.rested_until_s - 0.05 < ball.rested_until_s < now.t_s
        and abs(ball.rest - white.place) < 1.5 * now.ball_mm
        and now.hiding(ball.rest) < 0.4
        for ball in others
    )


def _departure_s(ball: Track, moves: list[Sample]) -> float:
    speed = max([*_speeds_mm_s(moves[:3]), _SOFTEST_MM_S])
    return max(ball.rested_until_s, moves[0].t_s - abs(moves[0].place - (ball.rest or 0j)) / speed)
