"""Everything measured about one shot, ready to be explained."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vision_ref.arrays import Floats, Places
from vision_ref.domain.balls import CUE
from vision_ref.domain.shots import BallPath
from vision_ref.domain.table import JAW_MM, Table
from vision_ref.shots.course import Bend, Course, final_place, loosened, trace
from vision_ref.shots.gaps import Gap, find_gaps
from vision_ref.shots.pieces import Noise, measure_noise

_WOBBLE_MM = 5.0
_SHARP_MM_S = 200.0
_LOST_MM_S2, _MOST_LOST_MM_S = 15000.0, 4500.0


@dataclass(frozen=True)
class Scene:
    table: Table
    ball_mm: float
    courses: dict[str, Course]
    noise: Noise
    frame_s: float
    # When the white was seen.
    frames_s: tuple[float, ...]
    gaps: dict[str, tuple[Gap, ...]]
    # The last frame in which any ball was seen.
    end_s: float
    # Each ball's times and places, as they were measured.
    sightings: dict[str, tuple[Floats, Places]]

    @property
    def white(self) -> Course:
        return self.courses[CUE]

    @property
    def stroke(self) -> Bend | None:
        """The white's first turn, if it is clean."""
        return next((turn for turn in self.white.turns[:1] if turn.simple), None)

    @cached_property
    def movers(self) -> list[Course]:
        return [course for course in self.courses.values() if course.moved]

    @cached_property
    def slack_s(self) -> float:
        """How far outside the gap between two samples an event may seem to lie."""
        return 0.35 * self.frame_s + 2 * self.noise.time_s

    @cached_property
    def top_mm_s(self) -> float:
        """The fastest that any ball was seen to go."""
        steps = (
            np.abs(np.diff(places)) / np.maximum(np.diff(times), self.frame_s)
            for times, places in self.sightings.values()
        )
        return float(np.concatenate(list(steps)).max(initial=0))

    def hardest_stroke_mm_s(self, unseen_s: float) -> float:
        """A stroke's speed is shared among the balls. The longer it was unseen, the more may have been lost."""
        return 2 * self.top_mm_s + min(_LOST_MM_S2 * unseen_s, _MOST_LOST_MM_S)

    def is_hidden(self, ball: str, start_s: float, end_s: float) -> bool:
        return any(gap.overlaps(start_s, end_s) for gap in self.gaps[ball])

    def inset_mm(self, place: complex) -> float:
        return self.table.inset_mm((place.real, place.imag))

    def is_in_the_jaws(self, place: complex) -> bool:
        return self.table.nearest_pocket((place.real, place.imag))[1] < JAW_MM

    def unexplained(self, course: Course, events_s: list[float]) -> list[Bend]:
        """Its sharp turns that none of these times of its events accounts for."""
        sharp = [turn for turn in course.real_turns if abs(turn.kick) > _SHARP_MM_S and turn is not self.stroke]
        return [turn for turn in sharp if not any(turn.spans(t_s, self.slack_s) for t_s in events_s)]

    def loosened(self, events_s: dict[str, list[float]]) -> "Scene":
        """Any two samples make a piece. One that ends in a turn with no cause was not a real one."""
        courses = dict(self.courses)
        for course in self.movers:
            turns = self.unexplained(course, events_s.get(course.ball, []))
            doubtful = {piece for turn in turns for piece in turn.pieces if piece.samples == 2}
            if doubtful:
                courses[course.ball] = loosened(course, doubtful, self.noise, self.frame_s)
        return self if courses == self.courses else replace(self, courses=courses)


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
    end_s = max(float(times[-1]) for times, _ in runs.values())
    gaps = {ball: find_gaps(times, places, frame_s, end_s) for ball, (times, places) in runs.items()}
    return Scene(table, ball_mm, courses, noise, frame_s, tuple(runs[CUE][0][1:].tolist()), gaps, end_s, runs)
