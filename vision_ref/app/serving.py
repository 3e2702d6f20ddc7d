"""The pages and the signal board, round a referee."""

import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from fastapi import APIRouter

from vision_ref.app.buttons import command_for
from vision_ref.app.games import games_document
from vision_ref.app.health import Meter, disk_document
from vision_ref.app.lookout import Lookout
from vision_ref.app.presenter import Presenter
from vision_ref.app.referee import Referee
from vision_ref.app.setup_desk import SetupDesk
from vision_ref.app.sheets import export, match_list
from vision_ref.app.vision import Status
from vision_ref.board.link import BoardLink, BoardStatus
from vision_ref.board.signals import Button
from vision_ref.camera.files import default_calibration_path
from vision_ref.domain.documents import Document
from vision_ref.domain.errors import InputError
from vision_ref.store.journal import Record
from vision_ref.store.secrets import cookie_key, folder_pin
from vision_ref.store.settings import Settings
from vision_ref.web.guard import Guard, is_loopback
from vision_ref.web.match_routes import console_router, scoreboard_router
from vision_ref.web.server import build_app, serving
from vision_ref.web.setup_routes import setup_router

# Often enough for a shot clock to count evenly.
_TICK_S = 0.25
_MATCHES_LISTED = 20


def say(line: str) -> None:
    """Calls go to standard output. A closed terminal or a full log is no reason to stop."""
    with suppress(OSError, ValueError):
        print(line.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), flush=True)


@contextmanager
def serve_pages(
    data: Path, settings: Settings, referee: Referee, routers: Iterable[APIRouter], lookout: Lookout | None = None
) -> Iterator[str]:
    """Gives the scoreboard's address."""
    presenter = Presenter(referee, settings.name, say)
    referee.listeners.add(presenter)
    calibration_file = settings.calibration or default_calibration_path(data)
    own_routers = (
        scoreboard_router(presenter.push, lambda: address),
        console_router(_Desk(data, referee, presenter, lookout, time.monotonic())),
        setup_router(SetupDesk(lookout, referee, calibration_file) if lookout else None),
    )
    with ExitStack() as stack:
        app = build_app(_guard(data, settings), [*own_routers, *routers])
        address: str = stack.enter_context(serving(app, settings.host, settings.port))
        stack.callback(presenter.close)
        if settings.board:
            link = BoardLink(settings.board, on_press=partial(_on_press, referee), on_status=_on_board_status)
            presenter.board = stack.enter_context(link)
        stack.enter_context(_ticking(referee))
        yield address


def pin_hint(data: Path, settings: Settings) -> str | None:
    """The PIN itself is shown only on a terminal, so that it stays out of logs."""
    if settings.pin or is_loopback(settings.host):
        return None
    return f"PIN: {folder_pin(data)}" if sys.stdout.isatty() else f"The PIN is in {data / 'pin'}"


def _guard(data: Path, settings: Settings) -> Guard:
    pin = settings.pin or (None if is_loopback(settings.host) else folder_pin(data))
    return Guard(settings.host, pin, settings.host_names, cookie_key(data) if pin else None)


def _on_press(referee: Referee, button: Button) -> None:
    try:
        referee.decide(partial(command_for, button))
    except InputError as error:
        say(f"The {button} button did nothing: {error}")


def _on_board_status(status: BoardStatus) -> None:
    if status.connected or status.problem:
        say(f"Board: {status.problem or f'connected on {status.port}'}")


@contextmanager
def _ticking(referee: Referee) -> Iterator[None]:
    done = threading.Event()

    def tick() -> None:
        while not done.wait(_TICK_S):
            referee.journal.flush()
            referee.tick()

    referee.tick()
    thread = threading.Thread(target=tick, name="tick", daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


@dataclass(frozen=True)
class _Desk:
    data: Path
    referee: Referee
    presenter: Presenter
    lookout: Lookout | None
    started_s: float

    def command(self, command: Document, seen: int) -> Record:
        return self.referee.command(command, seen)

    def games(self) -> list[Document]:
        return games_document()

    def matches(self) -> list[Document]:
        return match_list(self.referee.journal, _MATCHES_LISTED)

    def sheet(self, match_id: int, form: str) -> str:
        return export(self.referee.journal, match_id, form)

    def health(self) -> Document:
        now_s, vision, link = time.monotonic(), self.referee.vision, self.presenter.board
        disk, notices = disk_document(self.data), self.referee.notices()
        faults = (vision.status is Status.BLIND, disk["low"], notices, link and not link.status.connected)
        return {
            "format": 1,
            "ok": not any(faults),
            "uptime_s": round(now_s - self.started_s),
            "cpu_s": round(sum(os.times()[:2]), 2),
            "camera": {"status": vision.status, "problem": vision.problem},
            **(self.lookout.meter if self.lookout else Meter()).document(now_s),
            "dropped_frames": self.lookout.feed.dropped if self.lookout else 0,
            "disk": disk,
            "board": asdict(link.status) if link else None,
            "browsers": self.presenter.push.browsers,
            "notices": notices,
        }
