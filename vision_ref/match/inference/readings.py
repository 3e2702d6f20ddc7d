"""Every stroke that a shot may have been, in one state of the frame: as the camera allows, or if it erred."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from vision_ref.domain.balls import CUE, Ball
from vision_ref.domain.events import Event, EventKind
from vision_ref.domain.shots import Candidate, Concern, ConcernKind, Shot
from vision_ref.domain.table import Point, Table
from vision_ref.match.inference import chances
from vision_ref.match.inference.ball_names import Tally, are_alike, sort_of
from vision_ref.match.inference.conduct import clauses_for
from vision_ref.match.inference.placement import ball_at, find, held_off, object_balls, white_is_misplaced
from vision_ref.match.inference.strokes import DOUBT_CHANCE, Possibility, possible_strokes, stroke_with, weight_of
from vision_ref.match.snooker.geometry import hides_behind_free_ball
from vision_ref.rules.clauses import Offence
from vision_ref.rules.frame import FrameState, with_item
from vision_ref.rules.game import Game
from vision_ref.rules.stroke import LEAVING, Stroke, pot

# As much as a stroke or two that went unseen could have scored.
_MOST_POINTS_OUT = 12
# A slower ball does not stay in the air across a pocket.
_FLYING_MM_S = 2000.0


@dataclass(frozen=True)
class Situation:
    """A shot with all that is needed to judge it."""

    game: Game
    frame: FrameState
    shot: Shot
    table: Table
    tally: Tally
    # The balls as the shot before left them.
    lay: tuple[Ball, ...]
    # Some of the frame so far was guessed, so a score may be out.
    is_guessed: bool
    # The fouls of hand, sleeve and cue that the shot raises in this state.
    conduct: tuple[Concern, ...] = ()


def possibilities(scene: Situation) -> list[Possibility]:
    game, frame = scene.game, scene.frame
    found = possible_strokes(game, frame, scene.shot, scene.tally, scene.table)
    likeliest = found[0].stroke
    found += [Possibility(stroke, DOUBT_CHANCE) for stroke in _suspicions(scene, likeliest)]
    found += _other_exits(scene, likeliest)
    slips = [*_misnamed(scene, likeliest), *_with_unseen_balls(scene, likeliest), *_flown(scene, likeliest)]
    if game.fouls_of(frame, likeliest):
        slips += _excuses(scene, likeliest)
    found += [Possibility(stroke, chance, seen=False) for stroke, chance in slips]
    clause = game.clause_for(Offence.BALLS_MOVING)
    if not clause or not any(concern.kind is ConcernKind.BALLS_MOVING for concern in scene.shot.concerns):
        return found
    return [replace(p, stroke=replace(p.stroke, fouls=(*p.stroke.fouls, clause.id))) for p in found]


def _suspicions(scene: Situation, stroke: Stroke) -> Iterator[Stroke]:
    """What the picture hints at but cannot show."""
    game, frame = scene.game, scene.frame
    offences = []
    if white_is_misplaced(game, frame, scene.shot.before, scene.lay, scene.table):
        offences.append(Offence.PLACEMENT)
    if hides_behind_free_ball(game, frame, stroke, scene.shot.after, scene.table):
        offences.append(Offence.BEHIND_FREE_BALL)
    touched = (clause for concern in scene.conduct for clause in clauses_for(game, concern))
    for clause in dict.fromkeys([*touched, *filter(None, map(game.clause_for, offences))]):
        yield replace(stroke, fouls=(clause.id,))
    for concern in scene.shot.concerns:
        ball = scene.tally.names.get(concern.ball or "")
        if ball and ball != CUE and concern.kind is ConcernKind.TOUCHING:
            yield from _as_if(scene, replace(frame, intent=replace(frame.intent, touching=(ball,))), stroke)


def _other_exits(scene: Situation, stroke: Stroke) -> Iterator[Possibility]:
    """A ball that was lost may be down, and one that seemed to drop may have flown over the pocket."""
    for concern in scene.shot.concerns:
        ball, chance = scene.tally.names.get(concern.ball or ""), weight_of(concern.chance, DOUBT_CHANCE)
        if ball and concern.kind is ConcernKind.UNACCOUNTED:
            yield Possibility(_also_potting(scene, stroke, ball, concern.ball), chance)
        if ball and concern.kind is ConcernKind.OVER_POCKET:
            yield Possibility(_off_the_table(stroke, ball), chance)


def _flown(scene: Situation, stroke: Stroke) -> Iterator[tuple[Stroke, float]]:
    """From above, a fast ball that clears a pocket looks like one that drops. It shows when the ball is put back."""
    for path in scene.shot.paths:
        ball, seen = scene.tally.names.get(path.ball), [point for point in path.points if point.seen]
        steps = ((math.hypot(b.x_mm - a.x_mm, b.y_mm - a.y_mm), b.t_s - a.t_s) for a, b in pairwise(seen[-3:]))
        if ball and ball in stroke.potted and any(step_mm > _FLYING_MM_S * step_s for step_mm, step_s in steps):
            yield _off_the_table(stroke, ball), chances.FLOWN_OVER


def _off_the_table(stroke: Stroke, ball: str) -> Stroke:
    others = (event for event in stroke.events if event.kind not in LEAVING or event.balls != (ball,))
    return Stroke((*others, Event(EventKind.OFF_TABLE, 0.0, (ball,))))


def _also_potting(scene: Situation, stroke: Stroke, ball: str, seen_as: str | None) -> Stroke:
    pocket, _ = scene.table.nearest_pocket(_last_seen_mm(scene.shot, seen_as))
    return Stroke((*stroke.events, pot(ball, pocket))) if _stays(stroke, ball) else stroke


def _stays(stroke: Stroke, ball: str) -> bool:
    return not any(event.balls == (ball,) and event.kind in LEAVING for event in stroke.events)


def _last_seen_mm(shot: Shot, ball: str | None) -> Point:
    points = [point for path in shot.paths if path.ball == ball for point in path.points]
    start = find(shot.before, ball or CUE)
    return (points[-1].x_mm, points[-1].y_mm) if points else start.position_mm if start else (0.0, 0.0)


def _with_unseen_balls(scene: Situation, stroke: Stroke) -> Iterator[tuple[Stroke, float]]:
    """A ball that was never found may have been hit or potted, and one that is not found afterwards potted."""
    game, shot, names = scene.game, scene.shot, scene.tally.names
    held = held_off(game, shot.before, scene.table)
    missing = {sort_of(game, ball) or ball: ball for ball in scene.tally.missing if ball not in held}
    for ball in missing.values():
        struck = stroke_with(Candidate(ball, 1.0), (*stroke.events, Event(EventKind.CUSHION, 0.0, (ball,))))
        for other in struck, _also_potting(scene, struck, ball, None), _also_potting(scene, stroke, ball, None):
            yield other, chances.UNSEEN_BALL_PLAYED
    for lay in shot.before if shot.finished else ():
        if lay.id in names and not find(shot.after, lay.id) and _stays(stroke, names[lay.id]):
            yield _also_potting(scene, stroke, names[lay.id], lay.id), chances.UNSEEN_BALL_PLAYED


def _excuses(scene: Situation, stroke: Stroke) -> Iterator[tuple[Stroke, float]]:
    """Ways in which a seeming foul may be allowed."""
    game, frame = scene.game, scene.frame
    if frame.breaking and game.is_racked and stroke.first_hit:
        # Balls in a rack are the hardest to name.
        front = next(ball for ball in frame.balls if game.is_on(frame, ball))
        yield stroke_with(Candidate(front, DOUBT_CHANCE), stroke.events), DOUBT_CHANCE
    for supposed in game.unheard(frame, stroke):
        yield from ((other, DOUBT_CHANCE) for other in _as_if(scene, supposed, stroke))
    for score in _other_scores(frame) if scene.is_guessed and not game.is_racked else ():
        scored = replace(frame, banked=with_item(frame.banked, frame.turn, score), inning=0)
        if not game.fouls_of(scored, stroke):
            yield replace(stroke, fouls=(), overruled=True), chances.OTHER_SCORE


def _other_scores(frame: FrameState) -> set[int]:
    """Any of the players may be the one at the table."""
    scores = {*frame.banked, frame.banked[frame.turn] + frame.inning} - {0}
    return {max(score + out, 0) for score in scores for out in range(-_MOST_POINTS_OUT, _MOST_POINTS_OUT + 1)}


def _misnamed(scene: Situation, stroke: Stroke) -> Iterator[tuple[Stroke, float]]:
    """The stroke with one of its balls swapped for another that it may really be."""
    telling = {*stroke.potted, *stroke.off, *stroke.touched[: 1 if scene.game.is_racked else None]}
    for seen, like, chance in _other_names(scene):
        twins = (other for other in scene.frame.balls if are_alike(scene.game, other, like))
        meant = min(twins, key=lambda other: other in telling, default=None)
        if seen in telling and meant and not are_alike(scene.game, seen, meant):
            swap = {seen: meant, meant: seen}
            events = (replace(e, balls=tuple(swap.get(ball, ball) for ball in e.balls)) for e in stroke.events)
            yield Stroke(tuple(events)), chance


def _other_names(scene: Situation) -> Iterator[tuple[str | None, str, float]]:
    """A ball by the match's name for it, one like which it may really be, and the chance of that."""
    game, tally = scene.game, scene.tally
    for alias in scene.shot.aliases:
        yield tally.names.get(alias.ball), tally.names.get(alias.may_be, alias.may_be), alias.chance
    too_many = {sort_of(game, ball) for ball in tally.surplus}
    for ball in tally.names.values():
        if ball != CUE and sort_of(game, ball) in too_many:
            yield from ((ball, other, DOUBT_CHANCE) for other in tally.missing)
    for now in object_balls(scene.shot.before):
        if (then := ball_at(scene.lay, now.position_mm)) and not are_alike(game, now.id, then.id):
            yield tally.names.get(now.id), then.id, DOUBT_CHANCE


def _as_if(scene: Situation, supposed: FrameState, stroke: Stroke) -> Iterator[Stroke]:
    """The stroke with the verdict that it would have in another state of the frame, if that differs."""
    fouls = scene.game.fouls_of(supposed, stroke)
    if fouls != scene.game.fouls_of(scene.frame, stroke):
        yield replace(stroke, fouls=tuple(foul.rule for foul in fouls), overruled=True)
