"""Where the bed ends and the pockets begin."""

from dataclasses import dataclass

from vision_ref.domain.plane import dot, heading
from vision_ref.domain.table import Pocket, Table
from vision_ref.track.tracks import Track

# A ball falls when its centre is about this far short of a corner, or this far past the side noses.
_CORNER_LIP_MM, _SIDE_LIP_MM = 16.0, 6.0
# Tables differ, so a ball seen at rest is down only when it is this far past the nominal lip.
_LIP_DOUBT_MM = 14.0
# A ball's centre this near a pocket's centre is between the jaws.
_MOUTH_MM = 125.0


@dataclass(frozen=True)
class Pockets:
    table: Table
    ball_mm: float

    def nearest(self, place: complex) -> tuple[Pocket, float]:
        return self.table.nearest_pocket((place.real, place.imag))

    def inset_mm(self, place: complex) -> float:
        return self.table.inset_mm((place.real, place.imag))

    def outwards(self, pocket: Pocket) -> complex:
        end, _, side = pocket.partition("-")
        return heading(complex({"head": -1, "side": 0, "foot": 1}[end], -1 if side == "left" else 1))

    def past_lip_mm(self, place: complex, pocket: Pocket) -> float:
        x_mm, y_mm = self.table.pocket_mm(pocket)
        mouth = complex(min(max(x_mm, 0), self.table.length_mm), min(max(y_mm, 0), self.table.width_mm))
        lip_mm = _SIDE_LIP_MM if pocket.startswith("side") else -_CORNER_LIP_MM
        return dot(place - mouth, self.outwards(pocket)) - lip_mm

    def mouth_at(self, place: complex) -> Pocket | None:
        pocket, distance_mm = self.nearest(place)
        return pocket if distance_mm < _MOUTH_MM else None

    def in_play(self, place: complex) -> bool:
        inset_mm = self.inset_mm(place)
        if inset_mm > self.ball_mm:
            return True
        pocket = self.mouth_at(place)
        if pocket and self.past_lip_mm(place, pocket) > _LIP_DOUBT_MM:
            return False
        return inset_mm > (-0.4 * self.ball_mm if pocket else -0.1 * self.ball_mm)

    def swallowed(self, ball: Track) -> Pocket | None:
        """The pocket that a ball was in, or about to be in, when it was last seen."""
        for place in (ball.place, ball.place + 0.02 * ball.velocity, ball.place + 0.04 * ball.velocity):
            pocket = self.mouth_at(place)
            if pocket and self.past_lip_mm(place, pocket) > -0.3 * self.ball_mm:
                return pocket
        return None
