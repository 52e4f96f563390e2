import os
import subprocess
from pathlib import Path

import pytest

import overlap

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def world():
    with overlap.World() as world:
        yield world


@pytest.fixture
def cli():
    """Runs the command line, which must succeed, and returns what it printed."""
    program = os.environ.get("OVERLAP_CLI", ROOT / "build/bin/overlap")

    def run(*arguments):
        result = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run
