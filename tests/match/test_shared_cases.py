"""The worked examples and the labelled frames that may lie beside the checkout."""

import json

import pytest

from tests.rules.playing import play, result
from tests.support.offline import rule_video
from vision_ref.domain.balls import Ball, BallSet
from vision_ref.domain.documents import read_document
from vision_ref.domain.events import Event
from vision_ref.domain.shots import FirstHit, Shot
from vision_ref.domain.table import Table
from vision_ref.match.config import make_config


@pytest.mark.parametrize("name", ["examples", "more-examples"])
def test_every_worked_example(shared, name):
    cases = [json.loads(line) for line in (shared / f"rules/{name}.jsonl").read_text().splitlines()]
    assert cases
    for case in cases:
        found = result(play(case["rules"], "\n".join(case["lines"]), *case.get("set", ())))
        assert {name: found[name] for name in case["expect"]} == case["expect"], case["name"]


@pytest.fixture(params=["frame-english-30", "frame-english-60", "frame-us9-30"])
def labels(shared, request):
    return json.loads((shared / f"footage/rendered/{request.param}.json").read_text())


def balls_of(documents):
    return tuple(read_document(Ball, {"number": None} | ball) for ball in documents)


def rulings_on(labels, start=0):
    shots = [
        Shot(
            shot["start_s"],
            shot["end_s"],
            balls_of(shot["before"]),
            balls_of(shot["after"]),
            FirstHit(shot["first_hit"], sure=True),
            tuple(read_document(Event, event) for event in shot["events"]),
            is_break=shot["case"] == "break",
        )
        for shot in labels["shots"][start:]
    ]
    balls = BallSet(labels["args"][labels["args"].index("--balls") + 1])
    return rule_video(make_config("pub", ["nominate=no"], balls), shots, Table(*labels["table_mm"]))


def test_a_labelled_frame_gets_its_shooters_fouls_and_winner(labels):
    rulings = rulings_on(labels)
    assert [(r["shooter"], r["verdict"], [foul["rule"] for foul in r["fouls"]]) for r in rulings] == [
        (shot["shooter"], "foul" if shot["fouls"] else "legal", shot["fouls"]) for shot in labels["shots"]
    ]
    assert rulings[-1]["state"]["winner"] == labels["winner"]


def test_a_labelled_frame_joined_at_any_shot_has_no_false_foul(labels):
    false_fouls = [
        (start, start + offset)
        for start in range(1, len(labels["shots"]))
        for offset, ruling in enumerate(rulings_on(labels, start))
        if ruling["verdict"] == "foul" and not labels["shots"][start + offset]["fouls"]
    ]
    assert not false_fouls
