"""One ball between events: a leg of constant acceleration, and when it first touches something."""

import math
from dataclasses import dataclass
from enum import Enum, auto

from vision_ref.domain.plane import dot
from vision_ref.sim.kit import Kit, nearest_on, unit

GRAVITY_MM_S2 = 9810.0
# Side spin, as a speed of the ball's equator, wears off at this rate.
_SIDE_DECAY_MM_S2 = 300.0
_STILL_MM_S = 1e-6
_TOUCH_MM = 1e-4


class State(Enum):
    RESTING = auto()
    SLIDING = auto()
    ROLLING = auto()
    HOPPING = auto()
    LEAVING = auto()  # in the air, on its way off the table
    FALLING = auto()
    POCKETED = auto()
    CARRIED = auto()
    AWAY = auto()


ON_CLOTH = (State.RESTING, State.SLIDING, State.ROLLING)


@dataclass(frozen=True, slots=True)
class Motion:
    """`roll` is the velocity at which the ball's spin would be pure rolling; `side` is its equator's speed."""

    velocity: complex = 0j
    roll: complex = 0j
    side: float = 0.0


@dataclass(frozen=True, slots=True)
class Leg:
    """`end_s` is when the leg would end if nothing were in the way. `lift_mm` is the gap under the ball."""

    state: State
    start_s: float
    at: complex
    end_s: float = math.inf
    motion: Motion = Motion()
    acceleration: complex = 0j
    roll_rate: complex = 0j
    lift_mm: float = 0.0
    rise_mm_s: float = 0.0

    def position(self, t_s: float) -> complex:
        dt = t_s - self.start_s
        return self.at + (self.motion.velocity + self.acceleration * (dt / 2)) * dt

    def velocity(self, t_s: float) -> complex:
        return self.motion.velocity + self.acceleration * (t_s - self.start_s)

    def motion_at(self, t_s: float) -> Motion:
        dt, side = t_s - self.start_s, self.motion.side
        worn = math.copysign(max(abs(side) - _SIDE_DECAY_MM_S2 * dt, 0), side)
        return Motion(self.velocity(t_s), self.motion.roll + self.roll_rate * dt, worn)

    def lift_at_mm(self, t_s: float) -> float:
        dt = t_s - self.start_s
        gravity = GRAVITY_MM_S2 if self.state in (State.HOPPING, State.LEAVING, State.FALLING) else 0.0
        return self.lift_mm + (self.rise_mm_s - gravity * dt / 2) * dt


def on_cloth(kit: Kit, t_s: float, at: complex, motion: Motion) -> Leg:
    """A ball slides until its spin matches its speed, and then rolls to a stop."""
    slip, speed = motion.velocity - motion.roll, abs(motion.velocity)
    if abs(slip) > _STILL_MM_S:
        drag = -unit(slip) * kit.sliding_mm_s2
        return Leg(State.SLIDING, t_s, at, t_s + abs(slip) / (3.5 * kit.sliding_mm_s2), motion, drag, -2.5 * drag)
    if speed > _STILL_MM_S:
        drag = -unit(motion.velocity) * kit.rolling_mm_s2
        return Leg(State.ROLLING, t_s, at, t_s + speed / kit.rolling_mm_s2, motion, drag, drag)
    return Leg(State.RESTING, t_s, at)


def time_to_close(gap: float, rate: float, acceleration: float) -> float:
    """When a positive gap first reaches zero; infinity if it never does."""
    discriminant = rate * rate - 2 * acceleration * gap
    closing = math.sqrt(discriminant) - rate if discriminant >= 0 else 0.0
    return 2 * gap / closing if closing > 0 else math.inf


def first_touch(
    at: complex, velocity: complex, acceleration: complex, reach_mm: float, horizon_s: float, span: complex = 0j
) -> float:
    """When a moving point comes within reach of the origin, or of the segment from the origin to `span`.

    The obstacle is convex, so it lies wholly behind its nearest tangent. Stepping to that tangent can never
    pass a contact, however thin, and converges as Newton's method does.
    """
    t_s = 0.0
    while t_s <= horizon_s:
        offset = at + (velocity + acceleration * (t_s / 2)) * t_s
        if span:
            offset -= nearest_on(span, offset)
        distance = abs(offset)
        rate = dot(velocity + acceleration * t_s, offset) / distance
        gap = distance - reach_mm
        if gap < _TOUCH_MM and rate < -_STILL_MM_S:
            return t_s
        t_s += time_to_close(max(gap, _TOUCH_MM), rate, dot(acceleration, offset) / distance)
    return math.inf
