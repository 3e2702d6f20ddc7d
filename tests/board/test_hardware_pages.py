"""Whoever builds from hardware/ must end up with what the firmware drives."""

import math
import re
from xml.etree import ElementTree

import pytest

from tests.board.chip import HARDWARE, PINS
from vision_ref.board.signals import FACES, Button
from vision_ref.domain.table import TABLES

PARTS = {
    **{lamp.name: ["#resistor", "#led"] for lamp in FACES},
    "BUZZER": ["#resistor", "#piezo"],
    **{button.name: ["#button"] for button in Button},
}
COLOURS = {lamp.name: face.colour for lamp, face in FACES.items()}


def test_the_diagram_shows_each_part_on_the_pin_that_the_firmware_uses():
    circuits = ElementTree.parse(HARDWARE / "wiring.svg").findall("{*}g[@class='circuit']")
    drawn = {}
    for circuit in circuits:
        pin, name, _ = (text.text for text in circuit.findall("{*}text"))
        parts = [use for use in circuit.findall("{*}use") if use.get("href") != "#joint"]
        drawn[name] = pin, [part.get("href") for part in parts], parts[-1].get("fill")
    assert drawn == {name: (f"D{pin}", PARTS[name], COLOURS.get(name)) for name, pin in PINS.items()}
    assert len({circuit.get("transform") for circuit in circuits}) == len(set(PINS.values())) == len(PARTS)


def test_the_wiring_table_agrees_too():
    rows = re.findall(r"^\| (\w+) \| D(\d+) \| (?:.* (\w+) LED)?", (HARDWARE / "README.md").read_text("utf-8"), re.M)
    assert rows == [(name, str(pin), COLOURS.get(name, "")) for name, pin in PINS.items()]


@pytest.mark.parametrize("name", TABLES)
def test_the_camera_guide_s_heights_just_take_in_the_table(name):
    row = re.search(rf"`{name}`.*", (HARDWARE / "camera.md").read_text("utf-8"))[0]
    span_mm = max(TABLES[name].length_mm + 300, (TABLES[name].width_mm + 300) * 16 / 9)
    for degrees, height_m in zip((70, 90, 110), re.findall(r"([\d.]+) m\b", row), strict=True):
        assert 0 <= 1000 * float(height_m) - span_mm / 2 / math.tan(math.radians(degrees / 2)) < 50
