"""USB cameras: finding them, and holding their picture steady."""

import re
import sys
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from av import VideoFrame

from vision_ref.video.captures import Capture, decode_jpeg
from vision_ref.video.decoding import USUAL_FPS, Uprighter
from vision_ref.video.source import LiveSource, SourceLost
from vision_ref.video.timing import true_times

# The camera's own automatics get this many frames to find the table's light before they are locked.
_SETTLING_FRAMES = 30
# Video4Linux numbers its exposure modes; DirectShow, through OpenCV, takes a quarter for manual.
_AUTOMATIC_EXPOSURE, _MANUAL_EXPOSURE = (3.0, 1.0) if sys.platform == "linux" else (0.75, 0.25)
# The setting, its switch, the switch's values for automatic and locked, and the level that is held.
_LOCKS = (
    ("Exposure", cv2.CAP_PROP_AUTO_EXPOSURE, _AUTOMATIC_EXPOSURE, _MANUAL_EXPOSURE, cv2.CAP_PROP_EXPOSURE),
    ("Focus", cv2.CAP_PROP_AUTOFOCUS, 1.0, 0.0, cv2.CAP_PROP_FOCUS),
    ("White balance", cv2.CAP_PROP_AUTO_WB, 1.0, 0.0, cv2.CAP_PROP_WB_TEMPERATURE),
)
_EXPOSURE_UNITS_PER_MS = 10
_MOST_CAMERAS = 8


@dataclass(frozen=True)
class CameraRequest:
    """The driver grants the nearest mode that it has. Without `exposure_ms`, the camera's own choice is held."""

    size_px: tuple[int, int] = (1920, 1080)
    fps: float = 60
    exposure_ms: float | None = None


@dataclass(frozen=True)
class CameraInfo:
    """Indexes change as cameras are plugged in; `stable_name` does not."""

    index: int
    name: str
    stable_name: str | None = None


def list_cameras(root: Path = Path("/")) -> list[CameraInfo]:
    if sys.platform != "linux":
        return [CameraInfo(i, f"Camera {i}") for i in range(_MOST_CAMERAS) if cv2.VideoCapture(i).isOpened()]
    links = [*root.glob("dev/v4l/by-path/*"), *root.glob("dev/v4l/by-id/*")]
    stable_names = {link.resolve().name: link.name for link in links}
    cameras = [
        CameraInfo(int(node.name[5:]), (node / "name").read_text(errors="replace").strip(), stable_names.get(node.name))
        for node in root.glob("sys/class/video4linux/video*")
        # A camera's further nodes carry metadata, not pictures.
        if (node / "index").read_text().strip() == "0"
    ]
    return sorted(cameras, key=lambda camera: camera.index)


def camera_index(text: str, cameras: list[CameraInfo]) -> int | None:
    """For an index, a device's path, a stable name, or the name of just one camera."""
    if number := re.fullmatch(r"(?:/dev/video)?([0-9]{1,4})", text):
        return int(number[1])
    wanted = text.casefold()
    named = [
        c for c in cameras if Path(wanted).name == (c.stable_name or "/").casefold() or wanted == c.name.casefold()
    ]
    return named[0].index if len(named) == 1 else None


def open_camera(index: int, request: CameraRequest) -> "UsbCamera":
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    driver = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_ANY)
    return UsbCamera(cv2.VideoCapture(index, driver), f"camera {index}", request)


class UsbCamera(LiveSource):
    def __init__(self, capture: cv2.VideoCapture, name: str, request: CameraRequest) -> None:
        self.name, self._capture = name, capture
        try:
            self._ask_for(request)
            self._upright = Uprighter(self._settled_picture())
        except SourceLost:
            self.close()
            raise
        self.size_px = self._upright.size_px
        self.fps = max(capture.get(cv2.CAP_PROP_FPS), 0) or None
        self.notes = (self._mode_granted(request), *self._lock(request))

    def _ask_for(self, request: CameraRequest) -> None:
        # The format goes first, as it decides which sizes and rates exist: uncompressed, USB 2 carries 1080p at 5 fps.
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, request.size_px[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, request.size_px[1])
        self._capture.set(cv2.CAP_PROP_FPS, request.fps)
        # Locks outlive the program that set them, and last night's light is not tonight's.
        for _, switch, automatic, _, _ in _LOCKS:
            self._capture.set(switch, automatic)

    def _settled_picture(self) -> VideoFrame:
        """Video4Linux can hand over the camera's JPEGs as they are. If they do not decode here, OpenCV does it."""
        if sys.platform == "linux" and self._coding() == "MJPG":
            self._capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
        for _ in range(2):
            for packed in reversed(deque((self._read() for _ in range(_SETTLING_FRAMES)), maxlen=3)):
                if picture := decode_jpeg(packed) if isinstance(packed, bytes) else packed:
                    return picture
            self._capture.set(cv2.CAP_PROP_CONVERT_RGB, 1)
        raise SourceLost(f"The pictures from {self.name} cannot be read: try another size or frame rate.")

    def _coding(self) -> str:
        code = (int(self._capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little")
        return code.decode() if code.strip().isalnum() else "unknown format"

    def _mode_granted(self, request: CameraRequest) -> str:
        granted = f"{self._coding()} {self.size_px[0]}x{self.size_px[1]} at {self.fps or 0:.0f} fps"
        asked = f"MJPG {request.size_px[0]}x{request.size_px[1]} at {request.fps:.0f} fps"
        return granted if granted == asked else f"{granted} (asked for {asked})"

    def _lock(self, request: CameraRequest) -> Iterator[str]:
        for setting, switch, _, locked, level in _LOCKS:
            wanted = self._capture.get(level)
            if level == cv2.CAP_PROP_EXPOSURE and sys.platform == "linux":
                wanted = self._exposure_ms(request, wanted / _EXPOSURE_UNITS_PER_MS) * _EXPOSURE_UNITS_PER_MS
            self._capture.set(switch, locked)
            if self._capture.get(switch) == locked:
                self._capture.set(level, round(wanted))
                yield f"{setting} locked at {self._capture.get(level):g}"
            else:
                yield f"{setting} cannot be locked on this camera"

    def _exposure_ms(self, request: CameraRequest, chosen_ms: float) -> float:
        """An exposure longer than a frame would slow the camera down."""
        return min(request.exposure_ms or chosen_ms, 1000 / (self.fps or USUAL_FPS))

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
            yield Capture(t_s, picture, self._upright)

    def close(self) -> None:
        self._capture.release()
