"""The JSON files of the data set. Each carries a format version."""

import json
from pathlib import Path

from vision_ref.atomic import write_atomically
from vision_ref.domain.documents import Document
from vision_ref.domain.errors import InputError

FORMAT = 1


def write_record(path: Path, document: Document) -> None:
    write_atomically(path, json.dumps({"format": FORMAT, **document}).encode())


def read_record(path: Path) -> Document:
    try:
        document: Document = json.loads(path.read_bytes())
        newer = document.pop("format") > FORMAT
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise damaged(path) from None
    if newer:
        raise InputError(f"{path} was written by a newer vision-ref: upgrade to read it.")
    return document


def damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged: restore it from a backup, or delete it.")
