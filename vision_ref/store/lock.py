"""One running copy to a data folder."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from vision_ref.domain.errors import InputError


@contextmanager
def hold_folder(data: Path) -> Iterator[None]:
    """SQLite's file lock works on every platform, and the system lets go of it however the process ends."""
    data.mkdir(parents=True, exist_ok=True)
    (data / "run.lock").touch()
    with closing(sqlite3.connect(data / "run.lock", timeout=0)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            raise InputError(
                f"Another vision-ref is using {data}: stop it, or give this table its own --data and --port."
            ) from error
        yield
