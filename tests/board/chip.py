"""The compiled firmware on a simulated chip: stepped by hand as a `Chip`, or in real time as a `PluggedBoard`."""

import contextlib
import ctypes
import itertools
import os
import re
import shutil
import subprocess
import threading
import time
import tty
from pathlib import Path

import pytest

from vision_ref.board.signals import TONES, Lamp

HERE = Path(__file__).parent
HARDWARE = HERE.parents[1] / "hardware"
PINS = {
    name: int(pin) for name, pin in re.findall(r"PIN_(\w+) = (\d+);", (HARDWARE / "signal_board/pins.h").read_text())
}
_OnPin = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_int, ctypes.c_double)
_OnByte = ctypes.CFUNCTYPE(None, ctypes.c_int)


class Firmware:
    """Builds the sketch and the simulator's glue in `folder`."""

    def __init__(self, folder, need):
        need(shutil.which("make") and shutil.which("cc"), "make with a C compiler")
        need(shutil.which("avr-g++") and Path("/usr/share/arduino/hardware").is_dir(), "gcc-avr with arduino-core-avr")
        need(Path("/usr/include/simavr").is_dir(), "libsimavr-dev")
        self.elf, glue = folder / "signal_board.elf", folder / "chip.so"
        subprocess.run(["make", "-s", "-C", HARDWARE, f"BUILD={folder}"], check=True)
        flags = ["-O1", "-shared", "-fPIC", "-I/usr/include/simavr"]
        subprocess.run(["cc", *flags, HERE / "chip.c", "-lsimavr", "-o", glue], check=True)
        self.library = ctypes.CDLL(glue)
        self.library.chip_new.restype = self.library.chip_memory.restype = ctypes.c_void_p
        self.library.chip_now_ms.restype = ctypes.c_double


@pytest.fixture(scope="session")
def firmware(tmp_path_factory, need):
    return Firmware(tmp_path_factory.mktemp("firmware"), need)


class Chip:
    def __init__(self, firmware):
        self._firmware, self._library = firmware, firmware.library
        self.edges = {pin: [] for pin in range(14)}  # the times at which each pin rose, fell, rose...
        self.unread, self.sent = b"", bytearray()
        self._callbacks = _OnPin(lambda pin, _, at_ms: self.edges[pin].append(at_ms)), _OnByte(self.sent.append)
        self._chip = ctypes.c_void_p(self._library.chip_new(bytes(firmware.elf), *self._callbacks))
        assert self._chip

    def close(self):
        self._library.chip_free(self._chip)

    @property
    def now_ms(self):
        return self._library.chip_now_ms(self._chip)

    def run(self, ms):
        taken = self._library.chip_run(self._chip, ctypes.c_double(self.now_ms + ms), self.unread, len(self.unread))
        assert taken >= 0, "the firmware crashed"
        self.unread = self.unread[taken:]

    def take_sent(self):
        sent = bytes(self.sent)
        self.sent.clear()
        return sent

    def hold(self, button, down):
        self._library.chip_ground(self._chip, PINS[button.name], int(down))

    def set_millis(self, value):
        symbols = subprocess.run(["avr-nm", self._firmware.elf], capture_output=True, text=True, check=True).stdout
        address = int(re.search(r"(\w{4}) B timer0_millis", symbols)[1], 16)
        ctypes.memmove(self._library.chip_memory(self._chip) + address, value.to_bytes(4, "little"), 4)

    @property
    def lit(self):
        return {lamp for lamp in Lamp if len(self.edges[PINS[lamp.name]]) % 2}

    def times_lit(self, lamp):
        return len(self.edges[PINS[lamp.name]][::2])

    @property
    def notes(self):
        """What the buzzer's pin has played, as (hz, start_ms, end_ms), by the spacing of its rising edges."""
        runs = []
        for at_ms in self.edges[PINS["BUZZER"]][::2]:
            if runs and (len(runs[-1]) < 2 or abs((at_ms - runs[-1][-1]) * _hz(runs[-1]) / 1000 - 1) < 0.1):
                runs[-1].append(at_ms)
            else:
                runs.append([at_ms])
        return [(_hz(run), run[0], run[-1]) for run in runs if len(run) > 10]

    @property
    def sounds(self):
        """The sounds played to their end, known by the pitch and length of each note."""
        notes, sounds = self.notes, []
        while notes:
            sound = next((sound for sound, tones in TONES.items() if _begins_with(notes, tones)), None)
            sounds += [sound] if sound else []
            notes = notes[sum(tone.hz > 0 for tone in TONES[sound]) if sound else 1 :]
        return sounds

    @property
    def silent(self):
        return not self.edges[PINS["BUZZER"]]


def _hz(rises_ms):
    return 1000 * (len(rises_ms) - 1) / (rises_ms[-1] - rises_ms[0])


def _begins_with(notes, tones):
    ends_ms = itertools.accumulate(tone.ms for tone in tones)
    wanted = [(tone.hz, end_ms - tone.ms, end_ms) for tone, end_ms in zip(tones, ends_ms, strict=True) if tone.hz]
    heard = [(hz, start_ms - notes[0][1], end_ms - notes[0][1]) for hz, start_ms, end_ms in notes[: len(wanted)]]
    return heard == [pytest.approx(note, rel=0.02, abs=8) for note in wanted]


class Pty:
    """A serial port, of which the test holds the far end."""

    def __init__(self):
        self._far, self._near = os.openpty()
        tty.setraw(self._near)
        os.set_blocking(self._far, False)
        self.port, self._received = os.ttyname(self._near), b""

    def read(self):
        with contextlib.suppress(BlockingIOError):
            fresh = os.read(self._far, 4096)
            self._received += fresh
            return fresh
        return b""

    def everything(self):
        while self.read():
            pass
        return self._received

    def write(self, data):
        with contextlib.suppress(BlockingIOError):
            os.write(self._far, data)

    def close(self):
        os.close(self._far)
        os.close(self._near)


class PluggedBoard:
    """A chip behind a pty. It keeps to the clock, so it sleeps most of the time."""

    _STEP_S = 0.01
    _MOST_CATCHING_UP_S = 0.25

    def __init__(self, firmware):
        self.chip, self.pty = Chip(firmware), Pty()
        self.port = self.pty.port
        self._lock, self._unplugged = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.unplug()

    def unplug(self):
        if not self._unplugged.is_set():
            self._unplugged.set()
            self._thread.join()
            self.pty.close()
            self.chip.close()

    def press(self, button):
        with self._lock:
            for down in (True, False):
                self.chip.hold(button, down)
                self.chip.run(40)

    def inject(self, to_board=b"", to_host=b""):
        with self._lock:
            self.chip.unread += to_board
            self.pty.write(to_host)

    def _run(self):
        last_s = time.monotonic()
        while not self._unplugged.wait(self._STEP_S):
            elapsed_s = time.monotonic() - last_s
            last_s += elapsed_s
            with self._lock:
                self.chip.unread += self.pty.read()
                self.chip.run(1000 * min(elapsed_s, self._MOST_CATCHING_UP_S))
                self.pty.write(self.chip.take_sent())
