import pytest

from benchmarks.fair_shots import journal_of, tally_of
from vision_ref.domain.documents import shot_document
from vision_ref.evaluation.labels import LabelFile
from vision_ref.sim.clips import short_frame_clip
from vision_ref.sim.games import demo_clip

BUZZER = {"kind": "contact"}
# In the demonstration's frame.
FAIR, WRONG_BALL = 1, 3


@pytest.fixture(scope="module")
def frame():
    """Its labels, and the journal of a referee who is always right."""
    clip = demo_clip()
    label = LabelFile.model_validate(clip.labels("demo.mp4"))
    rulings = [
        {"shooter": shot.shooter, "verdict": "foul" if shot.fouls else "legal", "state": {"winner": 0}}
        for shot in label.shots
    ]
    shots = zip(clip.shots, rulings, strict=True)
    return label, [{"kind": "shot", "shot": shot_document(shot), "ruling": ruling} for shot, ruling in shots]


def counts(label, entries):
    tallied = tally_of(label, entries).counts
    return {name: count for name, count in tallied.items() if count and name not in ("shots", "frames", "frames_right")}


@pytest.mark.parametrize(
    ("verdict", "counted"), [("legal", {}), ("foul", {"false_fouls": 1}), ("review", {"reviews": 1})]
)
def test_the_call_on_a_fair_shot_is_counted(frame, verdict, counted):
    label, entries = frame
    called = entries[FAIR] | {"ruling": entries[FAIR]["ruling"] | {"verdict": verdict}}
    assert counts(label, [*entries[:FAIR], called, *entries[FAIR + 1 :]]) == counted


@pytest.mark.parametrize(("index", "counted"), [(WRONG_BALL, {}), (FAIR, {"false_buzzers": 1})])
def test_an_early_buzzer_is_false_unless_its_shot_is_a_foul(frame, index, counted):
    label, entries = frame
    assert counts(label, [*entries[:index], BUZZER, *entries[index:]]) == counted


def test_a_shot_in_an_unseen_stretch_is_missed_but_not_wrong(frame):
    label, entries = frame
    unseen = {"kind": "unseen", "start_s": 0, "end_s": label.shots[0].end_s, "why": "The picture was black"}
    assert counts(label, [unseen, *entries[1:]]) == {"missed": 1, "unseen": 1}


def test_an_unseen_stretch_between_frames_is_not_counted(frame):
    label, entries = frame
    unseen = {"kind": "unseen", "start_s": 900, "end_s": 905, "why": "The balls moved"}
    assert counts(label, [*entries, unseen]) == {"unseen": 1}
    assert counts(label.model_copy(update={"between": ((899, 910),)}), [*entries, unseen]) == {}


@pytest.mark.slow
def test_a_frame_is_tallied_from_what_run_really_records():
    clip = short_frame_clip(size_px=(800, 450), foul=False)
    tallied = tally_of(LabelFile.model_validate(clip.labels("short.mp4") | {"winner": 0}), journal_of(clip)).counts
    assert (tallied["shots"], tallied["missed"], tallied["shots_wrong"]) == (2, 0, 0)
