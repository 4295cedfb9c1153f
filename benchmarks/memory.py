"""The peak memory of a process that holds 1,000,000 typed rows and grows their tree. Linux only."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.report import show
from benchmarks.tables import draw

ROWS = 1_000_000
GOAL = 1.5


def peak(learner: str, folder: str) -> float:
    command = [sys.executable, "-m", "benchmarks.drivers.peak", learner, folder]
    return float(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def memory() -> None:
    for kind in ("nominal", "numeric") if sys.platform == "linux" else ():
        cells, labels = draw(ROWS, kind == "nominal")
        with TemporaryDirectory() as folder:
            columns = np.ascontiguousarray(cells.T, np.int32 if kind == "nominal" else float)
            np.save(Path(folder, "columns"), columns)
            np.save(Path(folder, "labels"), labels)
            ours, theirs = peak("gaintree", folder), peak("scikit-learn", folder)
        figures = f"{ours:.0f} MB", f"scikit-learn {theirs:.0f} MB", f"{ours / theirs:.2f}×"
        show(
            f"peak memory, {kind}", *figures, f"at most {GOAL}×", "met" if ours <= GOAL * theirs else "missed"
        )
