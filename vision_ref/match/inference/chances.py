"""How likely things are in a frame. These are estimates of club play, and only their ratios matter."""

from vision_ref.rules.clauses import Offence
from vision_ref.rules.frame import Foul
from vision_ref.rules.game import Game

# A stroke commits a given sort of foul, against one that does not.
FOUL = 0.07
# The players act on a foul that was too close for the camera to call.
CLOSE_FOUL_TAKEN = 0.5
# A stroke pots a ball, or just as likely does not.
USUAL_STROKE = 0.45
ANOTHER_POT, ANOTHER_POT_ON_BREAK = 0.1, 0.5
# Two balls move because the white hit both, and not because one hit the other.
CAROM = 3.0
# A white that hits nothing goes in-off so much more often than one that hits a ball.
IN_OFF_FROM_A_MISS = 3.0
# A ball is hit, and does not move enough to show.
TOO_SOFT = 0.03
# A free shot is played at a ball that would otherwise not be on.
FREE_SHOT_USED = 0.2
# On an open table, the shooter picks a given group.
EITHER_GROUP = 0.5
# A player who is given a choice takes other than the first option.
OTHER_ANSWER = 0.3

# A white in hand is played as it lies: when it could only go to one area, and when it could go anywhere.
LEFT_LYING, LEFT_WHEN_FREE = 0.6, 0.2
# A white lies where one in hand must go, or does not, against one that rolled there.
IN_THE_AREA, OUTSIDE_THE_AREA = 5.0, 0.02
LIFTED_UNDULY = 0.005
# The players call a foul among themselves.
UNSEEN_FOUL = 0.003
# A stroke leaves the white where it started.
WHITE_CAME_BACK = 0.02
# No ball, one, or several are moved with no stroke played.
NUDGED = (1.0, 1e-3, 1e-4)
# A rack is scattered by hand, to be made again.
RACKED_AGAIN = 0.05
# The balls are cleared away before the frame has ended.
CLEARED_BY_HAND = 0.01
# A frame is racked again before it has ended.
ABANDONED = 0.01
# Balls are knocked about after a frame has ended, or with the ball that ended it still on the table.
KNOCKING_ABOUT, ENDED_WITH_IT_UP = 0.1, 1e-3
# Play goes on from a table that should have been racked.
NOT_RACKED = 1e-4

# A ball that is up is not seen, and one that is down is.
COVERED, SEEN_THOUGH_DOWN = 0.04, 0.02
# One ball is taken for another. The same look misleads at every shot, so each repeat says little.
MISREAD = 0.15
# A fast ball that seems to drop has flown over the pocket.
FLOWN_OVER = 0.05
# The list of balls is other than the two latest looks make it.
OTHER_BALLS = 0.1
# A ball that was not seen took part in the shot.
UNSEEN_BALL_PLAYED = 0.1
# A shot is missed by a camera that does not know that it missed anything.
MISSED_IN_SIGHT = 0.005
# The other player is at the table, and nothing shows it. Against FOUL, this alone stays inside the gate's margin.
WRONG_PLAYER = 6e-4
# A foul on the last shooter's ball was that player's, out of turn, against the opponent's.
OUT_OF_TURN = 0.05
# A white that a hand was seen to move was also played unseen, or was in hand after a foul that nobody entered.
PLAYED_THOUGH_HANDLED, PENALISED_THOUGH_HANDLED = 0.02, 0.2
# A foul that was called was none.
WRONG_CALL = 0.005
# A score that rests on a guess is out by a given number of points.
OTHER_SCORE = 0.02

# Snooker. A miss is called and the balls are put back, with nobody entering it; and they then stand, or do not, as
# they did before the stroke, against the chance of that after any other play.
MISS_CALLED, BACK_IN_PLACE, NOT_BACK_IN_PLACE = 0.03, 1e4, 1e-4
# A free ball that is too close to measure is awarded and taken.
CLOSE_FREE_BALL = 0.08

# In a frame joined late: its groups are left open or given to the shooter, who has or has not just been fouled against.
JOINED_GROUP, JOINED_AFTER_FOUL = 0.4, 0.06

# One shot and its rest take about this long, and each further one that fits in an unseen stretch this long.
_SHOT_S, _FURTHER_SHOT_S = 5.0, 20.0
_LEAST_FURTHER_SHOT = 0.1
_ACCIDENTS = (Offence.IN_OFF, Offence.WHITE_OFF, Offence.BALL_OFF, Offence.BALLS_MOVING)


def of_another_stroke(unseen_s: float | None) -> float:
    return min(max(((unseen_s or 0.0) - _SHOT_S) / _FURTHER_SHOT_S, _LEAST_FURTHER_SHOT), 1.0)


def of_fouls(game: Game, fouls: tuple[Foul, ...]) -> float:
    """Losing a ball and playing the wrong one are two mistakes, however many clauses each breaks."""
    return FOUL ** len({game.names((foul,), *_ACCIDENTS) for foul in fouls})
