"""A pinhole camera with radial distortion, placed over the table."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision_ref.arrays import Floats
from vision_ref.domain.errors import InputError

# Sizes are rounded to even numbers of pixels, so 854x480 still has the shape of 1280x720.
_SAME_SHAPE = 0.004
# In half-diagonals. Far outside the picture the lens model has no inverse, and the search for one must stay finite.
_FURTHEST_RADIUS = 50.0


def rescale_px(pixels: ArrayLike, size_px: tuple[int, int], new_size_px: tuple[int, int]) -> Floats:
    """Where these pixels are once the picture is resized."""
    return np.asarray((np.asarray(pixels, float) + 0.5) * np.divide(new_size_px, size_px) - 0.5)


@dataclass(frozen=True)
class Camera:
    """Table axes are x, y and z *down* into the slate, which is right-handed; methods take heights upwards.

    A pixel at radius r from `centre_px` (in half-diagonals) is undistorted to r (1 + k1 r^2 + k2 r^4),
    so barrel distortion has k1 > 0. Points are arrays of shape (..., 2).
    """

    size_px: tuple[int, int]
    focal_px: float
    centre_px: tuple[float, float]
    k1: float
    k2: float
    # Rodrigues vector, from table axes to camera axes.
    rotation: tuple[float, float, float]
    # x, y and height above the cloth.
    position_mm: tuple[float, float, float]

    @cached_property
    def matrix(self) -> Floats:
        return np.asarray(cv2.Rodrigues(np.array(self.rotation, float))[0], float)

    @cached_property
    def _half_diagonal_px(self) -> float:
        return float(np.hypot(*self.size_px)) / 2

    def placed(self, rotation: ArrayLike, position_mm: ArrayLike) -> "Camera":
        """The same lens in another pose."""
        rx, ry, rz = np.ravel(rotation).tolist()
        x_mm, y_mm, height_mm = np.ravel(position_mm).tolist()
        return replace(self, rotation=(rx, ry, rz), position_mm=(x_mm, y_mm, height_mm))

    def scaled_to(self, size_px: tuple[int, int]) -> "Camera":
        across, down = np.divide(size_px, self.size_px).tolist()
        if abs(across / down - 1) > _SAME_SHAPE:
            raise InputError(
                f"The calibration is for pictures of {self.size_px[0]}x{self.size_px[1]}, and {size_px[0]}x"
                f"{size_px[1]} is another shape: set the camera as it was, or run `vision-ref calibrate` again."
            )
        u_px, v_px = rescale_px(self.centre_px, self.size_px, size_px).tolist()
        return replace(self, size_px=size_px, focal_px=self.focal_px * across, centre_px=(u_px, v_px))

    def undistort(self, pixels: ArrayLike) -> Floats:
        offset = np.asarray(pixels, float) - self.centre_px
        r2 = (offset**2).sum(-1, keepdims=True) / self._half_diagonal_px**2
        return np.asarray(offset * (1 + r2 * (self.k1 + self.k2 * r2)) + self.centre_px)

    def distort(self, ideal_px: ArrayLike) -> Floats:
        offset = np.asarray(ideal_px, float) - self.centre_px
        ideal = np.maximum(np.linalg.norm(offset, axis=-1, keepdims=True) / self._half_diagonal_px, 1e-9)
        radius = np.minimum(ideal, 1.0)
        for _ in range(6):
            r2 = radius**2
            slope = np.maximum(1 + r2 * (3 * self.k1 + 5 * self.k2 * r2), 0.2)
            radius = radius - (radius * (1 + r2 * (self.k1 + self.k2 * r2)) - ideal) / slope
            radius = np.minimum(np.abs(radius), _FURTHEST_RADIUS)
        return np.asarray(offset * radius / ideal + self.centre_px)

    def _in_camera_mm(self, points_mm: ArrayLike, height_mm: ArrayLike) -> Floats:
        flat = np.asarray(points_mm, float) - self.position_mm[:2]
        drop = np.broadcast_to(self.position_mm[2] - np.asarray(height_mm, float), flat.shape[:-1])
        return np.asarray(np.concatenate([flat, drop[..., None]], -1) @ self.matrix.T)

    def depth_mm(self, points_mm: ArrayLike) -> Floats:
        """How far points on the cloth are in front of the camera."""
        return self._in_camera_mm(points_mm, 0.0)[..., 2]

    def project(self, points_mm: ArrayLike, height_mm: ArrayLike = 0.0) -> Floats:
        """The pixels of table points at a height above the cloth."""
        seen = self._in_camera_mm(points_mm, height_mm)
        return self.distort(self.focal_px * seen[..., :2] / seen[..., 2:] + self.centre_px)

    def locate(self, pixels: ArrayLike, height_mm: float = 0.0) -> Floats:
        """The table points at a height above the cloth that these pixels show."""
        flat = (self.undistort(pixels) - self.centre_px) / self.focal_px
        rays = flat @ self.matrix[:2] + self.matrix[2]
        return np.asarray(rays[..., :2] * (self.position_mm[2] - height_mm) / rays[..., 2:] + self.position_mm[:2])

    def diameter_px(self, points_mm: ArrayLike, ball_mm: float) -> Floats:
        """How wide a ball resting at each point looks: the geometric mean of its two axes."""
        seen = self._in_camera_mm(points_mm, ball_mm / 2)
        depth = seen[..., 2]
        pixels = self.project(points_mm, ball_mm / 2)
        r2 = ((pixels - self.centre_px) ** 2).sum(-1) / self._half_diagonal_px**2
        squeeze = (1 + r2 * (self.k1 + self.k2 * r2)) * (1 + r2 * (3 * self.k1 + 5 * self.k2 * r2))
        stretch = np.linalg.norm(seen, axis=-1) / depth
        return np.asarray(self.focal_px * ball_mm / depth * np.sqrt(stretch / np.maximum(squeeze, 0.1)))


def unplaced_camera(
    size_px: tuple[int, int], focal_px: float, centre_px: tuple[float, float], k1: float, k2: float
) -> Camera:
    """A lens whose pose is still to be found."""
    return Camera(size_px, focal_px, centre_px, k1, k2, (0.0, 0.0, 0.0), (0.0, 0.0, 0.0))
