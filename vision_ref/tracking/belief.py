"""Which scans to believe. A picture that is missing, unreadable or stuck is no evidence that nothing moved."""

from dataclasses import replace

from vision_ref.domain.evidence import Blind
from vision_ref.domain.scans import Detection, Scan
from vision_ref.domain.table import Table
from vision_ref.tracking.runs import PLAIN_SCORE, Runs

LOST = "Frames were lost."
FROZEN = "The picture froze."

# In grey levels: coding changes a repeated picture by less than the first, and a ball's going by more than the second.
_REPEAT_LEVEL, _JUMP_LEVEL = 14, 28
# A dozing camera is looked at some six times a second, so only a longer step is a loss.
LONGEST_STEP_S = 0.2
# In a longer blind spell a whole shot can be played, so one that it falls in is an unseen stretch.
LONGEST_BLIND_S = 2.2
# A ball this fast does not stop between two pictures. If it seems to, the picture is given this long to come back.
_UNSTOPPABLE_MM_S, _LONGEST_STALL_S = 60.0, 3.0
# A wandering centre can seem fast for a step, but gets nowhere in this long.
_ROLL_S = 0.09
# As the white scores with a cue's tip over it.
_HALF_HIDDEN_SCORE = 0.6


class Belief:
    """Takes scans in turn. Those that repeat a picture are taken back if the balls turn out to have moved meanwhile."""

    def __init__(self, table: Table, ball_mm: float, patterned: bool) -> None:
        self._table, self._ball_mm = table, ball_mm
        self.runs = Runs(ball_mm, patterned)
        self.scans: list[Scan] = []
        self._spells: list[Blind] = []
        self._fault: Scan | None = None
        # How many of the scans there were up to the last that showed a change, and what was rolling in that one.
        self._fresh = 0
        self.rolling: list[Detection] = []

    @property
    def is_stalled(self) -> bool:
        return bool(self.rolling) and 0 < self.scans[-1].t_s - self._fresh_s < _LONGEST_STALL_S

    @property
    def is_rolling(self) -> bool:
        return bool(self.rolling) and self.scans[-1].t_s - self._fresh_s < _LONGEST_STALL_S

    @property
    def is_still(self) -> bool:
        """Whether every picture has only repeated the first."""
        return self._fresh == 1 and not self._spells

    @property
    def is_creeping(self) -> bool:
        """Whether a ball that rolled has yet to come to rest."""
        plain = (run for run in self.runs.open if run.last.detection.score > PLAIN_SCORE and not run.is_resting)
        return any(abs(run.last.place - run.first.place) > 3 * run.last.error_mm for run in plain)

    @property
    def blind(self) -> tuple[Blind, ...]:
        """With the spell that is not yet over."""
        if self._fault and self.scans:
            return (*self._spells, Blind(self.scans[-1].t_s, self._fault.t_s, self._fault.fault or LOST))
        return (*self._spells, *([Blind(self._fresh_s, self.scans[-1].t_s, FROZEN)] if self.is_stalled else []))

    @property
    def _fresh_s(self) -> float:
        return self.scans[self._fresh - 1].t_s

    def add(self, scan: Scan) -> None:
        if scan.fault:
            self._fault = scan
            return
        places = {detection.place for detection in scan.detections}
        is_repeat = bool(self.scans) and scan.stir < _REPEAT_LEVEL and not self._has_changed(places)
        if is_repeat and self.is_rolling:
            # In a picture that is shown again, coding noise may still have some balls measured afresh.
            scan = replace(scan, detections=self.scans[-1].detections)
        why, self._fault = self._fault and self._fault.fault, None
        if self._fresh < len(self.scans) and not is_repeat and self._has_jumped(scan, places):
            self.runs.retract(self._fresh_s)
            del self.scans[self._fresh :]
            why = why or FROZEN
        if self.scans and scan.t_s - self.scans[-1].t_s > LONGEST_STEP_S:
            self._spells.append(Blind(self.scans[-1].t_s, scan.t_s, why or LOST))
        self.scans.append(scan)
        self.runs.add(scan)
        if not is_repeat:
            self._fresh = len(self.scans)
            self.rolling = self._rolling_in(scan)

    def _has_changed(self, places: set[complex]) -> bool:
        """A faint detection may come and go with the coding's noise. While any ball rolls, it alone tells."""
        if self.is_rolling:
            return any(all(abs(one.place - place) > one.error_mm for place in places) for one in self.rolling)
        return any(one.place not in places for one in self.scans[-1].detections if one.score > PLAIN_SCORE)

    def _has_jumped(self, scan: Scan, places: set[complex]) -> bool:
        """One ball alone may have been struck after a pause. Some cameras show every picture twice."""
        gone = [one for one in self.scans[-1].detections if one.place not in places]
        far = [one for one in gone if all(abs(one.place - other) > self._ball_mm / 3 for other in places)]
        is_doubled = len(self.scans) == self._fresh + 1 and bool(gone)
        is_brief = scan.t_s - self._fresh_s < LONGEST_STEP_S
        is_sudden = sum(one.score > PLAIN_SCORE for one in far) > 1 and scan.stir > _JUMP_LEVEL
        return is_doubled or is_sudden or bool(set(self.rolling).intersection(gone if is_brief else far))

    def _rolling_in(self, scan: Scan) -> list[Detection]:
        """The plain detections on the bed that are in a new place, if a fair one has left an old place."""
        earlier = next((one for one in reversed(self.scans) if one.t_s < scan.t_s - _ROLL_S), self.scans[0])
        least_mm = _UNSTOPPABLE_MM_S * min(scan.t_s - earlier.t_s, LONGEST_STEP_S)
        come, gone = _apart(scan, earlier, least_mm, PLAIN_SCORE), _apart(earlier, scan, least_mm, _HALF_HIDDEN_SCORE)
        return [one for one in come if gone and self._table.inset_mm((one.place.real, one.place.imag)) > 0]


def _apart(scan: Scan, other: Scan, least_mm: float, least_score: float) -> list[Detection]:
    """The detections of one scan that have none near them in the other."""
    places = {one.place for one in other.detections}
    plain = (one for one in scan.detections if one.score > least_score and one.place not in places)
    return [one for one in plain if all(abs(one.place - place) > least_mm + one.error_mm for place in places)]
