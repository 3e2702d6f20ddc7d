"""A league night through `run`, as fast as it will go, with everything going wrong: `make soak`.

The players have their habits, the camera has its faults, a hall listens, and nobody answers or corrects a call. The
table is killed again and again in the first half. One process sees the second half, so that any growth shows.
"""

import argparse
import bisect
import sys
import tempfile
import time
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks import soak_audit as audit
from benchmarks.mishaps import DROPOUT_S, Club, Usage, usage_of
from tests.hall.halls import stamps
from vision_ref.sim.clips import SimulatedClip
from vision_ref.sim.games import club_frames
from vision_ref.store.journal import Journal, journal_path

_KILLS_UNTIL = 0.5
# Play goes on for up to this long before the table is back.
_LONGEST_DOWN_S = 6.0
# Every other kill comes this soon after the balls stop, when a ruling is being made and saved.
_RULING_S = 1.0
# Each begins at this share of the night, and lasts so many seconds of play. A kill with the disk full would lose the
# rulings that wait in memory, as the table's notice says.
_OTHERS = (
    (0.2, "hall_killed", 40),
    (0.55, "camera_dropout", DROPOUT_S),
    (0.6, "board_unplugged", 40),
    (0.7, "slow_browser", 40),
    (0.75, "full_disk", 30),
    (0.95, "camera_dropout", DROPOUT_S),
)
_FAULT_EVERY_SHOTS = 12
_SAMPLE_EVERY_S = 5.0
# A table that ruled on nothing would make no false call. This is a share of the shots clear of kills and dropouts.
_LEAST_RULED, _CLEAR_S = 0.8, 3.0
_CATCHING_UP_S = 30.0


class Mishap(NamedTuple):
    start_s: float
    end_s: float
    name: str


@dataclass
class Night:
    # The wall clock, and how far the camera had got.
    shown: list[tuple[float, float]] = field(default_factory=list)
    usages: defaultdict[str, list[Usage]] = field(default_factory=lambda: defaultdict(list))
    faults: list[str] = field(default_factory=list)

    def shown_s(self, at: str) -> float:
        return self.shown[max(bisect.bisect(self.shown, (datetime.fromisoformat(at).timestamp(),)) - 1, 0)][1]


def plan_mishaps(clip: SimulatedClip, kills: int, rng: Random) -> list[Mishap]:
    until_s = _KILLS_UNTIL * clip.duration_s
    ends_s = [shot.end_s for shot in clip.shots if shot.end_s + _RULING_S < until_s]
    moments_s = [
        rng.choice(ends_s) + rng.uniform(0, _RULING_S) if n % 2 else rng.uniform(0, until_s) for n in range(kills)
    ]
    moments_s.sort()
    planned = [
        Mishap(at_s, at_s + rng.uniform(0, min(_LONGEST_DOWN_S, next_s - at_s)), "kill")
        for at_s, next_s in zip(moments_s, [*moments_s[1:], until_s], strict=False)
    ]
    planned += [Mishap(at_s := share * clip.duration_s, at_s + lasts_s, name) for share, name, lasts_s in _OTHERS]
    return sorted(planned)


def play_night(club: Club, clip: SimulatedClip, mishaps: list[Mishap]) -> Night:
    night, sampled_s = Night(), _KILLS_UNTIL * clip.duration_s
    under_way = {mishap: ExitStack() for mishap in mishaps}
    changes = deque(sorted((at_s, mishap) for mishap in mishaps for at_s in mishap[:2]))
    for frame in clip.frames():
        while changes and changes[0][0] <= frame.t_s:
            at_s, mishap = changes.popleft()
            if at_s == mishap.start_s:
                print(f"{at_s:.1f} s of {clip.duration_s:.0f}: {mishap.name.replace('_', ' ')}", flush=True)
                under_way[mishap].enter_context(getattr(club, mishap.name)())
            else:
                under_way.pop(mishap).close()
        night.shown.append((time.time(), frame.t_s))
        club.show(frame)
        if frame.t_s > sampled_s + _SAMPLE_EVERY_S:
            sampled_s = frame.t_s
            for name, running in (("table", club.run), ("hall", club.hall.hall)):
                night.usages[name].append(usage_of(running))
    for left in under_way.values():
        left.close()
    night.faults += _missing_from_the_hall(club)
    if club.stop() != 0 or "Traceback" in club.said + club.hall.hall.output:
        night.faults.append("Crash: see said.txt, with --keep")
    return night


