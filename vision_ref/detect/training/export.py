"""Turning an ultralytics .pt into the ONNX file that refereeing runs."""

import contextlib
import hashlib
import io
import shutil
import tempfile
import warnings
from pathlib import Path

from platformdirs import user_cache_path

from vision_ref.atomic import write_atomically
from vision_ref.detect.training.offline import load_ultralytics
from vision_ref.domain.errors import InputError

# Only the size that the graph is traced at: the export takes pictures of any size.
_TRACE_PX = 128


def export_onnx(weights: Path, onnx: Path) -> None:
    ultralytics = load_ultralytics()
    # ultralytics writes beside its input, talks on standard output, and downloads files whose names it knows.
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        copy = shutil.copyfile(weights, Path(folder) / "detector.pt")
        try:
            exported = ultralytics.YOLO(copy).export(format="onnx", dynamic=True, imgsz=_TRACE_PX, device="cpu")
        except Exception as error:  # Unpickling can raise anything.
            raise InputError(f"{weights} cannot be read as an ultralytics model: give its .pt or .onnx.") from error
        write_atomically(onnx, Path(exported).read_bytes())


def cached_export(weights: Path) -> Path:
    """Exporting takes seconds, so it is done once for each set of weights."""
    onnx = user_cache_path("vision-ref") / f"{hashlib.sha256(weights.read_bytes()).hexdigest()[:24]}.onnx"
    if not onnx.is_file():
        export_onnx(weights, onnx)
    return onnx
