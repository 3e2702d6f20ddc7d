"""A simulated table as cameras would send it. A film is encoded beforehand, so that playing it costs little."""

import socket
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import av
import cv2
from av.container import OutputContainer

from vision_ref.sim.clips import SimulatedClip
from vision_ref.video.frame import Frame
from vision_ref.video.writer import VideoWriter

# As USB cameras pack their pictures.
_JPEG = cv2.IMWRITE_JPEG_QUALITY, 85, cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_422
_MATROSKA_TICK_S = Fraction(1, 1000)
TAIL_S = 1.0


class JpegTrack:
    def __init__(self, container: OutputContainer, clip: SimulatedClip) -> None:
        self._container, self._tick = container, -1
        self._track = container.add_stream("mjpeg", rate=round(clip.view.fps))
        self._track.pix_fmt, (self._track.width, self._track.height) = "yuvj422p", clip.view.camera.size_px

    def write(self, frame: Frame) -> None:
        packet = av.Packet(cv2.imencode(".jpg", frame.image, _JPEG)[1].tobytes())
        packet.stream, packet.time_base = self._track, _MATROSKA_TICK_S
        # The frames of a burst are less than a tick apart.
        packet.pts = packet.dts = self._tick = max(round(frame.t_s / _MATROSKA_TICK_S), self._tick + 1)
        self._container.mux(packet)


def filmed(clips: Sequence[SimulatedClip], shots: int, folder: Path) -> list[dict[str, Path]]:
    """The first shots of each clip, in a file for each coding."""
    ends_s = [clip.shots[:shots][-1].end_s + TAIL_S for clip in clips]
    with ProcessPoolExecutor() as pool:
        return list(pool.map(_film, clips, ends_s, [Path(tempfile.mkdtemp(dir=folder)) for _ in clips]))


def _film(clip: SimulatedClip, end_s: float, folder: Path) -> dict[str, Path]:
    paths = {"H.264": folder / "h264.mp4", "MJPG": folder / "mjpg.mkv"}
    size_px, fps = clip.view.camera.size_px, clip.view.fps
    with VideoWriter(paths["H.264"], size_px, fps, preset="ultrafast") as h264, av.open(paths["MJPG"], "w") as mjpg:
        jpegs = JpegTrack(mjpg, clip)
        for frame in clip.frames(0, end_s):
            h264.write(frame)
            jpegs.write(frame)
    return paths


def answer(viewer: socket.socket) -> OutputContainer:
    """Answers an HTTP request with a live stream, which goes out packet by packet."""
    viewer.recv(4096)
    viewer.sendall(b"HTTP/1.0 200 OK\r\n\r\n")
    options = {"live": "1", "cluster_time_limit": "0", "flush_packets": "1"}
    return av.open(SimpleNamespace(write=viewer.sendall), "w", format="matroska", options=options)
