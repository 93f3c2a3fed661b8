"""Which features, classes and held-out rows of a table to learn from."""

from dataclasses import dataclass

import numpy as np

from perce.data.dataset import Dataset
from perce.learn.compiled import Ints


@dataclass(frozen=True, eq=False)
class Split:
    data: Dataset
    """The training rows."""
    held: Dataset | None
    positions: Ints
    """Where the training rows, and after them the held-out ones, stand among the chosen rows."""


@dataclass(frozen=True)
class Task:
    features: tuple[str, ...]
    classes: tuple[str, ...]
    holdout: float = 0.0
    seed: int = 0

    def split(self, table: Dataset) -> Split:
        """Hold out the same share of each class."""
        chosen = table.choose(self.features, self.classes)[0]
        out = np.zeros(len(chosen), bool)
        if self.holdout:
            # Each row draws its own number, so adding a point does not move the others.
            by_lot = np.random.RandomState(self.seed).uniform(size=len(chosen)).argsort()
            for label in range(len(self.classes)):
                rows = by_lot[chosen.labels[by_lot] == label]
                out[rows[: int(self.holdout * len(rows) + 1e-9)]] = True
        data, held = (chosen.take(~out), chosen.take(out)) if out.any() else (chosen, None)
        return Split(data, held, np.argsort(out, kind="stable"))
