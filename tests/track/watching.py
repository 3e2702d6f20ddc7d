"""The real pipeline on simulated pictures."""

from vision_ref.analysis.pipeline import Pipeline
from vision_ref.analysis.setup import Setup
from vision_ref.analysis.whole_file import observe
from vision_ref.domain.events import EventKind
from vision_ref.domain.observations import Expectation
from vision_ref.domain.shots import Shot

SIZE_PX = (960, 540)


def watch(clip, frames=None, calibration=None, in_hand=False):
    pipeline = Pipeline(Setup(clip.kit.table, clip.kit.balls), calibration or clip.calibration)
    pipeline.expect(Expectation(white_in_hand=in_hand))
    return list(observe(frames or clip.frames(), pipeline))


def only(kind, observations):
    return [observation for observation in observations if isinstance(observation, kind)]


def shots_in(clip, frames=None):
    return only(Shot, watch(clip, frames))


def exits(shot):
    """Which kinds of ball left the table, and by which pocket."""
    left = [event for event in shot.events if event.kind in (EventKind.POT, EventKind.OFF_TABLE)]
    return sorted((event.balls[0].partition("-")[0], event.pocket or "off") for event in left)
