"""The watching loop in this process, with the real pipeline."""

import threading
from dataclasses import replace

import numpy as np
import pytest

from tests.support import play
from vision_ref.app.feed import RecordingFeed
from vision_ref.app.lookout import Lookout
from vision_ref.app.referee import Referee
from vision_ref.app.setup import Setup
from vision_ref.app.vigil import BLANK
from vision_ref.app.vision import Status, Vision
from vision_ref.camera.files import save_calibration
from vision_ref.domain.balls import BallSet
from vision_ref.store.journal import Journal
from vision_ref.store.settings import Settings
from vision_ref.video.frame import Frame


@pytest.fixture
def referee(tmp_path):
    with Journal(tmp_path) as journal:
        yield Referee(journal, Settings(), BallSet.RED_YELLOW)


def watch(referee, frames, calibration_file):
    lookout = Lookout(RecordingFeed("test", frames, fast=True), Setup(calibration=calibration_file), referee)
    assert lookout.watch(threading.Event())
    return lookout


def test_after_a_restart_the_head_is_where_it_was(referee, tmp_path):
    true = play.clip().calibration
    referee.see(Vision(Status.WATCHING, None, true))
    referee.observe(play.clip().shots[0])
    save_calibration(tmp_path / "table.json", replace(true.turned(), head_known=False))
    lookout = watch(referee, play.clip().frames(0, 0.2), tmp_path / "table.json")
    assert lookout.calibration.corners_px == pytest.approx(true.corners_px, abs=0.5)


def test_lights_out_during_a_shot_in_a_file_pots_nothing(referee):
    dark_s = play.clip().shots[0].start_s + 0.2
    frames = list(play.clip().frames(0, dark_s))
    frames += [Frame(dark_s + index / 30, np.zeros_like(frames[0].image)) for index in range(1, 60)]
    watch(referee, frames, play.calibration_file())
    assert (referee.sitting.calls, referee.vision.problem) == ((), BLANK)
