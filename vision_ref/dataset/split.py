"""Which sources are held out. Frames of one match look alike, so a match is never divided."""

from collections.abc import Collection, Sequence

from vision_ref.dataset.choices import SplitBy
from vision_ref.dataset.samples import Origin, Source
from vision_ref.domain.errors import InputError

# Counting from the oldest keeps a held-out match held out as more are collected.
_HOLD_OUT_EVERY = 5


def held_out(sources: Sequence[Source], by: SplitBy, chosen: Collection[Source] = ()) -> frozenset[str]:
    """The ids of the chosen sources' groups, or else of the 2nd, 7th, 12th... group. None if there is only one.

    The club's own footage is what a model has to be good at, so imported sets are held out only for want of it.
    """
    groups = {_group(source, by) for source in chosen} or _usual_groups(sources, by)
    ids = frozenset(source.id for source in sources if _group(source, by) in groups)
    if sources and len(ids) == len(sources):
        raise InputError("That holds out everything: leave at least one source to train on.")
    return ids


def _usual_groups(sources: Sequence[Source], by: SplitBy) -> set[str]:
    own = [source for source in sources if source.origin in (Origin.MATCH, Origin.VIDEO)]
    real = own or [source for source in sources if source.origin is Origin.IMPORT]
    return set(list(dict.fromkeys(_group(source, by) for source in real))[1::_HOLD_OUT_EVERY])


def _group(source: Source, by: SplitBy) -> str:
    return source.id if by is SplitBy.MATCH else source.table
