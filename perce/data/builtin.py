"""The measured sets."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from perce.data.dataset import ALL, Dataset


@cache
def iris() -> Dataset:
    # A copy of scikit-learn's table, because importing that would hold up the first screen.
    table = np.loadtxt(Path(__file__).with_name("iris.csv"), delimiter=",")
    features = ("sepal_length", "sepal_width", "petal_length", "petal_width")
    classes = ("setosa", "versicolor", "virginica")
    titles = tuple(f"{name.replace('_', ' ')} (cm)" for name in features)
    opening = {"x": features[2], "y": features[3]}
    return Dataset(table[:, :4], table[:, 4].astype(np.intp), features, classes, opening, titles)


@cache
def from_scikit_learn(name: str, **opening: str) -> Dataset:
    from sklearn import datasets

    bunch = getattr(datasets, f"load_{name}")()
    features = tuple(str(feature).replace(" ", "_") for feature in bunch.feature_names)
    classes = tuple(map(str, bunch.target_names))
    titles = tuple(feature.replace("_", " ") for feature in features)
    return Dataset(
        np.ascontiguousarray(bunch.data), bunch.target, features, classes, opening, titles
    )


MEASURED: dict[str, Callable[[], Dataset]] = {
    "iris": iris,
    "wine": lambda: from_scikit_learn("wine", x="alcohol", y="flavanoids"),
    "breast_cancer": lambda: from_scikit_learn(
        "breast_cancer", x="worst_radius", y="worst_texture"
    ),
    "digits": lambda: from_scikit_learn(
        "digits", x="pixel_3_2", y="pixel_4_4", features=ALL, classes=ALL
    ),
}
BUILT_IN = tuple(MEASURED)
"""A site may add a teacher's own."""
