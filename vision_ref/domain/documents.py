"""Shots and balls as JSON-ready documents, and back."""

from dataclasses import asdict
from typing import Any

from vision_ref.domain.balls import Ball, Kind
from vision_ref.domain.events import Event, EventKind, Line
from vision_ref.domain.shots import BallPath, Candidate, Concern, ConcernKind, FirstHit, PathPoint, Shot
from vision_ref.domain.table import Pocket

Document = dict[str, Any]


def ball_document(ball: Ball) -> Document:
    return {name: round(value, 2) if isinstance(value, float) else value for name, value in asdict(ball).items()}


def event_document(event: Event) -> Document:
    document: Document = {"kind": event.kind, "t_s": round(event.t_s, 4), "balls": list(event.balls)}
    if event.kind is EventKind.CUSHION:
        document["jaw"] = event.jaw
    optional = {"pocket": event.pocket, "line": event.line}
    return document | {name: value for name, value in optional.items() if value} | {"sure": event.sure}


def shot_document(shot: Shot, *, paths: bool = True) -> Document:
    document: Document = {
        "start_s": round(shot.start_s, 4),
        "end_s": round(shot.end_s, 4),
        "before": [ball_document(ball) for ball in shot.before],
        "after": [ball_document(ball) for ball in shot.after],
        "first_hit": asdict(shot.first_hit),
        "events": [event_document(event) for event in shot.events],
        "concerns": [asdict(concern) for concern in shot.concerns],
        "is_break": shot.is_break,
        "finished": shot.finished,
    }
    if paths:
        document["paths"] = {
            path.ball: [[round(p.t_s, 4), round(p.x_mm, 1), round(p.y_mm, 1), p.seen] for p in path.points]
            for path in shot.paths
        }
    return document


def read_ball(document: Document) -> Ball:
    return Ball(**{**document, "kind": Kind(document["kind"])})


def read_event(document: Document) -> Event:
    return Event(
        EventKind(document["kind"]),
        document["t_s"],
        tuple(document["balls"]),
        pocket=Pocket(document["pocket"]) if document.get("pocket") else None,
        jaw=document.get("jaw", False),
        line=Line(document["line"]) if document.get("line") else None,
        sure=document.get("sure", True),
    )


def read_first_hit(document: Document) -> FirstHit:
    candidates = tuple(
        Candidate(c["ball"], c["chance"], c["t_s"], c["white_mm"] and tuple(c["white_mm"]))
        for c in document.get("candidates", ())
    )
    return FirstHit(**{**document, "candidates": candidates, "frames_s": tuple(document.get("frames_s", ()))})


def read_shot(document: Document) -> Shot:
    return Shot(
        document["start_s"],
        document["end_s"],
        before=tuple(map(read_ball, document["before"])),
        after=tuple(map(read_ball, document["after"])),
        first_hit=read_first_hit(document["first_hit"]),
        events=tuple(map(read_event, document["events"])),
        concerns=tuple(Concern(ConcernKind(c["kind"]), c["t_s"], c["ball"]) for c in document.get("concerns", ())),
        paths=tuple(
            BallPath(ball, tuple(PathPoint(*point) for point in points))
            for ball, points in document.get("paths", {}).items()
        ),
        is_break=document.get("is_break", False),
        finished=document.get("finished", True),
    )
