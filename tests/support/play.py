"""A short simulated frame that the tests of live refereeing share."""

import functools
import itertools
import tempfile
from pathlib import Path

from vision_ref.camera.files import save_calibration
from vision_ref.sim.clips import sequence_clip

STROKES = ["pot red-1", "split red-2 yellow-1", "hit red-2", "pot red-2", "pot black"]
# The frame is joined under way, with the first player on reds.
JOINING = ["balls red-1 red-2 yellow-1 black", "turn 0 red"]


@functools.cache
def clip():
    """Its split hit is too close for any camera to settle."""
    clips = (sequence_clip(STROKES, seed, size_px=(800, 450), fps=30) for seed in itertools.count(1))
    return next(clip for clip in clips if clip.shots[1].first_hit.margin_mm < 0.4)


@functools.cache
def _folder():
    return tempfile.TemporaryDirectory(prefix="vision-ref-tests-")


@functools.cache
def video():
    return clip().write(Path(_folder().name) / "frame.mp4")


@functools.cache
def calibration_file():
    save_calibration(path := Path(_folder().name) / "table.json", clip().calibration)
    return path
