import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.running import wait_until
from tests.video.samples import SIZE_PX, number_in, numbered
from vision_ref.video import taping as taping_module
from vision_ref.video.crop import Crop
from vision_ref.video.frame import Frame
from vision_ref.video.reader import VideoFile
from vision_ref.video.tape import Tape
from vision_ref.video.taping import Taping

WHOLE = Crop.around([(0, 0), SIZE_PX], SIZE_PX)


@pytest.fixture
def taping():
    taping = Taping(WHOLE, patient=True)
    yield taping
    taping.close()


def test_a_cut_plays_every_frame_at_its_own_time(taping, tmp_path):
    times_s = 40_000 + np.cumsum([0.016, 0.05, 0.033, 0.021] * 60)
    for index, t_s in enumerate(times_s):
        taping.feed(Frame(t_s, numbered(index)), in_shot=False)
    cut = taping.cut(times_s[100], times_s[200] + 0.001)()
    (tmp_path / "cut.mp4").write_bytes(cut.mp4())
    with VideoFile(tmp_path / "cut.mp4") as video:
        frames = list(video)
    first = number_in(frames[0].image)
    assert times_s[100] - 1 < times_s[first] <= times_s[100]
    assert [number_in(frame.image) for frame in frames] == list(range(first, 201))
    assert cut.times_s == pytest.approx(times_s[first:201], abs=1e-5)
    assert [frame.t_s for frame in frames] == pytest.approx(times_s[first:201] - times_s[first], abs=2e-5)


def test_a_still_table_is_not_encoded_yet_its_last_two_seconds_are_there(taping):
    for index in range(930):
        taping.feed(Frame(index / 30, numbered(max(0, index - 899))), in_shot=False)
    assert taping.cut(7, 27)() is None
    assert taping.cut(28, 31)().times_s[-90:] == pytest.approx(np.arange(840, 930) / 30, abs=1e-5)


def test_the_tape_forgets_what_is_old(taping):
    for index in range(400):
        taping.feed(Frame(index / 2, numbered(index)), in_shot=True)
    assert taping.cut(0, 200)().times_s[0] == 140


def test_a_stuck_encoder_costs_frames_of_the_tape_not_of_the_source(monkeypatch):
    freed = threading.Event()
    monkeypatch.setattr(Tape, "add", lambda *_: freed.wait())
    monkeypatch.setattr(taping_module, "_HELD_BYTES", 100_000)
    taping = Taping(WHOLE)
    for index in range(50):
        taping.feed(Frame(index / 30, numbered(index)), in_shot=True)
    try:
        assert wait_until(lambda: taping.last_missed_s > 0)
    finally:
        freed.set()
        taping.close()


@given(st.tuples(st.integers(64, 4096), st.integers(64, 4096)), st.floats(-0.3, 0.3), st.floats(0.7, 1.3))
def test_a_crop_lies_in_its_source_and_can_be_encoded(source_px, low, high):
    crop = Crop.around(np.outer((low, high), source_px), source_px)
    assert crop.holds(crop, source_px)
    assert min(crop.left_px, crop.top_px) >= 0
    assert max(crop.stored_px) <= 1920
    assert not any(side % 4 for side in crop.stored_px)


def test_a_point_keeps_its_place_in_a_scaled_crop():
    crop = Crop.around([(100, 200), (3937, 2037)], (4096, 2160))
    assert crop.stored_px == (1920, 920)
    assert crop.stored([100.5, 200.5]).tolist() == [0, 0]
