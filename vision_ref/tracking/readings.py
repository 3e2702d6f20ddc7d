"""The likeliest path of every ball through a segment, and the rivals to that reading with their weights."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from statistics import fmean

import numpy as np
from scipy.special import expit

from vision_ref.arrays import Floats
from vision_ref.domain.balls import CUE, are_twins
from vision_ref.domain.scans import Detection
from vision_ref.domain.segments import LONG_AGO_S, Known
from vision_ref.tracking.endings import EXITS, Ending, Fate, endings_of
from vision_ref.tracking.joining import Choice, Entrant, Joining
from vision_ref.tracking.likeness import BALL_FIT, KNUCKLE_FIT, colour_cost, look_cost, shaded_colour_cost
from vision_ref.tracking.links import HAND_CROWDING, Junctions, Link, unseen_cost
from vision_ref.tracking.roster import evidence_of, name_jointly
from vision_ref.tracking.runs import PLAIN_SCORE, REST_S, SURE_SCORE, Run, TimedDetection, velocity_of
from vision_ref.tracking.stage import Stage
from vision_ref.tracking.trails import FREE_CROWDING, Trail

# Scores, and the log odds that a detection with each is of a ball. One run earns no more than the third,
# but for one more for each diameter that it rolls in the open.
_SCORES, _SCORE_ODDS, _BEST_RUN = (0.2, 0.55, 0.85, 0.98), (-3.5, 0.0, 3.0, 6.5), 12.0
# Nearly all false detections are parts of people, so one with bare cloth around it gains this much.
_IN_THE_OPEN = 3.0
# Balls lie in pockets, and linings pass for them, so a run there says little.
_BEST_IN_A_POCKET = 2.0
# A ball looks much as it did a moment ago, and less surely as it did at the other end of the table.
_LAST_COLOUR_SAY, _OWN_COLOUR_SAY = 0.8, 0.3
_KNUCKLE, _NEWCOMER, _ONE_TOO_MANY, _LOOKS_SAY = 4.0, 6.0, 14.0, 0.8
# A detection with a hand or a shirt around it may be part of them.
_BALL_SCORE, _CROWDED, _BURIED = 0.5, 0.3, 0.6
# In diameters: how far a ball may be measured from where it was left, and the least room that one needs.
_AT_HOME, _NO_ROOM = 0.3, 0.7
_LEAST_WEIGHT = 0.004
# In levels of its darkest channel: how much paler than every other ball the white is.
_PALER = 30


@dataclass(frozen=True)
class Rival:
    """Another reading: its share of the weight of it and the best together, and the endings in which it differs."""

    weight: float
    endings: dict[Trail, Ending]

    @property
    def dropped(self) -> list[Trail]:
        """The balls whose leaving the table, as the best reading has it, it denies."""
        return [trail for trail in self.endings if trail.ending.fate in EXITS]

    @property
    def added(self) -> list[Trail]:
        """The balls that leave the table in it, and otherwise or not at all in the best."""
        return [trail for trail, ending in self.endings.items() if ending.fate in EXITS]


class Traits:
    """How much a run is like a ball, and like which."""

    def __init__(self, run: Run, stage: Stage) -> None:
        self.run, self._stage = run, stage
        fresh = list(dict.fromkeys(sample.detection for sample in run.samples))
        some = fresh[:: math.ceil(len(fresh) / 5)]
        self.score, *colour = (
            fmean(column) for column in zip(*((one.score, *one.colour) for one in some), strict=True)
        )
        self._colour, self._scan = tuple(colour), stage.scan_at(run.first.t_s)
        self._speed_mm_s = math.inf if run.velocity_in is None else abs(run.velocity_in)
        looks = [one.look for one in fresh if one.look][-3:]
        self.look: Floats | None = np.mean(looks, 0) if looks else None
        self.is_over_a_hole = not any(self._is_up(sample) for sample in (run.first, run.last))
        self.travel_mm = abs(run.last.place - run.first.place)

    @cached_property
    def reward(self) -> float:
        each = float(np.interp(self.score, _SCORES, _SCORE_ODDS))
        reward = max(each * min(len(self.run.samples), 3), _SCORE_ODDS[0])
        reward -= _KNUCKLE * (self.look is not None and max(self.look) < KNUCKLE_FIT)
        reward = max(reward, _BEST_IN_A_POCKET if self.look is not None and max(self.look) > BALL_FIT else reward)
        if self.is_over_a_hole or self._may_be_down:
            is_on_a_rail = self._stage.pockets.mouth_at(self.run.last.place) is None
            return min(
                reward,
                (_BEST_IN_A_POCKET + _KNUCKLE * (is_on_a_rail + (self.score > SURE_SCORE))) * (not self.run.is_resting),
            )
        rolled = min(self.travel_mm / self._stage.ball_mm, _BEST_RUN) * (self.score > PLAIN_SCORE)
        reward = min(reward + _IN_THE_OPEN * self._is_in_the_open, _BEST_RUN + rolled * self._is_in_the_open)
        return reward + self._from_nowhere * (self.run.is_resting and self.score > PLAIN_SCORE)

    @property
    def _may_be_down(self) -> bool:
        """A ball that has dropped into a net can look as if it lay on the lip."""
        pockets, first = self._stage.pockets, self.run.first
        has_fallen = self._stage.fallen_s.get(pockets.mouth_at(first.place), math.inf) <= first.t_s
        return has_fallen and not (pockets.is_clear(first) or pockets.is_clear(self.run.last))

    @cached_property
    def _is_in_the_open(self) -> bool:
        t_s, detection = self.run.first
        # A fast ball's own streak passes for cover, but hardly a knuckle scores so well.
        is_free = self.score > SURE_SCORE or self._stage.sight.crowding(t_s, detection.place) < FREE_CROWDING
        return bool(is_free) and self.score > _BALL_SCORE

    @property
    def _from_nowhere(self) -> float:
        """If it is none of the known balls, then a ball has come out of clear cloth with no hand near."""
        (t_s, detection), sight = self.run.first, self._stage.sight
        times_s = np.linspace(self._stage.start_s, t_s, 6)[:-1]
        clear_s = sight.watched_s(times_s[0], t_s) * sight.clearness(times_s, np.full(5, detection.place)).mean()
        is_free = sight.crowding(t_s, detection.place) < HAND_CROWDING or self.travel_mm > 2 * self._stage.ball_mm
        return min(float(unseen_cost(clear_s) * is_free), _BEST_RUN * 2 / 3)

    def cost_as(self, ball: Known, evidence: Floats) -> float:
        """Less its reward. A grey picture says nothing of colour."""
        patterned = self._stage.segment.balls.is_patterned and ball.id != CUE
        unlike = shaded_colour_cost(ball.colour, self._colour, self._scan.cloth, self._speed_mm_s, patterned)
        misread = 0 if self.look is None else look_cost(evidence, self.look)
        reward = min(self.reward, 0) if self._is_the_white_in_hand and ball.id else self.reward
        return _OWN_COLOUR_SAY * unlike * (not self._scan.colourless) + _LOOKS_SAY * misread - reward

    @cached_property
    def _is_the_white_in_hand(self) -> bool:
        """It is expected back, so no other ball is needed to account for what looks like it."""
        known = self._stage.segment.before
        is_palest = all(min(ball.colour) < min(self._colour) - _PALER for ball in known)
        is_white = is_palest if self.look is None else int(np.argmax(self.look)) == 0
        return is_white and all(ball.id != CUE for ball in known)

    def as_newcomer(self, is_first_sight: bool) -> Known | None:
        """If it lies on the bed and looks like a ball of the set; with a hand near, very like one."""
        run, stage = self.run, self._stage
        at_first = is_first_sight and run.first.t_s == stage.start_s
        settled = [s for s in run.samples if s.t_s <= run.first.t_s + REST_S + stage.sight.step_s]
        lay = run.last.t_s - run.first.t_s >= REST_S and abs(settled[-1].place - run.first.place) < stage.ball_mm / 10
        at = run.first if at_first else settled[-1] if lay else run.last
        if self.look is None or self.score < _BALL_SCORE or not (at_first or lay or run.is_resting):
            return None
        crowding = float(stage.sight.crowding([at.t_s, run.last.t_s], [at.place, run.last.place]).min())
        is_open = crowding < (_BURIED if self.score > PLAIN_SCORE else _CROWDED)
        fits = max(self.look) > (KNUCKLE_FIT if crowding < _CROWDED else BALL_FIT + 0.7)
        if not (is_open and fits and self._is_up(at)) or self._is_wedged(at):
            return None
        placed_s = LONG_AGO_S if at_first else run.first.t_s
        return Known(
            None,
            run.first.place,
            at.detection.colour,
            tuple(self.look),
            placed_s=placed_s,
            rolling=at is run.last and not (lay or at_first),
        )

    def _is_up(self, sample: TimedDetection) -> bool:
        """A ball first seen over a hole is more likely lying in the pocket than hanging on its lip."""
        return (
            self._stage.pockets.in_play(sample)
            and self._stage.pockets.depth_mm(sample.place) <= 2
            and self._stage.pockets.inset_mm(sample.place) > 0
        )

    def _is_wedged(self, at: TimedDetection) -> bool:
        """Parts of two racked balls can pass for a third, where there is no room for one."""
        scan = self._stage.scan_at(at.t_s)
        near = [one for one in scan.detections if abs(one.place - at.place) < _NO_ROOM * self._stage.ball_mm]
        better = [one for one in near if one.score > at.detection.score]
        return (len(better) > 1 and at.detection.score < SURE_SCORE) or any(
            abs(one.place - at.place) < 0.4 * self._stage.ball_mm for one in better
        )


class Readings:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        known, runs = stage.segment.before, stage.belief.runs.all
        homes = _homes(known, runs, stage)
        # A ball that is never lost sight of has no choice to make, and nor has its run.
        plain = {ball: run for ball, run in homes.items() if self._is_whole(run)}
        self._starts = {ball: run for ball, run in homes.items() if ball not in plain}
        others = [Traits(run, stage) for run in runs if run not in homes.values()]
        self._traits = {
            one.run: one
            for one in others
            if stage.pockets.in_play(one.run.last) or one.travel_mm > 5 or len(one.run.samples) < 5
        }
        self._joining: Joining | None = None
        self._choice = self._choose({})
        claimed = {self._runs[run] for route in self._choice.routes.values() for run in route.runs}
        is_first_sight = stage.segment.opens
        spare = ((one.as_newcomer(is_first_sight), run) for run, one in self._traits.items() if run not in claimed)
        newcomers = {ball: run for ball, run in spare if ball}
        plain |= {
            ball: run for ball, run in newcomers.items() if self._is_whole(run) and run.first.t_s == stage.start_s
        }
        if all(map(self._is_whole, newcomers.values())):
            plain |= newcomers
        else:
            self._traits = {run: one for run, one in self._traits.items() if run not in plain.values()}
            self._choice = self._choose({ball: run for ball, run in newcomers.items() if ball not in plain})
        self._trails = {
            index: Trail(self._balls[index], [self._runs[run] for run in route.runs], route.ending, stage)
            for index, route in self._choice.routes.items()
        }
        seen = (
            Trail(b, [run], Ending(Fate.IN_SIGHT, 0, run.last.t_s, run.last.place), stage) for b, run in plain.items()
        )
        self.trails = sorted(
            [*seen, *self._trails.values()], key=lambda trail: (trail.ball not in known, trail.first_s)
        )
        name_jointly(self.trails, stage.segment.balls)
        claimed = {run for trail in self.trails for run in trail.runs}
        self.strays = [one for run, one in self._traits.items() if run not in claimed]

    def rivals(self, by_ball: bool) -> list[Rival]:
        """The best readings in which other balls leave the table. Only `by_ball` does it matter which of two reds."""
        found = (self._rival(choice) for choice in self._rival_choices(by_ball) if choice)
        return [rival for rival in found if rival.weight > _LEAST_WEIGHT]

    def _rival_choices(self, by_ball: bool) -> Iterator[Choice | None]:
        trails, joining = self._trails, self._joining
        if joining is None or all(trail.ending.fate is Fate.IN_SIGHT for trail in trails.values()):
            return
        gone = {index: trail for index, trail in trails.items() if trail.ending.fate in EXITS}
        yield joining.best_with(lambda _, ending: ending.fate in EXITS, len(gone) + 1, math.inf)
        claims = set()
        for index, trail in gone.items():
            alike = frozenset(other for other in trails if are_twins(trails[other].id, trail.id))
            claims |= {(alike, trail.ending.fate), (frozenset([index]) if by_ball else alike, trail.ending.fate)}
        for balls, fate in sorted(claims, key=lambda claim: (sorted(claim[0]), claim[1].value)):
            count = sum(trails[index].ending.fate is fate for index in balls)
            yield joining.best_with(partial(_ends_so, balls, fate), 0, count - 1)

    def _rival(self, choice: Choice) -> Rival:
        endings = {self._trails[index]: route.ending for index, route in choice.routes.items() if index in self._trails}
        differing = {trail: ending for trail, ending in endings.items() if ending.fate is not trail.ending.fate}
        return Rival(float(expit(self._choice.cost - choice.cost)), differing)

    def _is_whole(self, run: Run) -> bool:
        return run.last.t_s == self._stage.now_s and self._stage.pockets.left_at(run.samples) is None

    def _choose(self, newcomers: dict[Known, Run]) -> Choice:
        stage, starts = self._stage, self._starts | newcomers
        self._balls = list(starts)
        self._runs = sorted([*self._starts.values(), *self._traits], key=lambda run: run.first.t_s)
        if not starts:
            return Choice({}, 0.0)
        junctions = Junctions(self._runs, stage, {})
        links = list(map(self._coloured, junctions.links(np.array([run in self._traits for run in self._runs]))))
        entrants = [
            Entrant(
                self._runs.index(run), _may_be_white(ball), self._costs_as(ball), self._entry(run, ball in newcomers)
            )
            for ball, run in starts.items()
        ]
        self._joining = Joining(entrants, links, endings_of(self._runs, junctions, stage.pockets))
        choice = self._joining.best()
        # A lone detection shows no velocity, until it is known which ball it is of.
        tails = ([self._runs[run] for run in route.runs[-2:]] for route in choice.routes.values())
        if paces := {two[-1]: pace for two in tails if (pace := _pace_into(two)) and two[-1].last.t_s < stage.now_s}:
            endings = endings_of(self._runs, Junctions(self._runs, stage, paces), stage.pockets)
            self._joining = Joining(entrants, links, endings)
        return self._joining.best() if paces else choice

    def _coloured(self, link: Link) -> Link:
        """Blur may have thinned either of its ends."""
        last, first = self._runs[link.source].last, self._runs[link.target].first
        was, now = (self._stage.scan_at(sample.t_s) for sample in (last, first))
        one, other, patterned = last.detection.colour, first.detection.colour, self._stage.segment.balls.is_patterned
        gap_s = first.t_s - last.t_s
        cost_of, speed_mm_s = (
            shaded_colour_cost if gap_s > REST_S else colour_cost,
            2 * abs(first.place - last.place) / gap_s,
        )
        speed_mm_s = max(
            speed_mm_s, abs(self._runs[link.source].velocity_out or 0), abs(self._runs[link.target].velocity_in or 0)
        )
        unlike = min(cost_of(*pair, now.cloth, speed_mm_s, patterned) for pair in ((one, other), (other, one)))
        return link._replace(cost=link.cost + _LAST_COLOUR_SAY * unlike * (not (was.colourless or now.colourless)))

    def _entry(self, run: Run, is_newcomer: bool) -> float | None:
        """A ball in the very first picture needs no excuse for being there."""
        is_first = self._stage.segment.opens and run.first.t_s == self._stage.start_s
        is_full = len(self._stage.segment.before) >= len(self._stage.segment.balls.ids)
        return (
            (0 if is_first else _NEWCOMER + _ONE_TOO_MANY * is_full) - max(self._traits[run].reward, _NEWCOMER + 1)
            if is_newcomer
            else None
        )

    def _costs_as(self, ball: Known) -> Callable[[int], float]:
        evidence = evidence_of(ball)
        return cache(lambda run: self._traits[self._runs[run]].cost_as(ball, evidence))


def _pace_into(runs: list[Run]) -> complex | None:
    """Of the last of them, if that is one detection that closely follows the run before."""
    last, before = runs[-1].last, runs[0].last
    is_lone = len(runs[-1].samples) == 1 and 0 < last.t_s - before.t_s < REST_S
    return velocity_of([last, before]) if is_lone else None


def _ends_so(balls: frozenset[int], fate: Fate, entrant: int, ending: Ending) -> bool:
    return entrant in balls and ending.fate is fate


def _may_be_white(ball: Known) -> bool:
    """The white is the first id of every set."""
    return ball.id == CUE or (ball.id is None and int(np.argmax(ball.look)) == 0)


def _homes(known: Sequence[Known], runs: Sequence[Run], stage: Stage) -> dict[Known, Run]:
    """The run that each ball starts on: its own in the first picture, or else one made up just before that."""
    free, homes = [run for run in runs if run.first.t_s == stage.start_s], {}
    for ball in known:
        run = min(free, key=lambda run: abs(run.first.place - ball.place), default=None)
        if run and abs(run.first.place - ball.place) < _AT_HOME * stage.ball_mm:
            free.remove(run)
        else:
            detection = Detection(ball.place, 2.0, 0.0, ball.colour)
            run = Run(TimedDetection(stage.start_s - 2 * REST_S, detection))
            run.add(TimedDetection(stage.start_s - 1e-3, replace(detection)))
        homes[ball] = run
    return homes
