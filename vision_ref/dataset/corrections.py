"""What a person's corrections do to a frame and to the provenance of its labels."""

from collections.abc import Sequence

from vision_ref.dataset.classes import Detail
from vision_ref.dataset.samples import Author, Label, Sample

# Labelling tools round the boxes that they were given, some to whole pixels.
_ROUNDING_PX = 1.0


def checked(sample: Sample, labels: Sequence[Label]) -> Sample:
    """A person has looked at the whole frame and left it with these labels."""
    return sample.changed(labels=[label.changed(by=Author.PERSON) for label in labels], held=None, checked=True)


def returned(sample: Sample, labels: Sequence[Label]) -> Sample:
    """The frame as it came back from another tool. Only a change shows that a person looked at a label."""
    unmatched, merged = list(sample.labels), []
    for label in labels:
        original = next((old for old in unmatched if _is_unchanged(old, label)), None)
        if original is not None:
            unmatched.remove(original)
        merged.append(original or label.changed(by=Author.PERSON))
    if not unmatched and len(merged) == len(sample.labels):
        return sample
    return sample.changed(labels=merged, held=None, checked=True)


def _is_unchanged(old: Label, new: Label) -> bool:
    same_box = all(abs(a - b) < _ROUNDING_PX for a, b in zip(old.box_px, new.box_px, strict=True))
    return same_box and any(detail.coarsen(old.name) == new.name for detail in Detail)
