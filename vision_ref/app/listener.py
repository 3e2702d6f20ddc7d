"""What a recorder, a collector or any other output is told as a match goes on."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from vision_ref.domain.observations import Observation
from vision_ref.store.journal import Record
from vision_ref.video.frame import Frame

if TYPE_CHECKING:
    from vision_ref.app.pipeline import Pipeline


class Listener:
    """Override what is needed. Each call comes on a thread that must not wait, so slow work is queued."""

    def on_frame(
        self, frame: Frame, observations: Sequence[Observation], pipeline: "Pipeline", match_id: int | None
    ) -> None:
        """After every frame, before its observations are ruled on."""

    def on_record(self, record: Record) -> None:
        """After each commit to the journal, in order."""

    def on_gap(self) -> None:
        """The camera dropped out."""

    def notice(self) -> str | None:
        """What is wrong, as a sentence for the pages."""
        return None

    def close(self) -> None:
        """Finishes what is pending."""
