"""Dice pool's odds: solved exactly as a Markov chain over the game's own states, or estimated by playing."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

from vision_ref.rules.dice.game import DiceGame, DiceRules, Guess, Result, after_roll, new_game, throw

WAYS = Counter(a + b for a, b in product(range(1, 7), repeat=2))
THROWS = WAYS.total()
# What a roll adds to the figure being counted, from the result and the game after it.
Reward = Callable[[Result, DiceGame], int]


@dataclass(frozen=True, slots=True)
class Odds:
    """Side 0 breaks."""

    breaker_wins: float
    rolls: float
    ends_on_foul: float
    # Over whole games: the balls that keep a visit going, for each visit.
    balls_per_visit: float


_REWARDS: tuple[Reward, ...] = (
    lambda result, game: game.winner == 0,
    lambda result, game: 1,
    lambda result, game: result is Result.LOSS,
    lambda result, game: result is Result.POT,
    lambda result, game: result is not Result.POT,
)


def exact_odds(rules: DiceRules, guess: Guess = Guess.ODD) -> Odds:
    wins, rolls, fouls, pots, visits = (_expected(rules, guess, reward) for reward in _REWARDS)
    return Odds(float(wins), float(rolls), float(fouls), float(pots / visits))


def simulated_odds(rules: DiceRules, games: int, rng: Random, guess: Guess = Guess.ODD) -> Odds:
    step = cache(lambda game, total: after_roll(rules, game, total, guess))
    seen: Counter[tuple[DiceGame, Result]] = Counter()
    for _ in range(games):
        game = new_game(rules, 0)
        while game.winner is None:
            game, result = step(game, sum(throw(rng)))
            seen[game, result] += 1
    wins, rolls, fouls, pots, visits = (
        sum(count * reward(result, game) for (game, result), count in seen.items()) for reward in _REWARDS
    )
    return Odds(wins / games, rolls / games, fouls / games, pots / visits)


def perfect_run(rules: DiceRules, guess: Guess = Guess.ODD) -> float:
    """The chance of winning in one visit after the opponent's dry break."""

    def from_here(game: DiceGame) -> Fraction:
        moves = _moves(rules, guess, game).items()
        return sum(
            (p * (from_here(to) if result is Result.POT else result is Result.WIN) for (to, result), p in moves),
            Fraction(),
        )

    return float(from_here(_after_dry_break(rules)))


def endless_balls_per_visit(rules: DiceRules) -> float:
    """The mean length of a run, if there were always another ball to pot."""
    moves = _moves(rules, Guess.ODD, _after_dry_break(rules))
    pot_chance = sum(chance for (_, result), chance in moves.items() if result is Result.POT)
    return float(pot_chance / (1 - pot_chance))


def _after_dry_break(rules: DiceRules) -> DiceGame:
    return replace(new_game(rules, 1), breaking=False)


def _moves(rules: DiceRules, guess: Guess, game: DiceGame) -> dict[tuple[DiceGame, Result], Fraction]:
    ways: Counter[tuple[DiceGame, Result]] = Counter()
    for total, count in WAYS.items():
        ways[after_roll(rules, game, total, guess)] += count
    return {move: Fraction(count, THROWS) for move, count in ways.items()}


def _expected(rules: DiceRules, guess: Guess, reward: Reward) -> Fraction:
    """A pot can never be undone, so only the few states with the same balls left depend on each other."""

    @cache
    def values_with(left: tuple[int, ...]) -> dict[DiceGame, Fraction]:
        games = [DiceGame(left, turn, False, in_hand) for turn, in_hand in product((0, 1), (False, True))]
        rows = []
        for game in games:
            moves = _moves(rules, guess, game)
            stays = {to: chance for (to, _), chance in moves.items() if to in games}
            known = sum(
                p * (reward(result, to) + (0 if to in games else value(to))) for (to, result), p in moves.items()
            )
            rows.append([*(Fraction(other == game) - stays.get(other, 0) for other in games), Fraction(known)])
        return dict(zip(games, _solve(rows), strict=True))

    def value(game: DiceGame) -> Fraction:
        return Fraction() if game.winner is not None else values_with(game.left)[game]

    opening = _moves(rules, guess, new_game(rules, 0)).items()
    return sum((chance * (reward(result, to) + value(to)) for (to, result), chance in opening), Fraction())


def _solve(rows: list[list[Fraction]]) -> list[Fraction]:
    """Gauss-Jordan on an augmented matrix. It is diagonally dominant, so no pivot is zero."""
    for index in range(len(rows)):
        pivot = [cell / rows[index][index] for cell in rows[index]]
        rows = [[cell - row[index] * by for cell, by in zip(row, pivot, strict=True)] for row in rows]
        rows[index] = pivot
    return [row[-1] for row in rows]
