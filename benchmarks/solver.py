"""Separability and the margin on many features, through the library and the command."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from time import perf_counter

from benchmarks.measure import csv_file, noisy, note, report, side_by_side
from perce import analyse, diagnose, train


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for features in (99, 99, 299, 999):  # The first may have to compile.
            path = Path(folder, "wide.csv")
            path.write_bytes(csv_file(6000, features))
            began = perf_counter()
            subprocess.run(
                [sys.executable, "-m", "perce", "train", path], capture_output=True, check=True
            )
            note(f"perce train, 6,000 × {features}", f"{perf_counter() - began:.1f} s")

    def bound(features: int) -> object:
        return analyse(*noisy(2000, features, 0)).bound

    times = side_by_side(*(partial(bound, features) for features in (100, 200, 400)), rounds=1)
    note("analyse(…).bound, 2,000 × 100, 200, 400", ", ".join(f"{t:.2f} s" for t in times))
    X, y = noisy(60_000, 784)
    run = partial(train, X, y, max_epochs=5)
    training, both = side_by_side(run, lambda: diagnose(run()), rounds=1)
    report("diagnose, 60,000 × 784, against the run", both - training, training, "within 10×")
