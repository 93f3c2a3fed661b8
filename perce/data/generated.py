"""Logic gates, and seeded shapes."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from perce.data.dataset import Dataset

Floats = NDArray[np.float64]
AXES = ("x₁", "x₂")
SIDES = ("negative", "positive")
GATES = {"and": (0, 0, 0, 1), "or": (0, 1, 1, 1), "xor": (0, 1, 1, 0)}


def gate(name: str) -> Dataset:
    X = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
    return Dataset(X, np.array(GATES[name]), AXES, ("false", "true"))


def blobs(y: Floats, along: Floats) -> tuple[Floats, Floats]:
    return 2 + y, 2 + y


def moons(y: Floats, along: Floats) -> tuple[Floats, Floats]:
    return y * (1.5 - 3 * np.cos(np.pi * along)), y * (0.75 - 3 * np.sin(np.pi * along))


def circles(y: Floats, along: Floats) -> tuple[Floats, Floats]:
    return (2 - y) * np.cos(2 * np.pi * along), (2 - y) * np.sin(2 * np.pi * along)


SHAPES: dict[str, Callable[[Floats, Floats], tuple[Floats, Floats]]] = {
    "blobs": blobs,
    "moons": moons,
    "circles": circles,
}
"""Each places points of class y at a share `along` its curve, before noise."""


def shape(name: str, n: int, noise: float, random: np.random.RandomState) -> Dataset:
    y = random.permutation(np.resize([-1.0, 1.0], n))
    X = np.column_stack(SHAPES[name](y, random.uniform(size=n)))
    X += noise * random.standard_normal((n, 2))
    decimals = 2 if n <= 500 else 3  # Easy to check by hand; in a crowd, seldom twice the same.
    return Dataset(X.round(decimals) + 0.0, (y > 0).astype(np.intp), AXES, SIDES)


def target(n: int, noise: float, random: np.random.RandomState) -> Dataset:
    """Uniform points in [−1, 1]², labelled by the line through two random points; then a share of
    the labels, `noise`, is flipped. All of them may be of one class."""
    (x1, y1), (x2, y2) = random.uniform(-1, 1, (2, 2))
    line = np.array([y1 - y2, x2 - x1, x1 * y2 - x2 * y1])
    X = random.uniform(-1, 1, (n, 2)).round(3) + 0.0
    labels = (X @ line[:2] + line[2] > 0).astype(np.intp)
    labels[: round(noise * n)] ^= 1
    order = random.permutation(n) if noise else slice(None)
    return Dataset(X[order], labels[order], AXES, SIDES, target=line)


GENERATED = (*SHAPES, "target")


def generate(name: str, n: int, noise: float, random: np.random.RandomState) -> Dataset:
    """RandomState's streams are frozen across NumPy versions, so a link keeps its points."""
    return target(n, noise, random) if name == "target" else shape(name, n, noise, random)


@lru_cache(maxsize=8)
def seeded(name: str, n: int, noise: float, seed: int) -> Dataset:
    """Kept, since most changes of a setting leave the points as they are."""
    return generate(name, n, noise, np.random.RandomState(seed))
