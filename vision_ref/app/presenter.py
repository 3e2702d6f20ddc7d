"""Tells the room: the pages, the signal board and the terminal."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from vision_ref.app.listener import Listener
from vision_ref.app.referee import Referee
from vision_ref.app.shot_clock import ShotClock
from vision_ref.app.state import call_line, lamps_for, state_document
from vision_ref.board.link import BoardLink
from vision_ref.board.signals import Sound, lamps_document, sounds_document
from vision_ref.domain.documents import Document
from vision_ref.domain.observations import Observation
from vision_ref.store.journal import Record
from vision_ref.video.frame import Frame
from vision_ref.web.push import Push

if TYPE_CHECKING:
    from vision_ref.app.pipeline import Pipeline

# Smooth enough for a drawing, and cheap enough for a tablet.
_BALLS_EVERY_S = 0.05
_REST_BETWEEN_SOUNDS = {"hz": 0, "ms": 200}


@dataclass(frozen=True, slots=True)
class _Heard:
    """What the last state had, so that each thing sounds once."""

    early_foul: bool
    frame_won: bool


class Presenter(Listener):
    def __init__(self, referee: Referee, table_name: str, say: Callable[[str], None]) -> None:
        self.push = Push()
        self.board: BoardLink | None = None
        self._referee, self._table_name, self._say = referee, table_name, say
        self._lock = threading.RLock()
        self._clock = ShotClock()
        self._sound: Document = {"count": 0, "names": [], "tones": []}
        self._heard = _Heard(early_foul=False, frame_won=referee.sitting.board["winner"] is not None)
        self._balls_due_s = 0.0
        self._notices: list[str] = []
        self.on_tick()

    def on_frame(
        self, frame: Frame, observations: Sequence[Observation], pipeline: "Pipeline", match_id: int | None
    ) -> None:
        if observations or time.monotonic() >= self._balls_due_s:
            self._balls_due_s = time.monotonic() + _BALLS_EVERY_S
            balls = [{"id": b.id, "x_mm": round(b.x_mm), "y_mm": round(b.y_mm)} for b in pipeline.balls]
            self.push.publish("balls", balls)

    def on_record(self, record: Record) -> None:
        with self._lock:
            self._play(self._sounds_for(record))
            if record.entry.get("call") or record.entry["kind"] in ("start", "rack", "turn", "resume", "undo"):
                self._clock.reset()
            self.on_tick()
            if line := call_line(self._referee.sitting, record):
                self._say(line)

    def on_tick(self) -> None:
        with self._lock:
            state = state_document(self._referee)
            lamps = lamps_for(state)
            if self.board:
                self.board.show(lamps)
            attached = self.board is not None and self.board.status.connected
            outputs = {"lamps": lamps_document(lamps), "sound": self._sound, "board": attached}
            self.push.publish("state", state | outputs | {"table_name": self._table_name})
            self.push.publish("clock", self._clock.left_s(state, time.monotonic()))
            self._say_what_is_new([*state["notices"], *filter(None, [state["halted"]])])

    def close(self) -> None:
        self.push.close()

    def _say_what_is_new(self, notices: list[str]) -> None:
        for notice in notices:
            if notice not in self._notices:
                self._say(f"Notice: {notice}")
        self._notices = notices

    def _sounds_for(self, record: Record) -> list[Sound]:
        """A person's own word needs no buzzer, unless it enters a shot or a foul."""
        sitting, heard = self._referee.sitting, self._heard
        self._heard = _Heard(sitting.early_foul is not None, sitting.board["winner"] is not None)
        verdict = record.ruling["verdict"] if record.ruling and record.entry.get("call") else None
        due = {
            Sound.FOUL: record.entry["kind"] == "contact" or (verdict == "foul" and not heard.early_foul),
            Sound.REVIEW: verdict == "review",
            Sound.FRAME: self._heard.frame_won and not heard.frame_won,
        }
        return [] if sitting.muted or sitting.terms.trial else [sound for sound in due if due[sound]]

    def _play(self, sounds: list[Sound]) -> None:
        if sounds:
            tones = [tone for sound in sounds for tone in (*sounds_document()[sound], _REST_BETWEEN_SOUNDS)]
            self._sound = {"count": self._sound["count"] + 1, "names": sounds, "tones": tones}
        if self.board:
            for sound in sounds:
                self.board.play(sound)
