import pytest

from tests.board.chip import Chip, PluggedBoard, Pty, firmware

__all__ = ["firmware"]


@pytest.fixture
def chip(firmware):
    chip = Chip(firmware)
    yield chip
    chip.close()


@pytest.fixture
def board(firmware):
    with PluggedBoard(firmware) as board:
        yield board


@pytest.fixture
def pty():
    pty = Pty()
    yield pty
    pty.close()
