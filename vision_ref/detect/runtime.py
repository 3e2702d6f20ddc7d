"""Opening an ONNX file so that it shares a small computer politely."""

import os
from pathlib import Path

from vision_ref.domain.errors import InputError

# onnxruntime reads this as it loads; nothing about a club's games may leave its computer.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime


def open_session(path: Path, threads: int = 1) -> onnxruntime.InferenceSession:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no base class.
        raise InputError(
            f"{path} cannot be read as an ONNX model: give an .onnx file or an ultralytics .pt."
        ) from error
