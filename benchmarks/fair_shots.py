"""Whether a fair shot is ever called a foul: `python -m benchmarks.fair_shots [SHOTS] [FIRST_SEED] [--size WxH]`.

Whole frames of pub 8-ball, with people's habits and a camera's faults, go through `run` from their pixels, and the
calls are taken as they were announced. The referee is told the table's size and the ball set, and finds the table
itself. It exits 1 on a false foul, a false buzzer, or a frame that could not be refereed.
"""

import argparse
import contextlib
import io
import itertools
import math
import os
import sys
import tempfile
import threading
import time
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from vision_ref.app.run import Playback, run_table
from vision_ref.app.setup import Setup
from vision_ref.domain.documents import Document, read_shot
from vision_ref.domain.errors import InputError
from vision_ref.domain.observations import Unseen
from vision_ref.evaluation.comparison import Report, score_clip
from vision_ref.evaluation.labels import LabelFile
from vision_ref.evaluation.scorecard import Scorecard
from vision_ref.sim.clips import SimulatedClip, Size
from vision_ref.sim.faults import ALL_FAULTS
from vision_ref.sim.games import league_frames
from vision_ref.sim.kit import AMERICAN, ENGLISH
from vision_ref.store.journal import Journal
from vision_ref.store.settings import FootageSettings, Settings

_FAILURES = ("false_fouls", "false_buzzers", "refused")
_TOTALS = ("shots", *_FAILURES, "reviews", "unseen", "missed", "shots_wrong", "phantom_shots", "missed_fouls")
_LISTED = ("false_fouls", "shots_wrong", "missed_fouls", "winner_right")


@dataclass
class Tally:
    counts: Counter[str]
    mistakes: list[str] = field(default_factory=list)


def league_clip(seed: int, size_px: Size, fault_every: int) -> SimulatedClip:
    """One frame in four is played with numbered balls on a nine-foot table."""
    clip = league_frames(seed, AMERICAN if seed % 4 == 3 else ENGLISH).clip(seed, size_px)
    return clip.spoiled(seed, ALL_FAULTS, fault_every) if fault_every else clip


def journal_of(clip: SimulatedClip) -> list[Document]:
    """Each entry that `run` records, with the ruling that it announced."""
    sheet = clip.scoresheet
    settings = Settings(port=0, rules=sheet.rules, house=sheet.house, footage=FootageSettings(record=False))
    playback = Playback(fast=True, exit_at_end=True, frames=clip.frames())
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
        run_table(Path(folder), settings, Setup(clip.kit.table, clip.kit.balls), playback, threading.Event())
        with Journal(Path(folder), read_only=True) as journal:
            records = [record for match in journal.matches() for record in journal.records(match.id)]
    return [record.entry.document() | {"ruling": record.ruling} for record in records]


def tally_of(label: LabelFile, entries: Sequence[Document]) -> Tally:
    shots = [entry for entry in entries if entry["kind"] in ("shot", "unruled")]
    unseen = [Unseen(entry["start_s"], entry["end_s"], entry["why"]) for entry in entries if entry["kind"] == "unseen"]
    rulings, card = [entry["ruling"] for entry in shots], Scorecard(place=label.video or "")
    # The journal packs its paths, and no figure here needs them.
    read = [read_shot(entry["shot"] | {"paths": {}}) for entry in shots]
    score_clip(card, label, Report(None, read, rulings, unseen))
    figures = card.figures()
    counts = Counter({name: int(figure.value) for name, figure in figures.items() if name in _TOTALS})
    reviews_s = [entry["shot"]["start_s"] for entry in shots if (entry["ruling"] or {}).get("verdict") == "review"]
    unseen_s = [one.start_s for one in unseen if not any(a <= one.start_s <= b for a, b in label.between)]
    buzzers_s = list(_false_buzzers_s(label, entries))
    counts.update(
        frames=1,
        frames_right=figures["winner_right"].good or 0,
        shots=len(label.shots),
        missed=len(label.shots) - (figures["shots_found"].good or 0),
        reviews=len(reviews_s),
        unseen=len(unseen_s),
        false_buzzers=len(buzzers_s),
    )
    mistakes = [mistake for mistake in card.mistakes if any(f": {name}:" in mistake for name in _LISTED)]
    asides = {"false_buzzers": buzzers_s, "review": reviews_s, "unseen": unseen_s}
    mistakes += [f"{label.video} at {t_s:.1f} s: {name}" for name, times_s in asides.items() for t_s in times_s]
    return Tally(counts, mistakes)


def _false_buzzers_s(label: LabelFile, entries: Sequence[Document]) -> Iterator[float]:
    """Early buzzers for no foul. They have no time of their own, so each belongs to whatever is recorded next."""
    fouls = [(shot.start_s, shot.end_s or shot.start_s) for shot in label.shots if shot.fouls]
    for index in (index for index, entry in enumerate(entries) if entry["kind"] == "contact"):
        spans = (entry.get("shot", entry) for entry in entries[index:])
        span = next((span for span in spans if "start_s" in span), {"start_s": math.inf, "end_s": math.inf})
        if not any(start_s <= span["end_s"] and span["start_s"] <= end_s for start_s, end_s in fouls):
            yield span["start_s"]


def referee_frame(seed: int, size_px: Size, fault_every: int) -> Tally:
    clip = league_clip(seed, size_px, fault_every)
    label = LabelFile.model_validate(clip.labels(f"seed {seed}"))
    try:
        return tally_of(label, journal_of(clip))
    except InputError as error:
        return Tally(Counter(shots=len(label.shots), refused=1), [f"seed {seed}: {error}"])


def _tallies(seeds: Iterator[int], size_px: Size, fault_every: int, jobs: int) -> Iterator[Tally]:
    with ProcessPoolExecutor(jobs) as pool:
        running: deque[Future[Tally]] = deque()
        for seed in seeds:
            running.append(pool.submit(referee_frame, seed, size_px, fault_every))
            if len(running) > jobs:
                yield running.popleft().result()
        yield from (future.result() for future in running)


def _seeds_for(shots: int, first_seed: int) -> Iterator[int]:
    """As many whole frames as it takes."""
    seeds = itertools.count(first_seed)
    while shots > 0:
        yield (seed := next(seeds))
        shots -= len(league_clip(seed, (320, 180), 0).script.played)


def size_of(text: str) -> Size:
    width, height = map(int, text.split("x"))
    return width, height


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shots", type=int, nargs="?", default=2000, help="at least so many, in whole frames")
    parser.add_argument("first_seed", type=int, nargs="?", default=5000)
    parser.add_argument("--size", type=size_of, default=(960, 540), metavar="WxH")
    parser.add_argument("--fault-every", type=int, default=12, metavar="SHOTS", help="0 for no faults")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    given, totals, began_s = parser.parse_args(), Counter[str](), time.monotonic()
    for tally in _tallies(_seeds_for(given.shots, given.first_seed), given.size, given.fault_every, given.jobs):
        totals.update(tally.counts)
        figures = ", ".join(f"{name} {totals[name]}" for name in _TOTALS)
        pace_s = (time.monotonic() - began_s) / totals["shots"]
        print(
            *(f"  {mistake}" for mistake in tally.mistakes), f"{figures} ({pace_s:.2f} s a shot)", sep="\n", flush=True
        )
    print(f"Reviews: {totals['reviews'] / max(totals['shots'], 1):.1%} of the shots")
    print(f"Frames with the right result: {totals['frames_right']} of {totals['frames'] + totals['refused']}")
    return any(totals[name] for name in _FAILURES)


if __name__ == "__main__":
    sys.exit(main())
