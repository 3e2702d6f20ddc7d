"""Everything measured about one shot, ready to be explained."""

from dataclasses import dataclass

import numpy as np

from vision_ref.domain.balls import CUE
from vision_ref.domain.shots import BallPath
from vision_ref.domain.table import Table
from vision_ref.shots.course import Course, final_place, trace
from vision_ref.shots.pieces import Noise, measure_noise

_WOBBLE_MM = 5.0


@dataclass(frozen=True)
class Scene:
    table: Table
    ball_mm: float
    courses: dict[str, Course]
    noise: Noise
    frame_s: float
    # When the white was seen.
    frames_s: tuple[float, ...]

    @property
    def white(self) -> Course:
        return self.courses[CUE]

    @property
    def movers(self) -> list[Course]:
        return [course for course in self.courses.values() if course.moved]

    @property
    def slack_s(self) -> float:
        """How far outside the gap between two samples an event may seem to lie."""
        return 0.35 * self.frame_s + 2 * self.noise.time_s


def build_scene(paths: tuple[BallPath, ...], table: Table, ball_mm: float) -> Scene:
    runs = {
        path.ball: (np.array([p.t_s for p in path.points]), np.array([complex(p.x_mm, p.y_mm) for p in path.points]))
        for path in paths
    }
    noise = measure_noise(list(runs.values()))
    steps = np.concatenate([np.diff(times[1:]) for times, _ in runs.values()])
    frame_s = float(np.median(steps)) if len(steps) else 1 / 30
    shifts = np.array([final_place(times, places) - places[0] for times, places in runs.values()])
    still = shifts[np.abs(shifts) < _WOBBLE_MM]
    wobble = complex(np.median(still.real), np.median(still.imag)) if len(still) > 2 else 0j
    courses = {ball: trace(ball, times, places, wobble, noise, frame_s) for ball, (times, places) in runs.items()}
    return Scene(table, ball_mm, courses, noise, frame_s, tuple(runs[CUE][0][1:].tolist()))
