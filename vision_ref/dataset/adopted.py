"""Which trained model a data folder uses. Standard library only, because every command that detects asks."""

from pathlib import Path

from vision_ref.dataset.records import damaged, read_record, write_record
from vision_ref.domain.errors import InputError


def models_folder(data: Path) -> Path:
    return data / "models"


def adopted_model(data: Path) -> Path | None:
    """The ONNX file in use, or None for the shipped model."""
    history = _history(data)
    if not history:
        return None
    model = models_folder(data) / history[-1]
    if not model.is_file():
        raise InputError(f"The adopted model {model} is missing: go back with `vision-ref train --revert`.")
    return model


def adopt(data: Path, model: Path) -> None:
    _remember(data, [*_history(data), model.relative_to(models_folder(data)).as_posix()])


def revert(data: Path) -> Path | None:
    """Goes back to the model before, and returns it (None: the shipped one). No file is deleted."""
    history = _history(data)
    if not history:
        raise InputError("The shipped model is in use already: there is nothing to go back to.")
    _remember(data, history[:-1])
    return models_folder(data) / history[-2] if history[1:] else None


def _record(data: Path) -> Path:
    return models_folder(data) / "adopted.json"


def _history(data: Path) -> list[str]:
    if not _record(data).is_file():
        return []
    history = read_record(_record(data)).get("history")
    if not isinstance(history, list) or not all(isinstance(name, str) for name in history):
        raise damaged(_record(data))
    return history


def _remember(data: Path, history: list[str]) -> None:
    write_record(_record(data), {"history": history})
