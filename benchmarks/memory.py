"""Peak memory of long, wide runs, beside what their weights at every step would take."""

import os
import pickle
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from benchmarks.measure import noisy, note
from perce import Perceptron, train

SHAPE = (20_000, 50)
JOBS = {
    "the imports and the data alone": "train(X, y, max_epochs=1)",
    "Perceptron('averaged').fit": "Perceptron('averaged').fit(X, y)",
    "errors_per_epoch": "train(X, y).errors_per_epoch",
    "Adaline on 400,000 × 3": "Perceptron('adaline', 1e-8).fit(*noisy(400_000, 3))",
    "standardised 40 × 30,000": "Perceptron(standardise=True).fit(*noisy(40, 30_000))",
    "the margin of 40 × 3,000": "analyse(*noisy(40, 3000)).margin",
}


def peak(*arguments: str) -> str:
    process, most = psutil.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.Error):
            most = max(most, process.memory_info().rss)
            process.wait(0.01)
    return f"{most / 1e6:,.0f} MB"


def main() -> None:
    X, y = noisy(*SHAPE)
    steps = train(X, y).steps
    note(f"{SHAPE}: {steps:,} steps, whose weights would take", f"{steps * 8 * 51 / 1e6:,.0f} MB")
    start = f"from perce import *; from benchmarks.measure import noisy; X, y = noisy(*{SHAPE})"
    for name, job in JOBS.items():
        note(name, peak("-c", f"{start}; {job}"))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        np.savetxt(path, np.column_stack([X, y]), "%.2f", ",")
        work = f"perce train --csv on a file of {path.stat().st_size / 1e6:.1f} MB"
        note(work, peak("-m", "perce", "train", str(path), "--csv", os.devnull))
    for shape in ((5000, 20), (200_000, 50)):
        model = Perceptron(max_epochs=20).fit(*noisy(*shape))
        note(f"a pickled Perceptron, {shape}", f"{len(pickle.dumps(model)):,} bytes")
