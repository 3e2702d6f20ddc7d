"""Video files as people bring them."""

from collections.abc import Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import av
from av import Packet, VideoFrame, VideoStream
from av.container import InputContainer

from vision_ref.domain.errors import InputError
from vision_ref.video.corrections import AS_IT_COMES, Corrections
from vision_ref.video.decoding import (
    DECODER_LIMITS,
    USUAL_FPS,
    Uprighter,
    is_untimed,
    open_input,
    picture_track,
    pixel_shape,
    refuse_oversized,
    stated_fps,
)
from vision_ref.video.files import refuse_unless_filled
from vision_ref.video.frame import Frame
from vision_ref.video.slowed import tagged_slowdown
from vision_ref.video.source import FrameSource
from vision_ref.video.timing import true_times

# AVI keeps stamps in decoding order, which puts them astray by as many places as there are B-frames in a row.
_REORDER_FRAMES = 8
# Headers round their durations, and count a last frame or a sound track's padding.
_DURATION_SLACK_S = 0.5
# An encoder's block. Nothing can be seen in less, and a quarter-size copy would have no pixels.
_SMALLEST_SIDE_PX = 16
# Sharing out a smaller picture costs a third more work, and one thread keeps well ahead of tracking.
_THREAD_PX = 1_000_000
_FORMATS = "MP4, MOV, MKV, AVI or WebM"


class VideoFile(FrameSource):
    """Read as fast as it decodes. `warning` is final when the frames have run out.

    Up to `threads` decode a large picture sooner, for more work in all. Larger pictures shrink to `longest_px`.
    """

    def __init__(
        self, path: Path | str, threads: int = 1, longest_px: int | None = None, corrections: Corrections = AS_IT_COMES
    ) -> None:
        self.name = str(path)
        self._damaged = False
        self._reached_s = 0.0
        self._container = _open(Path(path))
        try:
            self._start(threads, longest_px, corrections)
        except BaseException:
            self.close()
            raise

    def _start(self, threads: int, longest_px: int | None, corrections: Corrections) -> None:
        track = picture_track(self._container, self.name)
        track.codec_context.thread_type = "AUTO"
        track.codec_context.thread_count = min(threads, 1 + track.width * track.height // _THREAD_PX)
        self.fps = corrections.fps or stated_fps(track)
        self.tagged_slowdown = tagged_slowdown(self._container.metadata, self.fps)
        self._stated_s = (self._container.duration or 0) / av.time_base
        self.duration_s = self._stated_s * (stated_fps(track) or USUAL_FPS) / (self.fps or USUAL_FPS) or None
        if is_untimed(track) and not corrections.fps:
            self.warning = (
                f"{self.name} does not say its frame rate, so {self.fps or USUAL_FPS:g} a second was guessed, and its "
                "times and speeds may be wrong: give the true rate (--fps N), or record it as MP4."
            )
        pictures = self._pictures(track)
        first = next(pictures, None)
        if first is None:
            raise InputError(f"{self.name} holds no frame that can be read: it is damaged, or larger than 4K.")
        refuse_oversized((first.width, first.height), self.name)
        self._upright = Uprighter(first, longest_px, corrections, pixel_shape(track))
        self.size_px = self._upright.size_px
        if min(self.size_px) < _SMALLEST_SIDE_PX:
            raise InputError(
                f"{self.name} is {first.width}x{first.height}, too thin to show a table: give another video."
            )
        stamped = ((None if corrections.fps else picture.time, picture) for picture in chain([first], pictures))
        self._timed = true_times(stamped, 1 / (self.fps or USUAL_FPS), _REORDER_FRAMES)

    def __iter__(self) -> Iterator[Frame]:
        t_s = 0.0
        for t_s, picture in self._timed:
            yield Frame(t_s, self._upright(picture))
        if self._damaged or self._reached_s < self._stated_s - _DURATION_SLACK_S:
            damage = f"{self.name} is cut short or damaged: used the frames that could be read, to {t_s:.1f} s."
            self.warning = f"{self.warning} {damage}" if self.warning else damage

    def _pictures(self, track: VideoStream) -> Iterator[VideoFrame]:
        for packet, following in pairwise(chain(self._packets(track), [None, None])):
            if packet is not None and following is None and packet.is_corrupt:
                continue  # The picture that the cut fell in would come out smeared.
            try:
                pictures = track.codec_context.decode(packet)
            except av.FFmpegError:
                self._damaged = True
                continue
            for picture in pictures:
                picture.time_base = track.time_base
                yield picture

    def _packets(self, track: VideoStream) -> Iterator["Packet[Any]"]:
        """Every track counts towards how far the file reaches, as sound may outlast the picture."""
        try:
            for packet in self._container.demux():
                stamp = packet.dts if packet.pts is None else packet.pts
                if stamp is not None and packet.time_base:
                    self._reached_s = max(self._reached_s, float((stamp + (packet.duration or 0)) * packet.time_base))
                if packet.stream_index == track.index and packet.size:
                    self._damaged |= packet.is_corrupt
                    yield packet
        except (av.FFmpegError, IndexError):  # PyAV raises IndexError for a track that first appears mid-file.
            self._damaged = True

    def close(self) -> None:
        self._container.close()


def _open(path: Path) -> InputContainer:
    refuse_unless_filled(path, "video")
    try:
        # A playlist passed off as a video must not fetch anything.
        options = DECODER_LIMITS | {"protocol_whitelist": "file"}
        container = open_input(f"file:{path.absolute()}", options)
        if container.format.name == "jpeg_pipe" and path.suffix.lower() in (".mjpeg", ".mjpg"):
            # A row of whole JPEG files starts just as a single one does.
            container.close()
            container = open_input(f"file:{path.absolute()}", options, format="mjpeg")
    except PermissionError:
        raise InputError(f"{path} may not be read: check its permissions.") from None
    except av.FFmpegError:
        raise InputError(f"{path} is not a video, or its recording never finished: give an {_FORMATS} file.") from None
    kind = container.format.name
    if kind == "tty" or kind == "image2" or kind.endswith("_pipe"):
        container.close()
        what = "text" if kind == "tty" else "a still picture (which `detect` reads)"
        raise InputError(f"{path} is {what}, not a video: give an {_FORMATS} file.")
    return container
