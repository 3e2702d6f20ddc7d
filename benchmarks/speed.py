"""vision-ref beside plain decoding and the usual recipe: `python -m benchmarks.speed [VIDEO [OPTION...]]`.

The options go to `analyse`. With no video, the demo's frame is filmed at 720p60. Run it on an idle machine.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import av
import cv2
import onnxruntime
import psutil

from benchmarks import live_speed
from vision_ref.detect.training.offline import load_ultralytics
from vision_ref.sim.games import demo_frame

_DECODE = """
import av, sys
video = av.open(sys.argv[1])
video.streams.video[0].thread_type = "AUTO"
for frame in video.decode(video=0):
    frame.to_ndarray(format="bgr24")
"""
# The usual recipe takes the same time on every frame, so a sample is enough.
_RECIPE_FRAMES = 300
_RECIPE_PX = (640, 384)
_LONGER = 10
_SAMPLE_EVERY_S = 0.25


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float


def cost_of(*arguments: object) -> Cost:
    """Of a whole Python process, and those that it starts."""
    started_s, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
            peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
            process.wait(_SAMPLE_EVERY_S)
    if process.returncode:
        raise SystemExit(f"{arguments} failed")
    return Cost(time.perf_counter() - started_s, peak / 2**20)


def recipe_seconds(video: Path, folder: Path) -> float:
    """A stock nano YOLO at 640 px on every frame. Untrained weights take the same time as trained ones."""
    weights = folder / "nano.pt"
    load_ultralytics().YOLO("yolo11n.yaml").save(weights)
    model = load_ultralytics().YOLO(weights).export(format="onnx", imgsz=_RECIPE_PX[::-1], verbose=False)
    session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])
    with av.open(str(video)) as container:
        count = sum(packet.size > 0 for packet in container.demux(video=0))
    with av.open(str(video)) as container:
        started_s = time.perf_counter()
        for frame in islice(container.decode(video=0), _RECIPE_FRAMES):
            blob = cv2.dnn.blobFromImage(frame.to_ndarray(format="bgr24"), 1 / 255, _RECIPE_PX, swapRB=True)
            session.run(None, {"images": blob})
        return (time.perf_counter() - started_s) * count / min(count, _RECIPE_FRAMES)


def repeated(video: Path, target: Path, times: int) -> Path:
    """The same packets again and again, without encoding them afresh."""
    with av.open(str(target), "w") as output:
        stream, offset = None, 0
        for _ in range(times):
            with av.open(str(video)) as source:
                stream = stream or output.add_stream_from_template(source.streams.video[0])
                length = source.streams.video[0].duration or 0
                for packet in source.demux(video=0):
                    if packet.pts is not None and packet.dts is not None:
                        packet.pts, packet.dts, packet.stream = packet.pts + offset, packet.dts + offset, stream
                        output.mux(packet)
            offset += length
    return target


def report_offline(video: Path, options: list[str], folder: Path) -> None:
    decoding = cost_of("-c", _DECODE, video)
    analyse = ("-m", "vision_ref", "analyse", "--json", *options)
    ours, longer = cost_of(*analyse, video), cost_of(*analyse, repeated(video, folder / "longer.mp4", _LONGER))
    help_s = min(cost_of("-m", "vision_ref", "--help").seconds for _ in range(3))
    recipe_s = recipe_seconds(video, folder)
    print(f"Decoding alone     {decoding.seconds:6.1f} s")
    print(f"The usual recipe   {recipe_s:6.1f} s")
    print(f"vision-ref analyse {ours.seconds:6.1f} s: {ours.seconds / decoding.seconds:.2f} times decoding alone,")
    print(f"  {recipe_s / ours.seconds:.1f} times as fast as the usual recipe, peak memory {ours.peak_mb:.0f} MB")
    print(f"{_LONGER} times as long: {longer.seconds / ours.seconds:.1f} times the time, {longer.peak_mb:.0f} MB")
    print(f"--help             {help_s:6.2f} s", flush=True)


def main(arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if not arguments:
            clip = demo_frame().clip(0, (1280, 720), 60)
            arguments = [str(clip.write(folder / "frame.mp4")), *clip.arguments]
        report_offline(Path(arguments[0]), arguments[1:], folder)
    for line in live_speed.report():
        print(line, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
