"""Keeping a trained model, and adopting it if it beats the one in use on held-out frames."""

import shutil
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path

from vision_ref.dataset.adopted import adopt, adopted_model, models_folder
from vision_ref.dataset.comparison import Score, score
from vision_ref.dataset.records import write_record
from vision_ref.dataset.selection import VAL, Selection
from vision_ref.detect.network import Network
from vision_ref.detect.training.export import export_onnx
from vision_ref.domain.documents import Document
from vision_ref.video.pictures import read_picture


@dataclass(frozen=True)
class Trial:
    """The scores are None when nothing was held out."""

    model: Path
    held_out: tuple[str, ...]
    current: Score | None
    trained: Score | None

    @property
    def adopted(self) -> bool:
        return self.trained is not None and self.current is not None and self.trained.beats(self.current)

    def document(self) -> Document:
        return asdict(self) | {"model": str(self.model), "adopted": self.adopted}


def try_out(data: Path, selection: Selection, weights: Path, recipe: Document) -> Trial:
    """The model is kept in a folder of its own, with a card, whether or not it is adopted."""
    model = models_folder(data) / datetime.now(UTC).strftime("%Y%m%d-%H%M%S-%f")[:-3] / "detector.onnx"
    export_onnx(weights, model)
    shutil.copyfile(weights, model.with_suffix(".pt"))
    held_out = tuple(sorted(selection.held_out))
    trial = Trial(model, held_out, _score(adopted_model(data), selection), _score(model, selection))
    write_record(model.with_name("card.json"), trial.document() | recipe)
    if trial.adopted:
        adopt(data, model)
    shutil.rmtree(selection.store.training_folder, ignore_errors=True)
    return trial


def _score(model: Path | None, selection: Selection) -> Score | None:
    frames = ((sample, read_picture(selection.store.picture(sample))) for sample in selection.samples_in(VAL))
    return score(Network(model), frames) if selection.held_out else None
