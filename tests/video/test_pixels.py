"""Whatever is read from a decoder's own planes is what converting the whole picture would give."""

import av
import cv2
import numpy as np
import pytest

from vision_ref.sim.clips import case_clip
from vision_ref.video.decoding import Uprighter
from vision_ref.video.frame import Frame
from vision_ref.video.i420 import as_i420

BT709, BT601, LIMITED, FULL = 1, 5, 1, 2
# FFmpeg's quick way from 4:2:0 rounds down. A wrong matrix or range is out by twice this.
ROUNDING = 2.6
CODINGS = [
    ("yuv420p", BT709, LIMITED),
    ("yuv420p", BT601, LIMITED),
    ("yuv420p", BT709, FULL),
    ("yuvj422p", BT601, FULL),
    ("yuv444p", BT709, LIMITED),
    ("nv12", BT709, LIMITED),
]


@pytest.fixture(scope="module")
def image():
    return cv2.GaussianBlur(case_clip("pot", size_px=(640, 360)).picture(), (0, 0), 2)


@pytest.fixture(params=CODINGS, ids=str)
def pixels(request, image):
    form, colorspace, color_range = request.param
    picture = av.VideoFrame.from_ndarray(image, format="bgr24")
    picture = picture.reformat(format=form, dst_colorspace=colorspace, dst_color_range=color_range)
    return Uprighter(picture)(picture)


def apart(one, other):
    return np.abs(one.astype(int) - other).mean()


def test_each_part_agrees_with_the_whole(pixels, image):
    whole = pixels.image
    assert apart(whole, image) < ROUNDING
    assert apart(pixels.cropped(slice(40, 200), slice(102, 500)).image, whole[40:200, 102:500]) < 1
    assert apart(pixels.halved().image, cv2.resize(whole, (320, 180))) < 1
    assert apart(pixels.thinned(3).image, whole[::6, ::6]) < 1


@pytest.mark.parametrize("size_px", [(640, 360), (320, 180)])
def test_the_tape_gets_the_same_colours_from_any_coding(pixels, image, size_px):
    taped = cv2.cvtColor(as_i420(pixels, size_px), cv2.COLOR_YUV2BGR_I420)
    assert apart(taped, cv2.resize(image, size_px)) < ROUNDING


def test_a_frame_that_is_only_passed_along_is_never_converted(image):
    picture = av.VideoFrame.from_ndarray(image, format="bgr24").reformat(format="yuv420p")
    frame = Frame(0.0, Uprighter(picture)(picture)).but(t_s=1.0)
    assert "image" not in vars(frame.pixels)
    assert apart(frame.image, image) < ROUNDING
    assert "image" in vars(frame.pixels)
