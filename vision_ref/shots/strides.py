"""The white's way from each sighting to the next, as it would have gone if it had met no ball until then."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vision_ref.arrays import Floats, Places
from vision_ref.domain.balls import CUE
from vision_ref.domain.plane import heading
from vision_ref.shots.cushions import walls
from vision_ref.shots.pieces import bell
from vision_ref.shots.scene import Scene

# Spin can speed a ball up a little after it was last measured.
SPIN_SHARE = 1.25
# Swerve and the nap bend the white's line by about the first angle, and a cushion by the second from a mirror's.
SWERVE, _OFF_A_CUSHION = 0.006, 0.15
_REBOUND_ODDS = 0.3
_LINE_SIGHTINGS, _SPEED_STEPS = 7, 3
_SLACK_MM = 3.0
# The centre of a blurred streak is out by about this long's travel.
_BLUR_S = 0.00015
# A ball that is hit in the last pictures of a shot has no time to show it.
_SHOWING_S = 0.1


class Line(NamedTuple):
    """A direction, its error in radians, and the chance that the white is on it."""

    direction: complex
    spread: float
    chance: float = 1.0


@dataclass(frozen=True)
class Stride:
    """`end` is None if the white was not seen again, and `speed_mm_s` is 0 unless it was measured."""

    start_s: float
    end_s: float
    start: complex
    end: complex | None
    # The likelier first. One is straight on, and the other is for a white that has just come off a cushion.
    lines: tuple[Line, Line]
    error_mm: float
    speed_mm_s: float
    # The longest that its way can have been, and the least that it can have set out at.
    reach_mm: float
    slowest_mm_s: float

    def way_mm(self, places: Places) -> Floats:
        """From these places to its end."""
        return np.zeros(places.shape) if self.end is None else np.abs(self.end - places)


def strides_of(scene: Scene) -> Iterator[Stride]:
    """The first is the stroke, from the whole of its rest to its first sighting away from that."""
    white, (times, places) = scene.white, scene.sightings[CUE]
    home = int(np.searchsorted(times, white.stayed_s, "right")) - 1
    seen = np.array([white.rest, *places[home + 1 :]])
    ends_s = [*times[home + 1 :].tolist(), max(scene.end_s - _SHOWING_S, times[-1] + 1e-3)]
    ends, chords_mm = [*seen[1:].tolist(), None], np.append(np.abs(np.diff(seen)), 0)
    spans_s = ends_s - times[home:]
    speeds = chords_mm / spans_s
    span_s = float(np.diff([*times[: home + 1], ends_s[0]]).max())
    top_mm_s, anywhere = scene.hardest_stroke_mm_s(span_s), (Line(1, math.pi), Line(1, math.pi, 0))
    reach_mm, slowest_mm_s = top_mm_s * span_s + _SLACK_MM, max(0.6 * scene.top_mm_s, speeds[0])
    stride = Stride(times[0], ends_s[0], white.rest, ends[0], anywhere, scene.noise.place_mm, 0, reach_mm, slowest_mm_s)
    yield stride
    # A white that was last seen between the jaws has gone down.
    for step in range(1, len(seen) - scene.is_in_the_jaws(complex(seen[-1]))):
        error_mm = math.hypot(scene.noise.place_mm * scene.noise.doubt**0.5, _BLUR_S * speeds[step - 1], 0.4)
        # The stroke came at some time between two pictures, so the first step shows only part of its speed.
        is_timed = step > 1
        lately_mm_s = SPIN_SHARE * speeds[:step][-_SPEED_STEPS:].max() if is_timed else top_mm_s
        reach_mm = max(lately_mm_s * (spans_s[step] + 2 * scene.noise.time_s), chords_mm[step])
        stride = Stride(
            ends_s[step - 1],
            ends_s[step],
            complex(seen[step]),
            ends[step],
            _lines(scene, stride, seen[: step + 1][-_LINE_SIGHTINGS:], error_mm),
            error_mm,
            float(speeds[step - 1]) * is_timed,
            reach_mm + _SLACK_MM + 3 * error_mm,
            0.85 * speeds[step - 1 : step + 1].max(),
        )
        yield stride


def _lines(scene: Scene, last: Stride, places: Places, error_mm: float) -> tuple[Line, Line]:
    """The way into the last of these, from as far back as lessens its error. A bend adds to that."""
    offsets, place = places[-1] - places[:-1], complex(places[-1])
    asides_mm = np.abs((offsets * np.exp(-1j * np.angle(offsets))[:, None]).imag)
    spreads = np.hypot(1.4 * error_mm, 4 * np.triu(asides_mm).max(1)) / (np.abs(offsets) + 1e-6) + SWERVE
    wall = min(walls(scene.table, scene.ball_mm), key=lambda wall: abs(wall.mirrored(place) - last.start))
    by_the_wall, was = wall.mirrored(place) - last.start, last.lines[0]
    turns = np.array([cmath.phase(way / was.direction) for way in (place - last.start, by_the_wall)])
    straight, rebounded = bell(turns / (was.spread + spreads[-1] + np.array([0, _OFF_A_CUSHION / 2])))
    rebounded *= _REBOUND_ODDS * (abs(by_the_wall) < last.reach_mm)
    share = float(rebounded / (straight + rebounded))
    onward = Line(heading(complex(offsets[spreads.argmin()])), float(spreads.min()), 1 - share)
    back = Line(heading(place - wall.mirrored(last.start)), float(spreads[-1]) + _OFF_A_CUSHION, share)
    return (back, onward) if share > 0.5 else (onward, back)
