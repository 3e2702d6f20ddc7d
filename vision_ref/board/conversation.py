"""The host's half of the protocol on one open port. It has no I/O and no clock: both are handed in."""

import math
import random
from collections import deque
from dataclasses import dataclass

from vision_ref.board.protocol import (
    NO_BEAT,
    NUMBERS,
    VERSION,
    Got,
    Heartbeat,
    Hello,
    LineReader,
    Message,
    Play,
    Press,
    Show,
    encode,
    is_newer,
)
from vision_ref.board.signals import Button, Lamp, Sound

REPEAT_S = 0.25
RESEND_S = 0.1
# A buzzer any later would seem to be for something else.
SOUND_LIFE_S = 1.0
# Eight heartbeats.
BOARD_QUIET_S = 2.0


@dataclass(slots=True)
class _Unanswered:
    number: int
    sound: Sound
    asked_s: float
    sent_s: float = -math.inf


class Conversation:
    """Says nothing until the board has announced itself or `speak_from_s` has come."""

    def __init__(self, speak_from_s: float) -> None:
        self._speak_from_s = speak_from_s
        self._reader = LineReader()
        self._session = random.randrange(1, NUMBERS)
        self.board_version: int | None = None
        self.heard_s = -math.inf
        self._start_session()

    def _start_session(self) -> None:
        """A fresh number makes strangers of all lines still on their way, in both directions."""
        self._session = self._session % (NUMBERS - 1) + 1
        self.greeted = False
        self._beat = NO_BEAT
        self._last_sound = self._last_press = 0
        self._sounds: deque[_Unanswered] = deque()
        self._receipts: list[Message] = []
        self._shown: tuple[frozenset[Lamp], float] = frozenset(), -math.inf

    @property
    def delivered(self) -> bool:
        return not self._sounds

    def play(self, sound: Sound, asked_s: float) -> None:
        self._last_sound = (self._last_sound + 1) % NUMBERS
        self._sounds.append(_Unanswered(self._last_sound, sound, asked_s))

    def hear(self, data: bytes, now_s: float) -> list[Button]:
        """Takes what the port gave, even if nothing, and returns the new presses."""
        # Checked first: after a stall on this side, `data` may hold presses from long ago.
        if self.greeted and now_s - self.heard_s > BOARD_QUIET_S:
            self._start_session()
        presses = []
        for message in self._reader.feed(data):
            if isinstance(message, Heartbeat):
                self._hear_beat(message, now_s)
            elif self.greeted and message.session == self._session:
                if isinstance(message, Press) and self._accept(message):
                    presses.append(message.button)
                elif isinstance(message, Got) and self._sounds and self._sounds[0].number == message.number:
                    self._sounds.popleft()
        return presses

    def say(self, lit: frozenset[Lamp], now_s: float) -> bytes:
        """What is due to be written now."""
        while self._sounds and now_s - self._sounds[0].asked_s > SOUND_LIFE_S:
            self._sounds.popleft()
        if not self._may_speak(now_s):
            self._sounds.clear()
            return b""
        receipts, self._receipts = self._receipts, []
        return b"".join(map(encode, [*receipts, *self._state_due(lit, now_s), *self._sounds_due(now_s)]))

    def _may_speak(self, now_s: float) -> bool:
        return now_s >= self._speak_from_s if self.board_version is None else self.board_version == VERSION

    def _hear_beat(self, heartbeat: Heartbeat, now_s: float) -> None:
        self.board_version, self.heard_s = heartbeat.version, now_s
        if (heartbeat.version, heartbeat.session) == (VERSION, self._session):
            self.greeted, self._beat = True, heartbeat.beat
        elif self.greeted:
            self._start_session()

    def _accept(self, press: Press) -> bool:
        self._receipts.append(Got(self._session, press.number))
        if not is_newer(press.number, self._last_press):
            return False
        self._last_press = press.number
        return True

    def _state_due(self, lit: frozenset[Lamp], now_s: float) -> list[Message]:
        shown, shown_s = self._shown
        if lit == shown and now_s - shown_s < REPEAT_S:
            return []
        self._shown = lit, now_s
        show = Show(self._session, lit)
        return [show] if self.greeted else [Hello(VERSION, self._session), show]

    def _sounds_due(self, now_s: float) -> list[Message]:
        """One at a time until its receipt comes. With no board to answer, each goes once, quoting no beat."""
        if not self.greeted:
            due = list(self._sounds)
            self._sounds.clear()
        elif self._sounds and now_s - self._sounds[0].sent_s >= RESEND_S:
            due = [self._sounds[0]]
            due[0].sent_s = now_s
        else:
            due = []
        return [Play(self._session, each.number, self._beat, each.sound) for each in due]
