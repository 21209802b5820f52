"""The libraries that we compare with and the packages of tables, kept out of the environment."""

import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from benchmarks import ROOT

PINS, FOLDER = ROOT / "benchmarks" / "requirements.txt", ROOT / ".venv" / "benchmarks"


@cache
def install() -> Path:
    """Their folder, which is filled afresh if the pins have changed. They can then be imported."""
    installed = FOLDER / PINS.name
    if not installed.exists() or installed.read_bytes() != PINS.read_bytes():
        print(f"Installing {PINS} into {FOLDER}", file=sys.stderr)
        shutil.rmtree(FOLDER, ignore_errors=True)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
        subprocess.run([*pip, "--target", FOLDER, "--requirement", PINS], check=True)
        shutil.copy(PINS, installed)
    sys.path.append(str(FOLDER))
    return FOLDER
