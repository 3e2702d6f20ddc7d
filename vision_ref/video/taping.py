"""Putting frames on tape without making their source wait.

Two seconds of raw 1080p would take most of the memory allowed, and encoding all night most of the idle time. So
frames are encoded while anything stirs. On a still table the last two seconds wait in a small form, and are encoded
only if a shot follows so soon that its clip needs them.
"""

import math
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from vision_ref.arrays import Image
from vision_ref.video.captures import Capture
from vision_ref.video.crop import Crop
from vision_ref.video.frame import Frame
from vision_ref.video.i420 import as_i420
from vision_ref.video.motion_gate import Stirring
from vision_ref.video.pixels import Pixels
from vision_ref.video.ring_buffer import Cut, RingBuffer

PRE_ROLL_S = 2.0
# A soft shot may roll for a few frames before it shows as a stir, and for longer before it is known to be a shot.
_NOTICE_S, _DECIDE_S = 0.25, 1.5
# What may wait to be cropped, and to be encoded. Past the softer limit, frames wait at half size rather than be lost.
_WAITING_BYTES = 30 << 20
_HELD_BYTES, _HELD_SHARP_BYTES = 50 << 20, 30 << 20
_NICENESS = 8


class _Halved(NamedTuple):
    t_s: float
    planes: Image


def _give_way() -> None:
    """On a busy computer a replay can wait, and a ruling cannot. Only Linux gives a thread a priority of its own."""
    if sys.platform == "linux":
        os.nice(_NICENESS)


class _Stage:
    """One thread, and a limit on the bytes that wait for it."""

    def __init__(self, name: str, limit_bytes: int) -> None:
        self.pool = ThreadPoolExecutor(1, name, _give_way)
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
        self._tape = RingBuffer(crop.stored_px)
        self._stirring = Stirring()
        # The end of the latest still spell, and whether that spell is still going on.
        self._still: deque[_Halved | Capture] = deque()
        self._resting = False
        self._held_s = self._wanted_s = -math.inf

    @property
    def error(self) -> BaseException | None:
        """Why the latest frame could not be taped."""
        return self._cropping.error or self._encoding.error

    def hold(self, captures: Sequence[Capture]) -> None:
        """Pictures that are known to be of a still table. Feeding one of them afterwards does nothing."""
        self._held_s = captures[-1].t_s
        self._cropping.pool.submit(self._hold, captures)

    def feed(self, frame: Frame, in_shot: bool) -> None:
        if frame.t_s == self._held_s:
            return
        if not self._cropping.offer(lambda: self._take(frame, in_shot), frame.pixels.nbytes, self._patient):
            self.last_missed_s = frame.t_s

    def cut(self, start_s: float, end_s: float) -> Callable[[], Cut | None]:
        """Returns at once. Calling the result waits for the frames fed so far."""

        def after_cropping() -> tuple[Future[Cut | None], list[_Halved | Capture]]:
            still = [held for held in self._still if start_s <= held.t_s <= end_s]
            return self._encoding.pool.submit(self._tape.cut, start_s, end_s), still

        def finished() -> Cut | None:
            taped, still = asked.result()
            cut, lead_in = taped.result(), self._encoded_apart(still)
            return cut.spliced(lead_in) if cut else lead_in

        asked = self._cropping.pool.submit(after_cropping)
        return finished

    def close(self) -> None:
        self._cropping.pool.shutdown()
        self._encoding.pool.shutdown()

    def _take(self, frame: Frame, in_shot: bool) -> None:
        t_s, view = frame.t_s, frame.pixels.cropped(*self.crop.region)
        self._stirring.glance(t_s, view)
        if in_shot:
            self._stirring.rouse(t_s)
            self._wanted_s = t_s
        if self._stirring.is_still(t_s):
            self._hold([_Halved(t_s, self._planes(view, sharp=False))])
            return
        if t_s - self._wanted_s > PRE_ROLL_S + _DECIDE_S:
            self._still.clear()
        planes = self._planes(view, sharp=self._patient or self._encoding.waiting_bytes < _HELD_SHARP_BYTES)
        key = self._resting
        if self._encoding.offer(lambda: self._tape.add(t_s, planes, key), planes.nbytes, self._patient):
            self._resting = False
        else:
            self.last_missed_s = t_s

    def _hold(self, pictures: Sequence[_Halved | Capture]) -> None:
        if not self._resting:
            self._still.clear()
        self._still += pictures
        self._resting, self._wanted_s = True, pictures[-1].t_s
        while self._still[0].t_s < self._wanted_s - PRE_ROLL_S - _NOTICE_S:
            self._still.popleft()

    def _encoded_apart(self, still: list[_Halved | Capture]) -> Cut | None:
        """On the caller's thread and a tape of their own, so that the frames coming in do not wait for them."""
        if not still:
            return None
        tape = RingBuffer(self.crop.stored_px)
        for held in still:
            if isinstance(held, _Halved):
                tape.add(*held)
            elif frame := held.unpacked():
                tape.add(held.t_s, self._planes(frame.pixels.cropped(*self.crop.region), sharp=True))
        return tape.cut(-math.inf, math.inf)

    def _planes(self, view: Pixels, sharp: bool) -> Image:
        width, height = self.crop.stored_px
        return as_i420(view, (width, height) if sharp else (width // 2, height // 2))
