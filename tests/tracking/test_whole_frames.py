"""Rare turns of play that were once misread, each in the simulated frame in which it came up."""

import pytest

from benchmarks.segment_shots import referee_frame

FRAMES = {
    "a white that lies in a net before it sinks": 80014,
    "a near miss on a ball whose centre wavers": 80044,
    "a white that is cleaned in a white glove": 80049,
    "a stroke just after the white has crept to rest": 80074,
    "a stroke under a body that hides it throughout": 80157,
    "a soft stroke that no picture shows": 80193,
}


@pytest.mark.slow
@pytest.mark.parametrize("seed", FRAMES.values(), ids=FRAMES)
def test_nothing_is_wrong_in_silence_and_the_rest_is_read(seed):
    counts = referee_frame(seed, fault_every=12).counts
    assert [counts[name] for name in ("false_fouls", "false_buzzers", "shots_wrong")] == [0, 0, 0]
    assert counts["missed"] + counts["reviews"] < counts["shots"] / 5
