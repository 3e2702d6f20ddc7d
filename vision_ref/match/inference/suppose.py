"""The states that a frame may be in as a shot is struck."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from vision_ref.domain.balls import CUE, Ball
from vision_ref.domain.layouts import LastLook, difference
from vision_ref.domain.shots import Shot
from vision_ref.domain.table import Table
from vision_ref.match.inference import chances, conduct, placement
from vision_ref.match.inference.ball_names import Tally, count_of, tally, with_balls
from vision_ref.match.inference.hypotheses import Hypotheses, Hypothesis, heaviest_first, merged, narrowed
from vision_ref.match.inference.missed import UnseenGap, across, answered
from vision_ref.match.scoring.advance import advance, lapse_question, lapse_review
from vision_ref.match.scoring.history import History
from vision_ref.match.scoring.plays import Layout, Rack, Stroke, Turn
from vision_ref.match.snooker import guesses
from vision_ref.rules.eight_ball import groups_among
from vision_ref.rules.frame import FrameState
from vision_ref.rules.game import Game

# With so many balls in new places, a pack that stood open has been racked again.
_REBUILT = 3


def racked(hypotheses: Hypotheses, number: int) -> Hypotheses:
    """A new rack ends every doubt, in favour of a hypothesis that was waiting for one."""
    hypotheses = tuple(guesses.conceded(hypothesis, number) for hypothesis in hypotheses)
    fitting = narrowed(
        hypothesis.times(1.0 if awaits_a_rack(hypothesis.history) else chances.ABANDONED) for hypothesis in hypotheses
    )
    history = lapse_question(lapse_review(fitting[0].history), Rack(), number)
    is_ready = history.is_over or (history.frame.breaking and history.frame.winner is None)
    return (Hypothesis(history if is_ready else advance(history, Rack(), number)),)


def awaits_a_rack(history: History) -> bool:
    frame = lapse_question(history, Rack(), 0).frame
    return frame.breaking or frame.winner is not None


def was_set_up(history: History, balls: Sequence[Ball], look: LastLook, table: Table) -> bool:
    """Whether balls that stand as for a first stroke were put so, and not left so by play."""
    game = history.config.game
    if awaits_a_rack(history) or not game.opens_gently:
        return game.is_racked or awaits_a_rack(history)
    refilled = len(placement.object_balls(balls)) > len(history.frame.balls) + 1
    return refilled or difference(look.balls, balls, table).moved >= _REBUILT


def opens_a_frame(hypotheses: Hypotheses, shot: Shot, table: Table, look: LastLook) -> bool:
    game = hypotheses[0].history.config.game
    awaited = any(
        awaits_a_rack(hypothesis.history) for hypothesis in (hypotheses if game.is_racked else hypotheses[:1])
    )
    if awaited:
        return shot.is_break or placement.stand_ready(game, shot.before, table)
    return shot.is_break and was_set_up(hypotheses[0].history, shot.before, look, table)


def states_for(hypotheses: Hypotheses, shot: Shot, table: Table, look: LastLook, number: int) -> list[Hypothesis]:
    """For a shot that is not a break. Hypotheses in which the frame has ended are among them."""
    game = hypotheses[0].history.config.game
    touches = conduct.touches_before(shot)
    # A white that was moved may have been in hand, which each hypothesis weighs for itself.
    explained = [touch.places_mm for touch in touches if touch.ball != CUE or conduct.is_put_back(touch, look)]
    lay = conduct.shifted(look.balls if look.is_current else (), explained)
    is_handled = any(touch.ball == CUE for touch in touches)
    gap = UnseenGap(game, table, lay, shot.before, look.unseen_s, tuple(balls_seen(shot)), is_handled)
    going_on = (
        hypothesis.times(guesses.fit_of_putting_back(hypothesis, shot.before, look))
        for hypothesis in gone_on(hypotheses, number)
    )
    carried = narrowed(across(list(going_on), gap, number))
    ended = [s.times(_after_the_end(s.frame, hypotheses[0], shot)) for s in carried if s.frame.winner is not None]
    playing = [s.times(_put_back(s.frame, gap)) for s in carried if s.frame.winner is None]
    found = ended + [later for hypothesis in playing for later in _with_the_balls(hypothesis, shot, look.balls, number)]
    found += [other for hypothesis in found[len(ended) :] for other in _other_balls_on(hypothesis, shot, table, number)]
    best = heaviest_first(found)[0]
    if best.frame.group and best.frame.winner is None:
        found.append(best.assuming(Turn(best.frame.opponent, assumed=True), number, chances.WRONG_PLAYER))
    return merged(heaviest_first(found))


def gone_on(hypotheses: Hypotheses, number: int) -> list[Hypothesis]:
    """With whatever the players may have settled among themselves since the last shot."""
    settled = [later for hypothesis in hypotheses for later in answered(hypothesis, number)]
    return settled + [later for hypothesis in settled for later in guesses.balls_put_back(hypothesis, number)]


def _other_balls_on(hypothesis: Hypothesis, shot: Shot, table: Table, number: int) -> Iterator[Hypothesis]:
    counted = tally(hypothesis.history.config.game, hypothesis.frame, balls_seen(shot))
    return guesses.other_balls_on(hypothesis, shot, counted, table, number)


def balls_involved(shot: Shot) -> list[str]:
    named = [shot.first_hit.ball, *(ball for event in shot.events for ball in event.balls)]
    return [ball for ball in named if ball]


def balls_seen(shot: Shot) -> list[str]:
    return [*balls_involved(shot), *(ball.id for ball in (*shot.before, *shot.after))]


def _after_the_end(frame: FrameState, record: Hypothesis, shot: Shot) -> float:
    """With the last ball still up, only a frame that is known to have been lost on a foul stays ended."""
    up = {ball for ball in record.history.config.game.always_up if placement.find(shot.before, ball)}
    known = awaits_a_rack(record.history) and up <= set(frame.balls)
    return chances.KNOCKING_ABOUT if known or not up else chances.ENDED_WITH_IT_UP


def _put_back(frame: FrameState, gap: UnseenGap) -> float:
    """A ball that was gone and is now on its own spot shows that it was potted."""
    spotted = placement.on_their_spots(gap.game, gap.after, gap.table) if gap.before else ()
    return chances.COVERED ** sum(not placement.find(gap.before, ball) for ball in spotted if ball not in frame.to_spot)


def _with_the_balls(hypothesis: Hypothesis, shot: Shot, lay: Sequence[Ball], number: int) -> Iterator[Hypothesis]:
    """The hypothesis with each list of balls that may be the true one, weighed by how well its own list fits."""
    game, frame = hypothesis.history.config.game, hypothesis.frame
    if frame.breaking:
        hypothesis, lay = _joined(hypothesis.times(chances.NOT_RACKED), shot, number), ()
        frame = hypothesis.frame
    if frame.since_pick_up == 0 and frame.group is None:
        yield from _shooters_rights(hypothesis, number)
    counted = tally(game, frame, balls_seen(shot))
    misread = min(len(counted.missing), len(counted.surplus), 1)
    covered, seen_down = len(counted.missing) - misread, len(counted.surplus) - misread
    hypothesis = hypothesis.times(
        chances.MISREAD**misread * chances.COVERED**covered * chances.SEEN_THOUGH_DOWN**seen_down
    )
    believed = _believed(game, frame, counted, shot, lay)
    as_seen = with_balls(game, frame, counted.surplus, counted.missing)
    with_lost = with_balls(game, frame, _never_seen_to_go(hypothesis.history))
    for balls in dict.fromkeys((believed, with_balls(game, frame), as_seen, with_lost)):
        chance = 1.0 if balls == believed else chances.OTHER_BALLS * chances.MISREAD**misread
        yield (
            hypothesis.times(chance)
            if set(balls) == set(frame.balls)
            else hypothesis.assuming(Layout(balls), number, chance)
        )


def _believed(game: Game, frame: FrameState, counted: Tally, shot: Shot, lay: Sequence[Ball]) -> tuple[str, ...]:
    """The list of balls changes when two looks agree, or a ball thought down takes part in the shot.

    One too many of a kind with one too few of another is taken for a misread colour.
    """
    if counted.surplus and counted.missing:
        return with_balls(game, frame)
    earlier, seen, involved = [*(ball.id for ball in lay), *frame.to_spot], balls_seen(shot), balls_involved(shot)
    added = [b for b in counted.surplus if b in involved or count_of(game, earlier, b) >= count_of(game, seen, b)]
    removed = [b for b in counted.missing if lay and count_of(game, earlier, b) <= count_of(game, seen, b)]
    return with_balls(game, frame, added, removed)


def _never_seen_to_go(history: History) -> set[str]:
    """Balls that were taken off the list only because the camera did not find them. It may never find one."""
    lost: set[str] = set()
    for index in range(history.frame_start, len(history.steps)):
        step = history.steps[index]
        if step.assumed and isinstance(step.play, Layout):
            lost |= set(history.standing_before(index).frame.balls)
        lost -= set(step.standing.frame.balls)
    return lost


def _joined(hypothesis: Hypothesis, shot: Shot, number: int) -> Hypothesis:
    """A frame found under way. The record leaves its groups open until a pot shows them; its rivals do not."""
    game = hypothesis.history.config.game
    fresh = replace(hypothesis.frame, balls=game.object_balls)
    balls = with_balls(game, fresh, removed=tally(game, fresh, balls_seen(shot)).missing)
    return Hypothesis(advance(hypothesis.history, Layout(balls), number), hypothesis.weight)


def _shooters_rights(joined: Hypothesis, number: int) -> Iterator[Hypothesis]:
    """What else the player at the table may have, in a frame of which nothing earlier is known."""
    game, turn = joined.history.config.game, joined.frame.turn
    if not game.has_groups:
        return
    wronged = game.judge(replace(joined.frame, balls=game.object_balls), Stroke()).frame
    rights = dict.fromkeys([(1, False), (wronged.visits, wronged.free_shot), (wronged.visits, False)])
    for group in (None, *groups_among(game.object_balls)):
        for visits, free_shot in rights:
            usual = visits == 1 and not free_shot
            chance = (chances.JOINED_GROUP if group else 1.0) * (1.0 if usual else chances.JOINED_AFTER_FOUL)
            if group or not usual:
                yield joined.assuming(Turn(turn, visits, free_shot, group, assumed=True), number, chance)
