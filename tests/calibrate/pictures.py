"""Rendered tables, things done to them, and how far a fit is from the truth."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from vision_ref.calibrate.sides import bed_grid_mm
from vision_ref.sim.clips import film, still
from vision_ref.sim.kit import ENGLISH
from vision_ref.sim.script import Script

SIZE_PX = (960, 540)
LAYOUT = {"cue": (400, 450), "red-1": (900, 30), "black": (1200, 600)}


@cache
def table(seed=0, kit=ENGLISH):
    return still(seed, kit, SIZE_PX)[:2]


def clip(seconds=0.0, fps=30, **view):
    script = Script(ENGLISH, LAYOUT)
    script.wait(seconds)
    return film(script, 0, SIZE_PX, fps).viewed(**view)


def seen_from(position_mm, focal_px, k1=0.0, k2=0.0, roll_deg=0.0, size_px=SIZE_PX):
    """A picture and its true calibration, from a camera that looks at the middle of the table."""
    forward = np.array([*np.subtract(ENGLISH.table.spot_mm(0.5), position_mm[:2]), position_mm[2]])
    right = np.cross([0, 0, 1], forward) if np.hypot(*forward[:2]) > 500 else np.cross([0, 1, 0], forward)
    axes = np.array([right, np.cross(forward, right), forward])
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    rolled = cv2.Rodrigues(np.radians([0.0, 0.0, roll_deg]))[0] @ axes
    centre_px = ((size_px[0] - 1) / 2, (size_px[1] - 1) / 2)
    lens = replace(table()[1].camera, size_px=size_px, centre_px=centre_px, focal_px=focal_px, k1=k1, k2=k2)
    filmed = clip(camera=lens.placed(cv2.Rodrigues(rolled)[0], position_mm))
    return filmed.picture(), filmed.calibration


def error_mm(found, truth, either_way=False):
    """The worst misplacement of a ball anywhere on the bed."""
    grid_mm = bed_grid_mm(truth.table)
    ends = (found, found.turned()) if either_way else (found,)
    return min(np.linalg.norm(end.ball_position_mm(truth.ball_px(grid_mm)) - grid_mm, axis=-1).max() for end in ends)


def shifted(image, across_px, down_px):
    move = np.float32([[1, 0, across_px], [0, 1, down_px]])
    return cv2.warpAffine(image, move, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def with_player(image, truth, body_mm, hand_mm):
    body, hand = (tuple(point) for point in truth.ball_px([body_mm, hand_mm]).round().astype(int).tolist())
    picture = cv2.line(image.copy(), body, hand, (120, 150, 200), 30)
    return cv2.circle(picture, body, 110, (70, 50, 45), -1)


def lit(image, gain):
    return (image * np.asarray(gain)).clip(0, 255).astype(np.uint8)
