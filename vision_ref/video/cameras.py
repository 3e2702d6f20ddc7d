"""USB cameras: choosing a mode, and reading their pictures."""

import sys
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from av import VideoFrame

from vision_ref.video.captures import Capture, decode_jpeg
from vision_ref.video.controls import Controls
from vision_ref.video.corrections import AS_IT_COMES, Corrections
from vision_ref.video.decoding import USUAL_FPS, Uprighter
from vision_ref.video.light_watch import LightWatch
from vision_ref.video.source import LiveSource, SourceLost
from vision_ref.video.timing import true_times
from vision_ref.video.tone import PictureTone, tone_of

# The camera's own automatics get this many frames to find the table's light before they are locked.
_SETTLING_FRAMES = 30
# The driver answers each with the nearest size that it has.
_SIZES_PX = ((1920, 1080), (1280, 720))
_ENOUGH_ROWS = 720


@dataclass(frozen=True)
class CameraRequest:
    """The driver grants the nearest mode that it has; without `size_px`, the best. Without `exposure_ms`, the
    camera's own choice is held. `memory` is a file in which to note what was locked."""

    size_px: tuple[int, int] | None = None
    fps: float = 60
    exposure_ms: float | None = None
    memory: Path | None = None
    # These hold for a stream or a file too.
    corrections: Corrections = AS_IT_COMES
    # A stream's, whoever signed it.
    trust_certificate: bool = False


def open_camera(index: int, request: CameraRequest) -> "UsbCamera":
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    driver = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_ANY)
    return UsbCamera(cv2.VideoCapture(index, driver), f"camera {index}", request)


class UsbCamera(LiveSource):
    def __init__(self, capture: cv2.VideoCapture, name: str, request: CameraRequest) -> None:
        self.name, self._capture = name, capture
        self._controls = Controls(capture, request.exposure_ms, request.memory)
        try:
            self._choose_mode(request)
            self._controls.release()
            first = self._settled_picture()
            self.fps = max(capture.get(cv2.CAP_PROP_FPS), 0) or None
            self._light = LightWatch(self._controls, self.fps or USUAL_FPS, tone_of(first))
            while self._light.is_locking:
                self._light.see(0.0, partial(_tone, self._read(), self.name))
        except SourceLost:
            self.close()
            raise
        self._upright = Uprighter(first, None, request.corrections)
        self.size_px = self._upright.size_px
        self.notes = (self._mode_granted(request), *self._controls.notes)

    def _choose_mode(self, request: CameraRequest) -> None:
        # The format goes first, as it decides which sizes and rates exist: uncompressed, USB 2 carries 1080p at 5 fps.
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        ask = partial(self._ask_for, request.fps)
        ask(request.size_px or max(_SIZES_PX, key=ask))

    def _ask_for(self, fps: float, size_px: tuple[int, int]) -> tuple[float, int, float]:
        """The worth of what is granted: once there are rows enough, frames count for more than pixels."""
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, size_px[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size_px[1])
        self._capture.set(cv2.CAP_PROP_FPS, fps)
        rows = self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        return min(rows, _ENOUGH_ROWS), round(min(self._capture.get(cv2.CAP_PROP_FPS), fps)), rows

    def _settled_picture(self) -> VideoFrame:
        """Video4Linux can hand over the camera's JPEGs as they are. If they do not decode here, OpenCV does it."""
        if sys.platform == "linux" and self._coding() == "MJPG":
            self._capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
        for _ in range(2):
            for packed in reversed(deque((self._read() for _ in range(_SETTLING_FRAMES)), maxlen=3)):
                if picture := decode_jpeg(packed, self.name) if isinstance(packed, bytes) else packed:
                    return picture
            self._capture.set(cv2.CAP_PROP_CONVERT_RGB, 1)
        raise SourceLost(f"The pictures from {self.name} cannot be read: try another size or frame rate.")

    def _coding(self) -> str:
        code = (int(self._capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little")
        return code.decode() if code.strip().isalnum() else "unknown format"

    def _mode_granted(self, request: CameraRequest) -> str:
        granted = f"{self._coding()} {self.size_px[0]}x{self.size_px[1]} at {self.fps or 0:.0f} fps"
        if request.size_px is None:
            return granted
        asked = f"MJPG {request.size_px[0]}x{request.size_px[1]} at {request.fps:.0f} fps"
        return granted if granted == asked else f"{granted} (asked for {asked})"

    def _read(self) -> bytes | VideoFrame:
        found, image = self._capture.read()
        if not found:
            raise SourceLost(f"No picture from {self.name}: plug it in, and close any other program that uses it.")
        if image.ndim < 3:
            return image.tobytes()
        return VideoFrame.from_numpy_buffer(np.asarray(image, np.uint8), format="bgr24")

    def _stamped(self) -> Iterator[tuple[float, bytes | VideoFrame]]:
        while True:
            picture = self._read()
            # The driver's stamp is from the capture itself, however long the frame then waited.
            driver_s = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            yield (driver_s if driver_s > 0 else time.monotonic()), picture

    def captures(self) -> Iterator[Capture]:
        for t_s, picture in true_times(self._stamped(), 1 / (self.fps or USUAL_FPS), window=0):
            self._light.see(t_s, partial(_tone, picture, self.name))
            yield Capture(t_s, picture, self._upright)

    def close(self) -> None:
        self._controls.release()
        self._capture.release()


def _tone(picture: bytes | VideoFrame, camera: str) -> PictureTone | None:
    decoded = decode_jpeg(picture, camera) if isinstance(picture, bytes) else picture
    return None if decoded is None else tone_of(decoded)
