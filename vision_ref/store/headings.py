"""The headings of the matches last listed, kept so that listing them again need not load each one."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from vision_ref.atomic import write_atomically
from vision_ref.domain.documents import Document
from vision_ref.store.journal import Journal, StoredMatch

_FILE = "headings.json"


class _Kept(BaseModel):
    """By each match's stamp. One whose start was undone has no heading."""

    format: Literal[1]
    headings: dict[str, Document | None]


def stamp_of(journal: Journal, match: StoredMatch) -> str:
    """It changes with every record. Times are needed too, as a restored journal gives its numbers out again."""
    last_id = journal.last_record_of(match.id)
    return f"{match.id} {match.at} {last_id} {journal.record(last_id).at if last_id else ''}"


def kept_headings(data: Path) -> dict[str, Document | None]:
    try:
        return _Kept.model_validate_json((data / _FILE).read_bytes()).headings
    except (OSError, ValidationError):
        return {}


def keep_headings(data: Path, headings: Mapping[str, Document | None]) -> None:
    """A cache that cannot be written only makes the next look slower."""
    with suppress(OSError):
        write_atomically(data / _FILE, _Kept(format=1, headings=dict(headings)).model_dump_json().encode())
