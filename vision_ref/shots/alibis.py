"""What the object balls say of the first hit: one that was seen to stay was not hit, and none leaves before it."""

import numpy as np
from numpy.typing import NDArray

from vision_ref.arrays import Floats
from vision_ref.shots.pieces import bell
from vision_ref.shots.scene import Scene
from vision_ref.shots.strides import SPIN_SHARE, SWERVE, Stride

# Shifts, and the log odds that a ball which nothing has hit shows one, by an error of measuring or under a sleeve.
_SHIFTS_MM, _UNHIT_ODDS = (1.5, 2.0, 4.5, 12.0), (0.0, -1.0, -6.0, -11.0)
PLAIN_SHIFT_MM = _SHIFTS_MM[-1]
# A ball's measured centre may waver by this much as the white comes up to it.
_WAVER_MM = 10.0
# A ball that is hit may show it in a picture that is timed this much earlier, or not for as long as the second.
_EXPOSURE_S, _SHOWING_S = 0.006, 0.09
# Of a ball that slides and then rolls, on the slowest cloth.
_BRAKING_MM_S2 = 300.0
# Balls with less than this between them pass a blow on, and the first may hardly stir.
_FROZEN_MM = 4.0


class Alibis:
    """Every array has a row for each of `courses`."""

    def __init__(self, scene: Scene) -> None:
        self._scene, white = scene, scene.white
        self.courses = [course for course in scene.courses.values() if course is not white]
        self.rests = np.array([course.rest for course in self.courses], complex)
        has_stirred = np.array([course.moved for course in self.courses], bool)
        stayed_s = np.array([course.stayed_s for course in self.courses], float)
        # A ball that left before the white did was still rolling, or was touched. One beside it may only seem to.
        is_beside = np.abs(self.rests - white.rest) < scene.ball_mm + PLAIN_SHIFT_MM
        tells = has_stirred & (is_beside | (stayed_s > white.stayed_s - 1.5 * scene.frame_s))
        self._gone: list[tuple[Floats, Floats]] = []
        for course, counts in zip(self.courses, tells, strict=True):
            times_s, places = scene.sightings[course.ball]
            gone_mm = np.maximum.accumulate(np.abs(places - course.rest) * (times_s > course.stayed_s))
            # One that ends up near its place went no further than that, unless it plainly went and came back.
            self._gone.append((times_s, counts * np.minimum(gone_mm, max(course.shift_mm, gone_mm[-1] - _WAVER_MM))))
        # When each had plainly gone, and by when the first of them must have been hit to get so far.
        self.left_s = np.array(
            [times_s[gone_mm > PLAIN_SHIFT_MM].min(initial=np.inf) for times_s, gone_mm in self._gone]
        )
        self._quiet_odds = self._odds_by(float(stayed_s[np.isfinite(self.left_s)].min(initial=np.inf)))
        hit_s = (
            (times_s - gone_mm / (SPIN_SHARE * scene.top_mm_s + 1))[gone_mm > _SHIFTS_MM[2]]
            for times_s, gone_mm in self._gone
        )
        self._deadline_s = min((float(one.min(initial=np.inf)) for one in hit_s), default=np.inf) + _EXPOSURE_S
        # An error of measuring can pass for a slight shift. Either way, the ball took no harder a knock than that.
        shifts_mm = np.array([course.shift_mm for course in self.courses], float)
        self.has_moved = has_stirred & ((shifts_mm > _SHIFTS_MM[2]) | np.isfinite(self.left_s))
        self.left_first = tells & self.has_moved & (stayed_s < self._deadline_s + 1.5 * scene.frame_s)
        # How far each may have gone while it seemed to stay.
        self._unseen_mm = scene.noise.place_mm + np.minimum(shifts_mm, _SHIFTS_MM[1])
        is_against = np.abs(self.rests - self.rests[:, None]) < scene.ball_mm + _FROZEN_MM
        self._stayed_s = np.minimum(
            [course.seen_until_s for course in self.courses],
            np.where(is_against & self.has_moved, stayed_s, np.inf).min(1, initial=np.inf),
        )

    @property
    def unhit(self) -> float:
        """The odds of what they all did, if the white hit none."""
        return float(np.exp(_odds(self._gone_mm(np.inf)).sum()))

    def lateness(self, t_s: float) -> Floats:
        """The odds of what they had all done by the picture of this time, if the white had yet to hit this one.

        A hit that moves no ball explains nothing, so it must answer for all that happened until one did set off.
        """
        odds = self._odds_by(t_s + 0.4 * self._scene.frame_s)
        return np.where(self.has_moved, odds, np.minimum(odds, self._quiet_odds))

    def _odds_by(self, t_s: float) -> Floats:
        gone_mm = self._gone_mm(t_s)
        return np.asarray(np.exp(_odds(gone_mm).sum() - _odds(gone_mm) + _odds(gone_mm - _WAVER_MM)))

    def allow(
        self, struck: NDArray[np.intp], stride: Stride, run_mm: Floats, onward_mm: Floats, fullness: Floats
    ) -> Floats:
        """How well each hit fits the ball's having stayed, if it came as late and as softly as it can have."""
        scene = self._scene
        left_mm_s = np.sqrt(np.maximum(stride.slowest_mm_s**2 - 2 * _BRAKING_MM_S2 * run_mm, 0))
        kick_mm_s = np.maximum(left_mm_s, onward_mm / (stride.end_s - stride.start_s + 1e-6)) * fullness
        latest_s = min(stride.end_s + scene.slack_s, max(self._deadline_s, stride.start_s))
        stayed_s = np.maximum(self._stayed_s[struck] - latest_s, 0)
        due_mm = np.minimum(kick_mm_s * stayed_s, kick_mm_s**2 / (2 * _BRAKING_MM_S2))
        # A touch that does not move a ball does not turn the white, so it must lie on the way that the white took.
        is_on_the_way = np.where(stayed_s < _SHOWING_S, 1, SWERVE / stride.lines[0].spread)
        return np.asarray(is_on_the_way * bell(due_mm / self._unseen_mm[struck]))

    def _gone_mm(self, t_s: float) -> Floats:
        return np.array([gone_mm[times_s < t_s].max(initial=0) for times_s, gone_mm in self._gone])


def _odds(gone_mm: Floats) -> Floats:
    return np.interp(gone_mm, _SHIFTS_MM, _UNHIT_ODDS)
