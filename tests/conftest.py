"""Fixtures for the whole suite."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of rule cases and labelled footage that may lie beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("no shared folder beside the checkout")
    return folder


@pytest.fixture(scope="session")
def need():
    """`need(found, what)` skips for want of a tool, except in CI, which installs them all."""

    def check(found, what):
        if not found:
            (pytest.fail if os.environ.get("VISION_REF_ALL_TOOLS") else pytest.skip)(f"{what} is not installed")
        return found

    return check


@pytest.fixture(scope="session")
def cli(tmp_path_factory):
    """Runs the real command, with a data folder of its own as the default."""
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path_factory.mktemp("home"))}

    def run(*arguments, stdin=None):
        command = [sys.executable, "-m", "vision_ref", *map(str, arguments)]
        return subprocess.run(command, input=stdin, capture_output=True, text=True, env=environment, check=False)

    return run
