"""A camera that is knocked, sways, slips or is only disturbed."""

from itertools import count

import cv2
import numpy as np
import pytest

from benchmarks.adaptation import banding
from tests.calibrate.pictures import clip, error_mm, lit, shifted, table, with_player
from vision_ref.calibrate.viewpoint import DARK, MOVED, Viewpoint
from vision_ref.imaging.landmarks import Landmarks
from vision_ref.imaging.picture import moved_px
from vision_ref.video.frame import Frame

DISTURBANCES = {
    "nothing": lambda image, truth: image,
    "a player at the end": lambda image, truth: with_player(image, truth, (1850, 457), (1200, 500)),
    "a player at each corner": lambda image, truth: with_player(
        with_player(image, truth, (0, 0), (600, 20)), truth, (1829, 914), (1000, 900)
    ),
    "a light switched on": lambda image, truth: lit(image, (1.3, 1.7, 1.9)),
    "a light switched off": lambda image, truth: lit(image, np.linspace(0.25, 0.8, 960)[:, None]),
    "flicker bands": lambda image, truth: lit(image, 1 + 0.25 * np.sin(np.arange(540) / 20)[:, None, None]),
    "hard bands": lambda image, truth: banding(Frame(0.1, image)),
}


class Camera:
    """Shows a viewpoint two pictures a second."""

    def __init__(self, image, truth, keeps_first_view=False):
        self.view = Viewpoint(lambda _: truth, None, keeps_first_view=keeps_first_view)
        self._times_s = count(0, 0.5)
        self.show(image, 0.5)

    def show(self, image, seconds=4, is_idle=True):
        frames = [Frame(next(self._times_s), image) for _ in range(round(2 * seconds))]
        return [self.view.followed(frame, is_idle=lambda: is_idle) for frame in frames][-1]


def knocked(turn_deg=(0, 0, 0), move_mm=(0, 0, 0)):
    camera = clip().calibration.camera
    rotation = cv2.Rodrigues(cv2.Rodrigues(np.radians(turn_deg))[0] @ camera.matrix)[0]
    filmed = clip(camera=camera.placed(rotation, np.add(camera.position_mm, move_mm)))
    return filmed.picture(), filmed.calibration


@pytest.mark.parametrize("name", DISTURBANCES)
def test_is_not_alarmed_by(name):
    image, truth = table(1)
    camera = Camera(image, truth)
    frame = camera.show(DISTURBANCES[name](image, truth))
    assert (frame.shift, frame.fault, camera.view.problem, camera.view.notes) == (None, None, None, [])
    assert camera.view.calibration is truth


def test_a_fixed_camera_has_no_whole_picture_read(monkeypatch):
    image, truth = table()
    camera = Camera(image, truth)
    monkeypatch.delattr(Landmarks, "evened")
    assert camera.show(with_player(image, truth, (1850, 457), (1200, 500))).shift is None


@pytest.mark.parametrize(
    "knock", [{"turn_deg": (0.5, -0.3, 0.4)}, {"move_mm": (-20, 25, 0)}, {"move_mm": (6, 0, 0)}], ids=str
)
def test_a_knock_is_followed_at_once_and_fitted_when_the_balls_rest(knock):
    image, truth = knocked()
    moved_image, moved = knocked(**knock)
    camera, blocked = Camera(image, truth), with_player(moved_image, moved, (500, 940), (700, 500))
    frame = camera.show(blocked, 0.5, is_idle=False)
    assert moved_px(truth.corners_px, frame.shift) == pytest.approx(moved.corners_px, abs=0.7)
    camera.show(blocked, is_idle=False)
    assert camera.view.calibration is truth
    assert camera.show(blocked, 0.5).shift is None
    fitted = camera.view.calibration
    assert error_mm(fitted, moved) < 1.5
    assert camera.show(moved_image).shift is None and camera.view.calibration is fitted


def test_a_recording_keeps_its_first_calibration():
    image, truth = table()
    camera = Camera(image, truth, keeps_first_view=True)
    frame = camera.show(shifted(image, 30, -8))
    assert camera.view.calibration is truth and camera.view.problem is None
    assert moved_px(truth.corners_px, frame.shift) == pytest.approx(np.add(truth.corners_px, (30, -8)), abs=0.3)


def test_under_crawling_bands_a_still_camera_is_still_and_a_knock_is_seen():
    image, truth = table()
    camera = Camera(banding(Frame(0, image)), truth)
    assert all(camera.show(banding(Frame(step / 30, image)), 0.5).shift is None for step in range(12))
    assert camera.view.problem is None
    camera.show(banding(Frame(0.1, shifted(image, 5, 4))))
    assert camera.view.calibration.corners_px == pytest.approx(np.add(truth.corners_px, (5, 4)), abs=0.7)


def test_a_knock_one_way_and_then_the_other_is_no_slipped_mount():
    image, truth = table()
    camera = Camera(image, truth)
    for move_px in 15, -15:
        assert camera.show(shifted(image, move_px, 0)).shift is None and camera.view.problem is None
        assert camera.view.calibration.corners_px == pytest.approx(np.add(truth.corners_px, (move_px, 0)), abs=1)


@pytest.mark.parametrize("move_px", [(30, 0), (0, -32), (58, 0), (120, 40)])
def test_a_slipped_mount_loses_the_view_until_it_comes_back(move_px):
    image, truth = table()
    camera = Camera(image, truth)
    camera.show(shifted(image, *move_px))
    assert camera.view.problem == MOVED
    assert camera.show(image, 0.5).shift is None
    assert (camera.view.problem, camera.view.calibration) == (None, truth)


@pytest.mark.parametrize(("level", "problem"), [(0, DARK), (120, MOVED)])
def test_a_dark_or_blocked_view_is_lost_but_not_at_once(level, problem):
    image, truth = table()
    camera = Camera(image, truth)
    camera.show(np.full_like(image, level), 1)
    assert camera.view.problem is None
    camera.show(np.full_like(image, level), 3)
    assert camera.view.problem == problem
    camera.show(image, 0.5)
    assert camera.view.problem is None


def test_marks_that_a_dark_start_hid_are_learnt_later():
    image, truth = table()
    camera = Camera(image * 0, truth)
    camera.show(image)
    assert camera.view.problem is None
    assert camera.show(shifted(image, 4, 0), 0.5).shift[0, 2] == pytest.approx(4, abs=0.3)


def test_a_picture_of_another_size_has_the_calibration_scaled():
    image, truth = table()
    camera = Camera(image, truth)
    camera.show(cv2.resize(image, (640, 360)))
    assert (camera.view.calibration, camera.view.problem) == (truth.scaled_to((640, 360)), None)
