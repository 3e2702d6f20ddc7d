"""Between shots, every change on the table is handling or else an unseen stretch. Nothing is passed over.

A stroke moves the white. So object balls that move while it lies still were handled, and so was a white that moves
alone and in sight, if it is in hand or a hand is on it. Any other change may have been a shot.
"""

import math
from collections.abc import Iterator

import numpy as np

from vision_ref.domain.balls import CUE, Ball
from vision_ref.domain.layouts import MOVED_MM
from vision_ref.domain.observations import Dropped, Unseen
from vision_ref.tracking.endings import Fate
from vision_ref.tracking.rack import is_packed
from vision_ref.tracking.stage import Stage
from vision_ref.tracking.strokes import MAY_BE_PLAYED, NUDGE_MM, Strike
from vision_ref.tracking.touches import is_held
from vision_ref.tracking.trails import Move, Trail, visitors

MISSED = "The balls moved, and no stroke was seen."
WHITE_MOVED = "The white moved, and no stroke was seen."
UNDER_WAY = "The balls were already moving when they came into view."
# Less of the white's own will do, since other balls must have moved as well.
_STIRRED_MM = 8.0
_LONGEST_CARRY_S = 3.0


def handled(trails: list[Trail], strikes: list[Strike], until_s: float, stage: Stage) -> Iterator[Unseen | Dropped]:
    """What there is to say of the moves that ended by this time."""
    moves = [
        move
        for trail in trails
        for move in trail.moves
        if trail.id and move.seen_going_s < until_s and not move.is_left_over
    ]
    played = [strike.move for strike in strikes if strike.odds >= MAY_BE_PLAYED]
    drops = [move for move in moves if move not in played and _is_a_late_drop(move, trails)]
    yield from (Dropped(m.trail.ending.t_s, m.trail.id, pocket) for m in drops if (pocket := m.trail.ending.pocket))
    moves = [move for move in moves if move not in drops]
    if why := _why_unseen(
        moves, trails, [s for s in strikes if s.move in moves and _shift_mm(s.move) > _STIRRED_MM], stage
    ):
        start_s = max(min(move.start_s for move in moves), stage.start_s)
        movers = (trail for trail in trails if trail.id == CUE or any(move.trail is trail for move in moves))
        # A ball that was already out of sight may have moved at any time since it was last seen.
        start_s = min(
            [start_s, *(one.ball.seen_s for one in movers if one.ball.seen_s >= 0 and one.first_s < stage.start_s)]
        )
        yield Unseen(
            start_s,
            until_s,
            stage.blind_why(start_s, until_s) or why,
            stage.balls(stage.segment.places),
            _lying(trails, until_s, stage),
        )


def _lying(trails: list[Trail], t_s: float, stage: Stage) -> tuple[Ball, ...]:
    there = (trail for trail in trails if trail.first_s <= t_s and (trail.is_on_the_table or trail.seen_s > t_s))
    return stage.balls({trail.id: trail.lay_at(t_s) for trail in there if trail.id})


def _shift_mm(move: Move) -> float:
    is_gone = move.to is None and not move.trail.is_on_the_table
    is_put_back = move.to is not None and move.watched_mm.sum() < move.steps_mm.sum() / 2
    return math.inf if is_gone else float(abs(move.places[-1 if is_put_back else 0 :] - move.home.place).max())


def _why_unseen(moves: list[Move], trails: list[Trail], strikes: list[Strike], stage: Stage) -> str | None:
    # One that has only now been put down says nothing of what moved before that.
    known = (trail for trail in trails if trail.ball.id == CUE)
    white = next((trail for trail in known if trail.id == CUE), None)
    own = [move for move in moves if move.trail is white]
    others = [move for move in moves if move.trail.id != CUE and _shift_mm(move) > MOVED_MM]
    white_mm, in_hand = max(map(_shift_mm, own), default=0.0), stage.segment.white_in_hand
    if stage.segment.opens and any(move.home.last == 0 and move.free_mm > MOVED_MM for move in moves):
        return UNDER_WAY
    if any(strike.odds >= MAY_BE_PLAYED for strike in strikes) or (
        others and _may_have_been_played(others, white, white_mm, stage)
    ):
        return MISSED
    is_blind = any(stage.blind_why(move.start_s, move.start_s + 0.5) for move in own)
    is_carried = any(map(_was_carried, own[:1])) and not any(strike.struck for strike in strikes)
    return WHITE_MOVED if white_mm > NUDGE_MM and (is_blind or not (in_hand or is_carried)) else None


def _was_carried(move: Move) -> bool:
    """A player's back covers it as a hand does, but for long enough to hide a whole shot."""
    return bool(move.to and np.diff(move.times_s).max() < _LONGEST_CARRY_S and is_held(move))


def _may_have_been_played(others: list[Move], white: Trail | None, white_mm: float, stage: Stage) -> bool:
    """A white stops dead at a ball that it touches, and one that was not seen vouches for nothing."""
    if is_packed([move.places[-1] for move in others], stage.ball_mm):
        return False  # They were slid there in a triangle.
    rolled = [move for move in others if move.free_mm > NUDGE_MM]
    if white is None:
        return bool(rolled) or not stage.segment.white_in_hand
    is_beside = any(abs(move.home.place - white.lay_at(move.start_s)) < 1.4 * stage.ball_mm for move in rolled)
    return white_mm > _STIRRED_MM or is_beside or any(m.free_mm > MOVED_MM and white.seen_s < m.start_s for m in others)


def _is_a_late_drop(move: Move, trails: list[Trail]) -> bool:
    """It hung in the jaws, and was seen to roll in with no hand or ball near."""
    trail, stage, home = move.trail, move.trail.stage, move.home.place
    pocket = trail.ending.pocket if move.to is None and trail.ending.fate is Fate.POTTED else None
    if (
        pocket is None
        or stage.pockets.mouth_at(home) is not pocket
        or visitors(trail, home, trails, move.start_s - 0.2)
    ):
        return False
    inwards_mm = stage.pockets.depth_mm(move.samples[-1].place) - stage.pockets.depth_mm(home)
    crowding = stage.sight.crowding(move.seen_going_s, home - 0.7 * stage.ball_mm * stage.pockets.outwards(pocket))
    return inwards_mm > 2 * move.samples[-1].detection.error_mm and bool(crowding < 0.4)
