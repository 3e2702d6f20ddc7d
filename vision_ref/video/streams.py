"""Network cameras: RTSP and HTTP."""

import re
import time
from collections.abc import Iterator
from itertools import chain

import av
from av import Packet, VideoFrame, VideoStream

from vision_ref.video.captures import Capture
from vision_ref.video.decoding import DECODER_LIMITS, USUAL_FPS, Uprighter, picture_track, stated_fps
from vision_ref.video.source import LiveSource, SourceLost
from vision_ref.video.timing import true_times

SCHEMES = ("rtsp", "rtsps", "http", "https")
# These carry no stamps: FFmpeg makes some up at 25 a second, so the time of arrival is nearer the truth.
_UNSTAMPED_FORMATS = {"mpjpeg", "mjpeg", "jpeg_pipe", "h264", "hevc"}
_OPTIONS = DECODER_LIMITS | {
    # UDP loses packets on a club's wifi, which smears the picture until the next key frame.
    "rtsp_transport": "tcp",
    "protocol_whitelist": "rtsp,rtsps,rtp,http,https,tcp,tls,crypto",
    # Frames wait while FFmpeg studies the stream, by default for five seconds.
    "analyzeduration": "100000",
    "fpsprobesize": "0",
}


def address_without_secrets(url: str) -> str:
    """Scheme and host alone, as cameras also take their passwords in the path and the query."""
    scheme, _, rest = url.partition("://")
    login, _, place = rest.rpartition("@")
    # Then the @ may be in a password that follows the host, so there is no telling which part is safe.
    host = "camera" if re.search(r"[?=;]", login) else re.split(r"[/?#;]", place)[0]
    return f"{scheme.lower()}://{host}"


def _stamp_s(packet: "Packet[VideoStream]") -> float | None:
    return None if packet.pts is None or packet.time_base is None else float(packet.pts * packet.time_base)


class Stream(LiveSource):
    def __init__(self, url: str, timeout_s: float) -> None:
        self.name = address_without_secrets(url)
        scheme, _, rest = url.partition("://")
        try:
            address = f"{scheme.lower()}://{rest}"
            self._container = av.open(address, options=_OPTIONS, timeout=timeout_s, metadata_errors="ignore")
        except av.FFmpegError as error:
            raise self._lost(error) from None  # The cause would show the whole address.
        try:
            self._start()
        except BaseException:
            self.close()
            raise

    def _start(self) -> None:
        track = picture_track(self._container, self.name)
        by_arrival = self._container.format.name in _UNSTAMPED_FORMATS
        self.fps = None if by_arrival else stated_fps(track)
        stamped = self._stamped(track, by_arrival)
        first = next(stamped)
        assert isinstance(first[1], VideoFrame)
        self._upright = Uprighter(first[1])
        self.size_px = self._upright.size_px
        self._timed = true_times(chain([first], stamped), 1 / (self.fps or USUAL_FPS), window=0)

    def captures(self) -> Iterator[Capture]:
        return (Capture(t_s, picture, self._upright) for t_s, picture in self._timed)

    def _stamped(self, track: VideoStream, by_arrival: bool) -> Iterator[tuple[float | None, bytes | VideoFrame]]:
        """The first picture is always decoded, as it gives the size and the rotation. Later JPEGs are left packed."""
        leave_packed = False
        try:
            for packet in self._container.demux(track):
                arrived_s = time.monotonic()
                if packet.is_corrupt:
                    continue
                if leave_packed and packet.size:
                    yield (arrived_s if by_arrival else _stamp_s(packet)), bytes(packet)
                    continue
                try:
                    pictures = packet.decode()
                except av.InvalidDataError:  # Joined between key frames, or one picture was mangled.
                    continue
                leave_packed = bool(pictures) and track.codec_context.name == "mjpeg"
                yield from ((arrived_s if by_arrival else picture.time, picture) for picture in pictures)
        except av.FFmpegError as error:
            raise self._lost(error) from None
        raise SourceLost(f"{self.name} stopped sending: check the camera and its network.")

    def _lost(self, error: av.FFmpegError) -> SourceLost:
        if isinstance(error, av.HTTPUnauthorizedError | av.HTTPForbiddenError):
            return SourceLost(f"{self.name} refused the user name or password: check them in the address.")
        cause = "no answer in time" if isinstance(error, av.ExitError) else error.strerror
        return SourceLost(f"No picture from {self.name} ({cause}): check the address, the camera and its network.")

    def close(self) -> None:
        self._container.close()
