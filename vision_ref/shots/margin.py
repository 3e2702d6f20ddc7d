"""How near the white came to any other ball before its first hit."""

import math

import numpy as np

from vision_ref.domain.balls import CUE
from vision_ref.shots.scene import Scene

_STEP_S, _MOST_STEPS = 0.004, 600


def nearest_pass(scene: Scene, struck: str | None, until_s: float, contact: complex | None) -> tuple[str | None, float]:
    """The ball and the gap in mm. `contact` is the white's place at `until_s`. What was out of sight is left out."""
    white = scene.white
    others = [course for course in scene.courses.values() if course.ball not in (CUE, struck)]
    if not others or not white.moved:
        return None, math.inf
    start_s, end_s = white.turns[0].t_s, min(until_s, white.seen_until_s)
    times = np.linspace(start_s, max(end_s, start_s), 2 + min(int(abs(end_s - start_s) / _STEP_S), _MOST_STEPS))
    places = np.array([white.at(t_s) for t_s in times.tolist()])
    if contact is not None:
        places[-1] = contact
    seen = np.array([not any(gap.start_s < t_s < gap.end_s for gap in scene.gaps[CUE]) for t_s in times[1:]])
    starts, steps = places[:-1], np.diff(places) * seen
    starts = np.where(seen, starts, places[0])
    offsets = np.array([course.rest for course in others])[:, None] - starts
    along = np.clip((offsets * np.conj(steps)).real / np.maximum(np.abs(steps) ** 2, 1e-9), 0, 1)
    apart_mm = np.abs(offsets - along * steps).min(1)
    return others[int(apart_mm.argmin())].ball, max(float(apart_mm.min()) - scene.ball_mm, 0.0)
