"""Taking a YOLO or COCO set into the store: all of it, or none if anything is wrong."""

import re
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision_ref.arrays import Image
from vision_ref.dataset.classes import GROUP, SKIP
from vision_ref.dataset.corrections import returned
from vision_ref.dataset.formats.bundle import Bundle, ForeignPicture, open_bundle
from vision_ref.dataset.formats.coco import coco_files, read_coco
from vision_ref.dataset.formats.yolo import read_yolo
from vision_ref.dataset.manifest import MANIFEST, Manifest
from vision_ref.dataset.samples import (
    MOST_LABELS,
    SAMPLE_ID,
    Author,
    Label,
    Origin,
    Sample,
    Source,
    clipped,
    sample_id,
)
from vision_ref.dataset.store import Store, load, slug
from vision_ref.domain.errors import InputError
from vision_ref.video.pictures import read_picture

# In grey levels: saving as JPEG again stays well under this, and a flip or a crop goes well over.
_SAME_PICTURE_LEVELS = 3.0
_LONGEST_CREDIT = 400

Progress = Callable[[list[ForeignPicture]], Iterable[ForeignPicture]]


@dataclass
class Imported:
    """Counts of frames, and of the boxes that were not balls."""

    added: int = 0
    held: int = 0
    corrected: int = 0
    unchanged: int = 0
    skipped_boxes: int = 0


def import_set(store: Store, path: Path, class_map: dict[str, str], progress: Progress = iter) -> Imported:
    with open_bundle(path) as bundle:
        pictures = read_coco(bundle, class_map) if coco_files(bundle) else read_yolo(bundle, class_map)
        if not pictures:
            raise InputError(f"{path} holds no labelled pictures: give a YOLO or COCO set, with its pictures.")
        with store.staged() as stage:
            job = _Import(bundle, store, stage)
            for picture in progress(pictures):
                job.take(picture)
            job.finish()
    return job.counts


class _Import:
    def __init__(self, bundle: Bundle, store: Store, stage: Store) -> None:
        self._bundle, self._store, self._stage = bundle, store, stage
        manifests = [path for path in bundle.files if path.name == MANIFEST]
        self._manifest = load(Manifest, manifests[0]) if manifests else Manifest()
        listed = {source.id for source in self._manifest.sources}
        self._exported = {sample.id: sample for sample in self._manifest.samples if sample.source in listed}
        self._stored = {sample.id: sample for sample in store.samples()}
        self._source = _new_source(bundle)
        self._added: dict[str, Sample] = {}
        self.counts = Imported()

    def take(self, picture: ForeignPicture) -> None:
        image = self._read(picture)
        content, suffix = _storable(picture.path, image)
        sample = self._as_sample(picture, image, sample_id(content), suffix)
        named = re.search(SAMPLE_ID, picture.path.name)
        stored = self._stored.get(named[0]) if named else None
        if stored and (stored.id == sample.id or _looks_the_same(read_picture(self._store.picture(stored)), image)):
            self._correct(stored, None if picture.boxes is None else sample.labels)
        elif sample.id in self._stored or sample.id in self._added:
            self.counts.unchanged += 1
        elif exported := self._exported.get(sample.id):
            self._add(exported if picture.boxes is None else returned(exported, sample.labels), content)
        else:
            self._add(sample, content)

    def finish(self) -> None:
        used = {sample.source for sample in self._added.values()}
        for source in (self._source, *self._manifest.sources):
            if source.id in used:
                self._stage.save_source(source.changed(match=None, recording=None))
        for shot in self._manifest.shots:
            if shot.source in used and not self._store.has_shots(shot.source):
                self._stage.save_shot(shot)

    def _add(self, sample: Sample, content: bytes) -> None:
        self._stage.save_sample(sample, content)
        self._added[sample.id] = sample
        self.counts.added += 1
        self.counts.held += sample.held is not None

    def _correct(self, stored: Sample, labels: tuple[Label, ...] | None) -> None:
        """Labels that are as they were exported must not undo corrections made here since."""
        exported = self._exported.get(stored.id, stored)
        if labels is None or returned(exported, labels) is exported or returned(stored, labels) is stored:
            self.counts.unchanged += 1
        else:
            self._stage.save_sample(returned(stored, labels))
            self.counts.corrected += 1

    def _read(self, picture: ForeignPicture) -> Image:
        where = self._bundle.where(picture.path)
        try:
            image = read_picture(picture.path)
        except InputError as error:
            raise InputError(str(error).replace(str(picture.path), where)) from None
        height, width = image.shape[:2]
        if picture.stated_size_px not in (None, (width, height)):
            raise InputError(f"{where} is {width}x{height}, not the size that its labels state: export the set again.")
        if len(picture.boxes or ()) > MOST_LABELS:
            raise InputError(f"{where} has more than {MOST_LABELS} labels: remove it from the set.")
        return image

    def _as_sample(self, picture: ForeignPicture, image: Image, identity: str, suffix: str) -> Sample:
        down, across = image.shape[:2]
        labels = []
        for box in picture.boxes or ():
            left, top, width, height = box.shares
            box_px = clipped((left * across, top * down, width * across, height * down), (across, down))
            if box.name in (SKIP, GROUP) or box_px is None:
                self.counts.skipped_boxes += 1
            else:
                labels.append(Label(name=box.name, box_px=box_px, by=Author.IMPORTED))
        return Sample(
            id=identity,
            source=self._source.id,
            suffix=".jpg" if suffix == ".jpg" else ".png",
            size_px=(across, down),
            labels=tuple(labels),
            held=_doubt(picture),
            original_name=picture.path.name.encode(errors="replace").decode(),
        )


def _doubt(picture: ForeignPicture) -> str | None:
    if picture.boxes is None:
        return "It came with no label file."
    return "Several balls came as one box." if any(box.name == GROUP for box in picture.boxes) else None


def _storable(path: Path, image: Image) -> tuple[bytes, str]:
    """JPEG and PNG are kept byte for byte; anything else becomes PNG, which browsers and trainers all read."""
    content = path.read_bytes()
    if content.startswith(b"\xff\xd8"):
        return content, ".jpg"
    return content if content.startswith(b"\x89PNG") else cv2.imencode(".png", image)[1].tobytes(), ".png"


def _looks_the_same(first: Image, second: Image) -> bool:
    return first.shape == second.shape and float(np.mean(cv2.absdiff(first, second))) < _SAME_PICTURE_LEVELS


def _new_source(bundle: Bundle) -> Source:
    """One source for the whole set: its own splits often share videos, so they are not kept."""
    name = bundle.title.resolve().name.encode(errors="replace").decode()
    identity = f"import-{slug(name)}-{secrets.token_hex(3)}"
    return Source(id=identity, name=name, origin=Origin.IMPORT, table=identity, credit=_credit(bundle))


def _credit(bundle: Bundle) -> str:
    """Roboflow names the makers and the licence in README.dataset.txt."""
    for name in ("readme.dataset.txt", "readme.txt", "readme.md"):
        for path in bundle.files:
            if path.name.lower() == name:
                lines = [line.strip("# ") for line in bundle.text(path).splitlines()]
                return "; ".join(filter(None, lines))[:_LONGEST_CREDIT]
    return ""
