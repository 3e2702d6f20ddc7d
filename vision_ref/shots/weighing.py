"""How likely each ball is to have been the white's first hit.

Each is weighed at each stride of the white. It must be the first in the white's way, it must not be seen to stay
where it was afterwards, and no other ball may have left before. "No ball" and "none of these" are weighed too.
"""

from dataclasses import dataclass

import numpy as np

from vision_ref.arrays import Floats
from vision_ref.domain.balls import CUE
from vision_ref.domain.plane import heading
from vision_ref.shots.alibis import Alibis
from vision_ref.shots.contacts import Contact
from vision_ref.shots.course import Bend, Course, velocity_error_mm_s
from vision_ref.shots.pieces import bell
from vision_ref.shots.scene import Scene
from vision_ref.shots.strides import Stride, strides_of
from vision_ref.shots.trials import TRIALS, Departure, meetings_in

# A ball sets off that the white was not seen to reach: it was hit all the same, or by a ball that the camera missed.
_UNREACHED = 3e-5
# The white goes through a ball that stays, as it jumps or as that is none; or runs straight on from a full hit.
_THROUGH, _UNTURNED = 0.02, 0.01
# A hit that takes less than this share of the white's speed does not show in its path.
_THIN = 0.15
# The balls leave in a way that no version foresees.
_UNFORESEEN = 1e-5
# A break is played at some other ball of the rack, against at the front one.
_NOT_THE_FRONT = 0.03
# A ball that hardly stirs does not show when it was touched, and a later time would rob the shooter of a cushion.
_LATER_TOUCH = 50.0
_NEGLIGIBLE = 1e-4
_ON_A_CUSHION_MM = 8.0


@dataclass(frozen=True)
class Touch:
    """Where and which way the white met a ball in one stride, on average over the versions in which it did."""

    weight: float
    stride: Stride
    place: complex
    direction: complex


class Weighing:
    """`bends` are the white's turns that no cushion explains. `weights` are by ball, with None for no ball."""

    def __init__(self, scene: Scene, contacts: list[Contact], bends: list[Bend], is_break: bool) -> None:
        self._scene, self._bends = scene, [*bends, *scene.white.open_turns]
        self._alibis = alibis = Alibis(scene)
        firsts = zip(alibis.courses, alibis.left_first, strict=True)
        self._departures = [_departure(scene, contacts, *each) for each in firsts]
        # For each version: its weight while it has met nothing, and with each ball as its first.
        self._free, self._hits = np.ones(TRIALS), np.zeros((len(alibis.courses), TRIALS))
        # The same again, times how well the balls then leave as they were seen to.
        self._fitted = self._hits.copy()
        self.touches: dict[str | None, Touch] = {}
        unreached = np.zeros(len(alibis.courses))
        for stride in strides_of(scene):
            lateness = alibis.lateness(stride.start_s)
            odds = self._free.mean() * lateness
            unreached = np.maximum(unreached, _UNREACHED * odds * (alibis.left_s <= stride.end_s))
            if odds.max(initial=0) <= _NEGLIGIBLE * self._hits.mean(1).max(initial=0):
                break
            self._play(stride, lateness)
        hits, fitted = self._hits.mean(1), self._fitted.mean(1) * alibis.left_first
        # How the balls left only shares out the weight of those that left first.
        hits = np.where(alibis.left_first, fitted * hits[alibis.left_first].sum() / (fitted.sum() + 1e-300), hits)
        away_mm = np.abs(alibis.rests - scene.white.rest)
        hits *= _NOT_THE_FRONT ** (is_break & (away_mm > away_mm.min(initial=np.inf)))
        self.unknown = float(unreached.max(initial=0))
        self.weights: dict[str | None, float] = {None: float(self._free.mean()) * alibis.unhit}
        self.weights |= zip((course.ball for course in alibis.courses), (hits + unreached).tolist(), strict=True)

    def _play(self, stride: Stride, lateness: Floats) -> None:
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
        weights = self._free * met.weight * likely * lateness[struck]
        self._free = np.minimum(self._free, np.where(met.is_in_the_way, _THROUGH * (1 - likely), 1))
        fit = met.fit([self._departures[index] for index in near]) + _UNFORESEEN if alibis.left_first.sum() > 1 else 1
        lead = np.where(alibis.has_moved, 1, _LATER_TOUCH)
        for index in np.unique(struck[weights > 0]).tolist():
            own, ball = weights * (struck == index), alibis.courses[index].ball
            self._hits[index] = np.maximum(self._hits[index], own)
            self._fitted[index] = np.maximum(self._fitted[index], own * fit)
            place, direction = (complex(np.average(one, weights=own)) for one in (met.place, met.direction))
            touch = Touch(float(own.sum()), stride, place, heading(direction))
            if ball not in self.touches or touch.weight > self.touches[ball].weight * lead[index]:
                self.touches[ball] = touch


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
