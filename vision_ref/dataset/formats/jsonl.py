"""Shots, events and rulings as JSON Lines, joined by `source` and `shot`."""

import json
from contextlib import ExitStack
from pathlib import Path

from vision_ref.dataset.records import FORMAT
from vision_ref.dataset.selection import Selection


def write_jsonl(selection: Selection, out: Path) -> None:
    with ExitStack() as stack:
        shots, events, rulings = (
            stack.enter_context((out / f"{name}.jsonl").open("w")) for name in ("shots", "events", "rulings")
        )
        for record in selection.shots():
            part = selection.part_of(record.source)
            key = {"format": FORMAT, "source": record.source, "shot": record.id, "split": part}
            print(json.dumps(key | record.shot), file=shots)
            for event in record.shot["events"]:
                print(json.dumps(key | event), file=events)
            if record.ruling is not None:
                print(json.dumps(key | record.ruling | {"overruled": record.overruled}), file=rulings)
