"""Between shots, every change on the table is handling or else an unseen stretch. Nothing is passed over.

A stroke moves the white. So object balls that move while it lies still and nothing rolls free were handled, and so
was a white in hand that moves alone and in sight. Any other change may have been a shot.
"""

import math
from collections.abc import Sequence

from vision_ref.domain.balls import CUE, Ball
from vision_ref.domain.observations import Unseen
from vision_ref.domain.table import Point
from vision_ref.track.sight import Eyesight

MISSED = "The balls moved, and no stroke was seen."
WHITE_MOVED = "The white moved, and no stroke was seen."
UNDER_WAY = "The balls were already moving when they came into view."

# Well over the error of two measurements by a camera that was knocked in between, and under a ball's radius.
_MOVED_MM = 20.0
# Less of the white's own will do, since other balls must have moved as well.
_STIRRED_MM = 8.0
# A white that touches nothing and goes no further than this was nudged, not played.
NUDGE_MM = 120.0
# How long an arm may keep the outcome hidden before the stretch is reported without it.
_PATIENCE_S = 4.0
# The white goes out of sight under the player's hand a moment before it is struck or lifted.
_LEAVING_S = 0.5


class Audit:
    """It outlives any one tracker, so that what changed across a blind spell or a fault is noticed too."""

    def __init__(self, sight: Eyesight) -> None:
        self._sight = sight
        self._layout: tuple[Ball, ...] | None = None
        self._white: Point | None = None
        # When the white was last seen where it now is, and where it was before that, if it has moved.
        self._there_s = 0.0
        self._left_s: float | None = None
        # It went, and not by a shot, so whatever happens until it is back is unseen too.
        self._white_is_lost = False
        self._why: str | None = None
        self._accepted_s = self._noticed_s = 0.0

    def accept(self, t_s: float, balls: tuple[Ball, ...]) -> None:
        """This layout has been explained."""
        self._layout, self._white = balls, _white_in(balls)
        self._accepted_s, self._there_s, self._left_s, self._why = t_s, t_s, None, None
        self._white_is_lost = False

    def give_up(self, start_s: float, why: str) -> None:
        """A shot was under way from this time, and cannot be followed to its end."""
        self._layout = self._layout or ()
        if self._why is None:
            self._left_s, self._why = start_s, why
        self._noticed_s = math.inf

    def note_stir(self, since_s: float) -> None:
        """The white may have moved since then, if another ball has been taken for it."""
        self._left_s = since_s if self._left_s is None else self._left_s

    def review(self, t_s: float, balls: tuple[Ball, ...], hidden: Sequence[str], in_hand: bool) -> list[Unseen]:
        """`balls` are at rest. Those that are `hidden` are where they were last seen, so a report waits for them."""
        if self._layout is None:
            self.accept(t_s, balls)
        self._follow_white(t_s, balls, CUE in hidden, in_hand)
        if self._why is None and self._left_s is not None and self._has_lost_any(balls):
            self._why, self._noticed_s = self._blind_then(self._left_s) or MISSED, t_s
        self._noticed_s = min(self._noticed_s, t_s)
        is_waiting = (hidden or self._white is None) and t_s - self._noticed_s < _PATIENCE_S
        return [] if is_waiting else self.close(t_s, balls)

    def close(self, t_s: float, balls: tuple[Ball, ...]) -> list[Unseen]:
        """Reports what is waiting to be."""
        if self._why is None or self._left_s is None:
            return []
        unseen = Unseen(min(self._left_s, t_s), t_s, self._why, self._layout or (), balls)
        self.accept(t_s, balls)
        self._white_is_lost = self._white is None
        return [unseen]

    def _follow_white(self, t_s: float, balls: Sequence[Ball], hidden: bool, in_hand: bool) -> None:
        was, white = self._white, _white_in(balls)
        self._white = was if was and white and math.dist(was, white) <= _MOVED_MM else white
        # If a ball still lies where the white was, only the names have changed, and it vouches for nothing.
        if (not _is_taken(was, balls) if was else white) and self._why is None:
            self._left_s, self._noticed_s = self._there_s, t_s
            if self._white_is_lost or (was and (white is None or math.dist(was, white) > NUDGE_MM)):
                self._why = self._blind_then(self._there_s) or (None if in_hand else WHITE_MOVED)
        elif was and (white is None or math.dist(was, white) > _STIRRED_MM):
            self.note_stir(self._accepted_s)
        if white and not hidden:
            self._there_s = t_s

    def _blind_then(self, t_s: float) -> str | None:
        return next((spell.why for spell in self._sight.spells if spell.overlaps(t_s, t_s + _LEAVING_S)), None)

    def _has_lost_any(self, balls: Sequence[Ball]) -> bool:
        """Balls that are only added were hidden before, or have been spotted."""
        return not all(_is_taken(old.position_mm, balls) for old in self._layout or () if old.id != CUE)


def _is_taken(place: Point, balls: Sequence[Ball]) -> bool:
    return any(math.dist(place, ball.position_mm) <= _MOVED_MM for ball in balls)


def _white_in(balls: Sequence[Ball]) -> Point | None:
    return next((ball.position_mm for ball in balls if ball.id == CUE), None)
