"""Contacts between balls: each turn of a course asks which ball could have caused it."""

import cmath
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from vision_ref.domain.plane import collision, dot, heading
from vision_ref.shots.course import Bend, Course
from vision_ref.shots.pieces import Piece
from vision_ref.shots.scene import Scene

# In squared standard errors of distance and direction together.
_WORST_FIT = 11.0
_FAINTEST_KICK_MM_S = 90.0


@dataclass(frozen=True)
class Contact:
    t_s: float
    balls: frozenset[str]
    # Smaller is better timed; of several findings of one contact, the best is kept.
    doubt: float


def find_contacts(scene: Scene) -> list[Contact]:
    found = [contact for course in scene.movers for contact in _pushes(scene, course)]
    for one, other in combinations(scene.movers, 2):
        found += _meetings(scene, one, other)
    for course in scene.movers:
        explained = any(course.ball in c.balls and course.turns[0].spans(c.t_s, 2 * scene.frame_s) for c in found)
        found += () if explained or course is scene.white else _passer_by(scene, course)
    kept: list[Contact] = []
    for contact in sorted(found, key=lambda contact: contact.doubt):
        apart_s = max(1.3 * scene.frame_s, 0.04) + 0.05 * min(contact.doubt, 1) + 4 * scene.noise.time_s
        if not any(other.balls == contact.balls and abs(other.t_s - contact.t_s) < apart_s for other in kept):
            kept.append(contact)
    return sorted(kept, key=lambda contact: contact.t_s)


def _pushes(scene: Scene, course: Course) -> Iterator[Contact]:
    """A ball is pushed along the line of centres, so its change of velocity points away from its partner."""
    others = [other for other in scene.movers if other is not course]
    for turn in (turn for turn in course.real_turns if turn.simple):
        near = (
            other
            for other in others
            if abs(other.at(turn.t_s) - turn.place) < 2 * scene.ball_mm + scene.top_mm_s * 2 * scene.frame_s
        )
        fits = (
            (_misfit(scene, turn, piece), other.ball)
            for other in near
            for piece in other.options(turn.t_s, scene.slack_s)
        )
        misfit, partner = min(fits, default=(_WORST_FIT, ""))
        if misfit < _WORST_FIT:
            doubt = (turn.kick_error_mm_s + 30) / (abs(turn.kick) + 1)
            yield Contact(turn.t_s, frozenset((course.ball, partner)), doubt)


def _misfit(scene: Scene, turn: Bend, partner: Piece) -> float:
    vague_s = min(2 * scene.noise.place_mm / (abs(turn.kick) + 1), 0.05) + 2 * scene.noise.time_s + 0.002
    offset = turn.place - partner.at(turn.t_s)
    closing = partner.velocity_at(turn.t_s) - turn.before.velocity_at(turn.t_s)
    # The time is vague, so slide the partner along its way to where it best fits.
    ghost_miss = offset - scene.ball_mm * heading(turn.kick)
    offset -= closing * min(max(dot(ghost_miss, closing) / (abs(closing) ** 2 + 1), -vague_s), vague_s)
    gap_error_mm = 1.5 + 2 * scene.noise.place_mm + abs(closing) * 0.0015
    angle_error = 0.17 + turn.kick_error_mm_s / (abs(turn.kick) + 1)
    angle = cmath.phase(turn.kick / heading(offset))
    return ((abs(offset) - scene.ball_mm) / gap_error_mm) ** 2 + (angle / angle_error) ** 2


def _meetings(scene: Scene, one: Course, other: Course) -> Iterator[Contact]:
    """Both turn between the same pictures, too vaguely to show a push, and their ways in run into each other."""
    for mine, theirs in product(one.real_turns, other.real_turns):
        opens_s = max(mine.opens_s, theirs.opens_s) - scene.slack_s
        span_s = min(mine.closes_s, theirs.closes_s) + scene.slack_s - opens_s
        if span_s > 0 and not (mine.simple and theirs.simple):
            closing = mine.before.velocity_at(opens_s) - theirs.before.velocity_at(opens_s)
            hit = collision(theirs.before.at(opens_s) - mine.before.at(opens_s), closing, span_s, scene.ball_mm)
            if hit and hit.kick_mm_s > _FAINTEST_KICK_MM_S:
                yield Contact(opens_s + hit.after_s, frozenset((one.ball, other.ball)), 0.25)


def _passer_by(scene: Scene, course: Course) -> Iterator[Contact]:
    """A ball left its rest with no clear cause: which other came nearest to it just then?"""
    start = course.turns[0]
    times = np.linspace(start.opens_s - 0.12, start.closes_s + 0.06, 20).tolist()
    # A ball that went far had a cause, however poorly that was measured.
    reach_mm = 3 * scene.noise.place_mm + 4 + min(course.shift_mm / 10, scene.ball_mm / 3)
    fits = (
        (
            max(abs(piece.at(t_s) - course.rest) - scene.ball_mm, 0.0) / reach_mm + 0.1 * (not start.spans(t_s)),
            t_s,
            other.ball,
        )
        for other, t_s in product(scene.movers, times)
        for piece in other.options(t_s, 0.0)
        if other is not course and not piece.still
    )
    misfit, t_s, partner = min(fits, default=(1.0, 0.0, ""))
    if misfit < 1:
        yield Contact(t_s, frozenset((course.ball, partner)), 1.0)
