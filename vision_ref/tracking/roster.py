"""Which ball is which. The set is known, so names are given jointly, and evidence is kept from rest to rest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from vision_ref.arrays import Floats
from vision_ref.domain.balls import CUE, BallSet, are_twins
from vision_ref.domain.segments import Known
from vision_ref.domain.shots import Alias
from vision_ref.joint_names import as_spare_white, matched, presence
from vision_ref.tracking.endings import EXITS
from vision_ref.tracking.likeness import normalised
from vision_ref.tracking.trails import Trail

# Beside a new view, those from earlier rests count for less, since a path may have changed balls in a cluster.
_MEMORY = 0.6
# Log odds of going without a name: as a ball that fits no free name, and as one that is not seen.
_STRANGER, _UNSEEN = -10.0, -2.0
# For keeping a name, and for a ball that has been seen to be spare staying so.
_SAME_NAME, _STILL_SPARE = 0.3, 5.0
# The most that the looks along a path can say against the one at its start, since it may have changed balls.
_LATER_SAY = 6.0
# Outweighs anything that looks can say.
_DECLARED = 65.0
_LEAST_ALIAS, _WORST_FREE_NAME = 0.02, -6.0


def evidence_of(ball: Known) -> Floats:
    return normalised(ball.look) + _MEMORY * (np.asarray(ball.memory) if ball.memory else 0)


def name_jointly(trails: Sequence[Trail], balls: BallSet) -> None:
    """The white keeps its name through a segment. Another ball may show a new face as it rolls, and be named anew."""
    evidence = np.array([_evidence_along(trail) for trail in trails]).reshape(-1, len(balls.ids))
    same = np.array([[id_ == trail.id for id_ in balls.ids] for trail in trails], bool).reshape(evidence.shape)
    is_replaced = np.array([_may_be_replaced(trail, trails) for trail in trails], bool)
    kept = (same & ~is_replaced[:, None]) * np.where(np.arange(len(balls.ids)) == 0, _DECLARED, _SAME_NAME)
    nobody = np.where(is_replaced, _SAME_NAME, np.where(same.any(1), -_DECLARED, _WORST_FREE_NAME))
    columns = matched(evidence + presence(balls) + kept, nobody)
    for row, trail in enumerate(trails):
        trail.id = balls.ids[columns[row]] if row in columns else ""


def _may_be_replaced(trail: Trail, trails: Sequence[Trail]) -> bool:
    """A white that went out of sight where it lay may have been carried, unseen, to where one has since been put."""
    is_waiting = trail.id == CUE and trail.ending.fate not in EXITS and not any(move.free_mm for move in trail.moves)
    return is_waiting and any(not other.id and other.first_s > trail.seen_s for other in trails)


def _evidence_along(trail: Trail) -> Floats:
    rolled = [sample for move in trail.moves[:1] for sample in trail.samples[move.home.last + 1 :]]
    looks = [normalised(look) for look in {sample.detection.look for sample in rolled} if look]
    since = np.maximum(np.sum(looks, 0) / (len(looks) + 1), -_LATER_SAY)
    return normalised(evidence_of(trail.ball) + since)


def renamed(known: Sequence[Known], unseen: set[Known], spare: set[Known], balls: BallSet) -> tuple[Known, ...]:
    """A ball out of sight is given up if the set has no room for it, now that its like has been put down elsewhere."""
    evidence = np.array([normalised(evidence_of(ball)) for ball in known]).reshape(-1, len(balls.ids))
    same = np.array([[id_ == ball.id for id_ in balls.ids] for ball in known]).reshape(evidence.shape)
    as_white = as_spare_white(evidence) + _STILL_SPARE * np.array([ball in spare for ball in known])
    nobody = np.where([ball in unseen for ball in known], _UNSEEN, np.maximum(as_white, _STRANGER))
    columns = matched(evidence + presence(balls) + _SAME_NAME * same, nobody)
    names = {row: balls.ids[column] for row, column in columns.items()}
    return tuple(
        replace(ball, id=names.get(row)) for row, ball in enumerate(known) if row in names or ball not in unseen
    )


def declared_white(ball: Known) -> Known:
    return replace(ball, memory=(0.0, *[-_DECLARED] * (len(ball.look) - 1)))


def aliases(trail: Trail, trails: Sequence[Trail], balls: BallSet) -> Iterator[Alias]:
    """The other names that a ball may have: one that is free, or another ball's if that takes this one's."""
    owners, best = {other.id: _evidence_along(other) for other in trails}, dict[str, Alias]()
    for name in (name for name in balls.ids if name != CUE != trail.id and not are_twins(name, trail.id)):
        own, new, sort = balls.ids.index(trail.id), balls.ids.index(name), name.partition("-")[0]
        odds = owners[trail.id][new] - owners[trail.id][own]
        odds += owners[name][own] - owners[name][new] if name in owners else 0
        if (chance := round(float(expit(odds)), 3)) > (best[sort].chance if sort in best else _LEAST_ALIAS):
            best[sort] = Alias(trail.id, name, chance)
    yield from best.values()