def _missing_from_the_hall(club: Club) -> Iterator[str]:
    deadline_s = time.monotonic() + _CATCHING_UP_S
    while (made := stamps(journal_path(club.data))) != (held := stamps(club.hall.data / "hall.sqlite3")):
        if time.monotonic() > deadline_s:
            yield f"The hall holds {len(held)} records of the table's {len(made)}, and lacks {set(made) - set(held)}"
            return
        time.sleep(0.2)


def faults_of(night: Night, club: Club, clip: SimulatedClip, mishaps: list[Mishap]) -> Iterator[str]:
    """Prints the night's figures too."""
    with Journal(club.data, read_only=True) as journal:
        records = map(journal.record, range(1, journal.last_record_id + 1))
        placed = [audit.place(record, night.shown_s(record.at), clip) for record in records]
    ruled = {index: one.verdict for one in placed if one.is_shot and one.verdict for index in one.shots}
    gaps = [mishap for mishap in mishaps if mishap.name in ("kill", "camera_dropout")]
    clear = {
        index
        for index, shot in enumerate(clip.shots)
        if not any(shot.start_s - _CLEAR_S < gap.end_s and gap.start_s < shot.end_s + _RULING_S for gap in gaps)
    }
    figures = {
        "shots": len(clip.shots),
        "ruled": len(ruled),
        "clear of kills and dropouts": len(clear),
        "of those ruled": len(clear & ruled.keys()),
        "reviews": list(ruled.values()).count("review"),
        "fouls": sum(bool(clip.scoresheet.calls[index].fouls) for index in ruled),
        "fouls called": list(ruled.values()).count("foul"),
        "phantom shots": sum(one.is_shot and not one.shots for one in placed),
        "unseen stretches": sum(one.record.entry.kind == "unseen" for one in placed),
    }
    print(", ".join(f"{name} {count}" for name, count in figures.items()))
    yield from night.faults
    yield from audit.lost_or_doubled(club.said, placed)
    yield from audit.false_fouls(placed, clip)
    if figures["of those ruled"] < _LEAST_RULED * len(clear):
        yield "Too few shots were ruled on"
    for name, usages in night.usages.items():
        print("The {}: {} to {}".format(name, *audit.early_and_late(usages)))
        yield from audit.growth(name, usages)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=16, help="frames of pool")
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--height", type=int, default=540, help="of the 16:9 picture, in pixels")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the night's data and output")
    given, started_s = parser.parse_args(), time.monotonic()
    clip = club_frames(given.seed, frames=given.frames).clip(given.seed, (given.height * 16 // 9, given.height))
    clip = clip.spoiled(given.seed, every=_FAULT_EVERY_SHOTS)
    mishaps = plan_mishaps(clip, given.kills, Random(given.seed))
    with tempfile.TemporaryDirectory(prefix="vision-ref-soak-") as scratch:
        (folder := given.keep or Path(scratch, "night")).mkdir()
        with Club(folder, clip) as club:
            night = play_night(club, clip, mishaps)
        (folder / "said.txt").write_text(club.said + club.hall.hall.output)
        faults = list(faults_of(night, club, clip, mishaps))
    print(f"{given.frames} frames and {given.kills} kills in {time.monotonic() - started_s:.0f} s")
    print("\n".join(faults) or "No ruling lost or doubled, no false foul, and resources flat.")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
