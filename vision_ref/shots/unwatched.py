"""What may have happened while a ball was out of sight. Not seeing a thing is no proof that it did not happen."""

import math
from collections.abc import Iterator

import numpy as np

from vision_ref.domain.balls import CUE
from vision_ref.domain.events import Event, EventKind
from vision_ref.domain.evidence import Blind
from vision_ref.domain.plane import heading
from vision_ref.domain.shots import Concern, ConcernKind
from vision_ref.shots.alibis import PLAIN_SHIFT_MM
from vision_ref.shots.contacts import Contact
from vision_ref.shots.course import Course
from vision_ref.shots.cushions import walls
from vision_ref.shots.gaps import Gap
from vision_ref.shots.scene import Scene
from vision_ref.shots.strides import SPIN_SHARE, SWERVE

# It allows for a small white.
_SLACK_MM = 3.0
# A ball that is on the bed is found again within this time of the picture coming back.
FOUND_S = 0.4
_AROUND = np.exp(2j * np.pi * np.arange(36) / 36)


def unseen_contacts(scene: Scene, contacts: list[Contact]) -> Iterator[Event]:
    """Balls that the white may have touched out of sight, which count in a game of caroms."""
    touched = {CUE}.union(*(contact.balls for contact in contacts if CUE in contact.balls))
    for gap in _turned_in(scene, scene.white):
        reach_mm = _reach_mm(scene, scene.white, gap)
        for course in (course for course in scene.courses.values() if course.ball not in touched):
            piece = course.piece_at(gap.start_s)
            has_alibi = piece.still and piece.end_s >= min(gap.end_s, scene.end_s - scene.frame_s)
            if not has_alibi and _detour_mm(gap, course.at(gap.start_s), scene.ball_mm + _SLACK_MM) <= reach_mm:
                touched.add(course.ball)
                yield Event(EventKind.CONTACT, gap.latest_s, (CUE, course.ball), sure=False)


def unseen_rebounds(scene: Scene, after_s: float) -> Iterator[Event]:
    """Balls that could have reached a cushion, and got to where they were next seen, while out of sight."""
    for course in scene.courses.values():
        for gap in scene.gaps[course.ball]:
            may_have = _may_have_been_sent_off if _lay_still(course, gap) else _may_have_rebounded
            if gap.end_s > after_s and may_have(scene, course, gap):
                yield Event(EventKind.CUSHION, max(gap.latest_s, after_s + scene.frame_s), (course.ball,), sure=False)
                break


def slow_to_return(scene: Scene, blind: tuple[Blind, ...]) -> Iterator[Concern]:
    """Balls that went while the camera was blind and came back long after: a hand may have brought them."""
    for course in scene.courses.values():
        for gap in while_moving(scene, course):
            if any(gap.overlaps(b.start_s, b.end_s) and b.end_s + FOUND_S < gap.end_s < math.inf for b in blind):
                yield Concern(ConcernKind.UNACCOUNTED, gap.start_s, course.ball)


def while_moving(scene: Scene, course: Course) -> list[Gap]:
    """Its gaps, less those in which it only lay covered."""
    return [gap for gap in scene.gaps[course.ball] if not _lay_still(course, gap)]


def _turned_in(scene: Scene, course: Course) -> list[Gap]:
    return [gap for gap in while_moving(scene, course) if not _ran_straight(scene, course, gap)]


def _lay_still(course: Course, gap: Gap) -> bool:
    return course.piece_at(gap.start_s).still and gap.chord_mm < PLAIN_SHIFT_MM


def _detour_mm(gap: Gap, place: complex, within_mm: float) -> float:
    """The shortest way through a gap that comes this near a place."""
    touches = place + within_mm * _AROUND
    return float(np.min(np.abs(touches - gap.lost) + (0 if gap.found is None else np.abs(touches - gap.found))))


def _reach_mm(scene: Scene, course: Course, gap: Gap) -> float:
    """The longest that its way can have been. Only the cue, or a ball that was also out of sight, can speed it up."""
    if _ran_straight(scene, course, gap):
        return gap.chord_mm + _SLACK_MM
    span_s = min(gap.end_s, scene.end_s) - gap.start_s
    hidden = (mover for mover in scene.movers if scene.is_hidden(mover.ball, gap.start_s, gap.end_s))
    speeds = [abs(mover.piece_at(gap.start_s).velocity_at(gap.start_s)) for mover in hidden]
    stroke_mm_s = scene.hardest_stroke_mm_s(span_s) * (gap.start_s <= scene.white.stayed_s + scene.slack_s)
    return max(SPIN_SHARE * max([stroke_mm_s, *speeds]) * span_s, gap.chord_mm + _SLACK_MM)


def _ran_straight(scene: Scene, course: Course, gap: Gap) -> bool:
    """It came out of the gap on the line, and at the pace, that it went in on; or straight from its rest."""
    before, after = course.piece_at(gap.start_s), course.piece_at(gap.end_s + scene.slack_s)
    piece, at_s = (after, gap.end_s) if before.still else (before, gap.start_s)
    if gap.found is None or piece.samples < 3:
        return False
    velocity = piece.velocity_at(at_s)
    run, due_mm = (gap.found - gap.lost) / heading(velocity), abs(velocity) * (gap.end_s - gap.start_s)
    # A sliding ball loses up to two sevenths of its speed.
    in_time = run.real > 0 if before.still else 0.6 * due_mm < run.real < SPIN_SHARE * due_mm
    return in_time and abs(run.imag) < _SLACK_MM + 3 * scene.noise.place_mm + 4 * SWERVE * run.real


def _may_have_been_sent_off(scene: Scene, course: Course, gap: Gap) -> bool:
    """It was not seen again, and the cue or a rolling ball may have reached it meanwhile."""
    touch_mm, movers = scene.ball_mm + PLAIN_SHIFT_MM, [mover for mover in scene.movers if mover is not course]
    turns = (turn for mover in movers for turn in mover.turns if turn.t_s > gap.start_s - 2 * scene.frame_s)
    hidden = ((mover, own) for mover in movers for own in while_moving(scene, mover) if own.end_s > gap.start_s)
    return gap.found is None and (
        gap.start_s == scene.white.stayed_s
        or any(abs(turn.place - gap.lost) < touch_mm for turn in turns)
        or any(_detour_mm(own, gap.lost, touch_mm) <= _reach_mm(scene, mover, own) for mover, own in hidden)
    )


def _may_have_rebounded(scene: Scene, course: Course, gap: Gap) -> bool:
    each = walls(scene.table, scene.ball_mm)
    ways_mm = (abs(wall.mirrored(gap.found) - gap.lost) if gap.found else wall.clearance_mm(gap.lost) for wall in each)
    return min(ways_mm) < _reach_mm(scene, course, gap)
