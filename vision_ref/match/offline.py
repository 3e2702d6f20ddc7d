"""Ruling on a whole recording. Each ruling is the record's at the end, so the play that follows has had its say."""

from collections.abc import Callable

from vision_ref.domain.documents import Document
from vision_ref.domain.observations import Observation, Unseen
from vision_ref.domain.shots import Shot
from vision_ref.domain.table import Table
from vision_ref.match.config import MatchConfig
from vision_ref.match.match import Match
from vision_ref.match.text.views import ruling_at

OnFault = Callable[[Exception], None]


class VideoMatch:
    """Takes a recording's observations in turn."""

    def __init__(self, config: MatchConfig, on_fault: OnFault | None = None) -> None:
        self.match, self._on_fault = Match(config), on_fault
        self._numbers: list[int] = []

    def observe(self, observation: Observation, table: Table) -> None:
        number, self.match = (
            len(self.match.records) + 1,
            observed_anyway(self.match, observation, table, self._on_fault),
        )
        if isinstance(observation, Shot):
            self._numbers.append(number if len(self.match.records) == number else 0)

    def rulings(self) -> list[Document | None]:
        """One for each shot, in order; None for a shot between frames, or one on which the rules failed."""
        match = self.match.finish()
        return [_unasked(match, number) for number in self._numbers]


def _unasked(match: Match, number: int) -> Document | None:
    """What follows in each case is the whole answer, so nothing is said of a review that nobody was shown."""
    if (index := match.history.ruled_index(number)) is None:
        return None
    step, ruling = match.steps[index], ruling_at(match, index)
    return ruling | {"note": step.doubt} if step.awaits_word else ruling


def observed_anyway(match: Match, observation: Observation, table: Table, on_fault: OnFault | None) -> Match:
    """A fault in ruling goes to `on_fault`, if there is one, and the shot counts as one that was not seen."""
    try:
        return match.observe(observation, table)
    except Exception as error:
        if on_fault is None:
            raise
        on_fault(error)
    return observed_anyway(match, unruled(observation), table, on_fault) if isinstance(observation, Shot) else match


def unruled(shot: Shot) -> Unseen:
    return Unseen(shot.start_s, shot.end_s, "The referee had a fault in ruling on this shot", shot.before, shot.after)
