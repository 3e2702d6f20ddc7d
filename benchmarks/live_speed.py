"""How `run` keeps up with a camera, with recording, a board and a page attached: `python -m benchmarks.live_speed`.

The start of a simulated frame is sent over loopback at its own pace: as H.264, like a network camera's, and as MJPG,
like a USB camera's. Delays count from when the true moment's frame was sent. Linux.
"""

import json
import math
import os
import re
import socket
import tempfile
import threading
import time
import tty
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

import av
import httpx

from benchmarks.films import TAIL_S, answer, filmed
from tests.hall.halls import free_port
from tests.support.running import PATIENCE_S, Running
from vision_ref.camera.files import default_calibration_path, save_calibration
from vision_ref.domain.documents import Document
from vision_ref.domain.events import EventKind
from vision_ref.sim.clips import SimulatedClip
from vision_ref.sim.games import pub_frame
from vision_ref.store.clips import ClipStore
from vision_ref.store.settings import settings_path

_MODES = (((1280, 720), 60), ((1920, 1080), 60))
# Enough for a 95th percentile. With this seed they include the break and a wrong ball.
_SHOTS, _SEED = 21, 1
# The table stands idle first: time to start up and settle in, then the stretch that is measured.
_WARM_S, IDLE_S = 10.0, 20.0
# Before every fourth shot the players think for long enough that it dozes, and has to wake.
_PAUSES_S = (IDLE_S, *(0, 0, 0, 8) * (_SHOTS // 4))


@dataclass
class Timeline:
    """When things were heard, in the clip's seconds."""

    origin_s: float = math.nan
    calls_s: list[float] = field(default_factory=list)
    lamps_s: list[float] = field(default_factory=list)
    buzzes_s: list[float] = field(default_factory=list)

    def now_s(self) -> float:
        return time.monotonic() - self.origin_s


@dataclass(frozen=True)
class Watched:
    """The shares are of a core."""

    data: Path
    heard: Timeline
    health: Document
    idle_share: float
    busy_share: float
    peak_mb: int


def report() -> Iterator[str]:
    clips = [pub_frame(_SEED, strokes=_SHOTS, pauses_s=_PAUSES_S).clip(0, *mode) for mode in _MODES]
    with tempfile.TemporaryDirectory(prefix="vision-ref-speed-") as folder:
        for (size_px, fps), clip, films in zip(_MODES, clips, filmed(clips, _SHOTS, Path(folder)), strict=True):
            for coding, video in films.items():
                yield f"run at {size_px[1]}p{fps}, {coding}: {_measure(clip, video, video.with_suffix(''))}"


def _measure(clip: SimulatedClip, video: Path, folder: Path) -> str:
    (table,) = watch_tables([(clip, video)], folder)
    heard, health = table.heard, table.health
    kept_up = f"{health['dropped_frames']} of {health['frames'] + health['dropped_frames']} frames dropped"
    replay = f"replay ready after at most {_slowest_replay_s(clip, ClipStore(table.data), heard):.2f} s"
    return (
        f"{kept_up}; idle {table.idle_share:.1%} of a core; peak {table.peak_mb} MB; {_delays(clip, heard)}; {replay}"
    )


def watch_tables(films: Sequence[tuple[SimulatedClip, Path]], folder: Path) -> list[Watched]:
    """A `run` for each film, all at once. Each film must begin with `IDLE_S` of stillness."""
    ready = threading.Barrier(len(films), timeout=PATIENCE_S)
    with ThreadPoolExecutor(len(films)) as pool:
        jobs = [pool.submit(_watch_table, *one, folder / f"table-{n}", ready) for n, one in enumerate(films)]
        return [job.result() for job in jobs]


def _watch_table(clip: SimulatedClip, video: Path, data: Path, ready: threading.Barrier) -> Watched:
    """The camera comes on once every table's page and board are being listened to."""
    heard, port = Timeline(), free_port()
    save_calibration(default_calibration_path(data), clip.calibration)
    # A match that opens by itself is otherwise silent, and the buzzer is timed.
    settings_path(data).write_text('sound = "always"\n')
    board, device = os.openpty()
    tty.setraw(device)
    with ThreadPoolExecutor(3) as pool, ExitStack() as stack:
        stack.callback(os.close, device)
        words = "--source", f"http://127.0.0.1:{port}/camera.mkv", "--board", os.ttyname(device)
        run = stack.enter_context(Running(data, *words))
        pool.submit(_watch_page, run, heard)
        pool.submit(_watch_board, board, heard)
        ready.wait()
        sent = pool.submit(_send, video, port, heard)
        idle_share = _idle_share(run, heard)
        before, from_s = run.get("/api/health"), heard.now_s()
        sent.result()
        health, status = run.get("/api/health"), Path(f"/proc/{run.process.pid}/status").read_text()
        busy_share = (health["cpu_s"] - before["cpu_s"]) / (heard.now_s() - from_s)
    os.close(board)
    return Watched(data, heard, health, idle_share, busy_share, int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) >> 10)


def _send(video: Path, port: int, heard: Timeline) -> None:
    with socket.create_server(("127.0.0.1", port)) as server:
        server.settimeout(PATIENCE_S)
        with server.accept()[0] as viewer, av.open(video) as film, answer(viewer) as wire:
            track = wire.add_stream_from_template(film.streams.video[0])
            heard.origin_s, due_s = time.monotonic(), 0.0
            for packet in (packet for packet in film.demux(video=0) if packet.size):
                # The muxer holds each frame until it is given the next, so it is kept one frame ahead.
                time.sleep(max(0, due_s - heard.now_s()))
                due_s, packet.stream = float(packet.pts * packet.time_base), track
                wire.mux(packet)


def _idle_share(run: Running, heard: Timeline) -> float:
    run.wait_for(lambda state: state["camera"]["status"] == "watching")
    time.sleep(max(0, _WARM_S - heard.now_s()))
    from_s, cpu_s = heard.now_s(), run.get("/api/health")["cpu_s"]
    time.sleep(max(1, IDLE_S - from_s))
    return float(run.get("/api/health")["cpu_s"] - cpu_s) / (heard.now_s() - from_s)


def _watch_page(run: Running, heard: Timeline) -> None:
    """It lets a review stand, as a referee would, so that the next foul is certain."""
    latest = 0
    with suppress(httpx.TransportError), run.client.stream("GET", "/api/events") as events:
        for line in events.iter_lines():
            state = json.loads(line[6:]) if line.startswith('data: {"format"') else None
            if state and state["calls"] and state["calls"][-1]["id"] > latest:
                latest = state["calls"][-1]["id"]
                heard.calls_s.append(heard.now_s())
                if state["waiting_for"] == "review":
                    run.send(kind="uphold", target=latest)


def _watch_board(board: int, heard: Timeline) -> None:
    lit = None
    with suppress(OSError):  # The pty has been closed.
        while text := os.read(board, 4096).decode():
            for lamps in re.findall(r"\$LAMPS \d+([^*]*)\*", text):
                heard.lamps_s += [heard.now_s()] * (lamps != lit)
                lit = lamps
            heard.buzzes_s += [heard.now_s()] * bool(re.search(r"\$SOUND .* FOUL", text))


def _slowest_replay_s(clip: SimulatedClip, store: ClipStore, heard: Timeline) -> float:
    """A clip can be played once it has been renamed into place, which is the last change to its file."""
    origin_s = time.time() - heard.now_s()
    ready_s = sorted(store.video_path(one.match, one.shot).stat().st_ctime - origin_s for one in store.stored())
    if len(ready_s) != _SHOTS:
        return math.inf
    return max(t_s - shot.end_s for t_s, shot in zip(ready_s, clip.shots, strict=False))


def _delays(clip: SimulatedClip, heard: Timeline) -> str:
    """The board shows only the rulings that change a lamp."""
    shots = clip.shots[:_SHOTS]
    if len(heard.calls_s) != len(shots):
        return f"{len(heard.calls_s)} calls for {len(shots)} shots, so no delays"
    ends = [(shot.end_s, call_s) for shot, call_s in zip(shots, heard.calls_s, strict=True)]
    board_s = [t_s - end_s for end_s, call_s in ends for t_s in heard.lamps_s if abs(t_s - call_s) < TAIL_S / 2]
    foul = next(shot for shot, call in zip(shots, clip.scoresheet.calls, strict=False) if "5b" in call.fouls)
    contact_s = next(event.t_s for event in foul.events if event.kind is EventKind.CONTACT)
    buzzer_s = min((t_s - contact_s for t_s in heard.buzzes_s if t_s > contact_s), default=math.inf)
    page_ms = sorted(round(1000 * (call_s - end_s)) for end_s, call_s in ends)
    return (
        f"last ball stopping to page {page_ms[math.ceil(0.95 * len(page_ms)) - 1]} ms (95th percentile), "
        f"at most {page_ms[-1]} ms, to board at most {1000 * max(board_s, default=math.inf):.0f} ms; "
        f"wrong ball to buzzer {1000 * buzzer_s:.0f} ms"
    )


if __name__ == "__main__":
    for result in report():
        print(result, flush=True)
