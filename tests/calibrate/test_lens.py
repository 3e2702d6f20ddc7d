import json
from functools import cache

import cv2
import numpy as np
import pytest

from vision_ref.calibrate.lens import measure_lens
from vision_ref.camera.files import load_lens
from vision_ref.camera.model import unplaced_camera
from vision_ref.domain.errors import InputError
from vision_ref.shipped import CALIBRATION

LENS = unplaced_camera((960, 540), 620.0, (488.0, 263.0), 0.25, 0.08)
PIXELS = np.stack(np.meshgrid(np.arange(960), np.arange(540)), -1)
PLACES = [(-230, -90), (230, -90), (230, 90), (-230, 90), (0, 0), (0, -110), (-120, 100)]


@cache
def photograph(across_mm, down_mm, tilt):
    """The shipped target, 297 mm wide, held 480 mm from the lens."""
    sheet = cv2.resize(cv2.imread(str(CALIBRATION / "charuco.png")), (594, 432), interpolation=cv2.INTER_AREA)
    rotation = np.array([tilt * (1 if down_mm > 0 else -1), tilt * np.sign(across_mm), 0.1])
    x_mm, y_mm, z_mm = -cv2.Rodrigues(rotation)[0].T @ (across_mm, down_mm, 480)
    places_px = LENS.placed(rotation, (x_mm, y_mm, -z_mm)).locate(PIXELS) * 2 + (297, 216)
    return cv2.remap(sheet, places_px.astype(np.float32), None, cv2.INTER_LINEAR, borderValue=(120, 120, 120))


def test_the_printed_target_gives_the_lens(cli, tmp_path):
    for index, place in enumerate(PLACES):
        cv2.imwrite(str(tmp_path / f"{index}.png"), photograph(*place, 0.35))
    result = cli("lens", *tmp_path.glob("*.png"), "--data", tmp_path, "--json")
    assert json.loads(result.stdout)["error_px"] < 0.5
    lens = load_lens(tmp_path / "calibrations" / "lens.json")
    assert lens.focal_px == pytest.approx(LENS.focal_px, rel=0.02)
    inner = PIXELS[60:-60:20, 100:-100:20]
    assert np.abs(lens.undistort(inner) - LENS.undistort(inner)).max() < 2


@pytest.mark.parametrize(
    ("pictures", "reason"),
    [
        (lambda: [photograph(0, 0, 0.35)] * 8, "1 different places"),
        (lambda: [photograph(*place, 0.0) for place in PLACES], "tilt it"),
        (lambda: [photograph(0, 0, 0.35), np.zeros((100, 100, 3), np.uint8)], "differ in size"),
    ],
)
def test_refuses_pictures_that_cannot_fix_a_lens(pictures, reason):
    with pytest.raises(InputError, match=reason):
        measure_lens(pictures())
