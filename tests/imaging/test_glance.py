"""A picture is passed over only if no ball in it has stirred."""

import numpy as np

from vision_ref.detect.network import Network
from vision_ref.imaging.glance import Glance
from vision_ref.imaging.scanner import Scanner
from vision_ref.sim.clips import case_clip
from vision_ref.video.frame import Frame


def test_still_pictures_are_passed_over_and_the_white_is_seen_to_leave_in_the_same_picture(monkeypatch):
    clip = case_clip("pot", 1, fps=60)
    truth = clip.shots[0]
    home = next(complex(*ball.position_mm) for ball in truth.before if ball.id == "cue")
    frames = list(clip.frames(truth.start_s - 1, truth.start_s + 0.1))

    def scans():
        scanner = Scanner(clip.calibration, clip.kit.balls, Network())
        return [scanner.scan(frame) for frame in frames]

    def at_home(scan):
        return any(abs(one.place - home) < 5 for one in scan.detections)

    glanced = scans()
    monkeypatch.setattr(Glance, "is_unchanged", lambda *_: False)
    assert list(map(at_home, glanced)) == list(map(at_home, scans())) and not at_home(glanced[-1])
    assert len({id(scan.detections) for scan in glanced}) < 0.8 * len(frames)


def test_a_dozing_table_is_read_once_a_second_and_at_once_when_a_ball_is_nudged():
    clip = case_clip("pot", 1)
    white = next(ball for ball in clip.shots[0].before if ball.id == "cue")
    still, around = clip.picture(), np.s_[int(white.v_px) - 25 :, int(white.u_px) - 25 :]
    nudged = still.copy()
    nudged[around][:50, :50] = np.roll(still[around][:50, :50], 2, axis=1)
    scanner = Scanner(clip.calibration, clip.kit.balls, Network())
    scans = [scanner.scan(Frame(n / 6, still if n < 24 else nudged).but(is_still=True)) for n in range(25)]
    assert 3 <= len({id(scan.detections) for scan in scans[:-1]}) <= 5
    moved = {one.place for one in scans[-1].detections} - {one.place for one in scans[-2].detections}
    assert any(2 < abs(place - complex(*white.position_mm)) < 6 for place in moved)
