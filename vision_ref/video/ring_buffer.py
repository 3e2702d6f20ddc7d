"""The last minute of pictures, held as H.264 in memory, from which clips are cut without encoding again."""

import io
from collections import deque
from dataclasses import dataclass
from fractions import Fraction

import av
from av import VideoFrame
from av.video.frame import PictureType

from vision_ref.arrays import Image
from vision_ref.video.writer import CLOCK, configure_h264

# A clip starts on a key frame, and a browser steps backwards by decoding from one.
_KEY_INTERVAL_S = 1.0
# The slowest shot is over in 30 s; the rest is for one that was hidden, or ruled late.
_LONGEST_S = 60.0
_LARGEST_BYTES = 32 << 20
# `zerolatency` gives each packet out at once. Without deblocking, the fastest preset draws squares on the balls.
# A fixed quantiser spares the analysis that a rate factor needs, and this one leaves a still table's noise uncoded.
_OPTIONS = {
    "preset": "ultrafast",
    "tune": "zerolatency",
    "qp": "25",
    "forced-idr": "1",
    "x264-params": "deblock=0,0:keyint=infinite",
}


@dataclass(frozen=True, slots=True)
class _Packet:
    tick: int
    content: bytes
    key: bool

    @property
    def t_s(self) -> float:
        return self.tick / CLOCK.denominator


@dataclass(frozen=True)
class Cut:
    size_px: tuple[int, int]
    packets: tuple[_Packet, ...]

    @property
    def times_s(self) -> tuple[float, ...]:
        return tuple(packet.t_s for packet in self.packets)

    def spliced(self, other: "Cut | None") -> "Cut":
        """The other must fill a gap in this one, which goes on from a key frame after it."""
        packets = self.packets + (other.packets if other else ())
        return Cut(self.size_px, tuple(sorted(packets, key=lambda packet: packet.tick)))

    def mp4(self) -> bytes:
        """Its clock starts at the first picture."""
        ticks = [packet.tick - self.packets[0].tick for packet in self.packets]
        ends = [*ticks[1:], ticks[-1] + max(1, ticks[-1] // len(ticks))]
        file = io.BytesIO()
        with av.open(file, "w", "mp4") as container:
            track = container.add_mux_stream("h264", width=self.size_px[0], height=self.size_px[1], time_base=CLOCK)
            for held, tick, end in zip(self.packets, ticks, ends, strict=True):
                packet = av.Packet(held.content)
                packet.stream, packet.time_base, packet.is_keyframe = track, CLOCK, held.key
                packet.pts, packet.dts, packet.duration = tick, tick, end - tick
                container.mux(packet)
        return file.getvalue()


class RingBuffer:
    def __init__(self, size_px: tuple[int, int]) -> None:
        self._size_px = size_px
        self._encoder = av.CodecContext.create("libx264", "w")
        configure_h264(self._encoder, size_px, _OPTIONS)
        # Only sets the level: the stamps are the truth.
        self._encoder.framerate = Fraction(30)
        self._runs: deque[list[_Packet]] = deque()
        self._bytes = 0

    def add(self, t_s: float, planes: Image, key: bool = False) -> None:
        """`planes` is I420 of any size, which is scaled to the tape's. A `key` frame needs no earlier one."""
        picture = VideoFrame.from_numpy_buffer(planes, format="yuv420p").reformat(*self._size_px, threads=1)
        tick = max(round(t_s / CLOCK), self._runs[-1][-1].tick + 1 if self._runs else 0)
        picture.pts, picture.time_base = tick, CLOCK
        if key or (self._runs and t_s - self._runs[-1][0].t_s >= _KEY_INTERVAL_S):
            picture.pict_type = PictureType.I
        for packet in self._encoder.encode(picture):
            if packet.is_keyframe:
                self._runs.append([])
            self._runs[-1].append(_Packet(tick, bytes(packet), packet.is_keyframe))
            self._bytes += packet.size
        while len(self._runs) > 1 and (self._bytes > _LARGEST_BYTES or t_s - self._runs[0][0].t_s > _LONGEST_S):
            self._bytes -= sum(len(packet.content) for packet in self._runs.popleft())

    def cut(self, start_s: float, end_s: float) -> Cut | None:
        """From the key frame at or before `start_s`. None if the tape has nothing of that time."""
        runs = [run for run in self._runs if run[0].t_s + _KEY_INTERVAL_S > start_s]
        packets = tuple(packet for run in runs for packet in run if packet.t_s <= end_s)
        return Cut(self._size_px, packets) if packets else None
