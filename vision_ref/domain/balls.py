"""Balls, their names and the sets that they come in."""

from dataclasses import dataclass
from enum import StrEnum

CUE = "cue"
BLACK = "black"


class Kind(StrEnum):
    CUE = "cue"
    BLACK = "black"
    RED = "red"
    YELLOW = "yellow"
    SOLID = "solid"
    STRIPE = "stripe"


class BallSet(StrEnum):
    RED_YELLOW = "red-yellow"
    NUMBERED = "numbered"
    COWBOY = "cowboy"

    @property
    def ids(self) -> tuple[str, ...]:
        """Every ball of the set, the white first. The 8 is always called `black`."""
        if self is BallSet.COWBOY:
            return (CUE, "1", "3", "5")
        if self is BallSet.NUMBERED:
            return (CUE, *(BLACK if number == 8 else str(number) for number in range(1, 16)))
        return (CUE, BLACK, *(f"{colour}-{index}" for colour in ("red", "yellow") for index in range(1, 8)))

    @property
    def ball_mm(self) -> float:
        """The usual diameter of the object balls."""
        return 50.8 if self is BallSet.RED_YELLOW else 57.15

    def number_of(self, ball_id: str) -> int | None:
        if ball_id == BLACK:
            return 8 if self is BallSet.NUMBERED else None
        return int(ball_id) if ball_id.isdigit() else None


def kind_of(ball_id: str) -> Kind:
    if ball_id.isdigit():
        return Kind.SOLID if int(ball_id) < 8 else Kind.STRIPE
    return Kind(ball_id.partition("-")[0])


@dataclass(frozen=True, slots=True)
class Ball:
    """A ball on the table: its centre in table millimetres and in source pixels."""

    id: str
    kind: Kind
    number: int | None
    x_mm: float
    y_mm: float
    u_px: float
    v_px: float

    @property
    def position_mm(self) -> tuple[float, float]:
        return self.x_mm, self.y_mm
