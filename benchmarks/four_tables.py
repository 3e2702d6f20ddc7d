"""Several tables on one computer, each its own `run` with recording on: `python -m benchmarks.four_tables`.

Each is sent a frame of its own at 720p30, as `live_speed` does it. All stand idle first, and then all play without a
pause. The cameras and pages share the cores with them. It exits 1 if a target is missed. Run it on an idle machine.
"""

import argparse
import math
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.films import filmed
from benchmarks.live_speed import IDLE_S, Watched, watch_tables
from vision_ref.sim.clips import HD, SimulatedClip
from vision_ref.sim.games import pub_frame
from vision_ref.store.clips import ClipStore

_MOST_DELAY_MS, _MOST_IDLE_SHARE = 250, {"H.264": 0.12, "MJPG": 0.05}
# The tables break one after another, this far apart.
_STAGGER_S = 1.7


def _delays_ms(clip: SimulatedClip, table: Watched) -> list[float]:
    """From each last ball stopping to the page. A shot with no call of its own waits for ever."""
    starts_s = [shot.start_s for shot in clip.shots]
    return [
        1000 * (min((t_s for t_s in table.heard.calls_s if shot.start_s < t_s < next_s), default=math.inf) - shot.end_s)
        for shot, next_s in zip(clip.shots, [*starts_s[1:], math.inf], strict=True)
    ]


def _report(coding: str, clips: list[SimulatedClip], tables: list[Watched]) -> bool:
    delays_ms = sorted(ms for clip, table in zip(clips, tables, strict=True) for ms in _delays_ms(clip, table))
    slow_ms, idle_share = delays_ms[math.ceil(0.95 * len(delays_ms)) - 1], max(table.idle_share for table in tables)
    dropped, taken = (sum(table.health[name] for table in tables) for name in ("dropped_frames", "frames"))
    replays = sum(len(ClipStore(table.data).stored()) for table in tables)
    print(
        f"{len(tables)} tables, {coding}: {dropped} of {dropped + taken} frames dropped; "
        f"{replays} replays of {len(delays_ms)} shots",
        f"  Last ball stopping to page: median {delays_ms[len(delays_ms) // 2]:.0f} ms, "
        f"95th percentile {slow_ms:.0f}, most {delays_ms[-1]:.0f}",
        f"  Each table, at most: {idle_share:.1%} of a core idle, {max(table.busy_share for table in tables):.0%} "
        f"in play, {max(table.peak_mb for table in tables)} MB. Load average {os.getloadavg()[0]:.1f}",
        sep="\n",
        flush=True,
    )
    is_whole = not dropped and replays >= len(delays_ms)
    return is_whole and slow_ms <= _MOST_DELAY_MS and idle_share <= _MOST_IDLE_SHARE[coding]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=4)
    parser.add_argument("--shots", type=int, default=20, help="at each table")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--coding", choices=("H.264", "MJPG"), action="append", help="by default both")
    given = parser.parse_args()
    clips = [
        pub_frame(given.seed + n, strokes=given.shots, pauses_s=[IDLE_S + n * _STAGGER_S]).clip(given.seed + n, HD, 30)
        for n in range(given.tables)
    ]
    passed = []
    with tempfile.TemporaryDirectory(prefix="vision-ref-tables-") as folder:
        films = filmed(clips, given.shots, Path(folder))
        for coding in given.coding or films[0]:
            chosen = [(clip, files[coding]) for clip, files in zip(clips, films, strict=True)]
            passed.append(_report(coding, clips, watch_tables(chosen, Path(folder, coding))))
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
