"""One picture of a video."""

from dataclasses import dataclass, field, replace
from typing import Any

from vision_ref.arrays import Floats, Image
from vision_ref.video.pixels import Pixels


class _AsBgr:
    """A field that takes BGR or a decoder's `Pixels`, and gives BGR."""

    def __get__(self, frame: "Frame | None", _owner: type) -> Image:
        if frame is None:
            raise AttributeError("A frame has no default picture.")
        return frame.pixels.image

    def __set__(self, frame: "Frame", picture: Image | Pixels) -> None:
        vars(frame)["_pixels"] = picture if isinstance(picture, Pixels) else Pixels((picture,))


@dataclass(frozen=True)
class Frame:
    """Upright, with its own time in seconds since the first frame. Shared between stages, so never drawn on.

    `image` is worked out when it is first asked for, so what looks at every frame uses `pixels`.
    """

    t_s: float
    image: _AsBgr = _AsBgr()
    # Why nothing may be measured in it, if its source knows of a reason.
    fault: str | None = None
    # If the camera has moved: the homography from the pixels that the calibration knows to this picture's.
    shift: Floats | None = field(default=None, compare=False)
    # Whether a glance at the whole table has shown nothing stir for some seconds.
    is_still: bool = field(default=False, compare=False)

    @property
    def pixels(self) -> Pixels:
        pixels: Pixels = vars(self)["_pixels"]
        return pixels

    def but(self, **changes: Any) -> "Frame":
        """As `replace`, which would ask for the image."""
        return replace(self, image=self.pixels, **changes)
