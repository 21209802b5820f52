"""Times softcut beside other libraries, and prints a Markdown table.

Each fit has a process of its own and one thread, and is warmed up on a small table. Its time is
the least CPU time of a few repeats. The first run installs the peers into .venv/peers.
"""

import argparse
import json
import math
import os
import signal
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from typing import NamedTuple

import numpy as np
from measure import ONE_THREAD
from real_tables import ROOT, SHAPES, load_shape

HERE = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv" / "peers"


class Row(NamedTuple):
    """The names are those of peer_fits.py. We aim to be `aim` times as fast as the fastest peer."""

    ours: str
    peers: tuple[str, ...]
    aim: int
    shapes: tuple[str, ...] = tuple(SHAPES)


ROWS = {
    "mdlp": Row("MDLP", ("ex-fuzzy", "fimdlp"), 5),
    "chimerge": Row("ChiMerge", ("toad",), 5),
    "caim": Row("CAIM", ("caimcaim",), 100),
    "fcm": Row("FCM", ("scikit-fuzzy",), 10),
    "selector": Row("Selector", ("fuzzy-rough-learn",), 10),
    "fuzzy-forest": Row("Forest, 10 trees", ("fuzzydtree, 10 trees",), 50),
    "random-forest": Row("Forest, 100 trees", ("random forest, 100 trees",), 1),
    "bagofp": Row("BAGOFP", ("random forest, 500 trees",), 2, ("569×30",)),
}


class Timing(NamedTuple):
    seconds: float = math.inf
    megabytes: float = math.nan
    status: str = "done"

    def __str__(self) -> str:
        if self.status == "done":
            return f"{self.seconds:.3g} s, {self.megabytes:.0f} MB"
        return f"capped at {self.seconds:g} s" if self.status == "capped" else self.status


def peers_python() -> Path:
    """The peers' interpreter, installed afresh if the pins have changed."""
    pins, installed = HERE / "peers-requirements.txt", ENVIRONMENT / "installed.txt"
    python = ENVIRONMENT / "bin" / "python"
    if not installed.exists() or installed.read_text() != pins.read_text():
        print(f"Installing the peers into {ENVIRONMENT}", file=sys.stderr)
        venv.create(ENVIRONMENT, clear=True, symlinks=True, with_pip=True)
        install = [python, "-m", "pip", "install", "--quiet", "--no-deps", "--requirement", pins]
        subprocess.run(install, check=True, stdout=sys.stderr)
        installed.write_text(pins.read_text())
    return python


def time_fit(python: Path, name: str, table: Path, cap: float) -> Timing:
    done = subprocess.run(
        [python, HERE / "peer_fits.py", name, table, str(cap)],
        env=os.environ | ONE_THREAD,
        capture_output=True,
        text=True,
    )
    if done.returncode == -signal.SIGPROF:
        return Timing(cap, status="capped")
    if done.returncode:
        print(f"{name} failed:\n{done.stderr}", file=sys.stderr)
        return Timing(status="failed")
    return Timing(**json.loads(done.stdout.splitlines()[-1]))


def verdict(ours: Timing, peers: list[Timing], aim: int) -> tuple[str, str]:
    """The ratio to the fastest peer, and whether it meets the aim."""
    fastest = min(peers, key=lambda timing: timing.seconds)
    if ours.status != "done" or math.isinf(fastest.seconds):
        return "none", "no ratio"
    ratio, is_bound = fastest.seconds / ours.seconds, fastest.status == "capped"
    text = f"{'≥ ' if is_bound else ''}{ratio:,.{0 if ratio >= 20 else 1}f}×"
    return text, "met" if ratio >= aim else "needs a higher cap" if is_bound else "**missed**"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--row", action="append", choices=ROWS, help="run only this row")
    parser.add_argument("--shape", action="append", choices=[name for name, *_ in SHAPES.values()])
    parser.add_argument("--cap", type=float, default=20, help="CPU seconds for a peer's fit")
    options, python = parser.parse_args(), peers_python()
    print("| Ours | Shape | Our fit | Peer's fit | Ratio | Aim | |\n|:--|:--|--:|:--|--:|--:|:--|")
    with tempfile.TemporaryDirectory() as folder:
        for row in (ROWS[name] for name in options.row or ROWS):
            for shape in row.shapes:
                dataset = SHAPES[shape][0]
                if options.shape and dataset not in options.shape:
                    continue
                if not (table := Path(folder, f"{dataset}.npz")).exists():
                    X, y = load_shape(shape)
                    np.savez(table, X=X, y=y)
                ours = time_fit(Path(sys.executable), row.ours, table, cap=0)
                peers = {name: time_fit(python, name, table, options.cap) for name in row.peers}
                ratio, met = verdict(ours, list(peers.values()), row.aim)
                theirs = "; ".join(f"{name}: {timing}" for name, timing in peers.items())
                cells = row.ours, shape, ours, theirs, ratio, f"{row.aim}×", met
                print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
