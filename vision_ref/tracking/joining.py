"""Choosing how the runs join, for all the balls at once, as one integer program.

Each ball takes one path from where it lay to an ending, and no run is two balls'. A run that looks like a ball earns
a reward, so the cheapest choice explains the most with the least surprise.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array

from vision_ref.tracking.endings import Ending
from vision_ref.tracking.links import Link

# A ball is not followed down ways whose surprises, less their rewards, add up to more than this.
_FAR_FETCHED = 24.0


class Entrant(NamedTuple):
    """A ball, by the run that it starts on."""

    run: int
    is_white: bool
    # The cost of each run's being this ball, less the run's reward.
    cost_of: Callable[[int], float]
    # A newcomer may be left out, and costs this to let in.
    entry: float | None = None


class Route(NamedTuple):
    runs: list[int]
    ending: Ending


@dataclass(frozen=True)
class Choice:
    """The routes are by entrant."""

    routes: dict[int, Route]
    cost: float


class _Step(NamedTuple):
    """From a run, or from nowhere, to another or to an ending."""

    entrant: int
    source: int | None
    target: int | Ending
    cost: float


class Joining:
    """Runs must be numbered in the order in which they begin."""

    def __init__(self, entrants: Sequence[Entrant], links: Sequence[Link], endings: Sequence[list[Ending]]) -> None:
        onward: dict[int, list[Link]] = defaultdict(list)
        for link in links:
            onward[link.source].append(link)
        self._steps = [step for index, one in enumerate(entrants) for step in _steps(index, one, onward, endings)]
        rows: dict[object, int] = {}
        terms = [
            (rows.setdefault(key, len(rows)), column, sign)
            for column, step in enumerate(self._steps)
            for key, sign in _terms(step)
        ]
        bounds = [_bounds(key, entrants) for key in rows]
        at_rows, at_columns, signs = zip(*terms, strict=True)
        self._rules = LinearConstraint(csr_array((signs, (at_rows, at_columns))), *zip(*bounds, strict=True))
        self._costs = np.array([step.cost for step in self._steps])

    def best(self) -> Choice:
        choice = self._solved([self._rules])
        # Any ball may always be lost, so there is one.
        assert choice
        return choice

    def best_with(self, counts: Callable[[int, Ending], bool], least: float, most: float) -> Choice | None:
        """The best in which between so many entrants have an ending that counts."""
        counted = [isinstance(step.target, Ending) and counts(step.entrant, step.target) for step in self._steps]
        return self._solved([self._rules, LinearConstraint(np.array([counted], float), least, most)])

    def _solved(self, rules: list[LinearConstraint]) -> Choice | None:
        # The answer is nearly always whole without being asked to be. If not, only the steps that it took are tried.
        # HiGHS's presolving takes as long as the rest, and now and then leaves it with no answer.
        bound = result = milp(self._costs, constraints=rules, bounds=Bounds(0, 1), options={"presolve": False})
        if bound.x is not None and np.abs(bound.x - bound.x.round()).max() > 1e-4:
            tried = Bounds(0, ((bound.x > 1e-6) | [isinstance(step.target, Ending) for step in self._steps]) * 1.0)
            result = milp(self._costs, constraints=rules, bounds=tried, integrality=np.ones(len(self._costs)))
        if result.x is None:
            return None
        runs, routes = defaultdict[int, list[int]](list), {}
        for entrant, _, target, _ in (self._steps[index] for index in np.flatnonzero(result.x > 0.5)):
            if isinstance(target, Ending):
                routes[entrant] = Route(runs[entrant], target)
            else:
                runs[entrant].append(target)
        return Choice(routes, float(bound.fun))


def _steps(index: int, entrant: Entrant, onward: dict[int, list[Link]], endings: Sequence[list[Ending]]) -> list[_Step]:
    """In the order of time, as far as they are within reason."""
    steps, doubts = [_Step(index, None, entrant.run, entrant.entry or 0.0)], {entrant.run: 0.0}
    for run in range(entrant.run, len(endings)):
        if run not in doubts:
            continue
        steps += [_Step(index, run, ending, ending.cost) for ending in endings[run] if ending.cost < _FAR_FETCHED]
        for link in onward[run]:
            cost = link.cost - link.causeless * entrant.is_white + entrant.cost_of(link.target)
            doubt = doubts[run] + max(cost + 4, 0.0)
            if doubt < min(_FAR_FETCHED, doubts.get(link.target, np.inf) + _FAR_FETCHED / 2):
                doubts[link.target] = min(doubt, doubts.get(link.target, np.inf))
                steps.append(_Step(index, run, link.target, cost))
    return steps


def _terms(step: _Step) -> list[tuple[tuple[int | None, int | None], int]]:
    """The rules that a step takes part in, each named by an entrant or a run or both, and its sign there."""
    terms: list[tuple[tuple[int | None, int | None], int]] = [((step.entrant, step.source), -1)]
    if not isinstance(step.target, Ending):
        terms += [((step.entrant, step.target), 1), ((None, step.target), 1)]
    return terms


def _bounds(key: object, entrants: Sequence[Entrant]) -> tuple[int, int]:
    """A run is used once at most, a ball leaves each run that it enters, and a known ball sets out."""
    assert isinstance(key, tuple)
    entrant, run = key
    if entrant is None:
        return 0, 1
    return (0, 0) if run is not None else (-1, -int(entrants[entrant].entry is None))
