"""How long after the balls really stop a shot's replay can be played: `python -m benchmarks.replay_ready`."""

import math
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, repeat
from pathlib import Path

from vision_ref.app.live import Playback, run_table
from vision_ref.app.setup import Setup
from vision_ref.camera.files import save_calibration
from vision_ref.sim.clips import sequence_clip
from vision_ref.store.clips import ClipStore
from vision_ref.store.settings import Settings
from vision_ref.video.frame import Frame
from vision_ref.video.reader import VideoFile

_STROKES = ("pot red-1", "hit yellow-1", "split red-2 yellow-1", "pot red-2", "miss")
_POLL_S = 0.01
_GIVE_UP_S = 20.0


def replay_delays_s(size_px: tuple[int, int] = (1920, 1080), fps: int = 30) -> list[float]:
    """A delay for each of five simulated shots, refereed live at the video's own pace with recording on.

    It is infinite for a replay that never came.
    """
    scene = sequence_clip(list(_STROKES), size_px=size_px, fps=fps)
    with tempfile.TemporaryDirectory() as name:
        data = Path(name)
        save_calibration(data / "table.json", scene.calibration)
        with VideoFile(scene.write(data / "play.mp4")) as video:
            ready_s = _ready_times_s(data, video, len(scene.shots), scene.duration_s + _GIVE_UP_S)
    return [at_s - shot.end_s for at_s, shot in zip(chain(ready_s, repeat(math.inf)), scene.shots, strict=False)]


def _ready_times_s(data: Path, video: VideoFile, shots: int, longest_s: float) -> list[float]:
    """On the video's clock, which starts when its first frame is asked for."""
    started, stop = threading.Event(), threading.Event()

    def frames() -> Iterator[Frame]:
        started.set()
        yield from video

    setup, ready_s = Setup(calibration=data / "table.json"), list[float]()
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(
            run_table, data, Settings.model_validate({"port": 0}), setup, Playback(frames=frames()), stop
        )
        try:
            started.wait(longest_s)
            zero_s = time.monotonic()
            while len(ready_s) < shots and not running.done() and time.monotonic() - zero_s < longest_s:
                ready_s += [time.monotonic() - zero_s] * (len(ClipStore(data).stored()) - len(ready_s))
                time.sleep(_POLL_S)
        finally:
            stop.set()
        running.result()
    return ready_s


if __name__ == "__main__":
    print("Replay ready after:", ", ".join(f"{delay_s:.2f} s" for delay_s in replay_delays_s()))
