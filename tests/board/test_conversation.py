"""The host's logic against the real firmware over a bad line, in simulated time."""

import math
import random

import pytest

from tests.board.chip import Chip
from vision_ref.board.conversation import Conversation
from vision_ref.board.protocol import VERSION, Heartbeat, Hello, LineReader, Play, Show, encode
from vision_ref.board.signals import Button, Lamp, Lamps, Sound

LIT = Lamps(turn=1, foul=True, ready=True).lit
STEP_MS = 20


def clean(data):
    return data


def cut(_):
    return b""


class Line:
    """`down` and `up` say what becomes of the bytes on their way to the board and back."""

    def __init__(self, chip):
        self.chip, self.talk = chip, Conversation(speak_from_s=math.inf)
        self.down = self.up = clean
        self.now_s, self.presses = 0.0, []

    def run(self, seconds):
        for _ in range(round(seconds * 1000 / STEP_MS)):
            self.chip.unread += self.down(self.talk.say(LIT, self.now_s))
            self.chip.run(STEP_MS)
            self.now_s += STEP_MS / 1000
            self.presses += self.talk.hear(self.up(self.chip.take_sent()), self.now_s)

    def play(self, sound):
        self.talk.play(sound, self.now_s)

    def press(self, button):
        for down in (True, False):
            self.chip.hold(button, down)
            self.run(0.06)


@pytest.fixture
def line(chip):
    line = Line(chip)
    line.run(0.4)
    assert line.talk.greeted and chip.lit == LIT
    return line


def spoiler(seed):
    chance = random.Random(seed)

    def spoil(data):
        if not data or chance.random() < 0.65:
            return data
        at = chance.randrange(len(data))
        head, tail = data[:at], data[at:]
        return chance.choice([b"", head, tail, data * 2, head + chance.randbytes(9) + tail, head + b"7" * 150 + tail])

    return spoil


@pytest.mark.parametrize("seed", range(3))
def test_over_a_noisy_line_everything_happens_exactly_once(line, seed):
    line.down, line.up = spoiler(seed), spoiler(seed + 100)
    for sound, button in zip([*Sound] * 2, [*Button] * 3, strict=True):
        line.play(sound)
        line.press(button)
        line.run(1.6)
    assert line.chip.sounds == [*Sound] * 2
    assert line.presses == [*Button] * 3
    assert {lamp: line.chip.times_lit(lamp) for lamp in Lamp} == {
        lamp: int(lamp in LIT | {Lamp.BLIND}) for lamp in Lamp
    }


def test_lost_receipts_do_nothing_twice(line):
    line.up = cut
    line.play(Sound.REVIEW)
    line.run(0.7)
    line.up, line.down = clean, cut
    line.press(Button.OVERRULE)
    line.run(1.2)
    assert (line.chip.sounds, line.presses) == ([Sound.REVIEW], [Button.OVERRULE])


@pytest.mark.parametrize("outage_s", [1.4, 4])
def test_a_foul_called_during_an_outage_never_sounds(line, outage_s):
    line.down = cut
    line.play(Sound.FOUL)
    line.run(outage_s)
    line.down = clean
    line.run(1)
    assert line.chip.silent and line.chip.lit == LIT


def test_a_foul_that_lay_in_a_buffer_never_sounds(line):
    held = []
    line.down = lambda data: held.append(data) or b""
    line.play(Sound.FOUL)
    line.run(1.4)
    assert b"SOUND" in held[0]
    line.chip.unread += held[0]
    line.down = clean
    line.run(1)
    assert line.chip.silent and line.chip.lit == LIT


def test_a_board_that_resets_gets_its_lamps_back_but_not_the_sound_under_way(line, firmware):
    line.up = cut
    line.play(Sound.FOUL)
    line.run(0.1)
    line.chip, line.up = Chip(firmware), clean
    line.run(0.5)
    line.press(Button.CONFIRM)
    assert line.chip.lit == LIT and line.chip.silent and line.presses == [Button.CONFIRM]


def test_a_press_made_while_the_host_was_frozen_is_not_acted_on_later(line):
    line.chip.hold(Button.OVERRULE, True)
    line.chip.run(5000)
    line.now_s += 5
    assert b"PRESS" in line.chip.sent
    line.run(1)
    assert line.presses == [] and line.chip.lit == LIT


def test_a_named_port_is_left_alone_during_the_reset_and_then_gets_each_call_once():
    talk = Conversation(speak_from_s=2.5)
    talk.play(Sound.REVIEW, 2.4)
    assert talk.say(LIT, 2.4) == b""
    talk.play(Sound.FOUL, 2.5)
    hello, show, play = LineReader().feed(talk.say(LIT, 2.5) + talk.say(LIT, 2.7))
    session = hello.session
    assert (hello, show, play) == (Hello(VERSION, session), Show(session, LIT), Play(session, 2, 0, Sound.FOUL))


def test_nothing_is_said_to_another_version():
    talk = Conversation(speak_from_s=0)
    talk.hear(encode(Heartbeat(VERSION + 1, 0, 1)), 0)
    assert talk.say(LIT, 0) == b"" and not talk.greeted
