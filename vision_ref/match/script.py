"""Judging a whole file in the notation."""

from vision_ref.domain.balls import BallSet
from vision_ref.domain.errors import InputError
from vision_ref.match.config import MatchConfig
from vision_ref.match.match import Match
from vision_ref.match.notation import read_play, words_of

# A long league night is under a thousand lines.
MOST_LINES = 5000
LONGEST_LINE = 4000


def judge_script(config: MatchConfig, text: str) -> Match:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if words_of(line)]
    if len(lines) > MOST_LINES:
        raise InputError(f"The file has {len(lines)} strokes and entries: split it into files of at most {MOST_LINES}.")
    match = Match(config)
    for number, line in lines:
        try:
            if len(line.partition("#")[0]) > LONGEST_LINE:
                raise InputError(f"It is over {LONGEST_LINE} characters: put each stroke on a line of its own.")
            match = match.enter(read_play(line))
        except InputError as error:
            raise InputError(f"line {number}: {error}") from error
    return match


def ball_set_named(text: str, allowed: tuple[BallSet, ...]) -> BallSet:
    """The first of the allowed sets that has the first telling name in the text."""
    for line in text.split("\n"):
        for words in words_of(line):
            names = [] if words[0] in ("foul", "choose", "turn", "concede") else words[1:]
            sets = [s for name in names if name not in ("cue", "black") for s in allowed if name in _names(s)]
            if sets:
                return sets[0]
    return allowed[0]


def _names(ball_set: BallSet) -> tuple[str, ...]:
    return (*ball_set.ids, "8") if ball_set is BallSet.NUMBERED else ball_set.ids
