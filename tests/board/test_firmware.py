"""The compiled firmware on a simulated chip, in the chip's own time, with the test as its host."""

import json
import random

import pytest

from tests.board.chip import HARDWARE, PINS
from vision_ref.board.protocol import VERSION, Got, Heartbeat, Hello, LineReader, Play, Press, Show, encode
from vision_ref.board.signals import Button, Lamp, Sound

SESSION = 7


class Host:
    def __init__(self, chip):
        self.chip, self.heard, self._reader = chip, [], LineReader()
        self.lit = frozenset({Lamp.P1, Lamp.READY})

    def idle(self, ms):
        self.chip.run(ms)
        self.heard += self._reader.feed(self.chip.take_sent())

    def send(self, *messages):
        self.chip.unread += b"".join(map(encode, messages))
        self.idle(25 * len(messages))

    def stay(self, ms):
        for _ in range(ms // 100):
            self.send(Show(SESSION, self.lit))
            self.idle(75)

    def play(self, number, sound=Sound.FOUL):
        self.send(Play(SESSION, number, self.of(Heartbeat)[-1].beat, sound))

    def contact(self, button, *spells_ms):
        """Closed for the first spell, open for the second, and so on."""
        for index, ms in enumerate(spells_ms):
            self.chip.hold(button, index % 2 == 0)
            self.idle(ms)

    def of(self, kind):
        return [message for message in self.heard if isinstance(message, kind)]


@pytest.fixture
def host(chip):
    host = Host(chip)
    host.idle(300)
    host.send(Hello(VERSION, SESSION))
    host.stay(100)
    return host


def test_the_build_gives_a_hex_file_too(firmware):
    assert firmware.elf.with_suffix(".hex").read_text().split()[-1] == ":00000001FF"


def test_at_power_on_it_is_silent_flashes_blind_and_announces_itself(chip):
    host = Host(chip)
    host.idle(2100)
    assert chip.silent
    assert {lamp: chip.times_lit(lamp) for lamp in Lamp if chip.times_lit(lamp)} == {Lamp.BLIND: 4}
    assert host.heard == [Heartbeat(VERSION, 0, beat) for beat in range(1, 9)]


@pytest.mark.parametrize("lamp", Lamp)
def test_each_lamp_lights_its_own_pin(host, lamp):
    host.send(Show(SESSION, frozenset({lamp})))
    assert host.chip.lit == {lamp}


@pytest.mark.parametrize("sound", Sound)
def test_each_sound_is_the_tune_that_the_scoreboard_plays_and_leaves_the_pin_low(host, sound):
    host.play(1, sound)
    host.stay(1500)
    assert host.chip.sounds == [sound]
    assert len(host.chip.edges[PINS["BUZZER"]]) % 2 == 0


def test_a_resent_sound_is_answered_each_time_and_played_once(host):
    for number in (1, 1, 2, 1, 2):
        host.play(number)
        host.stay(1000)
    assert host.chip.sounds == [Sound.FOUL] * 2
    assert [got.number for got in host.of(Got)] == [1, 1, 2, 1, 2]


def test_a_repeated_handshake_does_not_make_an_old_sound_new(host):
    host.play(1)
    host.send(Hello(VERSION, SESSION))
    host.play(1)
    host.stay(2000)
    assert host.chip.sounds == [Sound.FOUL]


def test_sound_numbers_wrap_round(host):
    for number in (30000, 60000, 2):
        host.play(number, Sound.REVIEW)
        host.stay(600)
    assert host.chip.sounds == [Sound.REVIEW] * 3


def test_a_foul_that_ends_the_frame_sounds_both_in_turn(host):
    host.play(1)
    host.play(2, Sound.FRAME)
    host.stay(2000)
    assert host.chip.sounds == [Sound.FOUL, Sound.FRAME]


def test_a_sound_that_was_held_up_or_quotes_no_beat_is_not_played(host):
    held_up = Play(SESSION, 1, host.of(Heartbeat)[-1].beat, Sound.FOUL)
    host.send(Play(SESSION, 1, 0, Sound.FOUL))
    host.stay(1300)
    host.send(held_up)
    host.stay(200)
    assert host.chip.silent


def test_a_host_that_asks_for_sound_without_end_gets_only_the_allowance(host):
    for number in range(1, 161):
        host.play(number)
        host.stay(100)
    sounding_ms = sum(end_ms - start_ms for _, start_ms, end_ms in host.chip.notes)
    assert 5000 < sounding_ms <= 5000 + host.chip.now_ms / 4


def test_lamps_and_buttons_work_while_it_sounds(host):
    host.play(1)
    host.send(Show(SESSION, frozenset({Lamp.FOUL})))
    host.contact(Button.OVERRULE, 50, 30)
    assert (host.chip.lit, host.of(Press)) == ({Lamp.FOUL}, [Press(SESSION, 1, Button.OVERRULE)])
    host.idle(700)
    assert host.chip.sounds == [Sound.FOUL]


def test_when_the_host_goes_quiet_only_blind_flashes_and_the_session_is_over(host):
    host.idle(1800)
    assert host.chip.lit == host.lit
    flashes = host.chip.times_lit(Lamp.BLIND)
    host.idle(1300)
    host.stay(100)
    host.play(1)
    host.contact(Button.CONFIRM, 50, 50)
    assert host.chip.lit <= {Lamp.BLIND} and host.chip.times_lit(Lamp.BLIND) >= flashes + 2
    assert host.chip.silent and not host.of(Press) and host.of(Heartbeat)[-1].session == 0


def test_another_session_or_version_is_not_obeyed(host):
    beat = host.of(Heartbeat)[-1].beat
    host.send(Hello(VERSION + 1, 8), Show(8, frozenset({Lamp.FOUL})), Play(8, 1, beat, Sound.FOUL))
    assert host.chip.lit == host.lit and host.chip.silent


@pytest.mark.parametrize("button", Button)
def test_a_bouncing_press_held_down_counts_once(host, button):
    host.contact(button, 2, 1, 3, 2, 1, 4, 600, 2, 3, 1, 2, 100)
    assert set(host.of(Press)) == {Press(SESSION, 1, button)}


def test_sparks_on_a_lead_are_not_a_press(host):
    host.contact(Button.OVERRULE, *[10, 3] * 20)
    assert not host.of(Press)


def test_a_button_stuck_down_from_power_on_is_not_a_press(chip):
    host = Host(chip)
    chip.hold(Button.CONFIRM, True)
    host.idle(1)
    host.send(Hello(VERSION, SESSION))
    host.stay(500)
    assert host.of(Heartbeat)[-1].session == SESSION and not host.of(Press)


def test_a_press_is_resent_until_its_receipt(host):
    host.contact(Button.CONFIRM, 50, 200)
    host.send(Got(SESSION, 9))
    host.idle(100)
    host.send(Got(SESSION, 1))
    host.stay(500)
    assert host.of(Press) == [Press(SESSION, 1, Button.CONFIRM)] * 4


def test_a_press_with_no_receipt_is_given_up_after_a_second(host):
    host.contact(Button.CONFIRM, 50, 50)
    host.stay(2500)
    assert 9 <= len(host.of(Press)) <= 11


def test_the_bad_examples_and_noise_change_nothing(host):
    examples = json.loads((HARDWARE / "protocol-examples.json").read_text())
    bad = [example["bytes"].encode("latin-1") for example in examples if example["means"] is None]
    for junk in [*bad, random.Random(1).randbytes(3000), b"$LAMPS 7" + b" FOUL" * 500 + b"\n"]:
        host.chip.unread += junk
        host.stay(100)
        while host.chip.unread:
            host.idle(50)
    assert host.chip.lit == host.lit and host.chip.times_lit(Lamp.FOUL) == 0 and host.chip.silent
    host.send(Show(SESSION, frozenset({Lamp.P2})))
    host.idle(50)
    assert host.chip.lit == {Lamp.P2}


def test_a_flood_of_lines_that_want_answers_does_not_hold_up_a_tune(host):
    host.play(1, Sound.FRAME)
    host.chip.unread += encode(Hello(VERSION, SESSION)) * 200
    host.idle(1200)
    assert host.chip.sounds == [Sound.FRAME]


def test_it_works_across_the_49_day_wrap_of_its_clock(chip):
    host = Host(chip)
    host.idle(1)
    chip.set_millis(2**32 - 600)
    host.idle(300)
    host.send(Hello(VERSION, SESSION))
    host.play(1)
    host.stay(1000)
    assert chip.sounds == [Sound.FOUL] and chip.lit == host.lit and chip.times_lit(Lamp.P1) == 1
