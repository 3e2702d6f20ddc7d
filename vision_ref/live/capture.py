"""Frames read on a thread of their own: a file's are never dropped, and a camera is never kept waiting."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue

from vision_ref.domain.errors import InputError
from vision_ref.video.captures import Capture
from vision_ref.video.frame import Frame
from vision_ref.video.motion_gate import MotionGate
from vision_ref.video.source import LiveSource, SourceRefused

# A camera's frames queue while the tracker takes stock: this holds half a second of 1080p60.
_CAMERA_QUEUE_BYTES = 120 << 20
_FILE_QUEUE_BYTES = 20 << 20
_RETRY_S = 1.0
# Cameras lock an account after a handful of wrong passwords, commonly for half an hour.
_REFUSED_S, _REFUSED_GROWTH, _LONGEST_REFUSED_S = 30.0, 4, 1800.0
_SAMPLE_SILENT_S = 2.0
# A silent stream is given up after five seconds, and only then can its thread end.
_CLOSING_S = 6.0


@dataclass(frozen=True, slots=True)
class Arrival:
    """`at_s` is when the frame was there to be had, on the monotonic clock."""

    frame: Frame
    at_s: float
    # On a still table, the captures that this frame stands for, its own last.
    dozed: tuple[Capture, ...] = ()

    @property
    def skipped_s(self) -> list[float]:
        return [capture.t_s for capture in self.dozed[:-1]]


@dataclass(frozen=True, slots=True)
class Lost:
    reason: str


@dataclass(frozen=True, slots=True)
class Ended:
    error: Exception | None = None


Delivery = Arrival | Lost | Ended


class Feed:
    """`identity` tells one source from another, and holds no password."""

    live = False

    def __init__(self, identity: str) -> None:
        self.identity = identity
        self.dropped = 0
        self.doze = MotionGate()
        self._sample: SimpleQueue[Frame] | None = None
        # The last frame's own time, and the monotonic clock's at that moment.
        self._last: tuple[float, float] | None = None
        self._queue: deque[Delivery] = deque()
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="feed", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def take(self, timeout_s: float) -> Delivery | None:
        with self._changed:
            if not self._changed.wait_for(lambda: self._queue, timeout_s):
                return None
            self._changed.notify_all()
            return self._queue.popleft()

    def follow(self, other: "Feed") -> None:
        """Takes up another's times and counts."""
        self._last, self.dropped = other._last, other.dropped

    @property
    def is_sampled(self) -> bool:
        return self._sample is not None

    def sample(self, span_s: float, most_bytes: int) -> list[Frame]:
        """The next frames in a row, taken before a busy computer can drop any; fewer if they stop coming."""
        frames: list[Frame] = []
        self._sample = coming = SimpleQueue[Frame]()
        with suppress(Empty):
            while not frames or (
                frames[-1].t_s - frames[0].t_s < span_s and len(frames) * frames[0].image.nbytes < most_bytes
            ):
                frames.append(coming.get(timeout=_SAMPLE_SILENT_S))
        self._sample = None
        return frames

    def reopen(self) -> None:
        """Asks for a fresh connection, where there is such a thing."""

    def close(self) -> None:
        self._closed.set()
        with self._changed:
            self._changed.notify_all()
        if self._thread.is_alive():
            self._thread.join(_CLOSING_S)

    def _run(self) -> None:
        try:
            self._read()
        except Exception as error:
            self._put(Ended(error))
        else:
            self._put(Ended())

    def _read(self) -> None:
        raise NotImplementedError

    def _put(self, delivery: Delivery) -> None:
        if (sample := self._sample) and isinstance(delivery, Arrival) and not (self.doze.region or delivery.dozed):
            sample.put(delivery.frame)
        with self._changed:
            self._queue.append(delivery)
            self._changed.notify_all()

    def _has_room(self, frame: Frame, limit_bytes: int) -> bool:
        return len(self._queue) * frame.pixels.nbytes < limit_bytes


class NoFeed(Feed):
    """Stands in until a camera is chosen."""

    live = True

    def __init__(self) -> None:
        super().__init__("")

    def _read(self) -> None:
        self._closed.wait()


class RecordingFeed(Feed):
    """A file or a simulation, at its own pace or as fast as it is taken."""

    def __init__(self, identity: str, frames: Iterable[Frame], *, fast: bool) -> None:
        super().__init__(identity)
        self._frames, self._fast = frames, fast
        self.skip_to_s = 0.0

    def _read(self) -> None:
        origin_s = None
        for frame in self._frames:
            if self._closed.is_set():
                return
            if frame.t_s < self.skip_to_s:
                continue
            if origin_s is None or self._fast:
                origin_s = time.monotonic() - frame.t_s
            self._deliver(frame, origin_s + frame.t_s)

    def _deliver(self, frame: Frame, due_s: float) -> None:
        self._closed.wait(max(0.0, due_s - time.monotonic()))
        with self._changed:
            self._changed.wait_for(lambda: self._closed.is_set() or self._has_room(frame, _FILE_QUEUE_BYTES))
            self._put(Arrival(frame, due_s))


class CameraFeed(Feed):
    """A camera or stream, opened again whenever it is lost. Its times keep rising across the gaps."""

    live = True

    def __init__(self, identity: str, open_source: Callable[[], LiveSource], tell: Callable[[str], None]) -> None:
        super().__init__(identity)
        self._open_source, self._tell = open_source, tell
        self._reopen = threading.Event()

    def reopen(self) -> None:
        self._reopen.set()

    def _read(self) -> None:
        refused_s = _REFUSED_S
        while not self._closed.is_set():
            wait_s = _RETRY_S
            try:
                with self._open_source() as source:
                    refused_s = _REFUSED_S
                    self._pass_on(source)
            except InputError as error:
                self._put(Lost(str(error)))
                if isinstance(error, SourceRefused):
                    wait_s, refused_s = refused_s, min(refused_s * _REFUSED_GROWTH, _LONGEST_REFUSED_S)
            self._closed.wait(wait_s)

    def _pass_on(self, source: LiveSource) -> None:
        self._reopen.clear()
        for note in source.notes:
            self._tell(f"{self.identity}: {note}")
        offset_s = 0.0 if self._last is None else self._last[0] + time.monotonic() - self._last[1]
        captures = (capture._replace(t_s=offset_s + capture.t_s) for capture in source.captures())
        for frame, dozed in self.doze.sift(captures, Capture.unpacked):
            if self._closed.is_set() or self._reopen.is_set():
                return
            self._last, dozed = (frame.t_s, time.monotonic()), tuple(map(Capture.compacted, dozed))
            with self._changed:
                if not self._has_room(frame, _CAMERA_QUEUE_BYTES):
                    self.dropped += isinstance(self._queue.popleft(), Arrival)
                self._put(Arrival(frame, self._last[1], dozed))
