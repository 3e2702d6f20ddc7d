import json
import os

import pytest

from vision_ref.domain.errors import InputError
from vision_ref.sim.clips import case_clip
from vision_ref.store.clips import ClipStore
from vision_ref.video.crop import Crop

CROP = Crop(8, 4, 400, 200, (400, 200))
DAY_S = 86_400


@pytest.fixture
def store(tmp_path):
    """Shots 1 to 5 of match 1, of 100 bytes each, saved on days 1 to 5."""
    store, calibration = ClipStore(tmp_path), case_clip("pot", seed=0).calibration
    for shot in range(1, 6):
        store.save(1, shot, bytes(100), [3, 3.04], CROP, calibration)
        os.utime(store.video_path(1, shot), (shot * DAY_S, shot * DAY_S))
    return store


def test_a_clip_is_found_as_saved(store):
    clip = store.find(1, 2)
    assert (clip.times_s, clip.crop, clip.video.read_bytes()) == ((3, 3.04), CROP, bytes(100))
    assert store.find(1, 6) is None


@pytest.mark.parametrize(
    ("keep_days", "budget_bytes", "disputed", "left"),
    [
        (30, 500, [], [1, 2, 3, 4, 5]),
        (2.5, 500, [], [4, 5]),
        (30, 350, [], [3, 4, 5]),
        (30, 350, [1], [1, 4, 5]),
        (30, 50, [2], [2, 5]),
        (0.1, 500, [2], [2]),
    ],
)
def test_footage_expires_by_age_and_budget_unless_disputed(store, keep_days, budget_bytes, disputed, left):
    store.expire(6 * DAY_S, keep_days, budget_bytes, lambda match: disputed)
    assert [clip.shot for clip in store.stored()] == left
    assert len(list(store.video_path(1, 1).parent.iterdir())) == 2 * len(left)


def test_what_a_power_cut_left_is_no_clip_and_is_swept_up(store):
    video = store.video_path(1, 5)
    partial = video.rename(video.with_name(".5.mp4.77.partial"))
    os.utime(video.with_suffix(".json"), (0, 0))
    assert store.find(1, 5) is None
    store.expire(6 * DAY_S, 30, 1e9, lambda match: [])
    assert not partial.exists()
    assert not video.with_suffix(".json").exists()
    assert store.find(1, 4)


@pytest.mark.parametrize(
    ("content", "cause"), [(json.dumps({"format": 2}), "newer"), ("{", "damaged"), ("[]", "damaged")]
)
def test_a_newer_or_damaged_clip_is_refused(store, content, cause):
    store.video_path(1, 1).with_suffix(".json").write_text(content)
    with pytest.raises(InputError, match=cause):
        store.find(1, 1)
