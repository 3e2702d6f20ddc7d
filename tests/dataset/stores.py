"""Small stores and pictures for the tests."""

import cv2
import numpy as np

from vision_ref.dataset.samples import Label, Sample, Source, sample_id
from vision_ref.dataset.store import Store
from vision_ref.video.pictures import jpeg_bytes

SIZE_PX = (320, 200)
LABELS = (
    Label(name="cue", box_px=(40.25, 50.5, 20, 20), by="model"),
    Label(name="ball-11", box_px=(200, 120.125, 20, 20), by="person"),
)


def picture(seed):
    cloth = np.random.default_rng(seed).integers(40, 140, (2, 3, 3), np.uint8)
    image = cv2.resize(cloth, SIZE_PX)
    cv2.circle(image, (50, 60), 10, (240, 240, 240), -1)
    cv2.circle(image, (210, 130), 10, (30, 30, 220), -1)
    return jpeg_bytes(image)


def add_match(store, match, table="club"):
    store.save_source(Source(id=f"match-{match}", name=f"Match {match}", origin="match", table=table, match=str(match)))


def add_frame(store, match, seed, **fields):
    content = picture(100 * match + seed)
    usual = {"labels": LABELS, "t_s": seed, "reasons": ("blur",), "versions": {"model": "shipped"}}
    sample = Sample(id=sample_id(content), source=f"match-{match}", size_px=SIZE_PX, **usual | fields)
    store.save_sample(sample, content)
    return sample


def store_of(data, matches=2, frames=3):
    store = Store(data)
    for match in range(1, matches + 1):
        add_match(store, match)
        for seed in range(frames):
            add_frame(store, match, seed)
    return store


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
