"""One game of dice pool. Play, simulation and the exact odds all go through `after_roll`."""

from dataclasses import dataclass, replace
from enum import StrEnum
from random import Random

TOTALS = range(2, 13)
FOUL_ROLL, WINNING_BREAK = 2, 12
POTS_FROM, HANDICAP_POTS_FROM, LAST_BALL_POTS_FROM = 7, 8, 8
IN_HAND_BONUS, GUESS_BONUS = 2, 1
GROUP_SIZE, BALLS_BEFORE_THE_NINE = 7, 8


class Guess(StrEnum):
    ODD = "odd"
    EVEN = "even"


class Result(StrEnum):
    POT = "pot"
    MISS = "miss"
    FOUL = "foul"
    WIN = "win"
    LOSS = "loss"


@dataclass(frozen=True, slots=True)
class DiceRules:
    nine_ball: bool = False
    call_pocket: bool = False
    # The stronger side, which needs more on the shot chart.
    handicapped: int | None = None


@dataclass(frozen=True, slots=True)
class DiceGame:
    # The balls that each side must pot before the last one. In nine-ball they are shared, so both counts fall.
    left: tuple[int, ...]
    turn: int
    breaking: bool = True
    in_hand: bool = False
    winner: int | None = None

    @property
    def on_last_ball(self) -> bool:
        return self.left[self.turn] == 0


def new_game(rules: DiceRules, breaker: int) -> DiceGame:
    return DiceGame((BALLS_BEFORE_THE_NINE if rules.nine_ball else GROUP_SIZE,) * 2, breaker)


def throw(rng: Random) -> tuple[int, int]:
    return rng.randint(1, 6), rng.randint(1, 6)


def result_of(rules: DiceRules, game: DiceGame, total: int, guess: str | None) -> Result:
    if total == FOUL_ROLL:
        return Result.LOSS if game.on_last_ball else Result.FOUL
    if game.breaking:
        return Result.WIN if total == WINNING_BREAK else Result.POT if total >= POTS_FROM else Result.MISS
    score = total + IN_HAND_BONUS * game.in_hand
    if game.on_last_ball:
        guessed = rules.call_pocket and guess == (Guess.ODD if total % 2 else Guess.EVEN)
        return Result.WIN if score + GUESS_BONUS * guessed >= LAST_BALL_POTS_FROM else Result.MISS
    needed = HANDICAP_POTS_FROM if rules.handicapped == game.turn else POTS_FROM
    return Result.POT if score >= needed else Result.MISS


def after_roll(rules: DiceRules, game: DiceGame, total: int, guess: str | None = None) -> tuple[DiceGame, Result]:
    result, side = result_of(rules, game, total, guess), game.turn
    game = replace(game, breaking=False, in_hand=result is Result.FOUL)
    if result is Result.POT:
        left = tuple(count - (rules.nine_ball or each == side) for each, count in enumerate(game.left))
        return replace(game, left=left), result
    if result in (Result.WIN, Result.LOSS):
        return replace(game, winner=side if result is Result.WIN else 1 - side), result
    return replace(game, turn=1 - side), result
