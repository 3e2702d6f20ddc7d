"""The shape that every source of frames has."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Self

from vision_ref.domain.errors import InputError
from vision_ref.video.captures import Capture
from vision_ref.video.frame import Frame


class SourceLost(InputError):
    """A camera or stream that is not there now. Opening it again may work."""


class SourceRefused(SourceLost):
    """One that a person must put right. Cameras lock out whoever keeps trying a wrong password."""


class FrameSource(ABC):
    """Iterates upright frames, once, with rising times from zero. A file ends; a live source raises `SourceLost`."""

    # Safe to show: it holds no password.
    name: str
    size_px: tuple[int, int]
    live = False
    # What the header or the driver claims.
    fps: float | None = None
    duration_s: float | None = None
    warning: str | None = None
    # What a camera granted and refused, a line for each setting.
    notes: tuple[str, ...] = ()

    @abstractmethod
    def __iter__(self) -> Iterator[Frame]: ...

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class LiveSource(FrameSource):
    live = True

    @abstractmethod
    def captures(self) -> Iterator[Capture]: ...

    def __iter__(self) -> Iterator[Frame]:
        return filter(None, map(Capture.unpacked, self.captures()))
