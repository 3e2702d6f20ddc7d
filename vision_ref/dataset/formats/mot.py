"""Tracks in the MOTChallenge layout: a sequence for each shot, from its fitted paths."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from vision_ref.camera.calibration import Calibration
from vision_ref.camera.files import read_calibration
from vision_ref.dataset.classes import Detail
from vision_ref.dataset.layout import label_of, places_at
from vision_ref.dataset.samples import Author, ShotRecord, Source, source_id
from vision_ref.dataset.selection import Selection
from vision_ref.domain.documents import read_shot
from vision_ref.video.pictures import write_picture
from vision_ref.video.reader import VideoFile

_SAME_TIME_S = 1e-4


def has_recording(source: Source) -> bool:
    path = Path(source.recording or "")
    return path.is_file() and source_id(path) == source.id


def write_mot(selection: Selection, out: Path) -> None:
    for source in selection.sources:
        pictures: dict[float, list[Path]] = defaultdict(list)
        for record in selection.store.shots(source.id):
            folder = out / selection.part_of(source.id) / f"{source.id}-{record.id}"
            _write_sequence(record, folder, selection.detail)
            for number, t_s in enumerate(record.frames_s, 1):
                pictures[t_s].append(folder / "img1" / f"{number:06}.jpg")
        if source.recording and has_recording(source):
            _write_pictures(Path(source.recording), pictures)


def _write_sequence(record: ShotRecord, folder: Path, detail: Detail) -> None:
    calibration = read_calibration(record.calibration)
    (folder / "gt").mkdir(parents=True)
    (folder / "gt" / "gt.txt").write_text("".join(_rows(record, calibration, detail)))
    (folder / "gt" / "labels.txt").write_text("".join(f"{name}\n" for name in detail.classes))
    (folder / "times.txt").write_text("".join(f"{t_s}\n" for t_s in record.frames_s))
    count, (width, height) = len(record.frames_s), calibration.camera.size_px
    rate = (count - 1) / (record.frames_s[-1] - record.frames_s[0]) if count > 1 else 1
    (folder / "seqinfo.ini").write_text(
        f"[Sequence]\nname={folder.name}\nimDir=img1\nframeRate={round(rate)}\nseqLength={count}\n"
        f"imWidth={width}\nimHeight={height}\nimExt=.jpg\n"
    )


def _rows(record: ShotRecord, calibration: Calibration, detail: Detail) -> Iterator[str]:
    """Frames, tracks, classes and pixels all count from 1. Visibility is 0 where the path is inferred."""
    shot = read_shot(record.shot)
    tracks: dict[str, int] = {}
    for number, t_s in enumerate(record.frames_s, 1):
        for place in places_at(shot, t_s):
            if label := label_of(place, calibration, Author.MODEL):
                left, top, width, height = label.box_px
                track = tracks.setdefault(place.ball, len(tracks) + 1)
                kind = detail.classes.index(detail.coarsen(label.name)) + 1
                edges = f"{left + 1:.2f},{top + 1:.2f},{width:.2f},{height:.2f}"
                yield f"{number},{track},{edges},1,{kind},{int(place.seen)}\n"


def _write_pictures(recording: Path, pictures: dict[float, list[Path]]) -> None:
    last_s = max(pictures, default=0.0) + _SAME_TIME_S
    with VideoFile(recording) as video:
        for frame in takewhile(lambda frame: frame.t_s <= last_s, video):
            for path in pictures.get(round(frame.t_s, 4), ()):
                write_picture(path, frame.image)
