"""Text files as people really save them."""

import codecs
import re

from vision_ref.domain.errors import InputError

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DOS_END_OF_FILE = "\x1a"


def decode_text(content: bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, with no byte order mark and every line ending a line feed."""
    try:
        text = content.decode(_encoding_of(content))
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError("This is not a text file: save it as plain text (UTF-8).")
    return re.sub(r"\r+\n|\r", "\n", text.replace("\ufeff", "")).rstrip(_DOS_END_OF_FILE)


def _encoding_of(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    # Unmarked UTF-16 of mostly Latin text has a zero in every other byte.
    even_zeros, odd_zeros = content[::2].count(0), content[1::2].count(0)
    if max(even_zeros, odd_zeros) > len(content) / 4:
        return "utf-16-be" if even_zeros > odd_zeros else "utf-16-le"
    return "utf-8"
