"""Loading ultralytics with its analytics, online checks and run-time installs switched off."""

import importlib
import importlib.util
import os
from functools import cache
from types import ModuleType

import PIL.Image
from platformdirs import user_cache_path

from vision_ref.domain.errors import InputError


@cache
def load_ultralytics() -> ModuleType:
    """Call this before any other import of ultralytics, which reads these switches once."""
    if not all(importlib.util.find_spec(name) for name in ("ultralytics", "torch", "onnx")):
        raise InputError(
            "Training and .pt models need the train extra: run pip install '.[train]' in vision-ref's source folder."
        )
    # A settings folder of our own leaves the user's ultralytics settings alone.
    folder = user_cache_path("vision-ref", ensure_exists=True)
    os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false", YOLO_CONFIG_DIR=str(folder))
    # A .pt is a pickle: let it build networks and nothing else.
    os.environ.setdefault("ULTRALYTICS_SAFE_LOAD", "true")
    # It swaps in an opener that wants to install a HEIF reader whenever a picture is bad.
    opener = PIL.Image.open
    ultralytics = importlib.import_module("ultralytics")
    PIL.Image.open = opener
    ultralytics.settings.update({"sync": False})
    return ultralytics
