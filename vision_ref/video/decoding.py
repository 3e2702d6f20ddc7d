"""What files and streams share: choosing the picture track, and turning its pictures upright."""

import threading
from functools import cache, partial
from itertools import product
from typing import Any

import av
import cv2
import numpy as np
from av import VideoFrame, VideoStream
from av.container import InputContainer
from av.stream import Disposition
from av.video.plane import VideoPlane
from av.video.reformatter import VideoReformatter

from vision_ref.arrays import Floats, Image
from vision_ref.domain.errors import InputError
from vision_ref.video.corrections import AS_IT_COMES, Corrections
from vision_ref.video.hdr import HLG, PQ, tone_mapped
from vision_ref.video.memory import keep_freed_buffers
from vision_ref.video.pixels import Pixels

LARGEST_SIDE_PX = 4096
# Stops the decoder from allocating for a header that claims more, even while the file is being probed.
DECODER_LIMITS = {"max_pixels": str((LARGEST_SIDE_PX + 64) ** 2)}
USUAL_FPS = 30.0
# The formats of three 8-bit planes, each with its rows and columns of luma to one of chroma.
CHROMA_STEPS = {
    f"yuv{full}{chroma}p": steps
    for full in ("", "j")
    for chroma, steps in ((420, (2, 2)), (422, (1, 2)), (444, (1, 1)))
}
# Headers sometimes give their clock's rate (1000 or 90000) in place of the frames'.
_FASTEST_FPS = 960
# FFmpeg's AVFMT_NOTIMESTAMPS.
_NO_STAMPS_FLAG = 0x80
# No camera's pixels are further from square than this, so a header that says so is wrong.
_MOST_STRETCH = 3.0
# By anticlockwise quarter turns.
_TURNS = {1: cv2.ROTATE_90_COUNTERCLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_CLOCKWISE}
# Tags are often in a camera's own code page. PyAV before 19, which is all that Python 3.11 gets, fails on those unless
# told not to, and later ones refuse to be told.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}


def open_input(source: Any, options: dict[str, str], **how: Any) -> InputContainer:
    container: InputContainer = av.open(source, "r", options=options, **how, **_ANY_TAGS)
    return container


def picture_track(container: InputContainer, name: str) -> VideoStream:
    tracks = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic and s.codec_context]
    if not tracks:
        raise InputError(f"{name} has no picture track that can be read: give a video in H.264, HEVC, VP9 or MJPEG.")
    track = max(tracks, key=lambda stream: stream.codec_context.width * stream.codec_context.height)
    refuse_oversized((track.codec_context.width, track.codec_context.height), name)
    track.codec_context.options = dict(DECODER_LIMITS)
    return track


def refuse_oversized(size_px: tuple[int, int], name: str) -> None:
    if max(size_px) > LARGEST_SIDE_PX:
        raise InputError(f"{name} is {size_px[0]}x{size_px[1]}: scale it to at most {LARGEST_SIDE_PX} px a side.")


def pixel_shape(track: VideoStream) -> float:
    """A pixel's width over its height."""
    shape = float(track.sample_aspect_ratio or 1)
    return shape if 1 / _MOST_STRETCH <= shape <= _MOST_STRETCH else 1.0


def _is_bare(track: VideoStream) -> bool:
    return bool(int(track.container.format.flags) & _NO_STAMPS_FLAG)


def is_untimed(track: VideoStream) -> bool:
    """Neither the file nor the codec says when its frames were taken, so the rate is FFmpeg's default."""
    return _is_bare(track) and not track.codec_context.framerate


def stated_fps(track: VideoStream) -> float | None:
    # A bare stream's average is FFmpeg's default, whereas its guess comes from the codec's own header.
    rates = (float(rate) for rate in (None if _is_bare(track) else track.average_rate, track.guessed_rate) if rate)
    return next((rate for rate in rates if 0 < rate <= _FASTEST_FPS), None)


def rows_of(plane: VideoPlane) -> Image:
    rows: Image = np.asarray(plane, np.uint8).reshape(-1, plane.line_size)
    return rows[: plane.height, : plane.width]


@cache
def _mixing(form: str, colorspace: int, color_range: int) -> Floats:
    """Fitted to what FFmpeg makes of some bands of colour, so that a part of a picture agrees with the whole."""
    colours = np.array(list(product(range(80, 170, 13), range(103, 160, 11), range(103, 160, 11))), np.uint8)
    bands = VideoFrame(32, 8 * len(colours), form)
    bands.colorspace, bands.color_range = colorspace, color_range
    for plane, levels in zip(bands.planes, colours.T, strict=True):
        rows_of(plane)[:] = levels.repeat(plane.height // len(colours))[:, None]
    seen = bands.reformat(format="bgr24", threads=1).to_ndarray()[4::8, 16]
    return np.asarray(np.linalg.lstsq(np.pad(colours, ((0, 0), (0, 1)), constant_values=1), seen, rcond=None)[0].T)


class Uprighter(threading.local):
    """Converts with each picture's own colour matrix, range and curve. All come out at the size of the first.

    Pixels are made square by stretching the rows, as a player does, which keeps interlaced fields apart.
    FFmpeg's converter cannot be shared, so each thread gets its own.
    """

    def __init__(
        self,
        first: VideoFrame,
        longest_px: int | None = None,
        corrections: Corrections = AS_IT_COMES,
        shape: float = 1.0,
    ) -> None:
        keep_freed_buffers()
        self._reformatter = VideoReformatter()
        self._quarter_turns, self._mirrored = round(first.rotation / 90) % 4, corrections.mirrored
        width = first.width * shape
        if corrections.aspect:
            width = first.height * (1 / corrections.aspect if self._quarter_turns % 2 else corrections.aspect)
        scale = min(1.0, (longest_px or LARGEST_SIDE_PX) / max(width, first.height))
        self._stored_px = max(round(width * scale), 1), max(round(first.height * scale), 1)
        self.size_px = (self._stored_px[1], self._stored_px[0]) if self._quarter_turns % 2 else self._stored_px

    def __call__(self, picture: VideoFrame) -> Pixels:
        steps, size_px = CHROMA_STEPS.get(picture.format.name), (picture.width, picture.height)
        is_as_stored = size_px == self._stored_px and not (self._quarter_turns or self._mirrored)
        if not (steps and is_as_stored) or picture.color_trc in (PQ, HLG) or any(side % 2 for side in size_px):
            return Pixels((self._converted(picture),))
        to_bgr = _mixing(picture.format.name, picture.colorspace, picture.color_range)
        return Pixels(tuple(map(rows_of, picture.planes)), to_bgr, steps, partial(self._converted, picture))

    def _converted(self, picture: VideoFrame) -> Image:
        is_hdr = picture.color_trc in (PQ, HLG)
        form = "rgb48le" if is_hdr else "bgr24"
        pixels = self._reformatter.reformat(picture, *self._stored_px, format=form, threads=1).to_ndarray()
        image = (
            tone_mapped(np.asarray(pixels, np.uint16), picture.color_trc, picture.color_primaries) if is_hdr else pixels
        )
        upright = cv2.rotate(image, _TURNS[self._quarter_turns]) if self._quarter_turns else image
        return np.ascontiguousarray(cv2.flip(upright, 1) if self._mirrored else upright, np.uint8)
