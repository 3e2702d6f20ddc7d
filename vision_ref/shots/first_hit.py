"""Which ball the white hit first, and how likely that is.

Each ball is weighed at each stride of the white. It must be the first in the white's way, it must not be seen to
stay where it was afterwards, and no other ball may have left before. "No ball" and "none of these" are weighed too.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from vision_ref.domain.balls import CUE
from vision_ref.domain.plane import heading
from vision_ref.domain.shots import Candidate, FirstHit
from vision_ref.shots.alibis import Alibis
from vision_ref.shots.concerns import jumps
from vision_ref.shots.contacts import Contact
from vision_ref.shots.course import Bend, Course, velocity_error_mm_s
from vision_ref.shots.margin import nearest_pass
from vision_ref.shots.pieces import bell
from vision_ref.shots.scene import Scene
from vision_ref.shots.strides import Stride, strides_of
from vision_ref.shots.trials import TRIALS, Departure, meetings_in

# One wrong call in five hundred close ones is the most that a sure call may risk.
SURE = 0.995
# A ball sets off that the white was not seen to reach: it was hit all the same, or by a ball that the camera missed.
_UNREACHED = 3e-5
# The white goes through a ball that stays, as it jumps or as that is none; or runs straight on from a full hit.
_THROUGH, _UNTURNED = 0.02, 0.01
# A hit that takes less than this share of the white's speed does not show in its path.
_THIN = 0.15
# The balls leave in a way that no version foresees.
_UNFORESEEN = 1e-5
_NEGLIGIBLE = 1e-4
# A break is played at a given ball of the rack, against at the front one.
_NOT_THE_FRONT = 0.03
# Two balls that touch have been measured this far apart, so a nearer miss proves no foul.
_CLEAR_MISS_MM, _MISS_ODDS = 2.5, 0.3
_ON_A_CUSHION_MM = 8.0
# In or beside a gap a turn may have any cause, and it is the other balls that say whether one was hit.
_HALF_HIDDEN_S = 0.1
# A white in the air seems to swerve, for this long on either side of the ball that it clears.
_AIRBORNE_S = 0.25
_ASIDE_MM_S, _CREEPING_MM_S = 120.0, 30.0


@dataclass(frozen=True)
class _Touch:
    """Where and which way the white met a ball in one stride, on average over the versions in which it did."""

    weight: float
    stride: Stride
    place: complex
    direction: complex

    def run_mm(self, course: Course, ball_mm: float) -> float:
        """How much further it had to go to this ball; for one beside its line, to pass it."""
        offset = (course.rest - self.place) / self.direction
        return offset.real - math.sqrt(max(ball_mm**2 - offset.imag**2, 0.0))


class _Weighing:
    def __init__(self, scene: Scene, contacts: list[Contact], bends: list[Bend], is_break: bool) -> None:
        self._scene, self._bends = scene, [*bends, *scene.white.open_turns]
        self._alibis = alibis = Alibis(scene)
        self._departures = [
            _departure(scene, contacts, *each) for each in zip(alibis.courses, alibis.left_first, strict=True)
        ]
        # For each version: its weight while it has met nothing, and with each ball as its first.
        self._free, self._hits = np.ones(TRIALS), np.zeros((len(alibis.courses), TRIALS))
        # The same again, times how well the balls then leave as they were seen to.
        self._fitted = self._hits.copy()
        self.touches: dict[str, _Touch] = {}
        unreached = np.zeros(len(alibis.courses))
        for stride in strides_of(scene):
            odds = self._free.mean() * alibis.lateness(stride.start_s)
            unreached = np.maximum(unreached, _UNREACHED * odds * (alibis.left_s <= stride.end_s))
            if odds.max(initial=0) <= _NEGLIGIBLE * self._hits.mean(1).max(initial=0):
                break
            self._play(stride)
        hits, fitted = self._hits.mean(1), self._fitted.mean(1) * alibis.left_first
        # How the balls left only shares out the weight of those that left first.
        hits = np.where(alibis.left_first, fitted * hits[alibis.left_first].sum() / (fitted.sum() + 1e-300), hits)
        away_mm = np.abs(alibis.rests - scene.white.rest)
        hits *= _NOT_THE_FRONT ** (is_break & (away_mm > away_mm.min(initial=np.inf)))
        self.unknown = float(unreached.max(initial=0))
        self.weights: dict[str | None, float] = {None: float(self._free.mean()) * alibis.unhit}
        self.weights |= zip((course.ball for course in alibis.courses), (hits + unreached).tolist(), strict=True)

    def _play(self, stride: Stride) -> None:
        scene, alibis = self._scene, self._alibis
        detours_mm = np.abs(alibis.rests - stride.start) + stride.way_mm(alibis.rests)
        is_near = detours_mm < stride.reach_mm + 2.3 * scene.ball_mm
        if not is_near.any():
            return
        near = np.flatnonzero(is_near | alibis.left_first)
        met = meetings_in(stride, scene, alibis.rests[near], near)
        struck, fullness = near[met.row], met.fullness
        likely = alibis.allow(struck, stride, met.run_mm, stride.way_mm(met.place), fullness)
        if not any(bend.overlaps(stride.start_s, stride.end_s) for bend in self._bends):
            likely *= np.where(alibis.has_moved[struck], 1, np.maximum(bell(fullness / _THIN), _UNTURNED))
        weights = self._free * met.weight * likely * alibis.lateness(stride.start_s)[struck]
        self._free = np.minimum(self._free, np.where(met.is_in_the_way, _THROUGH * (1 - likely), 1))
        is_split = alibis.left_first.sum() > 1
        fit = met.fit([self._departures[index] for index in near]) + _UNFORESEEN if is_split else 1
        for index in np.unique(struck[weights > 0]).tolist():
            own, ball = weights * (struck == index), alibis.courses[index].ball
            self._hits[index] = np.maximum(self._hits[index], own)
            self._fitted[index] = np.maximum(self._fitted[index], own * fit)
            place, direction = (complex(np.average(one, weights=own)) for one in (met.place, met.direction))
            touch = _Touch(float(own.sum()), stride, place, heading(direction))
            self.touches[ball] = max(self.touches.get(ball, touch), touch, key=lambda one: one.weight)


def _departure(scene: Scene, contacts: list[Contact], course: Course, left_first: bool) -> Departure:
    if not left_first:
        return Departure(0j, 0.0, 1.0)
    start, after = course.turns[0], course.turns[0].after
    others = (contact for contact in contacts if course.ball in contact.balls and CUE not in contact.balls)
    # One that lay on a cushion rebounds at once, and shows nothing of how it was pushed.
    is_on_a_cushion = scene.inset_mm(course.rest) < scene.ball_mm / 2 + _ON_A_CUSHION_MM
    if not (after and start.simple) or is_on_a_cushion or any(start.spans(c.t_s, scene.slack_s) for c in others):
        return Departure(0j, 0.0, 0.1)
    direction = heading(after.at(min(after.end_s, start.t_s + 0.15)) - course.rest)
    return Departure(direction * abs(after.velocity), velocity_error_mm_s(after, scene.noise), 0.003)


def judge_first_hit(scene: Scene, contacts: list[Contact], cushions_s: list[float], is_break: bool) -> FirstHit:
    """`cushions_s` are the times at which the white met cushions."""
    bends = scene.unexplained(scene.white, cushions_s)
    weighing = _Weighing(scene, contacts, bends, is_break)
    weights, touches = weighing.weights, weighing.touches
    ball = max(weights, key=weights.__getitem__)
    touch = touches.get(ball or "")
    t_s = _contact_s(scene, contacts, ball, touch) if ball else math.inf
    nearest, margin_mm = nearest_pass(scene, ball, t_s, touch.place if touch else None)
    is_brushed = margin_mm < _CLEAR_MISS_MM + 2 * scene.noise.place_mm
    weights[nearest] += _MISS_ODDS * weights[None] * is_brushed
    total = sum(weights.values()) + weighing.unknown + 1e-300
    # A ball that the white reached a moment later is shown beside the first, however unlikely.
    is_rival = (
        touch and nearest and margin_mm < scene.ball_mm / 2 and scene.courses[nearest].stayed_s < t_s + scene.frame_s
    )
    listed = [
        one
        for one in sorted(weights, key=weights.__getitem__, reverse=True)
        if one == ball or weights[one] > total * (1 - SURE) / 4 or (is_rival and one == nearest)
    ]
    candidates = [_candidate(scene, contacts, one, weights[one] / total, touches, touch, t_s) for one in listed]
    is_followed = (bool(ball) or _was_followed(scene)) and not _deflected(scene, bends, t_s)
    is_known = is_followed and weighing.unknown < 0.1 * total
    speed_mm_s = touch.stride.speed_mm_s if touch else 0
    after = int(np.searchsorted(scene.frames_s, t_s, "right"))
    return FirstHit(
        ball,
        is_known and candidates[0].chance >= SURE,
        tuple(candidates if is_known else candidates[:1]),
        round(margin_mm, 1) if nearest else None,
        round(1000 * margin_mm / speed_mm_s, 1) if nearest and speed_mm_s else None,
        tuple(round(one, 4) for one in scene.frames_s[max(after - 1, 0) : after + 1]) * bool(ball),
        nearest,
    )


def _contact_s(scene: Scene, contacts: list[Contact], ball: str, touch: _Touch | None) -> float:
    """As the paths time it, if that is in its stride. Otherwise, as near to when the ball set off as may be."""
    course = scene.courses[ball]
    left_s = course.turns[0].t_s if course.moved else course.stayed_s
    start_s, end_s = (touch.stride.start_s, touch.stride.end_s) if touch else (left_s, left_s)
    start_s, end_s = start_s - scene.slack_s, end_s + scene.frame_s + scene.slack_s
    timed = (c.t_s for c in contacts if c.balls == {CUE, ball} and start_s < c.t_s < end_s)
    return next(timed, min(max(left_s, start_s), end_s - scene.frame_s))


def _candidate(
    scene: Scene,
    contacts: list[Contact],
    ball: str | None,
    chance: float,
    touches: dict[str, _Touch],
    lead: _Touch | None,
    lead_s: float,
) -> Candidate:
    """One in the same stride as the likeliest is timed by how much further the white had to run to it."""
    touch = touches.get(ball or "", lead)
    if not (ball and touch):
        return Candidate(ball, round(chance, 4), _contact_s(scene, contacts, ball, None) if ball else None)
    if lead and abs(touch.stride.start_s - lead.stride.start_s) < 1.5 * scene.frame_s:
        run_mm = max(lead.run_mm(scene.courses[ball], scene.ball_mm), 0.0) * (touch is not lead or ball not in touches)
        t_s, place = lead_s + run_mm / (lead.stride.speed_mm_s or math.inf), lead.place + run_mm * lead.direction
    else:
        t_s, place = _contact_s(scene, contacts, ball, touch), touch.place
    is_hidden = scene.is_hidden(CUE, touch.stride.start_s, touch.stride.end_s)
    return Candidate(ball, round(chance, 4), round(t_s, 4), None if is_hidden else (place.real, place.imag))


def _was_followed(scene: Scene) -> bool:
    """Until it stopped, or to the edge of the table."""
    white = scene.white
    has_stopped = abs(white.pieces[-1].velocity_at(white.seen_until_s)) < _CREEPING_MM_S
    return white.moved and (has_stopped or scene.inset_mm(white.at(white.seen_until_s)) < 120)


def _deflected(scene: Scene, bends: list[Bend], until_s: float) -> bool:
    """Did the white turn aside with no cause in sight? It may have met a ball that the camera has missed."""
    # Uneven frame times stretch a path but do not bend it.
    bending = replace(scene.noise, time_s=0.0)
    for turn in bends:
        errors_mm_s = (velocity_error_mm_s(piece, bending) for piece in (turn.before, turn.after or turn.before))
        kick = turn.kick / heading(turn.before.velocity)
        is_sharp = abs(kick.imag) > _ASIDE_MM_S + 4 * math.hypot(*errors_mm_s) or kick.real < -0.6 * abs(
            turn.before.velocity
        )
        if (
            is_sharp
            and turn.closes_s < until_s - scene.frame_s
            and not turn.before.still
            and not scene.is_hidden(CUE, turn.opens_s - _HALF_HIDDEN_S, turn.closes_s + _HALF_HIDDEN_S)
            and not scene.is_in_the_jaws(turn.place)
            and all(
                abs(turn.t_s - jump.t_s) > _AIRBORNE_S for jump in jumps(scene, min(until_s, scene.white.seen_until_s))
            )
        ):
            return True
    return False
