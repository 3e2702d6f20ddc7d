"""A picture is passed over only if no ball in it has stirred."""

from vision_ref.detect.network import Network
from vision_ref.imaging.glance import Glance
from vision_ref.imaging.scanner import Scanner
from vision_ref.sim.clips import case_clip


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
