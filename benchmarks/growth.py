"""What ten times the rows, or the steps, costs in time and in memory."""

import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.measure import noisy, side_by_side
from perce import analyse, train
from perce.data.selection import select
from perce.data.table import read_table
from perce.experiment import saved
from perce.experiment.experiment import Experiment
from perce.experiment.trial import Trial
from perce.views.curves import curves
from perce.views.exports import animation, script, tables
from perce.views.scene import single
from perce.views.standalone import standalone_html

Job = Callable[[], object]


def peak_bytes(job: Job) -> int:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def compare(name: str, small: Job, large: Job) -> None:
    a, b = side_by_side(small, large, rounds=3)
    low, high = peak_bytes(small), peak_bytes(large)
    time = f"{a * 1000:8.1f} → {b * 1000:7.1f} ms  {b / a:5.1f}×"
    print(
        f"{name:<28}{time}   {low / 1e6:6.1f} → {high / 1e6:6.1f} MB  {high / low:5.1f}×",
        flush=True,
    )


def trial(rows: int, steps: int) -> Trial:
    return Trial.of(train(*noisy(rows, 2), max_steps=steps, max_epochs=10**6, order="shuffled"))


def table(rows: int) -> bytes:
    X, y = noisy(rows, 5)
    lines = (",".join(f"{v:.4f}" for v in x) + f",{c:g}" for x, c in zip(X, y, strict=True))
    return "\n".join(lines).encode()


def main() -> None:
    def by_rows(name: str, job: Callable[[int], Job]) -> None:
        compare(f"{name}, rows", job(5000), job(50_000))

    by_rows("train batch", lambda n: partial(train, *noisy(n, 5), "batch", max_epochs=50))
    by_rows("train online", lambda n: partial(train, *noisy(n, 5), max_epochs=50))
    compare("train online, steps", partial(trial, 2000, 20_000), partial(trial, 2000, 200_000))
    by_rows("analyse", lambda n: partial(lambda X, y: analyse(X, y).bound, *noisy(n, 5, 0)))
    by_rows("import", lambda n: partial(lambda text: select(read_table(text)), table(n)))
    for name, export in (("script", script.script), ("saved", saved.save)):
        compare(
            f"{name}, rows",
            *(partial(export, Experiment(data="blobs", n=n)) for n in (5000, 50_000)),
        )

    readings: dict[str, Callable[[Trial], object]] = {
        "error curve": curves,
        "HTML": lambda t: standalone_html(single(t)),
        "GIF": animation.gif,
        "trace CSV": lambda t: sum(map(len, tables.trace_csv(t))),
        "trace LaTeX": tables.trace_latex,
        "points CSV": lambda t: tables.points_csv(t.data, None),
    }
    for name, read in readings.items():
        base, wide, long = trial(5000, 20_000), trial(50_000, 20_000), trial(5000, 200_000)
        compare(f"{name}, rows", partial(read, base), partial(read, wide))
        compare(f"{name}, steps", partial(read, base), partial(read, long))
    command()


def command() -> None:
    with tempfile.TemporaryDirectory() as folder:
        jobs = []
        for rows in (100, 5000, 50_000):
            path = Path(folder) / f"{rows}.csv"
            path.write_bytes(table(rows))
            words = [sys.executable, "-m", "perce", "train", str(path)]
            jobs.append(partial(subprocess.run, words, check=True, capture_output=True))
        seconds = ", ".join(f"{taken:.2f} s" for taken in side_by_side(*jobs, rounds=3))
    print(f"perce train on 100, 5,000 and 50,000 rows: {seconds}")
