"""From the balls' trails to a shot: its layouts, paths and exits, each as sure as its rivals leave it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from vision_ref.domain.balls import CUE, are_twins
from vision_ref.domain.events import Event, EventKind
from vision_ref.domain.evidence import Blind, Evidence
from vision_ref.domain.shots import BallPath, Concern, ConcernKind, FirstHit, PathPoint, Shot
from vision_ref.tracking.belief import LONGEST_BLIND_S
from vision_ref.tracking.catches import catch_in
from vision_ref.tracking.endings import EXITS, Ending, Fate
from vision_ref.tracking.rack import rack_centre_share
from vision_ref.tracking.readings import Readings, Rival, Traits
from vision_ref.tracking.roster import aliases
from vision_ref.tracking.runs import PLAIN_SCORE
from vision_ref.tracking.stage import Stage
from vision_ref.tracking.strokes import Strike
from vision_ref.tracking.touches import placed, touches_in
from vision_ref.tracking.trails import Move, Trail, visitors

# An event is sure when its rivals have no more than the rest of the weight.
SURE = 0.99
# Which of two like balls dropped is nothing to the rules, and the links make more of that doubt than there is.
_LEAST_SWAP = 0.1
_LEAD_IN_S = 0.15
# A blind spell that begins this near to a ball's dropping hides nothing of where it went.
_DROPPING_S = 0.15
# A ball is not accounted for if its likeliest ending costs more than this.
_OVERDUE = 7.0
_STILL_ROLLING_MM_S = 30.0
# A ball's speed as the picture went is the most that it had in this long.
_LATELY_S = 0.3
_KINDS = {Fate.POTTED: EventKind.POT, Fate.OFF: EventKind.OFF_TABLE}


@dataclass(frozen=True)
class Draft:
    """The shot that begins with `strike`. `next_s` is when another stroke cut it short, if one did."""

    strike: Strike
    readings: Readings
    stage: Stage
    next_s: float = math.inf

    @cached_property
    def moves(self) -> list[Move]:
        """A ball that goes out of sight where it stood, with nothing to move it, is under a hand or was a glint."""
        own, *others = self.strike.moves
        moves = (move for move in others if move.seen_going_s < self.next_s and move.trail in self.trails)
        return [own, *(m for m in moves if len(m.samples) > 1 or _has_sunk(m) or self._was_visited(m.trail))]

    @cached_property
    def trails(self) -> list[Trail]:
        return [trail for trail in self._solid if trail is self.strike.move.trail or self._was_up(trail)]

    @cached_property
    def _named(self) -> list[Trail]:
        return [trail for trail in self.trails if trail.id]

    @cached_property
    def _left_s(self) -> dict[Trail, float]:
        """When each ball that moved in it was last at home."""
        return {move.trail: move.start_s for move in reversed(self.moves)}

    @cached_property
    def _solid(self) -> list[Trail]:
        """A knuckle goes with its hand. So one that moves must be a proven ball, or have had such a ball come to it."""
        trails = self.readings.trails
        solid = {self.strike.move.trail, *(trail for trail in trails if trail.ball.proven or not trail.moves)}
        while reached := [trail for trail in trails if trail not in solid and self._visits(trail, list(solid))]:
            solid.update(reached)
        return sorted(solid, key=trails.index)

    def _was_up(self, trail: Trail) -> bool:
        """One that first shows later lay under the player, unless a hand put it down."""
        t_s = self.strike.t_s
        had_come = trail.first_s <= t_s or self.stage.sight.clearness(t_s, trail.ball.place) < 0.5
        return bool(had_come and (trail.is_on_the_table or trail.ending.t_s > t_s - 0.5 or self._was_visited(trail)))

    @cached_property
    def until_s(self) -> float:
        """The last time that belongs to it."""
        later = (
            m.start_s
            for one in self.trails
            for m in one.moves
            if m not in self.strike.moves and m.start_s > self.strike.t_s
        )
        return min([self.next_s, self.stage.now_s, *later])

    @cached_property
    def is_break(self) -> bool:
        return rack_centre_share(self.stage.balls(self._stood), self.stage.table, self.stage.ball_mm) is not None

    @cached_property
    def rivals(self) -> list[Rival]:
        """Without those that make a ball leave which nothing came near."""
        found = self.readings.rivals(by_ball=not self.is_break)
        return [rival for rival in found if all(one in self._left_s or self._was_visited(one) for one in rival.endings)]

    @property
    def doubts(self) -> list[Rival]:
        return [rival for rival in self.rivals if rival.weight > (_LEAST_SWAP if _only_swaps(rival) else 1 - SURE)]

    @cached_property
    def endings(self) -> dict[Trail, Ending]:
        """Of the balls that it left anywhere but at rest in sight."""
        ends = {m.trail: m.trail.ending for m in self.moves if m.to is None and m.trail.seen_s <= self.until_s}
        taken = (trail for trail in self._catches.keys() & ends.keys() if ends[trail].fate in EXITS)
        return ends | {trail: ends[trail]._replace(fate=Fate.LIFTED) for trail in taken}

    @cached_property
    def _catches(self) -> dict[Trail, Concern]:
        return {move.trail: caught for move in self.moves if (caught := catch_in(move, self.readings.trails))}

    @property
    def is_finished(self) -> bool:
        is_rolling = any(move.end_s > self.until_s for move in self.moves if move.trail not in self.endings)
        return not (is_rolling or any(self._is_on_its_way(ending) for ending in self.endings.values()))

    def may_hide_a_stroke(self, spell: Blind) -> bool:
        """It is long enough for a whole shot, or the balls came out of it with more energy than they took in."""
        lately_s, taken_mm, gone_mm = spell.start_s - _LATELY_S, 0.0, 0.0
        for move in self.moves:
            is_later = move.times_s[1:] > spell.start_s
            speed_mm_s = move.speeds_mm_s[(move.times_s[1:] > lately_s) & ~is_later].max(initial=0)
            taken_mm += speed_mm_s**2 / (2 * self.stage.bed.physics.rolling_mm_s2)
            gone_mm += move.steps_mm[is_later].sum()
        has_gained = lately_s > self.strike.t_s and gone_mm > 2 * taken_mm + 3 * self.stage.ball_mm
        return has_gained or spell.end_s - spell.start_s > LONGEST_BLIND_S

    def opening(self) -> Evidence:
        """The shot so far, with nothing said of how it ends."""
        return self._evidence(self.until_s, {}, (), (), finished=False)

    def whole(self) -> Evidence:
        gone = {trail for trail in self.endings if not trail.is_on_the_table}
        places = {trail.id: self._place_after(trail) for trail in self._named if trail not in gone}
        exits = tuple(self._exit(trail, end) for trail, end in self.endings.items() if end.fate in EXITS and trail.id)
        end_s = min(max(self._end_s(move) for move in self.moves), self.until_s) if self.is_finished else self.until_s
        return self._evidence(end_s, places, exits, tuple(dict.fromkeys(self._concerns())), self.is_finished)

    def _evidence(
        self,
        end_s: float,
        after: dict[str, complex],
        exits: tuple[Event, ...],
        doubts: tuple[Concern, ...],
        finished: bool,
    ) -> Evidence:
        stage, t_s, named = self.stage, self.strike.t_s, self._named
        busy = (trail for trail in named if trail in self._left_s or trail.seen_s < stage.now_s)
        shot = Shot(
            t_s,
            max(end_s, t_s),
            stage.balls(self._stood),
            stage.balls(after),
            FirstHit(None, sure=False),
            exits,
            (*self._still_rolling(), *doubts),
            tuple(map(self._path, named)),
            self.is_break,
            finished,
            aliases=tuple(alias for trail in busy for alias in aliases(trail, named, stage.segment.balls)),
        )
        spells = tuple(spell for spell in stage.belief.blind if spell.overlaps(t_s - 0.1, end_s + 0.05))
        return Evidence(shot, spells)

    @cached_property
    def _stood(self) -> dict[str, complex]:
        return {trail.id: self._lay(trail) for trail in self._named}

    def _lay(self, trail: Trail) -> complex:
        return trail.lay_at(min(self.strike.t_s, self._left_s.get(trail, math.inf)))

    def _was_visited(self, trail: Trail) -> bool:
        return bool(self._visits(trail, self._solid))

    def _visits(self, trail: Trail, others: list[Trail]) -> list[Move]:
        t_s = self.strike.t_s
        left_s = min(
            (m.seen_going_s for m in trail.moves if m.seen_going_s > t_s and m.watched_mm.any()), default=math.inf
        )
        return visitors(trail, trail.lay_at(t_s), others, t_s, left_s + 0.2)

    def _is_on_its_way(self, ending: Ending) -> bool:
        return ending.fate is Fate.IN_SIGHT or (ending.fate is Fate.HIDDEN and ending.t_s > self.stage.now_s)

    def _end_s(self, move: Move) -> float:
        return move.trail.ending.t_s if move.to is None and move.trail.ending.fate in EXITS else move.end_s

    def _place_after(self, trail: Trail) -> complex:
        """A touch may move a ball by less than counts as a move."""
        if trail in self.endings:
            return trail.ending.place
        stands = [stand for stand in trail.stands if stand.first <= trail.index_at(self.until_s)]
        is_exact = not trail.move_at(self.until_s) and self._was_visited(trail)
        return stands[-1].place if is_exact else trail.lay_at(self.until_s)

    def _path(self, trail: Trail) -> BallPath:
        """A ball lies at its place until it sets off, wherever a hand or a cue shifts its measured centre."""
        start, start_s, step_s = self._lay(trail), self.strike.t_s - _LEAD_IN_S, self.stage.sight.step_s
        first, last = trail.index_at(start_s + 0.02) + 1, trail.index_at(self.until_s) + 1
        left_s = self._left_s.get(trail, math.inf)
        # A graze may shift a ball by less than counts as a move, which only two clear sights of it can show.
        is_fine = left_s == math.inf and any(trail.is_clean[:first]) and self._was_visited(trail)
        points = [PathPoint(start_s, start.real, start.imag, seen=False)]
        for (t_s, one), is_clean in zip(trail.samples[first:last], trail.is_clean[first:last], strict=True):
            is_away = t_s > max(left_s, self.strike.t_s - 0.03) or trail.move_at(t_s)
            place = one.place if is_away or (is_fine and is_clean) else start
            points += [PathPoint(t_s + one.lag_s, place.real, place.imag)] * bool(one.score)
        end = self.endings.get(trail)
        if end and end.fate in EXITS and abs(trail.samples[-1].place - start) < self.stage.ball_mm / 4:
            # It went between two pictures, and only where it ended shows that it moved.
            points.append(PathPoint(max(end.t_s, points[-1].t_s + step_s), end.place.real, end.place.imag, seen=False))
        return BallPath(trail.id, tuple(points))

    def _exit(self, trail: Trail, ending: Ending) -> Event:
        against = [rival.weight for rival in self.rivals if trail in rival.endings and not _only_swaps(rival)]
        chance = 1 - max(against, default=0.0)
        # A ball that was neither seen to drop nor on its way there may be in any pocket.
        sure = chance >= SURE and (
            ending.seen or not (ending.cost > _OVERDUE or self.stage.blind_why(trail.seen_s, trail.seen_s + 0.2))
        )
        sure &= not any(trail in rival.endings for rival in self.doubts)
        t_s = min(max(ending.t_s, self.strike.t_s), self.until_s)
        return Event(_KINDS[ending.fate], t_s, (trail.id,), ending.pocket, sure=sure, chance=round(chance, 4))

    def _concerns(self) -> Iterator[Concern]:
        for trail, ending in self.endings.items():
            until_s = self.stage.now_s + 1 if trail.is_on_the_table else ending.t_s - _DROPPING_S
            is_blind = not ending.seen and until_s > trail.seen_s and self.stage.blind_why(trail.seen_s, until_s)
            if ending.fate in (Fate.LOST, Fate.LIFTED) or is_blind or (ending.cost > _OVERDUE and not ending.seen):
                yield Concern(ConcernKind.UNACCOUNTED, trail.seen_s, trail.id or None)
        yield from (Concern(ConcernKind.UNACCOUNTED, move.start_s) for move in self.moves if not move.trail.id)
        yield from (
            Concern(ConcernKind.UNACCOUNTED, one.run.last.t_s) for one in self.readings.strays if self._took_part(one)
        )
        yield from self._catches.values()
        unstruck = [m for m in self.moves[1:] if not (self.is_break or m in self.strike.struck)]
        yield from placed(touches_in(unstruck, self.readings.trails))
        for rival in self.doubts:
            if _only_swaps(rival):
                yield from (Concern(ConcernKind.SWAPPED, trail.ending.t_s, trail.id) for trail in rival.dropped)
            else:
                yield from self._other_exits(rival)

    def _other_exits(self, rival: Rival) -> Iterator[Concern]:
        for trail in (trail for trail in rival.added if trail not in self._catches):
            kind = ConcernKind.OVER_POCKET if trail.ending.fate is Fate.POTTED else ConcernKind.UNACCOUNTED
            kinds = {kind, kind if trail.ending.seen else ConcernKind.UNACCOUNTED}
            t_s = min(trail.seen_s, rival.endings[trail].t_s)
            yield from (Concern(one, t_s, trail.id or None, round(rival.weight, 4)) for one in sorted(kinds))

    def _took_part(self, stray: Traits) -> bool:
        """An unknown thing like a ball ran into a pocket, or lay on a lip until the white came."""
        first, last, ball_mm = stray.run.first, stray.run.last, self.stage.ball_mm
        if first.t_s > self.strike.t_s:
            has_part = stray.travel_mm > 3 * ball_mm and self.stage.pockets.depth_mm(last.place) > -ball_mm / 2
        else:
            is_met = self.strike.move.passes(first.place, last.t_s - 0.3, last.t_s + 0.1)
            is_on_a_lip = self.stage.pockets.in_play(first) and not self.stage.pockets.is_clear(first)
            has_part = is_met and is_on_a_lip and last.t_s < self.stage.now_s
        return has_part and stray.score > PLAIN_SCORE and first.t_s < self.until_s

    def _still_rolling(self) -> Iterator[Concern]:
        """A ball of the last shot that went on well past the strike."""
        t_s = self.strike.t_s
        for trail in (
            trail for trail in self.trails if trail.ball.rolling and trail.ball.placed_s < 0 and trail.id != CUE
        ):
            before, after = (trail.samples[trail.index_at(t_s + lag_s)] for lag_s in (-0.15, -0.01))
            least_mm = max(_STILL_ROLLING_MM_S * (after.t_s - before.t_s), 2 * after.detection.error_mm)
            if (
                after.t_s > t_s - 0.07
                and abs(after.place - before.place) > least_mm
                and self.stage.pockets.in_play(after)
            ):
                yield Concern(ConcernKind.BALLS_MOVING, t_s, trail.id)
                return


def _has_sunk(move: Move) -> bool:
    """A ball that has rolled into a net can seem to lie on the lip for a second or two."""
    return move.trail.ending.fate is Fate.POTTED and move is not move.trail.moves[0]


def _only_swaps(rival: Rival) -> bool:
    """Another ball of the same colour leaves the table in this one's place."""
    ours, theirs = rival.dropped, rival.added
    return len(ours) == len(theirs) == 1 and ours != theirs and are_twins(ours[0].id, theirs[0].id)
