"""A frame joined in the middle: who is at the table, and with what, can only be guessed from the play.

A foul that went unseen gives a free shot and a second visit, which look like ordinary changes of turn. So no amount of
play proves the guess right, and only a person can.
"""

from vision_ref.match.history import History
from vision_ref.match.plays import Choose, Layout, Stroke, Turn


def is_guessing(history: History) -> bool:
    if history.frame.since_pick_up is None or not history.config.game.has_groups:
        return False
    for index in reversed(range(len(history.steps))):
        step = history.steps[index]
        if isinstance(step.play, Turn | Choose) and not step.play.assumed and step.standing.frame.group:
            if not history.standing_before(index).frame.question:
                return False
        elif isinstance(step.play, Layout) and history.standing_before(index).frame.breaking:
            break
    return True


def shooter_shown_by(history: History, first_hit: str | None) -> Turn | None:
    """After a stroke that potted nothing, a shot at the other player's ball is taken to be the other player's."""
    game, frame, index = history.config.game, history.frame, history.ruled_index()
    if first_hit is None or index is None or frame.winner is not None or not is_guessing(history):
        return None
    last = history.steps[index].play
    if isinstance(last, Stroke) and last.potted and history.standing_before(index).frame.turn == frame.turn:
        return None
    theirs = not game.is_on(frame, first_hit) and game.is_on(frame.passed(), first_hit)
    return Turn(frame.opponent, assumed=True) if theirs else None
