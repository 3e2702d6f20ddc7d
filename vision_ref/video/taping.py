"""Putting frames on tape without making their source wait.

Two seconds of raw 1080p would take most of the memory allowed, and encoding all night most of the idle time. So
frames are encoded while anything stirs; on a still table the last two seconds wait at half size, in case.
"""

import math
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

import cv2
import numpy as np

from vision_ref.arrays import Image
from vision_ref.video.crop import Crop
from vision_ref.video.frame import Frame
from vision_ref.video.tape import Cut, Tape

PRE_ROLL_S = 2.0
# A player who is down on the shot hardly moves for this long.
_STILL_AFTER_S = 5.0
# A soft shot may roll for a few frames before it shows as a stir.
_NOTICE_S = 0.25
# Samples of the table, some four to a ball's width; a stir is a few of them changing by more than noise does.
_GLANCE_PX = (160, 96)
_STIR_LEVELS, _STIR_SAMPLES = 28, 4
# What may wait to be cropped, and to be encoded. Past the softer limit, frames wait at half size rather than be lost.
_WAITING_BYTES = 30 << 20
_HELD_BYTES, _HELD_SHARP_BYTES = 50 << 20, 30 << 20


class _Stage:
    """One thread, and a limit on the bytes that wait for it."""

    def __init__(self, name: str, limit_bytes: int) -> None:
        self.pool = ThreadPoolExecutor(1, name)
        self.error: BaseException | None = None
        self._limit_bytes = limit_bytes
        self.waiting_bytes = 0
        self._room = threading.Condition()

    def offer(self, work: Callable[[], None], size_bytes: int, wait: bool) -> bool:
        with self._room:
            if not self._room.wait_for(lambda: self.waiting_bytes < self._limit_bytes, None if wait else 0):
                return False
            self.waiting_bytes += size_bytes
        self.pool.submit(work).add_done_callback(lambda done: self._release(done, size_bytes))
        return True

    def _release(self, done: Future[None], size_bytes: int) -> None:
        self.error = done.exception()
        with self._room:
            self.waiting_bytes -= size_bytes
            self._room.notify_all()


class Taping:
    """Frames that find no room are left out, unless `patient`, which suits a file: it can wait."""

    def __init__(self, crop: Crop, patient: bool = False) -> None:
        self.crop = crop
        self.last_missed_s = -math.inf
        self._patient = patient
        self._cropping = _Stage("cropping", _WAITING_BYTES)
        self._encoding = _Stage("encoding", _HELD_BYTES)
        self._tape = Tape(crop.stored_px)
        self._still: deque[tuple[float, Image]] = deque()
        self._glance: Image | None = None
        self._stirred_s = 0.0

    @property
    def error(self) -> BaseException | None:
        """Why the latest frame could not be taped."""
        return self._cropping.error or self._encoding.error

    def feed(self, frame: Frame, in_shot: bool) -> None:
        if not self._cropping.offer(lambda: self._take(frame, in_shot), frame.image.nbytes, self._patient):
            self.last_missed_s = frame.t_s

    def cut(self, start_s: float, end_s: float) -> Callable[[], Cut | None]:
        """Returns at once. Calling the result waits for the frames fed so far."""

        def after_cropping() -> Future[Cut | None]:
            self._release_still()
            return self._encoding.pool.submit(self._tape.cut, start_s, end_s)

        asked = self._cropping.pool.submit(after_cropping)
        return lambda: asked.result().result()

    def close(self) -> None:
        self._cropping.pool.shutdown()
        self._encoding.pool.shutdown()

    def _take(self, frame: Frame, in_shot: bool) -> None:
        view = self.crop.view(frame.image)
        if self._stirs(view) or in_shot:
            self._stirred_s = frame.t_s
        if frame.t_s - self._stirred_s >= _STILL_AFTER_S:
            self._hold(frame.t_s, self._planes(view, sharp=False))
            return
        self._release_still()
        planes = self._planes(view, sharp=self._patient or self._encoding.waiting_bytes < _HELD_SHARP_BYTES)
        self._encode(frame.t_s, planes, planes.nbytes)

    def _hold(self, t_s: float, planes: Image) -> None:
        self._still.append((t_s, planes))
        while self._still[0][0] < t_s - PRE_ROLL_S - _NOTICE_S:
            self._still.popleft()

    def _stirs(self, view: Image) -> bool:
        """Against the picture of the last stir, so that a slow creep adds up."""
        glance = np.asarray(cv2.resize(view, _GLANCE_PX), np.uint8)
        if self._glance is None or np.count_nonzero(cv2.absdiff(glance, self._glance) > _STIR_LEVELS) >= _STIR_SAMPLES:
            self._glance = glance
            return True
        return False

    def _release_still(self) -> None:
        while self._still:
            self._encode(*self._still.popleft(), new_bytes=0)

    def _encode(self, t_s: float, planes: Image, new_bytes: int) -> None:
        if not self._encoding.offer(lambda: self._tape.add(t_s, planes), new_bytes, self._patient):
            self.last_missed_s = t_s

    def _planes(self, view: Image, sharp: bool) -> Image:
        size_px = tuple(side_px if sharp else side_px // 2 for side_px in self.crop.stored_px)
        scaled = view if view.shape[1::-1] == size_px else cv2.resize(view, size_px)
        return np.asarray(cv2.cvtColor(scaled, cv2.COLOR_BGR2YUV_I420), np.uint8)
