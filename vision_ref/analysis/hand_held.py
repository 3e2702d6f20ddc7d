"""A recording's pictures as `analyse` holds them, for drawing on or labelling when it has finished."""

from collections.abc import Iterable, Iterator
from functools import partial

from vision_ref.analysis.calibrating import calibration_for
from vision_ref.analysis.setup import Setup
from vision_ref.calibrate.viewpoint import Viewpoint
from vision_ref.imaging.follower import steadied
from vision_ref.video.frame import Frame


class Gimbal:
    """Turns each frame back onto the first that shows the table. A fixed camera's pictures are passed on untouched."""

    def __init__(self, setup: Setup) -> None:
        self._slowed = setup.slowed
        self._view = Viewpoint(partial(calibration_for, setup), None, keeps_first_view=True)

    def steadied(self, frames: Iterable[Frame]) -> Iterator[Frame]:
        for frame in frames:
            followed = self._view.followed(frame.but(t_s=frame.t_s / self._slowed), is_idle=lambda: False)
            yield steadied(followed.but(t_s=frame.t_s))
