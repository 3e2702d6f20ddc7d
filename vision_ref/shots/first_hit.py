"""Which ball the white hit first, whether the evidence settles it, and what there is to show for that."""

import math
from bisect import bisect_right
from dataclasses import replace

from vision_ref.domain.balls import CUE
from vision_ref.domain.plane import heading
from vision_ref.domain.shots import Candidate, FirstHit
from vision_ref.shots.concerns import jumps
from vision_ref.shots.contacts import Contact
from vision_ref.shots.course import Bend, velocity_error_mm_s
from vision_ref.shots.margin import nearest_pass
from vision_ref.shots.scene import Scene
from vision_ref.shots.weighing import Touch, Weighing

# One wrong call in five hundred close ones is the most that a sure call may risk.
SURE = 0.995
# With more of the weight than this on "none of these", the first hit could be anything.
_MOST_UNKNOWN = 0.1
# Two balls that touch have been measured this far apart, so a nearer miss proves no foul.
_CLEAR_MISS_MM, _BRUSHED_ODDS = 2.5, 0.3
# In or beside a gap a turn may have any cause, and it is the other balls that say whether one was hit.
_HALF_HIDDEN_S = 0.1
# A white in the air seems to swerve, for this long on either side of the ball that it clears.
_AIRBORNE_S = 0.25
_ASIDE_MM_S, _CREEPING_MM_S = 120.0, 30.0


def judge_first_hit(scene: Scene, contacts: list[Contact], cushions_s: list[float], is_break: bool) -> FirstHit:
    """`cushions_s` are the times at which the white met cushions."""
    bends = scene.unexplained(scene.white, cushions_s)
    weighing = Weighing(scene, contacts, bends, is_break)
    weights, touches = weighing.weights, weighing.touches
    ball = max(weights, key=weights.__getitem__)
    touch = touches.get(ball)
    lead = _candidate(scene, contacts, ball, touch)
    t_s = math.inf if lead.t_s is None else lead.t_s
    nearest, margin_mm = nearest_pass(scene, ball, t_s, touch.place if touch else None)
    weights[nearest] += _BRUSHED_ODDS * weights[None] * (margin_mm < _CLEAR_MISS_MM + 2 * scene.noise.place_mm)
    total = sum(weights.values()) + weighing.unknown + 1e-300
    likely = (one for one in weights if weights[one] > total * (1 - SURE) / 4)
    candidates = {one: _candidate(scene, contacts, one, touches.get(one)) for one in likely} | {ball: lead}
    if touch and nearest and margin_mm < scene.ball_mm / 2 and scene.courses[nearest].stayed_s < t_s + scene.frame_s:
        candidates[nearest] = _reached_later(scene, nearest, touch, t_s)
    ranked = [
        replace(candidates[one], chance=round(weights[one] / total, 4))
        for one in sorted(candidates, key=lambda one: -weights[one])
    ]
    hit = FirstHit(ball, ranked[0].chance >= SURE, tuple(ranked))
    is_deflected = any(_is_deflection(scene, bend, t_s) for bend in bends)
    if weighing.unknown > _MOST_UNKNOWN * total or is_deflected or not (ball or _was_followed(scene)):
        hit = FirstHit(ball, False, hit.candidates[:1])
    if ball:
        after = bisect_right(scene.frames_s, t_s)
        hit = replace(hit, frames_s=tuple(round(one, 4) for one in scene.frames_s[max(after - 1, 0) : after + 1]))
    if nearest:
        margin_ms = round(1000 * margin_mm / touch.stride.speed_mm_s, 1) if touch and touch.stride.speed_mm_s else None
        hit = replace(hit, margin_mm=round(margin_mm, 1), margin_ms=margin_ms, nearest=nearest)
    return hit


def _candidate(scene: Scene, contacts: list[Contact], ball: str | None, touch: Touch | None) -> Candidate:
    """It is timed as the paths have it, if that is in its stride, and otherwise by when the ball set off."""
    if ball is None:
        return Candidate(None, 0.0)
    course = scene.courses[ball]
    left_s = course.turns[0].t_s if course.moved else course.stayed_s
    if touch is None:
        return Candidate(ball, 0.0, round(left_s, 4))
    start_s, end_s = touch.stride.start_s - scene.slack_s, touch.stride.end_s + scene.slack_s
    timed = (c.t_s for c in contacts if c.balls == {CUE, ball} and start_s < c.t_s < end_s + scene.frame_s)
    t_s = float(next(timed, min(max(left_s, start_s), end_s)))
    is_hidden = scene.is_hidden(CUE, touch.stride.start_s, touch.stride.end_s)
    return Candidate(ball, 0.0, round(t_s, 4), None if is_hidden else (touch.place.real, touch.place.imag))


def _reached_later(scene: Scene, ball: str, first: Touch, t_s: float) -> Candidate:
    """The other ball of a split hit, however unlikely. It is put further along the white's line to the first."""
    offset = (scene.courses[ball].rest - first.place) / first.direction
    run_mm = max(offset.real - math.sqrt(max(scene.ball_mm**2 - offset.imag**2, 0.0)), 0.0)
    place, later_s = (
        first.place + run_mm * first.direction,
        run_mm / max(first.stride.speed_mm_s, first.stride.slowest_mm_s, 1.0),
    )
    return Candidate(ball, 0.0, round(t_s + later_s, 4), (place.real, place.imag))


def _was_followed(scene: Scene) -> bool:
    """Until it stopped, or to the edge of the table."""
    white = scene.white
    has_stopped = abs(white.pieces[-1].velocity_at(white.seen_until_s)) < _CREEPING_MM_S
    return white.moved and (has_stopped or scene.inset_mm(white.at(white.seen_until_s)) < 120)


def _is_deflection(scene: Scene, turn: Bend, hit_s: float) -> bool:
    """Did the white turn aside before the hit, with no cause in sight? It may have met a ball that was missed."""
    # Uneven frame times stretch a path but do not bend it.
    error_mm_s = math.hypot(*(velocity_error_mm_s(piece, replace(scene.noise, time_s=0.0)) for piece in turn.pieces))
    kick = turn.kick / heading(turn.before.velocity)
    return (
        (abs(kick.imag) > _ASIDE_MM_S + 4 * error_mm_s or kick.real < -0.6 * abs(turn.before.velocity))
        and turn.closes_s < hit_s - scene.frame_s
        and not turn.before.still
        and not scene.is_hidden(CUE, turn.opens_s - _HALF_HIDDEN_S, turn.closes_s + _HALF_HIDDEN_S)
        and all(abs(turn.t_s - jump.t_s) > _AIRBORNE_S for jump in jumps(scene, min(hit_s, scene.white.seen_until_s)))
    )
