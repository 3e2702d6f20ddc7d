"""Good readings pass the checker, and the same readings fail it once they are corrupted."""

from dataclasses import replace
from functools import cache

import pytest

from vision_ref.checking.checker import objections
from vision_ref.domain.events import Event, EventKind
from vision_ref.domain.shots import BallPath
from vision_ref.domain.table import Pocket
from vision_ref.sim.clips import case_clip
from vision_ref.tracking.reader import Reader

SEEDS = range(3)


@cache
def good(case, seed):
    clip = case_clip(case, seed)
    reader = Reader(clip.calibration, clip.kit.balls)
    for scan in clip.scans():
        reader.feed(scan)
    reader.finish()
    return *reader.read[0], clip.kit


def doubted(case, seed, corrupt=lambda shot: shot):
    shot, segment, kit = good(case, seed)
    return {(one.ball, one.why) for one in objections(corrupt(shot), segment, kit.table, kit.ball_mm)}


def with_white(shot, change):
    return replace(shot, paths=tuple(BallPath("cue", change(p.points)) if p.ball == "cue" else p for p in shot.paths))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("case", ["pot", "wrong-ball", "kick", "in-off"])
def test_a_good_reading_passes(case, seed):
    assert not doubted(case, seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_pot_of_a_ball_that_still_lies_there(seed):
    def in_off(shot):
        pot = Event(EventKind.POT, shot.end_s, ("cue",), Pocket.HEAD_LEFT)
        return replace(shot, events=(*shot.events, pot), after=tuple(b for b in shot.after if b.id != "cue"))

    assert ("cue", "A ball that seemed to drop is still lying there.") in doubted("wrong-ball", seed, in_off)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_pot_of_a_white_that_is_seen_to_roll_on_under_another_name(seed):
    def in_off(shot):
        pot = Event(EventKind.POT, shot.end_s - 1.5, ("cue",), Pocket.HEAD_LEFT)
        after = tuple(replace(ball, id="red-7") if ball.id == "cue" else ball for ball in shot.after)
        return replace(shot, events=(*shot.events, pot), after=after)

    found = doubted("wrong-ball", seed, in_off)
    assert ("cue", "The white seemed to drop, but a white ball is still on the table.") in found


@pytest.mark.parametrize("seed", SEEDS)
def test_a_ball_that_is_neither_down_nor_on_the_table(seed):
    found = doubted("pot", seed, lambda shot: replace(shot, events=tuple(e for e in shot.events if not e.pocket)))
    assert [why for _, why in found] == ["The balls before and after the shot do not add up."]


@pytest.mark.parametrize("seed", SEEDS)
def test_two_paths_that_are_swapped_in_mid_roll(seed):
    def swapped(shot):
        other = {"cue": shot.first_hit.ball, shot.first_hit.ball: "cue"}
        points, t_s = {path.ball: path.points for path in shot.paths}, shot.events[0].t_s + 0.02
        paths = (
            BallPath(b, (*(p for p in own if p.t_s < t_s), *(p for p in points[other.get(b, b)] if p.t_s >= t_s)))
            for b, own in points.items()
        )
        return replace(shot, paths=tuple(paths), after=tuple(replace(b, id=other.get(b.id, b.id)) for b in shot.after))

    assert ("cue", "Two balls may have been mixed up.") in doubted("wrong-ball", seed, swapped)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_ball_that_jumps(seed):
    def jumping(points):
        return tuple(replace(p, y_mm=p.y_mm + 400 * (index > len(points) // 2)) for index, p in enumerate(points))

    found = doubted("kick", seed, lambda shot: with_white(shot, jumping))
    assert ("cue", "A ball seemed to jump from one place to another.") in found


@pytest.mark.parametrize("seed", SEEDS)
def test_a_ball_that_passes_through_another(seed):
    def through(shot):
        still = next(ball for ball in shot.after if all(path.ball != ball.id for path in shot.paths))
        inside = {"x_mm": still.x_mm, "y_mm": still.y_mm, "seen": True}
        return with_white(shot, lambda points: (*points[:9], replace(points[9], **inside), *points[10:]))

    assert ("cue", "A ball seemed to pass through another.") in doubted("pot", seed, through)


def test_a_ball_that_stops_dead_in_the_open():
    def halted(points):
        return (*points[:10], *(replace(points[9], t_s=point.t_s, seen=True) for point in points[10:]))

    found = doubted("miss", 0, lambda shot: replace(with_white(shot, halted), events=()))
    assert ("cue", "A ball seemed to stop dead.") in found


def test_two_strokes_that_are_read_as_one_while_another_ball_trembles():
    def two_strokes(shot):
        white = next(path for path in shot.paths if path.ball == "cue").points
        last, still = white[-1], next(ball for ball in shot.after if ball.id != "cue")
        onward = (replace(p, t_s=p.t_s - shot.start_s + last.t_s + 3) for p in white[3:])
        trembling = (
            replace(last, t_s=last.t_s + step / 30, x_mm=still.x_mm + 4 * (step % 2), y_mm=still.y_mm, seen=True)
            for step in range(100)
        )
        lain = replace(last, t_s=last.t_s + 2.9, seen=True)
        paths = BallPath("cue", (*white, lain, *onward)), BallPath(still.id, tuple(trembling))
        return replace(shot, paths=paths, end_s=paths[0].points[-1].t_s)

    assert (None, "The balls stopped, and then moved again.") in doubted("kick", 0, two_strokes)


@pytest.mark.parametrize("seed", [0, 2])
def test_a_white_that_seems_to_drop_in_another_balls_place_and_lies_in_poor_light(seed):
    shot, segment, kit = good("pot", seed)
    other, hit_s = {"cue": shot.first_hit.ball, shot.first_hit.ball: "cue"}, shot.events[0].t_s

    def dimmed(scan):
        dim = (
            replace(one, colour=(110, 110, 115), look=()) if min(one.colour) > 150 else one for one in scan.detections
        )
        return replace(scan, detections=tuple(dim)) if scan.t_s > hit_s else scan

    segment = replace(segment, scans=tuple(map(dimmed, segment.scans)))
    swapped = replace(
        shot,
        paths=tuple(replace(path, ball=other.get(path.ball, path.ball)) for path in shot.paths),
        after=tuple(replace(ball, id=other.get(ball.id, ball.id)) for ball in shot.after),
        events=tuple(replace(event, balls=("cue",)) for event in shot.events if event.pocket),
    )
    assert not objections(shot, segment, kit.table, kit.ball_mm)
    assert "cue" in {one.ball for one in objections(swapped, segment, kit.table, kit.ball_mm)}
