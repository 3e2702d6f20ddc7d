"""The balls as one segment hands them to the next."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from vision_ref.domain.balls import CUE
from vision_ref.domain.segments import LONG_AGO_S, Known
from vision_ref.tracking.endings import Fate
from vision_ref.tracking.likeness import BALL_FIT, normalised
from vision_ref.tracking.roster import declared_white, evidence_of, renamed
from vision_ref.tracking.runs import PLAIN_SCORE, SURE_SCORE, TimedDetection
from vision_ref.tracking.stage import Stage
from vision_ref.tracking.trails import FREE_CROWDING, WAVER, Move, Trail

# No player stays down on a shot for longer, so a ball that has not shown by then has been taken away.
_LONGEST_HIDDEN_S = 45.0
# A ball that is seen to lie still for less than this may yet be creeping.
_SEEN_STILL_S = 0.35
# The share of the way to a new look at the same rest that the old one goes.
_NEW_LOOK = 0.4


def layout_at(t_s: float, trails: list[Trail], stage: Stage, played: Collection[Move] = ()) -> tuple[Known, ...]:
    """`played` are the moves of a shot. Any other may have been a hand's, which can put down another ball."""
    there = {_known(trail, t_s, played): trail for trail in trails if _is_there(trail, t_s)}
    unseen = {ball for ball in there if ball.seen_s < t_s - 0.3}
    shown = [ball.place for ball in there.keys() - unseen]
    gone = {
        b
        for b in unseen
        if b.seen_s < t_s - _LONGEST_HIDDEN_S * b.proven - 1
        or any(abs(b.place - at) < WAVER * stage.ball_mm for at in shown)
    }
    spare = {ball for ball, trail in there.items() if not trail.id and trail.ball in (stage.segment.before)}
    return renamed([ball for ball in there if ball not in gone], unseen, spare, stage.segment.balls)


def _is_there(trail: Trail, t_s: float) -> bool:
    return trail.first_s <= t_s and (trail.is_on_the_table or t_s < min(trail.seen_s, trail.ending.t_s))


def _known(trail: Trail, t_s: float, played: Collection[Move]) -> Known:
    # One that was out of sight just then is taken as it was next seen.
    t_s = next((sample.t_s for sample in trail.samples[trail.index_at(t_s) :] if sample.t_s >= t_s), t_s)
    ball, moves = trail.ball, [move for move in trail.moves if move.seen_going_s <= t_s]
    index, move = trail.index_at(t_s), trail.move_at(t_s)
    arrived = trail.index_at(moves[-1].end_s - 0.5) if moves else 0
    place = trail.lay_at(t_s)
    if move and trail.ending.fate is Fate.HIDDEN and trail.seen_s < t_s:
        place = trail.ending.place
    if moves and moves[-1] in played:
        ball = replace(ball, memory=tuple(evidence_of(ball).tolist()), placed_s=LONG_AGO_S, proven=True)
        ball = (
            declared_white(ball)
            if trail.id == CUE != trail.ball.id and trail.ball in (trail.stage.segment.before)
            else ball
        )
    elif moves and (abs(place - ball.place) > trail.stage.ball_mm / 4 or move):
        ball = replace(ball, memory=(), placed_s=min(moves[-1].end_s, t_s))
    ball = _looked_at(ball, trail.samples[arrived : index + 1], 1.0 if moves else _NEW_LOOK, trail.stage)
    seen_s = min(trail.seen_s, t_s) if trail.runs[-1].last.detection.score else ball.seen_s
    exact = (trail.is_clean[index] and not move) or (any(trail.is_clean[: index + 1]) and not moves)
    # One that rolled out of sight did not stop where it was last seen.
    last_s = trail.samples[index].t_s
    exact &= not (moves and moves[-1] in played and last_s < min(t_s, moves[-1].end_s + _SEEN_STILL_S))
    return replace(
        ball, id=trail.id or None, place=place, seen_s=seen_s, rolling=bool(move) and seen_s == t_s, exact=exact
    )


def _looked_at(ball: Known, samples: list[TimedDetection], share: float, stage: Stage) -> Known:
    """With what its latest clear look shows. One that was put down by hand may have had the fingers' colour."""
    looked = {sample.detection: sample for sample in samples if sample.detection.look}
    clear = [s for s in list(looked.values())[-4:] if stage.sight.crowding(s.t_s, s.place) < 2 * FREE_CROWDING]
    if not clear or np.ptp(clear[-1].detection.look) == 0:
        return ball
    last = clear[-1].detection
    look = (1 - share) * normalised(ball.look) + share * np.mean([normalised(s.detection.look) for s in clear[-2:]], 0)
    is_plain = (
        last.score > PLAIN_SCORE
        and max(last.look) > BALL_FIT
        and (last.score > SURE_SCORE or stage.sight.crowding(clear[-1].t_s, last.place) < FREE_CROWDING)
    )
    return replace(
        ball,
        look=tuple(look.round(3).tolist()),
        colour=last.colour if is_plain else ball.colour,
        proven=bool(ball.proven or is_plain),
    )
