"""Everything that was seen from one rest to the next. It is all that crosses from pictures to reasoning."""

from dataclasses import dataclass

from vision_ref.domain.balls import BallSet
from vision_ref.domain.scans import Colour, Scan
from vision_ref.domain.shots import Concern

# Earlier than any picture.
LONG_AGO_S = -1e6


@dataclass(frozen=True, slots=True, eq=False)
class Known:
    """A ball as earlier segments left it. One that the set has no room for, such as a second white, has no id."""

    id: str | None
    place: complex
    colour: Colour
    # Log-likelihoods of each id of the set: from where it stands now, and from where it stood before.
    look: tuple[float, ...]
    memory: tuple[float, ...] = ()
    # When a hand left it here, and when it was last seen.
    placed_s: float = LONG_AGO_S
    seen_s: float = LONG_AGO_S
    # The last shot was cut short, and this ball was still on its way.
    rolling: bool = False
    # It has been seen well, with nothing near it, so it is no knuckle.
    proven: bool = False
    # Nothing was over it when its place was measured.
    exact: bool = False


@dataclass(frozen=True, slots=True)
class Physics:
    """How this table plays, as learnt from its own shots."""

    rolling_mm_s2: float = 110.0
    # The share of its speed towards a cushion that a ball has just after it.
    rebound: float = 0.75


@dataclass(frozen=True, slots=True)
class Segment:
    balls: BallSet
    scans: tuple[Scan, ...]
    before: tuple[Known, ...] = ()
    physics: Physics = Physics()
    white_in_hand: bool = False
    # Its first scan is the first that was seen of the table, so the balls may have been rolling already.
    opens: bool = True
    # The balls that have been touched since the last shot.
    touches: tuple[Concern, ...] = ()

    @property
    def places(self) -> dict[str, complex]:
        """Where each ball of the set lay before."""
        return {ball.id: ball.place for ball in self.before if ball.id}
