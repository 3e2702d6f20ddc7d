"""Keeping the shots of a recording, and ruling on each as it is read, since a ruling says what to expect next."""

import logging
from dataclasses import dataclass, replace

from vision_ref.analysis.observer import Observer
from vision_ref.analysis.pace import Pace
from vision_ref.analysis.setup import Setup
from vision_ref.camera.calibration import Calibration
from vision_ref.domain.documents import Document
from vision_ref.domain.observations import Observation, Unseen
from vision_ref.domain.scans import Scan
from vision_ref.domain.shots import Shot
from vision_ref.match.config import MatchConfig
from vision_ref.match.offline import VideoMatch


@dataclass(frozen=True)
class Findings:
    shots: tuple[Shot, ...]
    rulings: tuple[Document | None, ...]
    unseen: tuple[Unseen, ...]
    pace: Pace


class FileObserver(Observer):
    def __init__(self, setup: Setup, config: MatchConfig | None, keeps_paths: bool) -> None:
        super().__init__(setup)
        self._ruled, self._keeps_paths = config and VideoMatch(config, _log_fault), keeps_paths
        self._pace = Pace()
        self._shots: list[Shot] = []
        self._unseen: list[Unseen] = []

    def read(self, scan: Scan) -> list[Observation]:
        seen = super().read(scan)
        if not self._pace.has_seen_enough:
            self._pace.watch(scan.t_s * self._setup.slowed, self.balls)
        return seen

    def findings(self) -> Findings:
        rulings = self._ruled.rulings() if self._ruled else [None] * len(self._shots)
        return Findings(tuple(self._shots), tuple(rulings), tuple(self._unseen), self._pace)

    def _given(self, seen: Observation, calibration: Calibration) -> Observation:
        kept = given = super()._given(seen, calibration)
        if isinstance(given, Shot):
            kept = self._pace.checked(given)
            self._shots.append(kept := kept if self._keeps_paths else _with_ends_only(kept))
        elif isinstance(given, Unseen):
            self._unseen.append(given)
        if self._ruled:
            self._ruled.observe(kept, calibration.table)
            self.expectation = self._ruled.match.expectation
        return given


def _with_ends_only(shot: Shot) -> Shot:
    return replace(shot, paths=tuple(replace(path, points=path.points[-1:]) for path in shot.paths))


def _log_fault(error: Exception) -> None:
    logging.getLogger(__name__).error("The referee had a fault in ruling, and goes on.", exc_info=error)
