"""Data that several test files use."""

import json
from pathlib import Path

import numpy as np
from sklearn.datasets import load_iris

from perce.data.dataset import Dataset
from perce.learn.rules import RULES

PERCEPTRONS = [name for name, rule in RULES.items() if rule.on_mistakes]
LI_HANG = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]]
AND = SQUARE, [-1, -1, -1, 1]
XOR = SQUARE, [-1, 1, 1, -1]
FEATURES = ["sepal_length", "sepal_width", "petal_length", "petal_width"]
SPECIES = ["setosa", "versicolor", "virginica"]
IRIS = load_iris()


def cases(name):
    return json.loads((Path(__file__).parent / "cases" / f"{name}.json").read_text())["cases"]


def iris(x="sepal_length", y="sepal_width", neg="setosa", pos="versicolor"):
    keep = np.isin(IRIS.target, [SPECIES.index(neg), SPECIES.index(pos)])
    X = IRIS.data[keep][:, [FEATURES.index(x), FEATURES.index(y)]]
    return X, np.where(IRIS.target[keep] == SPECIES.index(pos), 1, -1)


def typed_decimals(seed, separable=False):
    """A few rows on a coarse grid, where exact ties are common."""
    rng = np.random.default_rng(seed)
    while True:
        X = rng.integers(-12, 13, (rng.integers(3, 10), rng.integers(1, 5))) / 10
        if separable or seed % 2:
            y = np.where(X @ rng.normal(size=X.shape[1]) > rng.normal(0, 0.3), 1, -1)
        else:
            y = rng.choice([-1, 1], len(X))
        if len(set(y)) == 2:
            return X.tolist(), y.tolist()


def in_any_units(seed, features=None):
    """A small typed problem with each column in a unit from 10⁻⁹ to 10⁹, or as timestamps."""
    rng = np.random.default_rng(seed)
    rows, features = rng.integers(3, 9), features or rng.integers(1, 4)
    digits = rng.integers(-4, 5, (rows, features)) * (1 if seed % 2 else 3)
    powers = rng.integers(-10, 9, features)
    if seed % 3 == 0:  # All large or all small, where the features or the bias cancel.
        powers[:] = rng.choice([-10, -8, 8, 9])
    X = [[float(f"{d}e{p}") for d, p in zip(row, powers, strict=True)] for row in digits]
    if seed % 7 == 0:
        for row, digit in zip(X, digits[:, 0], strict=True):
            row[0] = 1700000000000.0 + int(digit)
    y = [1, -1, *rng.choice([-1, 1], rows - 2).tolist()]
    settings = {
        "rho": float(rng.choice([0.01, 0.1, 0.3, 1, 1])),
        "w_init": (rng.integers(-3, 4, features + 1) / 10 * (seed % 4 == 1)).tolist(),
        "on_line": str(rng.choice(["mistake", "mistake", "positive", "negative"])),
    }
    return X, y, settings


def many_classes(seed):
    """The same with three to five classes, which makes ties between rivals common."""
    rng = np.random.default_rng(seed)
    X, _, settings = in_any_units(seed)
    X = X + X[::-1][1:]
    count = min(len(X), rng.integers(3, 6))
    y = rng.permutation([*range(count), *rng.integers(count, size=len(X) - count)]).tolist()
    bias = seed % 5 != 2
    W = rng.integers(-3, 4, (count, len(X[0]) + 1)) / 10 * (seed % 4 == 1)
    W[:, -1] *= bias
    on_line = str(rng.choice(["mistake", "first"]))
    return X, y, settings | {"w_init": W.tolist(), "on_line": on_line, "bias": bias}


# Never edit this: files like it are out there.
FORMAT_1 = b"""{"app": "perce", "format": 1, "settings": {"data": "points", "x": "", "y": "",
"neg": "", "pos": "", "n": 100, "noise": 0.3, "seed": 0, "holdout": 0.0, "variant": "online",
"rho": 1.0, "w": "zeros", "schedule": "default", "epochs": 1000, "standardise": false,
"order": "cyclic", "run_seed": 0, "on_line": "mistake", "tolerance": 1e-12, "margin": 1.0,
"kernel": "rbf", "degree": 2, "gamma": 1.0}, "data": {"names": ["a", "b", "no", "yes"],
"rows": [[3.0, 3.0, 1.0], [4.0, 3.0, 1.0], [1.0, 1.0, -1.0]]}}"""


def flowers():
    """Iris as a user's own table, with other names and one missing value."""
    X = IRIS.data.copy()
    X[3, 0] = np.nan
    return Dataset(X, IRIS.target, ("a", "b", "c", "d"), ("ash", "elm", "oak"))
