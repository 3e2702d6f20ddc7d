"""A whole video, from its frames to its shots and their rulings."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from vision_ref.analysis.file_observer import FileObserver
from vision_ref.analysis.pace import Pace
from vision_ref.analysis.pipeline import Pipeline
from vision_ref.analysis.second_core import ObserverOnSecondCore
from vision_ref.analysis.setup import Setup
from vision_ref.background import made_ahead
from vision_ref.camera.calibration import Calibration
from vision_ref.domain.balls import CUE
from vision_ref.domain.documents import Document, shot_document
from vision_ref.domain.errors import InputError
from vision_ref.domain.observations import Observation, Sight, Unseen
from vision_ref.domain.shots import Shot
from vision_ref.match.config import MatchConfig
from vision_ref.shots.cut_off import CUT_OFF, unseen_places
from vision_ref.video.frame import Frame
from vision_ref.video.motion_gate import MotionGate
from vision_ref.video.reader import VideoFile
from vision_ref.video.slowed import thinned

# Told the seconds of video done, and its length if the header gives one.
Progress = Callable[[float, float | None], None]
# Shown each frame with what it gave rise to, and the last frame again with what the end of the video did.
Watcher = Callable[[Frame, Sequence[Observation], Pipeline], None]

# A video may open on a title or a dark room, but one with no table by now is refused.
_SEARCH_S = 30.0
_DECODER_THREADS = 3
# So many pixels are decoded at a time: 16 pictures of 720p.
_AHEAD_PX = 15_000_000
# A second process takes as long to start as this much video takes to read.
_WORTH_A_PROCESS_S = 20.0


@dataclass(frozen=True)
class Analysis:
    calibration: Calibration
    shots: tuple[Shot, ...]
    # One for each shot; None with no rules, and between frames.
    rulings: tuple[Document | None, ...]
    warnings: tuple[str, ...]
    unseen: tuple[Unseen, ...] = ()
    # The time of each frame that was read; kept only with the paths.
    frames_s: tuple[float, ...] = ()
    # What the file's tags or its balls suggest for `Setup.slowed`, if that is something else.
    seems_slowed: int | None = None

    def document(self) -> Document:
        shots = [
            shot_document(shot, paths=False) | {"ruling": ruling}
            for shot, ruling in zip(self.shots, self.rulings, strict=True)
        ]
        return {
            "table": self.calibration.table_document(),
            "shots": shots,
            "unseen": [{"start_s": round(u.start_s, 4), "end_s": round(u.end_s, 4), "why": u.why} for u in self.unseen],
            "warnings": list(self.warnings),
        }


def observe(frames: Iterable[Frame], pipeline: Pipeline, watch: Watcher = lambda *_: None) -> Iterator[Observation]:
    """A still table is only glanced at, as it is live, but every frame is watched."""
    frame, doze = None, MotionGate()
    for frame, dozed in doze.sift(frames, lambda frame: frame):
        for passed in dozed[:-1]:
            watch(passed, (), pipeline)
        seen = pipeline.feed(frame)
        watch(frame, seen, pipeline)
        doze.region = pipeline.region
        yield from seen
        if pipeline.calibration is None and frame.t_s > _SEARCH_S:
            break
    seen = pipeline.finish()
    if frame:
        watch(frame, seen, pipeline)
    yield from seen


def analyse(
    path: Path,
    setup: Setup,
    config: MatchConfig | None = None,
    progress: Progress | None = None,
    watch: Watcher | None = None,
    *,
    paths: bool = True,
    longest_px: int | None = None,
) -> Analysis:
    """Without `paths` only the end of each is kept, so that memory hardly grows with the video's length.

    With `longest_px` the pictures are first reduced, and every pixel given or returned is a reduced one.
    """
    frames_s: dict[float, None] = {}

    def look(frame: Frame, observations: Sequence[Observation], pipeline: Pipeline) -> None:
        frames_s.update(dict.fromkeys([frame.t_s] * paths))
        if progress:
            progress(frame.t_s, video.duration_s)
        if watch:
            watch(pipeline.steadied(frame), observations, pipeline)

    with ExitStack() as stack:
        video = stack.enter_context(VideoFile(path, _DECODER_THREADS, longest_px, setup.corrections))
        # A watcher needs each picture together with what it gave rise to.
        observer = (
            FileObserver(setup, config, paths)
            if watch or (video.duration_s or math.inf) < _WORTH_A_PROCESS_S
            else stack.enter_context(closing(ObserverOnSecondCore(setup, config, paths)))
        )
        pipeline = Pipeline(setup, keeps_first_view=True, observer=observer)
        ahead = math.ceil(_AHEAD_PX / math.prod(video.size_px))
        frames = stack.enter_context(made_ahead("decoder", thinned(video, setup.slowed), ahead))
        sights = [one for one in observe(frames, pipeline, look) if isinstance(one, Sight)]
        found = observer.findings()
    if pipeline.calibration is None:
        raise InputError(f"{path}: {pipeline.problem}")
    shots, unseen, pace = found.shots, found.unseen, found.pace
    seems_slowed = pace.other_slowdown(video.tagged_slowdown, setup.slowed)
    warnings = [
        *(f"No calls from {one.t_s:.1f} s: {one.problem}" for one in sights if one.problem),
        video.warning,
        *pipeline.view.notes,
        *pipeline.fit_check.warnings,
        CUT_OFF if len(unseen_places(pipeline.calibration)) else None,
        slowdown_warning(seems_slowed) if seems_slowed else None,
        pace.warning,
        None if shots else f"No shot was found. {_why_no_shot(pace, unseen)}",
    ]
    calibration = pipeline.fit_check.owned_up(pipeline.calibration)
    return Analysis(
        calibration, shots, found.rulings, tuple(filter(None, warnings)), unseen, tuple(frames_s), seems_slowed
    )


def slowdown_warning(slowed: int) -> str:
    pace = f"be slowed about {slowed} times" if slowed > 1 else "play at the speed of life"
    return f"The video seems to {pace}. If so, it must be read that way (--slowed {slowed})."


def _why_no_shot(pace: Pace, unseen: Sequence[Unseen]) -> str:
    if not pace.seen:
        return "No ball was seen on the table: check the table's size and corners, or film from higher up."
    if CUE not in pace.seen:
        return "The white was never seen: check the set of balls, and keep the player from standing in front of it."
    if not pace.moved and not unseen:
        return "No ball was seen to move."
    return "The strike must be in view, with the white lying still for a second before it: start filming earlier."
