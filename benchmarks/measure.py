"""Timing, and the data that is timed."""

import io
from collections.abc import Callable
from statistics import median
from time import perf_counter

import numpy as np

from perce.learn.compiled import Floats


def side_by_side(*jobs: Callable[[], object], rounds: int = 7) -> list[float]:
    """Each job's median seconds. They take turns, so that a busy spell hits all alike."""
    times: list[list[float]] = [[] for _ in jobs]
    for _ in range(rounds + 1):
        for job, taken in zip(jobs, times, strict=True):
            began = perf_counter()
            job()
            taken.append(perf_counter() - began)
    return [median(taken[1:]) for taken in times]  # The first round warms up.


def note(work: str, figures: str) -> None:
    print(f"{work:<60} {figures}", flush=True)


def report(work: str, ours: float, theirs: float, goal: str) -> None:
    times = f"{ours * 1000:9.2f} ms against {theirs * 1000:9.2f} ms"
    ratio = f"{theirs / ours:.1f}× as fast" if theirs >= ours else f"{ours / theirs:.2f}× as long"
    note(work, f"{times} {ratio:>15}  (goal: {goal})")


def noisy(rows: int, features: int, noise: float = 0.5) -> tuple[Floats, Floats]:
    """Gaussian rows, labelled by a random plane after noise, so that no run converges early."""
    rng = np.random.default_rng(rows + features)
    X, normal = rng.normal(size=(rows, features)), rng.normal(size=features)
    return X, np.sign(X @ normal / np.linalg.norm(normal) + 0.2 + rng.normal(0, noise, rows))


def csv_file(rows: int, features: int) -> bytes:
    file, names = io.BytesIO(), [*(f"f{k}" for k in range(features)), "label"]
    table, formats = np.column_stack(noisy(rows, features)), ["%.4f"] * features + ["%d"]
    np.savetxt(file, table, formats, ",", header=",".join(names), comments="")
    return file.getvalue()


def pictures(rows: int) -> tuple[Floats, Floats]:
    """A stand-in for MNIST: scikit-learn's digits at 28 × 28, shifted, in noisy bytes."""
    from sklearn.datasets import load_digits

    rng, digits = np.random.default_rng(rows), load_digits()
    large = np.pad(digits.images.repeat(3, axis=1).repeat(3, axis=2), ((0, 0), (2, 2), (2, 2)))
    chosen, shifts = rng.integers(len(large), size=rows), rng.integers(-2, 3, (rows, 2))
    X = np.array([np.roll(large[k], by, (0, 1)) for k, by in zip(chosen, shifts, strict=True)])
    X = np.rint(X.reshape(rows, -1) * rng.uniform(8, 255 / 16, (rows, 784)))
    return X, digits.target[chosen].astype(np.float64)
