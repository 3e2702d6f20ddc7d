"""What a recorder, a collector or any other output is told as a match goes on."""

import logging
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from vision_ref.domain.observations import Observation
from vision_ref.store.journal import Record
from vision_ref.video.captures import Capture
from vision_ref.video.frame import Frame

if TYPE_CHECKING:
    from vision_ref.app.pipeline import Pipeline


class Listener:
    """Override what is needed. Each call comes on a thread that must not wait, so slow work is queued."""

    def on_frame(
        self, frame: Frame, observations: Sequence[Observation], pipeline: "Pipeline", match_id: int | None
    ) -> None:
        """After every frame, before its observations are ruled on."""

    def on_doze(self, captures: Sequence[Capture]) -> None:
        """A camera's pictures of a still table. Only the last of them goes on to be a frame."""

    def on_record(self, record: Record) -> None:
        """After each commit to the journal, in order."""

    def on_gap(self) -> None:
        """The camera dropped out."""

    def on_tick(self) -> None:
        """A few times a second, and whenever the state has changed without a record."""

    def notice(self) -> str | None:
        """What is wrong, as a sentence for the pages."""
        return None

    def close(self) -> None:
        """Finishes what is pending."""


class Listeners:
    """Tells each listener in turn. One that fails is reported once, and never stops the others or the refereeing."""

    def __init__(self, listeners: Iterable[Listener]) -> None:
        self._listeners = list(listeners)
        self._failures: dict[Listener, str] = {}

    def add(self, listener: Listener) -> None:
        self._listeners.append(listener)

    def tell(self, call: Callable[[Listener], None]) -> None:
        for listener in self._listeners:
            try:
                call(listener)
            except Exception:
                if listener not in self._failures:
                    self._failures[listener] = f"The {type(listener).__name__.lower()} had a fault: see the log."
                    logging.getLogger(__name__).exception(self._failures[listener])

    def notices(self) -> list[str]:
        notices = (listener.notice() or self._failures.get(listener) for listener in self._listeners)
        return [notice for notice in notices if notice]
