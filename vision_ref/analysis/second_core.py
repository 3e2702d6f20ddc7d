"""Reading a recording's scans in a second process, while this one goes on to its later pictures."""

from vision_ref.analysis.file_observer import FileObserver, Findings
from vision_ref.analysis.setup import Setup
from vision_ref.camera.calibration import Calibration
from vision_ref.domain.observations import Observation
from vision_ref.domain.scans import Scan
from vision_ref.helper_process import HelperProcess
from vision_ref.match.config import MatchConfig
from vision_ref.tracking.rack import is_packed

# Making this many scans takes longer than reading a break does, so the first process is seldom kept waiting.
_BATCH = 400


class ObserverOnSecondCore(FileObserver):
    """It finds the same, but gives its observations up to two batches late, and cannot say where the `balls` are."""

    def __init__(self, setup: Setup, config: MatchConfig | None, keeps_paths: bool) -> None:
        super().__init__(setup, None, keeps_paths)
        self._helper = HelperProcess(FileObserver, setup, config, keeps_paths)
        self._calibration: Calibration | None = None
        self._unsent: list[Scan] = []
        self._seen: list[Observation] = []
        self._is_reading = self._has_spoken = False

    @property
    def in_shot(self) -> bool:
        self._catch_up()
        return self._helper.ask(_in_shot)

    def calibrate(self, calibration: Calibration) -> None:
        self._catch_up()
        self._calibration = calibration
        self._helper.ask(FileObserver.calibrate, calibration)

    def read(self, scan: Scan) -> list[Observation]:
        self._unsent.append(scan)
        if self._cannot_wait(scan):
            self._catch_up()
        elif len(self._unsent) >= _BATCH:
            self._send()
        seen, self._seen = self._seen, []
        self._has_spoken |= bool(seen)
        return seen

    def finish(self) -> list[Observation]:
        self._catch_up()
        return self._seen + self._helper.ask(FileObserver.finish)

    def findings(self) -> Findings:
        return self._helper.ask(FileObserver.findings)

    def close(self) -> None:
        self._helper.close()

    def _cannot_wait(self, scan: Scan) -> bool:
        """The first layout is measured in its own picture, and a rack at the head turns the table for the next."""
        if not (self._calibration and self._has_spoken):
            return self._calibration is not None
        middle_mm = self._calibration.table.length_mm / 2
        at_the_head = [one.place for one in scan.detections if one.place.real < middle_mm]
        return is_packed(at_the_head, self._calibration.ball_mm)

    def _send(self) -> None:
        """Takes in what the last batch gave, and starts the next if there is one."""
        self._seen += self._helper.answer() if self._is_reading else []
        scans, self._unsent, self._is_reading = self._unsent, [], bool(self._unsent)
        if scans:
            self._helper.start(_read_all, scans)

    def _catch_up(self) -> None:
        while self._unsent or self._is_reading:
            self._send()


def _read_all(observer: FileObserver, scans: list[Scan]) -> list[Observation]:
    return [one for scan in scans for one in observer.read(scan)]


def _in_shot(observer: FileObserver) -> bool:
    return observer.in_shot
