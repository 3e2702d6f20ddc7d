"""The part of the data set that an export or a training uses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from vision_ref.dataset.choices import SplitBy
from vision_ref.dataset.classes import Detail
from vision_ref.dataset.samples import Sample, ShotRecord, Source
from vision_ref.dataset.split import held_out
from vision_ref.dataset.store import Store

TRAIN, VAL = "train", "val"


@dataclass(frozen=True)
class Selection:
    store: Store
    sources: tuple[Source, ...]
    samples: tuple[Sample, ...]
    by: SplitBy
    held_out: frozenset[str]
    # Frames left out because they await checking.
    unchecked: int
    detail: Detail

    def part_of(self, source: str) -> str:
        return VAL if source in self.held_out else TRAIN

    def samples_in(self, part: str) -> list[Sample]:
        return [sample for sample in self.samples if self.part_of(sample.source) == part]

    def shots(self) -> Iterator[ShotRecord]:
        for source in self.sources:
            yield from self.store.shots(source.id)


def select(
    store: Store,
    *,
    by: SplitBy = SplitBy.MATCH,
    hold_out: Sequence[str] = (),
    unchecked: bool = False,
    detail: Detail = Detail.NUMBER,
    shots: bool = False,
) -> Selection:
    """With `shots`, the sources are those that have shots, not those that have frames."""
    stored = store.samples()
    samples = [sample for sample in stored if unchecked or not sample.held]
    with_frames = {sample.source for sample in samples}
    sources = [s for s in store.sources() if (store.has_shots(s.id) if shots else s.id in with_frames)]
    ids = {source.id for source in sources}
    return Selection(
        store,
        tuple(sources),
        tuple(sample for sample in samples if sample.source in ids),
        by,
        held_out(sources, by, [store.source_named(name) for name in hold_out]),
        len(stored) - len(samples),
        detail,
    )


def everything(store: Store) -> Selection:
    """Every source and frame, split as an export would split those that are ready."""
    return replace(select(store), sources=tuple(store.sources()), samples=tuple(store.samples()), unchecked=0)
