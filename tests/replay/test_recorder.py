import json
import os
import shutil
from types import SimpleNamespace

import numpy as np
import pytest

from tests.replay.filmed import SETTINGS, play, refereeing, send, shot_ids
from vision_ref.replay.footage import expire_footage
from vision_ref.store.clips import ClipStore
from vision_ref.store.settings import FootageSettings
from vision_ref.video.reader import VideoFile


def test_every_shot_is_kept_frame_for_frame_from_two_seconds_before_it(recorded):
    calibration, frames, shots = play()
    store = ClipStore(recorded)
    for stored, shot in zip(store.stored(), shots, strict=True):
        clip = store.find(stored.match, stored.shot)
        assert clip.times_s[0] <= max(0, shot.start_s - 2) and clip.times_s[-1] >= shot.end_s
        filmed = [frame for frame in frames if clip.times_s[0] - 1e-4 < frame.t_s < clip.times_s[-1] + 1e-4]
        with VideoFile(clip.video) as video:
            for kept, original in zip(video, filmed, strict=True):
                assert kept.t_s + clip.times_s[0] == pytest.approx(original.t_s, abs=1e-4)
                assert np.abs(kept.image.astype(int) - original.image[clip.crop.region]).mean() < 6
        corners_px = clip.crop.stored(calibration.corners_px)
        assert (corners_px > 0).all() and (corners_px < video.size_px).all()
        assert np.prod(video.size_px) < np.prod(calibration.camera.size_px)


def test_a_full_disk_stops_the_recording_with_a_notice_and_not_the_refereeing(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=50 << 20))
    with refereeing(tmp_path) as (referee, recorder):
        assert [call.ruling["verdict"] for call in referee.session.calls] == ["foul", "legal", "review"]
        assert "the disk is full" in recorder.notice()
    assert not ClipStore(tmp_path).stored()


def test_recording_can_be_switched_off(tmp_path):
    with refereeing(tmp_path, SETTINGS.model_copy(update={"footage": FootageSettings(record=False)})) as (referee, _):
        assert len(shot_ids(referee)) == 3
    assert not (tmp_path / "clips").exists()


def test_the_recorder_keeps_to_its_budget(tmp_path):
    with refereeing(tmp_path, SETTINGS.model_copy(update={"footage": FootageSettings(budget_gb=1e-6)})) as (referee, _):
        assert [clip.shot for clip in ClipStore(tmp_path).stored()] == shot_ids(referee)[-1:]


def test_a_disputed_shot_outlives_its_age_until_it_is_released(club, data):
    store = ClipStore(data)
    for shot in club.ids:
        os.utime(store.video_path(1, shot), (0, 0))
    for disputed, left in (True, [club.ids[1]]), (False, []):
        send(club.referee, kind="dispute", target=club.ids[1], disputed=disputed)
        expire_footage(data, FootageSettings())
        assert [clip.shot for clip in store.stored()] == left


def test_deleting_footage_spares_what_is_disputed_until_released(club, data, cli):
    send(club.referee, kind="dispute", target=club.ids[0])
    assert "Kept as disputed: 1" in cli("footage", "delete", 1, "--data", data).stdout
    [row] = json.loads(cli("footage", "list", "--json", "--data", data).stdout)["matches"]
    assert (row["match"], row["clips"], row["disputed"]) == (1, 1, 1)
    assert "released: 1" in cli("footage", "release", 1, "--data", data).stdout
    cli("footage", "delete", 1, "--data", data)
    assert not any((data / "clips").iterdir())
    assert [shot["footage"] for shot in club.get("/api/replay")["shots"]] == [False] * 3
