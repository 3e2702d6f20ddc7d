"""A live camera's pictures as they arrive. Unpacking is the dear part, so it waits until a picture is wanted."""

import threading
from functools import lru_cache
from typing import NamedTuple, Self

import av
import cv2
from av import VideoCodecContext, VideoFrame

from vision_ref.video.decoding import CHROMA_STEPS, DECODER_LIMITS, Uprighter, rows_of
from vision_ref.video.frame import Frame

# Left to itself, FFmpeg gives a JPEG that is cut off as a picture whose lower part is blank.
WHOLE_JPEGS_ONLY = {"err_detect": "explode"}


@lru_cache(maxsize=4)
def _jpeg_decoder(_camera: object, _thread: int) -> VideoCodecContext:
    """A new one costs a third of a picture. It is not safe to share, and remembers a camera's coding tables."""
    decoder = av.CodecContext.create("mjpeg", "r")
    decoder.options, decoder.thread_count = DECODER_LIMITS | WHOLE_JPEGS_ONLY, 1
    return decoder


def decode_jpeg(content: bytes, camera: object) -> VideoFrame | None:
    """None if it is cut off or mangled. Each JPEG stands alone, so any thread may decode any of them at any time."""
    decoder = _jpeg_decoder(camera, threading.get_ident())
    try:
        return next(iter(decoder.decode(av.Packet(content))), None)
    except av.FFmpegError:
        return None


class Capture(NamedTuple):
    """`picture` is a JPEG's bytes, or else a picture that had to be decoded as it came."""

    t_s: float
    picture: bytes | VideoFrame
    upright: Uprighter

    def unpacked(self) -> Frame | None:
        picture = decode_jpeg(self.picture, self.upright) if isinstance(self.picture, bytes) else self.picture
        return None if picture is None else Frame(self.t_s, self.upright(picture))

    def compacted(self) -> Self:
        """Small enough to keep a few seconds of. It still unpacks to the whole size, but may be softer."""
        return self if isinstance(self.picture, bytes) else self._replace(picture=_halved(self.picture))


def _halved(picture: VideoFrame) -> VideoFrame:
    size_px = max(picture.width // 2, 1), max(picture.height // 2, 1)
    if picture.format.name not in CHROMA_STEPS:
        return picture.reformat(*size_px, format="yuv420p", threads=1)
    # Plane by plane, OpenCV takes a quarter of FFmpeg's time.
    half = VideoFrame(*size_px, picture.format.name)
    half.colorspace, half.color_range = picture.colorspace, picture.color_range
    for whole, small in zip(picture.planes, half.planes, strict=True):
        rows_of(small)[:] = cv2.resize(rows_of(whole), (small.width, small.height))
    return half
