"""The state of play as the pages, the lamps and the terminal show it."""

from vision_ref.app.referee import Referee
from vision_ref.app.sitting import Call, Sitting
from vision_ref.app.vision import Status, Vision
from vision_ref.board.signals import Lamps
from vision_ref.domain.documents import Document
from vision_ref.store.journal import Record

_RECENT_CALLS = 10
_TABLE_CHANGED = "The table changed while the camera was not watching. Say on the console who is to play."


def state_document(referee: Referee) -> Document:
    sitting, vision, table = referee.sitting, referee.vision, referee.table
    ball_mm = vision.calibration.ball_mm if vision.calibration else sitting.terms.ball_set.ball_mm
    return {
        "format": 1,
        **sitting.board,
        "match": sitting.id,
        "seen": sitting.seen,
        "terms": sitting.agreed["terms"],
        "trial": sitting.terms.trial,
        "paused": sitting.paused,
        "muted": sitting.muted,
        "table_changed": sitting.table_changed,
        "halted": _why_halted(sitting, vision),
        "can_undo": bool(sitting.in_force),
        "calls": [call_document(call) for call in sitting.calls[-_RECENT_CALLS:]],
        "early_foul": _early_foul(sitting),
        "camera": {"status": vision.status, "problem": vision.problem, "in_shot": vision.in_shot},
        "table": {"length_mm": table.length_mm, "width_mm": table.width_mm, "ball_mm": ball_mm},
        "notices": referee.notices(),
        "warnings": [] if vision.in_shot else list(referee.warnings),
    }


def call_document(call: Call) -> Document:
    ruling = call.ruling or call.record.ruling or {}
    return {
        "id": call.record.id,
        "player": ruling.get("player", ""),
        "verdict": ruling.get("verdict"),
        "fouls": ruling.get("fouls", []),
        "summary": ruling.get("summary", call.record.entry.get("summary", "")),
        "note": ruling.get("note", ""),
        "seen": call.seen,
        "struck": call.struck,
        "judged": call.judged,
        "disputed": call.disputed,
    }


def lamps_for(state: Document) -> Lamps:
    """In a trial the camera's calls light nothing."""
    playing = state["winner"] is None and not state["halted"]
    call = state["early_foul"] or next((call for call in reversed(state["calls"]) if not call["struck"]), None)
    stands = state["early_foul"] or not state["camera"]["in_shot"]
    return Lamps(
        turn=state["turn"] if playing else state["winner"],
        foul=bool(call and stands and call["verdict"] == "foul" and not state["trial"]),
        review=bool(state["question"] and not state["trial"]) or state["table_changed"],
        extra=playing and bool(state.get("free_shot") or state.get("visits", 1) > 1),
        ready=state["camera"]["status"] not in (Status.STARTING, Status.BLIND) and not state["halted"],
    )


def call_line(sitting: Sitting, record: Record) -> str | None:
    """What the terminal prints for a record, if anything."""
    kind, ruling, board = record.entry["kind"], record.ruling, sitting.board
    if kind == "sight" and record.entry["problem"] is None:
        return "The camera can see the table."
    if ruling is None:
        return f"#{record.id} {record.entry['summary']}" if "summary" in record.entry else None
    fouls = [f"{foul['text']} ({foul['rule']})." for foul in ruling["fouls"]]
    won = [] if board["winner"] is None else [f"{board['names'][board['winner']]} wins the frame."]
    words = [f"#{record.id} {ruling['player']}: {ruling['verdict'].upper()}.", *(fouls or [ruling["summary"]])]
    return " ".join(filter(None, [*words, ruling["note"], *won]))


def _why_halted(sitting: Sitting, vision: Vision) -> str | None:
    if vision.status is Status.BLIND:
        return vision.problem
    return "The match is paused." if sitting.paused else _TABLE_CHANGED if sitting.table_changed else None


def _early_foul(sitting: Sitting) -> Document | None:
    foul = sitting.early_foul
    return foul and {"player": sitting.board["at_table"], "verdict": "foul", "fouls": [foul]}
