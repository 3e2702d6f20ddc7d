"""The lines that pass between host and board, as hardware/protocol.md sets them out."""

import binascii
import re
from dataclasses import astuple, dataclass
from enum import StrEnum
from typing import TypeVar

from vision_ref.board.signals import Button, Lamp, Sound

VERSION = 1
BAUD = 38400
LONGEST_LINE = 64  # between the $ and the line's end
NUMBERS = 1 << 16
NO_BEAT = 0

_LINE = re.compile(rb"\$([^$\r\n]{0,%d})[\r\n]" % LONGEST_LINE)
_Name = TypeVar("_Name", bound=StrEnum)


@dataclass(frozen=True, slots=True)
class Hello:
    version: int
    session: int


@dataclass(frozen=True, slots=True)
class Show:
    session: int
    lit: frozenset[Lamp]


@dataclass(frozen=True, slots=True)
class Play:
    session: int
    number: int
    beat: int
    sound: Sound


@dataclass(frozen=True, slots=True)
class Heartbeat:
    version: int
    session: int
    beat: int


@dataclass(frozen=True, slots=True)
class Press:
    session: int
    number: int
    button: Button


@dataclass(frozen=True, slots=True)
class Got:
    """The receipt for a sound or a press."""

    session: int
    number: int


Message = Hello | Show | Play | Heartbeat | Press | Got
_VERBS = {Hello: "HELLO", Show: "LAMPS", Play: "SOUND", Heartbeat: "BOARD", Press: "PRESS", Got: "GOT"}


def is_newer(number: int, than: int) -> bool:
    """Numbers wrap round."""
    return 0 < (number - than) % NUMBERS < NUMBERS // 2


def encode(message: Message) -> bytes:
    fields = astuple(message)
    if isinstance(message, Show):
        fields = (message.session, *(lamp for lamp in Lamp if lamp in message.lit))
    text = " ".join([_VERBS[type(message)], *map(str, fields)]).upper().encode()
    return b"$" + text + _checksum(text) + b"\n"


class LineReader:
    """Picks the good lines out of a stream of bytes, however it is cut up, and keeps at most one line of it."""

    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[Message]:
        stream = self._unfinished + data
        after_last_end = max(stream.rfind(b"\n"), stream.rfind(b"\r")) + 1
        self._unfinished = stream[after_last_end:][-(LONGEST_LINE + 1) :]
        return [message for line in _LINE.findall(stream) if (message := _decode(line))]


def _checksum(text: bytes) -> bytes:
    return b"*%04X" % binascii.crc_hqx(text, 0xFFFF)


def _decode(line: bytes) -> Message | None:
    text = line.rpartition(b"*")[0]
    if line != text + _checksum(text):
        return None
    try:
        return _message(text.decode("ascii").split(" "))
    except ValueError:
        return None


def _message(words: list[str]) -> Message | None:
    match words:
        case ["HELLO", version, session]:
            return Hello(_number(version), _number(session))
        case ["LAMPS", session, *lamps]:
            return Show(_number(session), frozenset(_name(Lamp, lamp) for lamp in lamps))
        case ["SOUND", session, number, beat, sound]:
            return Play(_number(session), _number(number), _number(beat), _name(Sound, sound))
        case ["BOARD", version, session, beat]:
            return Heartbeat(_number(version), _number(session), _number(beat))
        case ["PRESS", session, number, button]:
            return Press(_number(session), _number(number), _name(Button, button))
        case ["GOT", session, number]:
            return Got(_number(session), _number(number))
    return None


def _number(word: str) -> int:
    if not (word.isdigit() and len(word) <= 5 and int(word) < NUMBERS):
        raise ValueError(word)
    return int(word)


def _name(names: type[_Name], word: str) -> _Name:
    if not word.isupper():
        raise ValueError(word)
    return names(word.lower())
