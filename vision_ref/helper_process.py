"""One object kept in a process of its own, so that Python can work on it with another core.

`multiprocessing` would run the caller's script again, unless that guards itself, or fork a process that has threads.
"""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, Generic, TypeVar

_Kept = TypeVar("_Kept")
_Answer = TypeVar("_Answer")

# It fills the time that its caller's threads leave, since they are what the whole waits for.
_NICENESS = 7


class HelperProcess(Generic[_Kept]):
    """It does one job at a time: a function of the object and some arguments, all of which must pickle."""

    def __init__(self, make: Callable[..., _Kept], *arguments: object) -> None:
        self._line, far_end = Pipe()
        with far_end:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(far_end.fileno())],
                pass_fds=[far_end.fileno()],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                # So that Ctrl-C is answered once, by the caller.
                process_group=0,
            )
        self.start(make, *arguments)

    def start(self, job: Callable[..., object], *arguments: object) -> None:
        # If the process has gone, `answer` says so.
        with suppress(ConnectionError):
            self._line.send((job, arguments))

    def answer(self) -> Any:
        try:
            return self._line.recv()
        except (EOFError, ConnectionError):
            raise ChildProcessError(f"a helper process ended early, with status {self._process.wait()}") from None

    def ask(self, job: Callable[..., _Answer], *arguments: object) -> _Answer:
        self.start(job, *arguments)
        answer: _Answer = self.answer()
        return answer

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._line.close()


def _serve(line: Connection) -> None:
    make, arguments = line.recv()
    kept = make(*arguments)
    while True:
        job, arguments = line.recv()
        line.send(job(kept, *arguments))


if __name__ == "__main__":
    os.nice(_NICENESS)
    with suppress(EOFError, ConnectionError):
        _serve(Connection(int(sys.argv[1])))
