"""The Python codec and the firmware's parser, against the written examples and against each other."""

import binascii
import json
import random
import re
import shutil
import subprocess
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.board.chip import HARDWARE, HERE
from vision_ref.board.protocol import Got, Heartbeat, Hello, LineReader, Play, Press, Show, encode, is_newer
from vision_ref.board.signals import Button, Lamp, Sound

EXAMPLES = json.loads((HARDWARE / "protocol-examples.json").read_text())
examples = pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["what"])
numbers = st.integers(0, 65535)
messages = st.one_of(
    st.builds(Hello, numbers, numbers),
    st.builds(Show, numbers, st.frozensets(st.sampled_from(Lamp))),
    st.builds(Play, numbers, numbers, numbers, st.sampled_from(Sound)),
    st.builds(Heartbeat, numbers, numbers, numbers),
    st.builds(Press, numbers, numbers, st.sampled_from(Button)),
    st.builds(Got, numbers, numbers),
)


def meaning(message):
    fields = {name: value.name if isinstance(value, str) else value for name, value in asdict(message).items()}
    if isinstance(message, Show):
        fields["lit"] = [lamp.name for lamp in Lamp if lamp in message.lit]
    return {"type": encode(message).split()[0][1:].decode(), **fields}


def python_reads(data):
    return [meaning(message) for message in LineReader().feed(data)]


def meant_for_the_board(meanings):
    return [each for each in meanings if each and each["type"] not in ("BOARD", "PRESS")]


@pytest.fixture(scope="module")
def firmware_reads(tmp_path_factory, need):
    """Built to stop at any stray memory access or undefined behaviour."""
    program = tmp_path_factory.mktemp("parser") / "parse_lines"
    flags = ["-std=c++11", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    subprocess.run([need(shutil.which("g++"), "g++"), *flags, HERE / "parse_lines.cpp", "-o", program], check=True)

    def read(data):
        # The parser allocates nothing, and the leak check cannot run in some containers.
        done = subprocess.run([program], input=data, capture_output=True, env={"ASAN_OPTIONS": "detect_leaks=0"})
        assert done.returncode == 0, done.stderr.decode()
        return [json.loads(line) for line in done.stdout.splitlines()]

    return read


@examples
def test_python_reads_the_example(example):
    assert python_reads(example["bytes"].encode("latin-1")) == ([example["means"]] if example["means"] else [])


@examples
def test_the_firmware_reads_the_example(example, firmware_reads):
    assert firmware_reads(example["bytes"].encode("latin-1")) == meant_for_the_board([example["means"]])


def test_the_dialogue_in_the_protocol_page_is_what_the_codec_writes():
    lines = re.findall(rb"^(?:host|board) +(\$.*\*\w{4})", (HARDWARE / "protocol.md").read_bytes(), re.MULTILINE)
    read = LineReader().feed(b"\n".join(lines) + b"\n")
    assert [encode(message).strip() for message in read] == lines
    assert len({type(message) for message in read}) == 6


@given(st.lists(st.tuples(st.binary(max_size=90), messages), max_size=5), st.integers(1, 70))
def test_messages_come_through_noise_however_the_stream_is_cut(noisy, size):
    stream = b"".join(noise + encode(message) for noise, message in noisy)
    reader = LineReader()
    read = [message for at in range(0, len(stream), size) for message in reader.feed(stream[at : at + size])]
    assert read == [message for _, message in noisy]


def test_no_flipped_bit_or_lost_byte_gets_through(firmware_reads):
    line = encode(Play(7, 1, 9, Sound.FOUL)).strip()
    flipped = [line[:at] + bytes([line[at] ^ 1 << bit]) + line[at + 1 :] for at in range(len(line)) for bit in range(8)]
    stream = b"\n".join([*flipped, *(line[:at] + line[at + 1 :] for at in range(len(line))), b""])
    assert python_reads(stream) == firmware_reads(stream) == []


def near_miss(chance):
    """A good line with words or bytes changed. Most get a true checksum, or they would test nothing else."""
    words = chance.choice(EXAMPLES[:13])["bytes"][1:-6].encode().split()
    strange = [b"", b"0", b"00000", b"65535", b"65536", b"4294967303", b"-1", b"1_0", b"P1", b"REVIEW", b"*", b"\xb2"]
    for _ in range(chance.randrange(3)):
        at = chance.randrange(len(words) + 1)
        word = chance.choice([*strange, chance.randbytes(2), b" ".join([b"P2"] * chance.randrange(99))])
        words[at : at + chance.randrange(2)] = [word]
    text = b" ".join(words)
    line = b"$%s*%04X\n" % (text, binascii.crc_hqx(text, 0xFFFF))
    at = chance.randrange(len(line))
    return line if chance.random() < 0.8 else line[:at] + chance.randbytes(chance.randrange(80)) + line[at + 1 :]


def test_both_parsers_agree_on_fuzzed_lines(firmware_reads):
    chance = random.Random(1)
    stream = b"".join(near_miss(chance) for _ in range(20_000))
    read = firmware_reads(stream)
    assert read == meant_for_the_board(python_reads(stream))
    assert 3_000 < len(read) < 10_000


def test_numbers_wrap_round():
    assert is_newer(1, 0) and is_newer(0, 65535) and is_newer(32767, 0)
    assert not (is_newer(5, 5) or is_newer(65535, 0) or is_newer(32768, 0))
