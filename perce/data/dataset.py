"""A whole table: any number of features and classes, with their names."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

REST = "rest"
"""The name of the side that holds every other class, in one against the rest."""
ALL = "all"
PIXEL = re.compile(r"pix|px[\W_]?\d|\d+x\d+$", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Dataset:
    X: NDArray[np.float64]
    """(rows, features), with NaN for a missing value."""
    labels: NDArray[np.intp]
    """Each row's place in `classes`."""
    features: tuple[str, ...]
    classes: tuple[str, ...]
    opening: Mapping[str, Any] = field(default_factory=dict)
    """The features and classes that are chosen until the user chooses others, as link fields."""
    titles: tuple[str, ...] = ()
    """The features as an axis shows them, where that is not their name."""

    target: NDArray[np.float64] | None = None
    """The line that gave the labels, as (w1, w2, b), if there was one."""
    origin: str = "own"
    """"own" for what the user made, "file" for what they opened, "example" for a copy of ours."""

    def __len__(self) -> int:
        return len(self.labels)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Dataset)
            and (self.features, self.classes) == (other.features, other.classes)
            and np.array_equal(self.labels, other.labels)
            and np.array_equal(self.X, other.X, equal_nan=True)
        )

    @property
    def y(self) -> NDArray[np.float64]:
        """Of two classes: −1 for `neg` and +1 for `pos`. Of more, each row's place in `classes`."""
        labels = self.labels.astype(np.float64)
        return labels if len(self.classes) > 2 else 2 * labels - 1

    @property
    def neg(self) -> str:
        return self.classes[0]

    @property
    def pos(self) -> str:
        return self.classes[1]

    @property
    def image_side(self) -> int:
        """The side of the square picture that each row is, or 0."""
        side = math.isqrt(count := len(self.features))
        # MNIST and scikit-learn's digits are known by their shape, since they often lack names.
        known = count == 784 or (count == 64 and len(self) and np.isin(self.X, range(17)).all())
        named = side >= 5 and all(map(PIXEL.match, self.features))
        return side if side**2 == count and (named or known) else 0

    def take(self, rows: NDArray[np.intp] | NDArray[np.bool_]) -> Dataset:
        return replace(self, X=self.X[rows], labels=self.labels[rows])

    def choose(
        self, features: Sequence[str], classes: Sequence[str]
    ) -> tuple[Dataset, NDArray[np.intp], int]:
        """These features of these classes, one of which may be `REST`, in the table's order.

        Also returns which rows those are, and how many more were dropped for a missing value.
        """
        rest = classes.index(REST) if REST in classes and REST not in self.classes else -1
        places = np.array([classes.index(c) if c in classes else rest for c in self.classes])
        column_of = {name: column for column, name in enumerate(self.features)}
        columns, labels = [column_of[name] for name in features], places[self.labels]
        X = self.X if tuple(features) == self.features else self.X[:, columns]
        rows = np.flatnonzero((labels >= 0) & ~np.isnan(X).any(axis=1))
        names = tuple((self.titles or self.features)[column] for column in columns)
        X = np.ascontiguousarray(X if len(rows) == len(X) else X[rows])
        chosen = Dataset(X, labels[rows], names, (*classes,), {}, (), self.target, self.origin)
        return chosen, rows, int((labels >= 0).sum()) - len(rows)


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    """Names that differ, so that each can be chosen."""
    found: dict[str, None] = {}
    for position, given in enumerate(names, 1):
        name = given or str(position)
        while name in found:
            name += f" ({position})"
        found[name] = None
    return tuple(found)
