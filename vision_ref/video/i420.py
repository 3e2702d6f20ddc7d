"""Pictures in the form that the tape's encoder takes: I420, in BT.601's colours and the limited range."""

import cv2
import numpy as np

from vision_ref.arrays import Image
from vision_ref.video.pixels import Pixels

_FROM_BGR = np.array([[0.098, 0.504, 0.257, 16], [0.439, -0.291, -0.148, 128], [-0.071, -0.368, 0.439, 128]])
# A source that mixes its planes this nearly as the tape does is taken as it is.
_ALIKE = 0.02


def as_i420(pixels: Pixels, size_px: tuple[int, int]) -> Image:
    """A decoder's planes do not go by way of BGR."""
    width, height = size_px
    if pixels.to_bgr is None:
        return np.asarray(cv2.cvtColor(_sized(pixels.image, size_px), cv2.COLOR_BGR2YUV_I420), np.uint8)
    luma, chroma = (
        _sized(pixels.layers[0], size_px),
        [_sized(one, (width // 2, height // 2)) for one in pixels.layers[1:]],
    )
    mixing = _FROM_BGR @ np.vstack([pixels.to_bgr, (0, 0, 0, 1)])
    if np.abs(mixing[:, :3] - np.eye(3)).max() > _ALIKE:
        # Grey stays grey, so only luma depends on luma. What it takes from the chroma is held about the middle level.
        rest = mixing[:, 1:] + np.outer([128, *(128 * mixing[1:, 0])], (0, 0, 1))
        share, *chroma = (np.asarray(cv2.addWeighted(chroma[0], a, chroma[1], b, c), np.uint8) for a, b, c in rest)
        luma = np.asarray(cv2.addWeighted(luma, mixing[0, 0], _sized(share, size_px), 1, -128), np.uint8)
    planes = np.empty((height * 3 // 2, width), np.uint8)
    planes[:height] = luma
    np.stack(chroma, out=planes[height:].reshape(2, height // 2, width // 2))
    return planes


def _sized(plane: Image, size_px: tuple[int, int]) -> Image:
    return plane if plane.shape[1::-1] == size_px else np.asarray(cv2.resize(plane, size_px), np.uint8)
