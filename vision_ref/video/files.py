"""The first look at a file that a user names."""

from pathlib import Path

from vision_ref.domain.errors import InputError


def refuse_unless_filled(path: Path, what: str) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder: name a {what} in it.")
    if not path.exists():
        raise InputError(f"{path} does not exist: check the {what}'s name.")
    if not path.is_file():
        raise InputError(f"{path} is not an ordinary file: save the {what} to disk first.")
    if not path.stat().st_size:
        raise InputError(f"{path} is empty: copy the {what} again.")
