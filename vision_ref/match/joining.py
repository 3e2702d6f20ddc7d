"""A frame joined in the middle: who is at the table, and with what, has to be learnt from the play."""

from vision_ref.match.history import History
from vision_ref.match.plays import Choose, Stroke, Turn

# A foul that went unseen gives two visits, so the order of play needs more changes of turn than that to prove itself.
TURNS_TO_TRUST = 3


def is_guessing(history: History) -> bool:
    """True until a person says who is on what, or several turns have gone as foreseen."""
    if history.frame.since_pick_up is None or not history.config.game.has_groups:
        return False
    changes = 0
    for index in reversed(range(len(history.steps))):
        step, before = history.steps[index], history.standing_before(index).frame
        if isinstance(step.play, Turn | Choose) and not step.play.assumed and step.standing.frame.group:
            return False
        if changes > TURNS_TO_TRUST or before.group is None or isinstance(step.play, Turn):
            break
        changes += isinstance(step.play, Stroke) and step.standing.frame.turn != before.turn
    return changes <= TURNS_TO_TRUST


def shooter_shown_by(history: History, first_hit: str | None) -> Turn | None:
    """While we are guessing, a shot at the other player's ball is taken to be the other player's."""
    game, frame = history.config.game, history.frame
    if first_hit is None or frame.winner is not None or not is_guessing(history):
        return None
    theirs = not game.is_on(frame, first_hit) and game.is_on(frame.passed(), first_hit)
    return Turn(frame.opponent, assumed=True) if theirs else None
